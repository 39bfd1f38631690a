"""How an experiment's work is cut up. Nothing here depends on the machine or on the agents.

Saved results are laid out by these constants, so changing one changes the file format.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from banditlab.bandits import world
from banditlab.bandits.arms import payout_table
from banditlab.bandits.base import Change
from banditlab.core.kernel import FloatArray, IntArray
from banditlab.core.problem import Problem
from banditlab.experiment.document import Experiment

EVERY_STEP_UNTIL = 1000
LATER_CHECKPOINTS = 500  # this many evenly spaced, and as many again evenly on a log axis
COHORT_CELLS = 2**17  # arms × runs in memory at once, for each agent
MOST_WATCHED_ARMS = 32


@lru_cache(maxsize=16)
def checkpoints(steps: int) -> IntArray:
    """The steps at which curves are kept: every early one, the last, and at most 2,000 in all."""
    if steps <= EVERY_STEP_UNTIL + 2 * LATER_CHECKPOINTS:
        kept = np.arange(1, steps + 1)
    else:
        even = np.linspace(EVERY_STEP_UNTIL, steps, LATER_CHECKPOINTS)
        logarithmic = np.geomspace(EVERY_STEP_UNTIL, steps, LATER_CHECKPOINTS)
        later = np.concatenate([even, logarithmic]).round().astype(np.int64)
        kept = np.union1d(np.arange(1, EVERY_STEP_UNTIL), later)
    kept.flags.writeable = False
    return kept


@dataclass(frozen=True)
class Plan:
    """Runs advance side by side in blocks, and blocks in cohorts that bound the memory.

    One cohort goes through all its steps before the next starts. The *clock* counts those
    steps, so one number says how far an experiment has got.
    """

    experiment: Experiment

    @cached_property
    def problem(self) -> Problem:
        return self.experiment.problem()

    @cached_property
    def fingerprints(self) -> list[str]:
        return self.experiment.fingerprints()

    @cached_property
    def agent_names(self) -> list[str]:
        return self.experiment.agent_names()

    @cached_property
    def block_runs(self) -> int:
        """Vector instructions go across a block's runs or, in a block of one, across its arms."""
        runs = self.experiment.runs
        if runs < 16 or self.problem.arms > 64:
            return 1
        return 32 if runs <= 512 else 64

    @cached_property
    def cohort_runs(self) -> int:
        blocks = max(2, COHORT_CELLS // (max(self.problem.arms, 8) * self.block_runs))
        return min(self.experiment.runs, blocks * self.block_runs)

    @property
    def end(self) -> int:
        """The clock when all is done."""
        return -(-self.experiment.runs // self.cohort_runs) * self.experiment.steps

    def cohort(self, index: int) -> range:
        first = index * self.cohort_runs
        return range(first, min(first + self.cohort_runs, self.experiment.runs))

    def finished_runs(self, clock: int) -> int:
        return min(clock // self.experiment.steps * self.cohort_runs, self.experiment.runs)

    def scored_runs(self, clock: int) -> int:
        """Scores cover the finished runs or, until there are any, the first cohort so far."""
        return self.finished_runs(clock) or (self.cohort_runs if clock else 0)

    def step(self, clock: int) -> int:
        """The furthest step that any run has reached."""
        return min(clock, self.experiment.steps)

    @property
    def checkpoints(self) -> IntArray:
        return checkpoints(self.experiment.steps)

    def rows(self, step: int) -> int:
        """How many checkpoints there are up to and including a step."""
        return int(self.checkpoints.searchsorted(step, side="right"))

    @cached_property
    def payouts(self) -> FloatArray:
        return payout_table(self.experiment.bandit.typical_arms())

    @property
    def families(self) -> FloatArray:
        return self.payouts[: self.problem.arms * world.PAYOUT_SIZE : world.PAYOUT_SIZE]

    @cached_property
    def changes(self) -> dict[int, list[Change]]:
        """The scheduled changes by step, in order."""
        by_step: dict[int, list[Change]] = {}
        for change in sorted(self.experiment.bandit.changes, key=lambda change: change.step):
            by_step.setdefault(change.step, []).append(change)
        return by_step
