"""The table of scores, which is also the plots' legend."""

from banditlab.engine.results import Results
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.table import Table
from banditlab.plots.agents_shown import level_agents
from banditlab.plots.scores import HEADINGS, score_rows

MOST_ROWS_IN_VIEW = 6


class Scores(basics.Card):
    def __init__(self) -> None:
        super().__init__()
        self.table = Table("Scores")
        self.table.setToolTip(
            basics.tip(
                "Means over the runs; ± is a 95% interval. "
                "The last column compares regrets run by run, on shared luck."
            )
        )
        self.setLayout(basics.column(self.table, margin=4))

    def display(self, results: Results) -> None:
        experiment, names = results.experiment, results.plan.agent_names
        shown = [index for index, agent in enumerate(experiment.agents) if not agent.hidden]
        level = [agent for agent, _ in level_agents(results)]
        scored = dict(zip((agent.index for agent in level), score_rows(level), strict=True))
        rows = [scored.get(index) or [names[index], *"–" * (len(HEADINGS) - 1)] for index in shown]
        line = self.table.fontMetrics().height() + 6
        self.table.setMinimumHeight((1 + min(len(rows), MOST_ROWS_IN_VIEW)) * line + 4)
        colours = experiment.agent_colours()
        self.table.display(HEADINGS, len(rows), rows.__getitem__, [colours[i] for i in shown])
