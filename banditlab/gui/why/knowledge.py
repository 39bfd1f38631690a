"""What an agent knew and why it chose, as a picture, in words and in numbers."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView, QWidget

from banditlab.analysis import narration
from banditlab.engine.moves.mind import How
from banditlab.gui.plotting.panel import ChartPanel
from banditlab.gui.why.gauge import Gauge, Segment
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.table import Table
from banditlab.plots.chart import Ink
from banditlab.plots.decisions import knowledge_chart

if TYPE_CHECKING:
    from banditlab.engine.decision import Decision


def _segments(decision: "Decision", names: list[str]) -> list[Segment]:
    if decision.by_chance:
        chances = enumerate(decision.chances.tolist())
        return [(chance, names[arm], arm == decision.arm) for arm, chance in chances]
    if decision.how is not How.BY_COIN:
        return []
    random = decision.coin < decision.epsilon
    return [(decision.epsilon, "ε", random), (1 - decision.epsilon, "greedy", not random)]


class Knowledge(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.panel = ChartPanel.titled()
        self.story = basics.label(wrap=True)
        self.story.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.update_line = basics.label(style="heading", wrap=True)
        self.others = basics.label(style="muted", wrap=True)
        self.table = Table("What it knew of each arm")
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.extras = basics.row()
        self._gauge = Gauge()
        words = basics.column(
            self.story,
            self._gauge,
            self.update_line,
            self.others,
            self.table,
            self.extras,
            margin=8,
        )
        self.setLayout(basics.evenly(self.panel, basics.Card(words)))

    def display(
        self,
        decision: "Decision",
        names: list[str],
        formula: str,
        ink: Ink,
        opening: str,
        closing: str,
        who: str,
        truth: bool = True,
        aside: str = "",
    ) -> None:
        """`opening` and `closing` are sentences to put before and after the reason."""
        self.panel.view.display(knowledge_chart(decision, names, ink, truth, who))
        reason = narration.why(decision, names, formula)
        verdict = narration.verdict(decision, names)
        self.story.setText(f"{opening} {reason} {verdict}".strip())
        self.story.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        basics.say(self.update_line, closing)
        self._gauge.display(_segments(decision, names), decision.coin, ink)
        basics.say(self.others, f"{aside}\n{narration.others(decision)}".strip())
        headings, row = narration.knowledge(decision, names, truth)
        self.table.display(headings, len(names), row)
        self.table.scrollTo(self.table.rows.index(decision.arm, 0))
