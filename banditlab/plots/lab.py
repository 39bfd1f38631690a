"""The plots of an experiment's results."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from banditlab.bandits.fixed import Arms
from banditlab.core.kernel import FloatArray, IntArray
from banditlab.engine.results import AgentResults, Metric, Results
from banditlab.plots.chart import Axis, Bars, Chart, Levels, Line, Points, Series

MOST_LINES = 10
MOST_NAMED_ARMS = 40  # more are drawn as a profile, from the best arm to the worst


def shown_agents(results: Results) -> list[tuple[AgentResults, int]]:
    """The agents to draw, each with its colour."""
    experiment = results.experiment
    colours = experiment.agent_colours()
    return [(a, colours[a.index]) for a in results.agents if not experiment.agents[a.index].hidden]


def _shown_arms(results: Results) -> IntArray:
    bandit = results.experiment.bandit
    if isinstance(bandit, Arms):
        return np.flatnonzero([not arm.hidden for arm in bandit.arms])
    return np.arange(results.plan.problem.arms)


def _over_time(results: Results, title: str, y: Axis, series: list[Series]) -> Chart:
    steps = results.experiment.steps
    events = tuple(step for step in results.plan.changes if step <= steps)
    return Chart(title, Axis("Step", (0, steps), whole=True), y, tuple(series), events)


def metric_curves(metric: Metric, title: str, y: Axis, results: Results, _: int) -> Chart:
    scale = 100 if metric == "optimal" else 1
    lines: list[Series] = []
    for agent, colour in shown_agents(results):
        curve = agent.curve(metric)
        margin = scale * curve.margin if results.experiment.runs > 1 else None
        lines.append(
            Line(curve.steps.astype(float), scale * curve.mean, colour, agent.name, margin)
        )
    return _over_time(results, title, y, lines)


def _side_by_side(count: int, place: int, among: int) -> FloatArray:
    return np.arange(count, dtype=np.float64) + 0.8 * ((place + 0.5) / among - 0.5)


def _named_arms(results: Results, arms: IntArray) -> Axis:
    names = results.experiment.bandit.arm_names()
    return Axis("Arm", names=tuple(names[arm] for arm in arms))


def _ranks(count: int) -> Axis:
    label = "Arm by true rank (1 is best)"
    if count > MOST_NAMED_ARMS:
        return Axis(label, (0, count + 1), whole=True)
    return Axis(label, names=tuple(str(rank + 1) for rank in range(count)))


def estimates_now(results: Results, _: int) -> Chart:
    arms, agents = _shown_arms(results), shown_agents(results)
    many = len(arms) > MOST_NAMED_ARMS
    series: list[Series] = []
    if agents:
        truths = min((agent.outcome for agent, _ in agents), key=lambda o: -o.clock).truths
        if many:
            arms = arms[np.argsort(-truths[arms], kind="stable")]
        x = np.arange(len(arms), dtype=np.float64) + float(many)
        for place, (agent, colour) in enumerate(agents):
            spots = x if many else _side_by_side(len(arms), place, len(agents))
            series.append(
                Points(spots, agent.outcome.estimates[arms], colour, agent.name, small=many)
            )
        truth = (Line if many else Levels)(x, truths[arms], "strong", "True mean")
        series.insert(len(series) if many else 0, truth)
    x_axis = _ranks(len(arms)) if many else _named_arms(results, arms)
    return Chart(
        "Estimates and true means, run 1", x_axis, Axis("Q (lines: true mean)"), tuple(series)
    )


def estimates_over_time(results: Results, agent_index: int) -> Chart:
    names, visible = results.experiment.bandit.arm_names(), _shown_arms(results)
    series: list[Series] = []
    if outcome := results.outcomes[agent_index]:
        estimates, truths = outcome.estimate_history, outcome.truth_history
        steps = results.plan.checkpoints[: len(truths)].astype(float)
        best_first = np.argsort(-truths[0], kind="stable")
        columns = best_first[np.isin(outcome.watched[best_first], visible)][:MOST_LINES]
        for ink, column in enumerate(sorted(columns)):
            name = names[outcome.watched[column]]
            series.insert(0, Line(steps, truths[:, column], ink, dashed=True))
            series.append(Line(steps, estimates[:, column], ink, name, named_at_end=True))
    title = f"Estimates over time, run 1: {results.plan.agent_names[agent_index]}"
    which = f", best {MOST_LINES} arms" if len(visible) > MOST_LINES else ""
    return _over_time(results, title, Axis(f"Q{which} (dashes: truth)"), series)


def action_counts(results: Results, _: int) -> Chart:
    arms, agents = _shown_arms(results), shown_agents(results)
    ranked, many = results.experiment.bandit.redrawn, len(arms) > MOST_NAMED_ARMS
    if many and not ranked and agents:
        arms = arms[np.argsort(-agents[0][0].outcome.truths[arms], kind="stable")]
    series: list[Series] = []
    for place, (agent, colour) in enumerate(agents):
        pulls = agent.mean_pulls[arms]
        if many:
            series.append(
                Line(np.arange(len(arms), dtype=np.float64) + 1.0, pulls, colour, agent.name)
            )
        else:
            x = _side_by_side(len(arms), place, len(agents))
            series.append(Bars(x, pulls, colour, agent.name, width=0.8 / len(agents)))
    x_axis = _ranks(len(arms)) if ranked or many else _named_arms(results, arms)
    return Chart("Action counts", x_axis, Axis("Mean pulls a run", from_zero=True), tuple(series))


@dataclass(frozen=True)
class Plot:
    title: str
    describe: Callable[[Results, int], Chart]  # the int picks the agent, where it shows just one
    one_agent: bool = False


def _metric_plot(metric: Metric, title: str, y: Axis) -> Plot:
    return Plot(title, partial(metric_curves, metric, title, y))


PLOTS = {
    "regret": _metric_plot("regret", "Cumulative regret", Axis("Regret", from_zero=True)),
    "reward": _metric_plot("reward", "Mean reward", Axis("Reward")),
    "optimal": _metric_plot("optimal", "% optimal", Axis("Runs on a best arm (%)", (0, 100))),
    "estimates": Plot("Estimates now, run 1", estimates_now),
    "estimates-over-time": Plot("Estimates over time", estimates_over_time, one_agent=True),
    "counts": Plot("Action counts", action_counts),
}
DASHBOARD = ("regret", "optimal", "estimates", "counts")
