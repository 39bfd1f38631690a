"""What a Python agent's card and its editor say of its code, and what they can ask for."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from banditlab.gui.code.sources import Mistake
from banditlab.gui.widgets import basics

MOST_LETTERS = 400


class Standing(NamedTuple):
    allowed: bool = True
    stop: Mistake | None = None
    file: Path | None = None  # that it follows
    trouble: str = ""  # with that file


class Requests(QObject):
    """From a panel's cards. Each names its agent by index."""

    to_show = Signal(int)
    to_edit = Signal(int, object)  # and the mistake to point at, if any
    to_check = Signal(int)
    to_review = Signal(int)
    to_unfollow = Signal(int)
    to_create = Signal(str)  # from this source


class CodeNotice(QWidget):
    def __init__(self, in_editor: bool = False) -> None:
        super().__init__()
        self._in_editor = in_editor
        self.standing = Standing()
        self.barred = basics.label("This code does not run until you allow it.", "caution", True)
        self.review = basics.push_button("Review the code…")
        self.stop = basics.label(style="error", wrap=True)
        self.to_line = basics.push_button("Go to the line")
        self.file = basics.label(style="muted", wrap=True)
        self.unfollow = basics.button("Stop following the file", None, text="Stop", style="link")
        self.trouble = basics.label(style="caution", wrap=True)
        following = basics.row(self.file, self.unfollow)
        following.setStretch(0, 1)
        buttons = basics.row(self.review, self.to_line, basics.STRETCH)
        self.setLayout(basics.column(following, self.trouble, self.barred, self.stop, buttons))
        self.hide()

    def display(self, standing: Standing) -> None:
        if standing == self.standing:
            return
        allowed, stop, file, trouble = self.standing = standing
        self.setVisible(standing != Standing())
        for part in self.barred, self.review:
            part.setVisible(not allowed)
        words = stop.words if stop else ""
        basics.say(self.stop, words[:MOST_LETTERS] + "…" * (len(words) > MOST_LETTERS))
        self.to_line.setVisible(bool(stop and (stop.line or not self._in_editor)))
        self.to_line.setText(f"Go to line {stop.line}" if stop and stop.line else "Edit the code")
        advice = ". Edit that file, or stop to edit the code here." * self._in_editor
        basics.say(self.file, f"Follows {file.name}{advice}" if file else "")
        self.file.setToolTip(basics.tip(f"Each save of {file} is run."))
        self.unfollow.setVisible(bool(file))
        basics.say(self.trouble, trouble and f"{trouble} The last good code is kept.")
