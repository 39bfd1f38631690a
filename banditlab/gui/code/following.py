"""Agents that take up each save of a .py file. No document knows of it."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from banditlab.agents.python.files import read_source
from banditlab.gui.code.permissions import Permissions
from banditlab.gui.code.sources import Tag, mistake_in, python_agent, with_source
from banditlab.gui.document import Document

# The file is read again and again, since a watcher loses one that is saved by renaming.
EVERY_MS = 300


def agent_in(path: Path) -> str:
    """Its source. Raises ValueError, in words that name the file."""
    if not path.is_file():
        raise ValueError(f"{path.name} is not there.")
    source = read_source(path)
    if mistake := mistake_in(source):
        raise ValueError(f"{path.name} has a mistake. {mistake.words}")
    return source


@dataclass
class Followed:
    path: Path
    source: str  # the last that was good
    trouble: str = ""
    glimpsed: tuple[str, str] | None = None  # the source and trouble at the last look


class Following(QObject):
    changed = Signal()
    said = Signal(str)

    def __init__(self, document: Document, permissions: Permissions) -> None:
        super().__init__(permissions)
        self._document, self._permissions = document, permissions
        self.files: dict[Tag, Followed] = {}
        self._timer = QTimer(self, interval=EVERY_MS)
        self._timer.timeout.connect(self._look)
        document.changed.connect(self._drop_overtaken)
        document.restarted.connect(lambda: self.stop(*self.files))

    def start(self, tag: Tag, path: Path, source: str) -> None:
        self.files[tag] = Followed(path.absolute(), source)
        self._timer.start()
        self.changed.emit()

    def of(self, path: Path) -> Tag | None:
        """The agent that follows it."""
        return next((tag for tag, f in self.files.items() if f.path == path.absolute()), None)

    def stop(self, *tags: Tag | None) -> None:
        self.files = {tag: each for tag, each in self.files.items() if tag not in tags}
        if not self.files:
            self._timer.stop()
        self.changed.emit()

    def _drop_overtaken(self) -> None:
        """An agent that is removed, or gets other code as by Undo, follows no longer."""
        for tag, followed in list(self.files.items()):
            agent = python_agent(self._document.experiment, tag)
            if not agent or agent.source != followed.source:
                self.stop(tag)
                self.said.emit(f"{followed.path.name} is no longer followed")

    def _look(self) -> None:
        if QApplication.activeModalWidget():  # nothing is edited under a question
            return
        for tag, followed in list(self.files.items()):
            try:
                found = agent_in(followed.path), ""
            except ValueError as error:
                found = followed.source, str(error)
            settled = found == followed.glimpsed  # or it may be half written
            followed.glimpsed = found
            if settled and found != (followed.source, followed.trouble):
                self._take_up(tag, *found)

    def _take_up(self, tag: Tag, source: str, trouble: str) -> None:
        followed = self.files[tag]
        followed.trouble = trouble
        if source != followed.source:
            followed.source = source
            self._permissions.allow(source)
            self._document.edit(with_source(self._document.experiment, tag, source)[0])
            self.said.emit(f"Took up the changes in {followed.path.name}")
        self.changed.emit()
