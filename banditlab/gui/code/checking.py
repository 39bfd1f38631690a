"""The page of "Check my agent": its progress, and then its findings."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QProgressBar, QWidget

from banditlab.agents.python.agent import PythonAgent
from banditlab.core.progress import Progress
from banditlab.experiment.document import Experiment
from banditlab.gui.code.sources import Mistake
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.background import Background

if TYPE_CHECKING:
    from banditlab.analysis.checkup import Finding

INVITATION = "“Check my agent” tries it on small cases with known answers, and on the Lab's bandit."
SIGNS = {"Passed": ("✓", "muted"), "Note": ("•", "muted"), "Failed": ("✗", "error")}
TRIED_ON = "Except where the Lab's bandit is named, it was tried on three arms that pay 0 or 1."


def _check(agent: PythonAgent, lab: Experiment, progress: Progress) -> Sequence["Finding"]:
    from banditlab.analysis.checkup import check  # which imports numba

    return check(agent, progress, lab)


def _subject(agent: PythonAgent, lab: Experiment) -> object:
    return agent.source, agent.values, lab.bandit, lab.feedback, lab.steps


class Checking(QWidget):
    pointed = Signal(object)  # at a Mistake

    def __init__(self, work: Background) -> None:
        super().__init__()
        self._work = work
        self._subject: object = None  # that it speaks of
        self._rows: list[QWidget] = []
        self._verdict = INVITATION
        self.verdict = basics.label(wrap=True)
        self.bar = basics.named(QProgressBar(textVisible=False), "Progress of the check", "thin")
        self.cancel = basics.push_button("Cancel")
        self.cancel.clicked.connect(work.cancel)
        self._list = basics.column(gap=6)
        top = basics.row(self.verdict, self.bar, self.cancel, gap=8)
        top.setStretch(0, 1)
        inside = basics.column(top, self._list, basics.STRETCH, margin=6, gap=6)
        area = basics.scrolling(inside)
        area.setBackgroundRole(QPalette.ColorRole.Base)
        self.setLayout(basics.column(area))
        work.changed.connect(self._follow_work)
        self._follow_work()

    def start(self, agent: PythonAgent, lab: Experiment) -> None:
        self._clear(_subject(agent, lab), "The check was not finished.")
        self._work.start(partial(_check, agent, lab), self._show)

    def follow(self, agent: PythonAgent | None, lab: Experiment) -> None:
        """Findings about other code, other values or another bandit are not shown."""
        if self._subject and not (agent and _subject(agent, lab) == self._subject):
            self._clear(None, INVITATION)
            self._work.cancel()

    def _clear(self, subject: object, verdict: str) -> None:
        self._subject, self._verdict = subject, verdict
        while self._rows:
            basics.discard(self._rows.pop())

    def _follow_work(self) -> None:
        busy = self._work.busy
        for part in self.bar, self.cancel:
            part.setVisible(busy)
        self.bar.setValue(int(100 * self._work.share))
        self.verdict.setText("Checking…" if busy else self._verdict)

    def _show(self, findings: Sequence["Finding"]) -> None:
        failed = sum(not finding.passed for finding in findings)
        self._verdict = (
            f"{failed} thing{'s' * (failed > 1)} to look at:"
            if failed
            else "It passed every check."
        )
        gravest_first = sorted(findings, key=lambda finding: (finding.passed, not finding.note))
        self._rows = [*map(self._row, gravest_first)]
        self._rows.insert(failed, basics.label(TRIED_ON, "muted", wrap=True))
        for row in self._rows:
            self._list.addWidget(row)

    def _row(self, finding: "Finding") -> QWidget:
        kind = "Note" if finding.note else "Passed" if finding.passed else "Failed"
        sign = basics.label(*SIGNS[kind])
        sign.setAccessibleName(kind)
        sign.setAlignment(Qt.AlignmentFlag.AlignTop)
        sign.setFixedWidth(self.fontMetrics().height())
        text = basics.column(
            basics.label(finding.title, "heading", wrap=True),
            basics.label(finding.words, "muted" * (kind == "Passed"), wrap=True),
            gap=1,
        )
        if finding.line:
            go = basics.push_button(f"Go to line {finding.line}")
            go.clicked.connect(lambda: self.pointed.emit(Mistake(finding.words, finding.line)))
            text.addLayout(basics.row(go, basics.STRETCH))
        return basics.holder(basics.row(sign, text))
