"""The page of "Check my agent": its progress, and then its findings."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QProgressBar, QWidget

from banditlab.agents.python.agent import PythonAgent
from banditlab.core.progress import Progress
from banditlab.gui.code.sources import Mistake
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.background import Background

if TYPE_CHECKING:
    from banditlab.analysis.checkup import Finding

INVITATION = "“Check my agent” tries it on small cases with known answers."


def _check(agent: PythonAgent, progress: Progress) -> Sequence["Finding"]:
    from banditlab.analysis.checkup import check  # which imports numba

    return check(agent, progress)


class Checking(QWidget):
    pointed = Signal(object)  # at a Mistake

    def __init__(self, work: Background) -> None:
        super().__init__()
        self._work = work
        self._agent: PythonAgent | None = None  # that it speaks of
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

    def start(self, agent: PythonAgent) -> None:
        self._clear(agent, "The check was not finished.")
        self._work.start(partial(_check, agent), self._show)

    def follow(self, agent: PythonAgent | None) -> None:
        """Findings about other code, or other values, are not shown."""
        checked = self._agent
        if checked and not (
            agent and (agent.source, agent.values) == (checked.source, checked.values)
        ):
            self._clear(None, INVITATION)
            self._work.cancel()

    def _clear(self, agent: PythonAgent | None, verdict: str) -> None:
        self._agent, self._verdict = agent, verdict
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
        for finding in sorted(findings, key=lambda finding: finding.passed):
            self._rows.append(self._row(finding))
            self._list.addWidget(self._rows[-1])

    def _row(self, finding: "Finding") -> QWidget:
        sign = basics.label(*(("✓", "muted") if finding.passed else ("✗", "error")))
        sign.setAccessibleName("Passed" if finding.passed else "Failed")
        sign.setAlignment(Qt.AlignmentFlag.AlignTop)
        sign.setFixedWidth(self.fontMetrics().height())
        text = basics.column(
            basics.label(finding.title, "heading", wrap=True),
            basics.label(finding.words, "muted" * finding.passed, wrap=True),
            gap=1,
        )
        if finding.line:
            go = basics.push_button(f"Go to line {finding.line}")
            go.clicked.connect(lambda: self.pointed.emit(Mistake(finding.words, finding.line)))
            text.addLayout(basics.row(go, basics.STRETCH))
        return basics.holder(basics.row(sign, text))
