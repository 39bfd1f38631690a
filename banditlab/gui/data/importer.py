"""The dialog that brings a table in, with a preview and guesses that can be corrected."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialogButtonBox, QProgressBar, QWidget

from banditlab.bandits.fixed import Arms
from banditlab.bandits.matrix import Matrix
from banditlab.core.numerals import brief
from banditlab.core.progress import Progress, portion
from banditlab.experiment.errors import InputError
from banditlab.experiment.intake import labelled
from banditlab.experiment.log import Log
from banditlab.files.design import carried_over, with_design
from banditlab.files.sheets import shapes
from banditlab.files.sheets.choices import EACH_COLUMN, ROLES, Choices, Question
from banditlab.files.sheets.reshaping import reshaped
from banditlab.files.sheets.source import Layout, Source
from banditlab.files.sheets.stacking import open_layout
from banditlab.gui.data.import_form import ImportForm
from banditlab.gui.data.import_verdict import ImportVerdict
from banditlab.gui.document import Document
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.background import Background
from banditlab.gui.widgets.draft import DraftDialog
from banditlab.gui.widgets.table import Table

Button = QDialogButtonBox.StandardButton
MOST_PREVIEWED_COLUMNS = 50
AS_GROUPS = "Agents will play these rounds. To ask which column is best, choose “A log” instead."
MOST_EDITED_CHARACTERS = 10**6  # a text box would crawl


class Reading(NamedTuple):
    plan: shapes.Plan
    outcome: shapes.Imported | InputError


def _read(layout: Layout, choices: Choices, editing: Log | None, progress: Progress) -> Reading:
    """The plan is shown even if it leads to a question. A control that has gone is no error."""
    if editing:  # its columns are known to be usable
        named = [role for role in ROLES if role in layout.headers]
        taken = [layout.column(name, "column") for name in choices.headers]
        free: dict[str, str | int] = {r: r for r in named if layout.headers.index(r) not in taken}
        choices = choices._replace(roles=free | dict(choices.roles))
    plan = shapes.guess(layout, choices._replace(control=None), portion(progress, 0, 0.5))
    try:
        imported = shapes.read(plan, portion(progress, 0.5, 0.5))
    except InputError as error:
        return Reading(plan, error)
    if isinstance(log := imported.content, Log):
        log = carried_over(editing, log) if editing else log
        if choices.control in log.arms:
            log = with_design(log, Choices(control=choices.control))
        imported = imported._replace(content=log)
    return Reading(plan, imported)


def _choices_of(log: Log) -> Choices:
    """What the log's text cannot say. Its names and rewards are known to be real."""
    control = log.arms[log.control - 1] if log.control else None
    return Choices(
        "log", missing=(), control=control, lower_is_better=log.lower_is_better, as_is=True
    )


class Importer(DraftDialog):
    def __init__(
        self,
        parent: QWidget,
        document: Document,
        accept: Callable[[Log | Matrix | Arms, str | None], None],
        path: Path | None,
        text: str = "",
        editing: Log | None = None,
    ) -> None:
        editable = path is None and len(text) < MOST_EDITED_CHARACTERS
        super().__init__(parent, document, "The table", text if editable else "")
        self.setWindowTitle(f"Bring in {path.name}" if path else "Bring in data")
        self._path = path
        self._text = text
        self._editing = editing
        self._choices = _choices_of(editing) if editing else Choices()
        self._opening: dict[str, str | None] = {"sheet": None, "separator": None}
        self._layout: Layout | None = None
        self._headers: list[str] | None = None
        self.imported: shapes.Imported | None = None
        self.work = Background(self)
        self.work.failed.connect(self._refuse)
        self.work.changed.connect(self._show_progress)
        self._typing = QTimer(self, singleShot=True, interval=300)
        self._typing.timeout.connect(self._refresh)
        self.text.setPlaceholderText("Type or paste a table, such as:\narm, reward\nA, 1\nB, 0")
        self.preview = Table("Preview")
        self.form = ImportForm()
        self.form.chosen.connect(self._choose)
        self.form.typed.connect(partial(self._choose, at_once=False))
        self.roles = self.form.roles
        if editing and editing.shares:
            shares = " : ".join(brief(share) for share in editing.shares)
            self.form.entries["shares"].setPlaceholderText(f"as declared, {shares}")
        self.notes = ImportVerdict()
        self.notes.answered.connect(self._choose)
        self.verdict = self.notes.summary
        self.error = self.notes.error
        self.progress = basics.named(QProgressBar(textVisible=False), "Reading", "thin")
        self.buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.accepted.connect(
            lambda: self.imported and accept(self.imported.content, self._about())
        )
        self.finished.connect(self._finish)
        self._lay_out()
        self.resize(min(960, parent.window().width()), min(580, parent.window().height()))
        self.text.setVisible(editable)
        self.text.textChanged.connect(self._typed)
        self._show_progress()
        self._refresh()

    def _about(self) -> str | None:
        if self._editing or not self.imported:
            return None
        return labelled(self._path.name if self._path else "", self.imported.about)

    def _lay_out(self) -> None:
        card = basics.Card(basics.column(self.preview, margin=4))
        left = basics.column(self.text, card, self.notes, gap=8)
        left.setStretch(0, 1)
        left.setStretch(1, 1)
        body = basics.row(left, basics.scrolling(basics.column(self.form)), gap=12)
        body.setStretch(0, 1)
        bottom = basics.row(self.progress, self.buttons, gap=12)
        self.setLayout(basics.column(body, bottom, margin=12, gap=8))

    def _finish(self) -> None:
        self._typing.stop()
        self.work.stop(wait=False)
        self.deleteLater()

    def _choose(self, option: str, value: Any, at_once: bool = True) -> None:
        if option in self._opening:
            self._opening[option] = value
            self._choices = self._choices._replace(shape=None)
            self._layout = None
        else:
            if option in ROLES and value:  # the column gives up the role that it had
                others = {role: name for role, name in self._choices.roles.items() if name != value}
                self._choices = self._choices._replace(roles=others)
            if (option, value) == ("arm", EACH_COLUMN):
                self._choices = self._choices._replace(roles={})
            elif option == "reward":
                self._choices = self._choices._replace(success=None)
            elif option == "count" and not value:
                self._choices = self._choices._replace(reward_is=None, running_totals=None)
            elif option == "shape":
                self._layout = None  # which depends on the shape
            self._choices = self._choices.but(option, value)
        if at_once:
            self._refresh()
        else:
            self._pause()

    def _typed(self) -> None:
        self._text = self.text.toPlainText()
        self._layout = None
        self._pause()

    def _pause(self) -> None:
        self.work.cancel()
        self._withdraw()
        self._typing.start()

    def _withdraw(self) -> None:
        self.imported = None
        self.buttons.button(Button.Ok).setEnabled(False)

    def _refuse(self, reason: str) -> None:
        self._withdraw()
        self.notes.refuse(reason.removeprefix(f"{self._path}: "))

    def _show_progress(self) -> None:
        self.progress.setVisible(self.work.busy)
        self.progress.setMaximum(100 if self.work.share else 0)
        self.progress.setValue(round(100 * self.work.share))
        if self.work.busy and not self.imported:
            self.notes.tell("Reading…")

    def _refresh(self) -> None:
        self._typing.stop()
        self._withdraw()
        shaped = Choices(self._choices.shape)
        if self._layout:
            self.work.start(partial(_read, self._layout, self._choices, self._editing), self._show)
        elif self._path:
            sheet, separator = self._opening.values()
            job = partial(open_layout, self._path, shaped, sheet, separator)
            self.work.start(job, self._show_layout)
        elif self._text.strip():
            source = Source(self._text)
            separator = self._opening["separator"]
            self.work.start(
                lambda _: reshaped(Layout(source, separator), shaped), self._show_layout
            )
        else:
            self.notes.tell("")
            self.preview.display([], 0, lambda _: [])

    def _show_layout(self, layout: Layout) -> None:
        self._layout = layout
        titles = [*map(layout.name, range(layout.width))]
        if self._headers not in (None, titles):
            self._choices = self._choices._replace(roles={}, reward_is=None, success=None)

        self._headers = titles
        shown = titles[:MOST_PREVIEWED_COLUMNS]
        numbers = [f"{layout.origin(number)[0]:,}" for number in layout.row_numbers]
        self.preview.display(
            ["Row", *shown],
            len(numbers),
            lambda row: [numbers[row], *layout.rows[row], *[""] * len(shown)],
        )
        self.form.show_layout(layout)
        self._refresh()

    def _show(self, reading: Reading) -> None:
        plan, outcome = reading
        asked = (
            {each.option for each in outcome.answers} if isinstance(outcome, Question) else set()
        )
        self.form.show_plan(plan, asked)
        if isinstance(outcome, InputError):
            self.form.show_arms(None)
            if isinstance(outcome, Question):
                self.notes.ask(outcome)
            else:
                self._refuse(str(outcome))
            return
        self.imported = outcome
        self.form.show_arms(outcome.content if isinstance(outcome.content, Log) else None)
        hint = [AS_GROUPS] * isinstance(outcome.content, Matrix)
        self.notes.tell(shapes.describe(outcome.content), outcome.remarks + hint)
        self.buttons.button(Button.Ok).setEnabled(True)
