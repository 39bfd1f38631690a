"""The pages about the Lab's experiment: agents on a matrix, and inference by simulation."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from banditlab.bandits.matrix import Matrix
from banditlab.core.intervals import critical_value
from banditlab.core.progress import Progress
from banditlab.engine.results import Results, Score
from banditlab.experiment.document import Experiment
from banditlab.gui.data.page import DataPage, Focus, two_plots_over
from banditlab.gui.plotting.panel import ChartPanel
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.table import Table
from banditlab.plots import inference as plots
from banditlab.plots.lab import PLOTS
from banditlab.plots.report import Cell, Interval, Report

if TYPE_CHECKING:
    from banditlab.analysis.inference import Trials


class MatrixPage(DataPage):
    title = "Agents on these rewards"
    of_the_log = False
    uses_agents = True

    def __init__(self) -> None:
        super().__init__()
        self.panels, self.table = [ChartPanel.titled(), ChartPanel.titled()], Table("Totals")
        remark = basics.label(
            "These rewards are now the Lab's bandit, so every view can use them.", "muted"
        )
        self.setLayout(two_plots_over(*self.panels, self.table, remark))

    def suits(self, experiment: Experiment) -> bool:
        return isinstance(experiment.bandit, Matrix)

    def job(self, focus: Focus) -> Callable[[Progress], Any]:
        def work(progress: Progress) -> Results:
            from banditlab.engine.simulation import Simulation

            return Simulation(Results.empty(focus.experiment)).finish(progress)

        return work

    def display(self, results: Results) -> None:
        for panel, plot in zip(self.panels, ("regret", "counts"), strict=True):
            panel.view.display(PLOTS[plot].describe(results, 0))
        bandit, steps = cast(Matrix, results.experiment.bandit), results.experiment.steps
        totals = bandit.rewards.values.reshape(-1, bandit.arm_count())[:steps].sum(axis=0)
        rows: list[list[Cell]] = []
        for agent in results.agents:
            mean, se = Score.of(steps * agent.scores("reward"))
            rows.append(
                [agent.name, Interval(mean, (se or 0) * critical_value(agent.runs)), steps, steps]
            )
        rows.append(
            [
                f"The best fixed arm, {bandit.arm_names()[totals.argmax()]}",
                totals.max(),
                steps,
                steps,
            ]
        )
        names, colours = results.plan.agent_names, results.experiment.agent_colours()
        rows += [[names[index], str(stop), "", ""] for index, stop in results.stopped.items()]
        report = Report(["Agent", "Total reward", "Rows matched", "Effective size"], rows)
        inks = [colours[agent.index] for agent in results.agents]
        stopped = [colours[index] for index in results.stopped]
        self.report(self.table, "Totals", report, [*inks, "faint", *stopped])


class InferencePage(DataPage):
    title = "Inference by simulation"
    of_the_log = False
    uses_agents = True

    def __init__(self) -> None:
        super().__init__()
        self.agent = basics.chooser("Agent", {}, lambda _: self.asked.emit())
        self.arm = basics.chooser("Arm", {}, lambda _: self._draw())
        self.panels, self.table = (
            [ChartPanel.titled(), ChartPanel.titled()],
            Table("Bias, coverage and power"),
        )
        remark = basics.label(
            "Over the runs of the Lab's experiment,"
            " each arm against the first. Coverage is how often the 95%"
            " interval holds the true difference, and power how often it excludes 0."
            " Where the arms are equal, excluding 0 is a false positive.",
            "muted",
            wrap=True,
        )
        controls = basics.row(
            basics.label("Agent"), self.agent, basics.label("Arm"), self.arm, gap=8
        )
        self.setLayout(basics.column(controls, two_plots_over(*self.panels, self.table, remark)))

    def suits(self, experiment: Experiment) -> bool:
        return experiment.feedback.batch > 1

    def job(self, focus: Focus) -> Callable[[Progress], Any]:
        experiment = focus.experiment
        basics.set_items(self.agent, experiment.agent_names())
        basics.set_items(self.arm, experiment.bandit.arm_names()[1:])
        agent = self.agent.currentIndex()

        def work(progress: Progress) -> tuple["Trials", Report, int]:
            from banditlab.analysis.inference import simulate_inference

            trials = simulate_inference(experiment, agent, progress)
            return (
                trials,
                plots.inference_report(trials, experiment.bandit.arm_names()),
                experiment.agent_colours()[agent],
            )

        return work

    def display(self, found: tuple["Trials", Report, int]) -> None:
        self._trials, report, self._ink = found
        self.report(self.table, "Bias, Coverage and Power", report)
        self._draw()

    def _draw(self) -> None:
        for panel, method in zip(self.panels, self._trials.z, strict=True):
            panel.view.display(
                plots.z_scores(self._trials, self.arm.currentIndex() + 1, method, self._ink)
            )
