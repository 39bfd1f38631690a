"""The pages that describe a log: the textbook's view, its batches, and each update."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from banditlab.analysis import narration, verdict
from banditlab.analysis.log_summary import LogSummary
from banditlab.core.progress import Progress
from banditlab.engine.plan import checkpoints
from banditlab.experiment.document import Experiment
from banditlab.exports.data_tables import worked_sheet
from banditlab.gui.data.page import DataPage, Focus, two_plots_over
from banditlab.gui.plotting.panel import ChartPanel
from banditlab.gui.why.steps_table import StepsTable
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.table import Table
from banditlab.plots import data as plots
from banditlab.plots import decisions
from banditlab.plots.chart import Chart, Line
from banditlab.plots.report import Report

if TYPE_CHECKING:
    from banditlab.analysis.advice import Worked

ESTIMATED = "Estimated regret"


class TextbookPage(DataPage):
    title = "Textbook"
    charts = (plots.posteriors, plots.textbook_chances)

    def __init__(self) -> None:
        super().__init__()
        self.panels, self.table = [ChartPanel.titled(), ChartPanel.titled()], Table(self.title)
        self.remark = basics.label(style="muted", wrap=True)
        self.setLayout(two_plots_over(*self.panels, self.table, self.remark))

    def describe(self, summary: LogSummary) -> tuple[Report, str]:
        return plots.arms_report(summary), verdict.on_the_textbook(summary)

    def job(self, focus: Focus) -> Callable[[Progress], Any]:
        return lambda _: (
            [chart(focus.summary()) for chart in self.charts],
            *self.describe(focus.summary()),
        )

    def display(self, found: tuple[list[Chart], Report, str]) -> None:
        for panel, chart in zip(self.panels, found[0], strict=True):
            panel.view.display(chart)
        self.report(self.table, self.title, found[1])
        self.remark.setText(found[2])


class BatchesPage(TextbookPage):
    title = "Batches"
    charts = (plots.batch_shares, plots.intervals)

    def suits(self, experiment: Experiment) -> bool:
        return bool(experiment.data and experiment.data.batches)

    def describe(self, summary: LogSummary) -> tuple[Report, str]:
        return plots.contrasts_report(summary), verdict.ON_LEAST_SQUARES


class StepsPage(DataPage):
    title = "Step by step"

    def __init__(self) -> None:
        super().__init__()
        self.by_round, self.by_arm, self.steps = (
            ChartPanel.titled(),
            ChartPanel.titled(),
            StepsTable(),
        )
        self.sentence = basics.label(style="heading", wrap=True)
        self.steps.picked.connect(self._show_step)
        self.by_round.view.clicked.connect(lambda x, _: self._show_step(round(x)))
        self.setLayout(two_plots_over(self.by_round, self.by_arm, self.sentence, self.steps))

    def suits(self, experiment: Experiment) -> bool:
        return bool(experiment.data and not experiment.data.count)  # counts keep no order

    def job(self, focus: Focus) -> Callable[[Progress], Any]:
        self._whose = ""
        if subjects := focus.log.subjects:  # each has a sequence of their own
            focus = focus._replace(subject=focus.subject or 0)
            self._whose = f"Subject {subjects[focus.subject or 0]}. "

        def work(progress: Progress) -> tuple["Worked", list[str]]:
            from banditlab.analysis.advice import Worked

            return Worked(focus.summary(), progress), list(focus.log.arms)

        return work

    def display(self, found: tuple["Worked", list[str]]) -> None:
        self._worked, self._names = found
        self.sheets["Step by Step"] = partial(worked_sheet, self._worked, self._names)
        self._show_step(len(self._worked.regret))

    def _show_step(self, step: int) -> None:
        worked, names, rows = self._worked, self._names, len(self._worked.regret)
        step = min(max(step, 1), rows)
        entry, kept = worked.log(step, step)[0], checkpoints(rows)
        self.steps.show_log(worked.log, rows, step, [names], worked.working, "est. regret")
        self.sentence.setText(
            f"{self._whose}Step {step:,}: {narration.called(names[entry['arm']])} paid"
            f" {worked.working.reward(entry)}.  {worked.working.sentence(entry, step)}"
        )
        curve = Line(kept.astype(float), worked.regret[kept - 1], 0, ESTIMATED)
        self.by_round.view.display(
            decisions.regret_by_round([curve], step, entry["regret"], ESTIMATED)
        )
        self.by_arm.view.display(decisions.regret_by_arm(worked.tally(step), names, 0, ESTIMATED))
