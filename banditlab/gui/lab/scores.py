"""The table of scores, which is also the plots' legend."""

from functools import cache

from PySide6.QtWidgets import QHeaderView

from banditlab.engine.results import Results
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.table import Table
from banditlab.plots.scores import COLUMNS, score_cells


class Scores(basics.Card):
    def __init__(self) -> None:
        super().__init__()
        self.table = Table("Scores")
        self.table.setToolTip("Means over the runs. ± is a 95% interval.")
        self.setLayout(basics.column(self.table, margin=4))

    def display(self, results: Results) -> None:
        experiment, names = results.experiment, results.plan.agent_names
        scored = {agent.index: agent for agent in results.agents}
        shown = [index for index, agent in enumerate(experiment.agents) if not agent.hidden]

        @cache
        def cells(row: int) -> list[str]:
            agent = scored.get(shown[row])
            # An agent that is still catching up cannot be compared with the others.
            level = agent and agent.outcome.clock == max(a.outcome.clock for a in results.agents)
            return [
                names[shown[row]],
                *(score_cells(agent) if agent and level else "–" * len(COLUMNS)),
            ]

        colours = experiment.agent_colours()
        self.table.display(
            ["Agent", *COLUMNS.values()], len(shown), cells, [colours[i] for i in shown]
        )
        header = self.table.horizontalHeader()
        for column in range(1, header.count()):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
            header.resizeSection(
                column, self.fontMetrics().horizontalAdvance("00,000.00 ± 0.000") + 16
            )
