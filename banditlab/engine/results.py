"""What a simulation has found so far. Immutable, so that any thread can read it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from banditlab.core.intervals import critical_value
from banditlab.core.kernel import FloatArray, IntArray
from banditlab.engine.plan import Plan
from banditlab.experiment.document import Experiment

Metric = Literal["regret", "reward", "optimal"]
METRICS: tuple[Metric, ...] = ("regret", "reward", "optimal")


@dataclass(frozen=True, eq=False)
class Outcome:
    """One agent's numbers at one reading of the clock."""

    clock: int
    moments: FloatArray  # [checkpoint, metric, (mean, sum of squared deviations)]
    totals: FloatArray  # [metric, run], summed over the steps
    pulls: FloatArray  # [arm], summed over the scored runs; by rank where means are redrawn
    # The first run:
    estimates: FloatArray  # [arm]
    truths: FloatArray
    watched: IntArray  # the arms that are followed through time
    estimate_history: FloatArray  # [checkpoint, watched arm]
    truth_history: FloatArray

    @property
    def nbytes(self) -> int:
        return sum(getattr(part, "nbytes", 0) for part in vars(self).values())


class Curve(NamedTuple):
    """A metric's mean over runs at each checkpoint, and its standard error (NaN for one run)."""

    steps: IntArray
    mean: FloatArray
    se: FloatArray
    margin: FloatArray  # half the width of the 95% interval


class Score(NamedTuple):
    mean: float
    se: float | None

    @classmethod
    def of(cls, values: FloatArray) -> "Score":
        se = float(values.std(ddof=1)) / math.sqrt(len(values)) if len(values) > 1 else None
        return cls(float(values.mean()), se)


@dataclass(frozen=True, eq=False)
class AgentResults:
    name: str
    index: int  # its place among the experiment's agents
    plan: Plan
    outcome: Outcome

    @property
    def step(self) -> int:
        return self.plan.step(self.outcome.clock)

    @property
    def runs(self) -> int:
        return self.plan.scored_runs(self.outcome.clock)

    def curve(self, metric: Metric) -> Curve:
        mean, squares = self.outcome.moments[:, METRICS.index(metric)].T
        steps, runs = self.plan.checkpoints[: len(mean)], self.curve_runs()
        with np.errstate(invalid="ignore", divide="ignore"):
            se = np.sqrt(np.maximum(squares, 0) / (runs * (runs - 1.0)))
        sizes, which = np.unique(runs, return_inverse=True)
        critical = np.array([critical_value(int(size)) for size in sizes])
        return Curve(steps, mean, se, se * critical[which])

    def curve_runs(self) -> IntArray:
        """How many runs have passed each checkpoint."""
        plan, clock = self.plan, self.outcome.clock
        cohort, step = divmod(clock, plan.experiment.steps)
        runs = np.full(len(self.outcome.moments), plan.finished_runs(clock))
        runs[: plan.rows(step)] += len(plan.cohort(cohort))
        return runs

    def scores(self, metric: Metric) -> FloatArray:
        """One number a run: its total regret, or its mean reward or share of optimal pulls."""
        totals: FloatArray = self.outcome.totals[METRICS.index(metric)]
        return totals if metric == "regret" else totals / self.step

    @property
    def mean_pulls(self) -> FloatArray:
        """Pulls of each arm in an average run. On a testbed, arms go from best to worst."""
        return self.outcome.pulls / self.runs

    def summary(self) -> dict[str, Any]:
        return {"name": self.name} | {m: Score.of(self.scores(m))._asdict() for m in METRICS}


@dataclass(frozen=True, eq=False)
class Results:
    """An experiment's results: whole, or as far as it has run."""

    plan: Plan
    outcomes: tuple[Outcome | None, ...]  # None for an agent that has not started

    @property
    def experiment(self) -> Experiment:
        return self.plan.experiment

    @property
    def clock(self) -> int:
        """How far every agent has got."""
        return min(outcome.clock if outcome else 0 for outcome in self.outcomes)

    @property
    def finished(self) -> bool:
        return self.clock == self.plan.end

    @cached_property
    def agents(self) -> list[AgentResults]:
        named = enumerate(zip(self.plan.agent_names, self.outcomes, strict=True))
        return [
            AgentResults(name, i, self.plan, outcome) for i, (name, outcome) in named if outcome
        ]

    def under(self, experiment: Experiment) -> "Results":
        """The part of these results that still holds after an edit."""
        known = dict(zip(self.plan.fingerprints, self.outcomes, strict=True))
        plan = Plan(experiment)
        return Results(plan, tuple(map(known.get, plan.fingerprints)))

    @classmethod
    def empty(cls, experiment: Experiment) -> "Results":
        return cls(Plan(experiment), (None,) * len(experiment.agents))

    def summary(self) -> dict[str, Any]:
        """The scores of the agents that stand where the slowest does: all, once finished."""
        return {
            "steps": self.plan.step(self.clock),
            "runs": self.plan.scored_runs(self.clock),
            "agents": [a.summary() for a in self.agents if a.outcome.clock == self.clock],
        }
