"""What a simulation has found so far. Immutable, so that any thread can read it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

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


class Curve(NamedTuple):
    """A metric's mean over runs at each checkpoint, and its standard error (NaN for one run)."""

    steps: IntArray
    mean: FloatArray
    se: FloatArray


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
            return Curve(steps, mean, np.sqrt(np.maximum(squares, 0) / (runs * (runs - 1.0))))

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
    outcomes: tuple[Outcome, ...]

    @property
    def experiment(self) -> Experiment:
        return self.plan.experiment

    @property
    def clock(self) -> int:
        return self.outcomes[0].clock

    @property
    def finished(self) -> bool:
        return self.clock == self.plan.end

    @cached_property
    def agents(self) -> list[AgentResults]:
        named = zip(self.experiment.agent_names(), self.outcomes, strict=True)
        return [AgentResults(name, self.plan, outcome) for name, outcome in named]

    def summary(self) -> dict[str, Any]:
        return {
            "steps": self.agents[0].step,
            "runs": self.agents[0].runs,
            "agents": [agent.summary() for agent in self.agents],
        }
