"""How an experiment's work is cut up. Nothing here depends on the machine.

Saved results are laid out by these constants, so changing one changes the file format.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeVar

import numpy as np

from banditlab.agents.base import Agent
from banditlab.agents.rule import Rule
from banditlab.bandits import world
from banditlab.bandits.base import Change
from banditlab.core.kernel import FloatArray, IntArray
from banditlab.core.problem import Problem
from banditlab.experiment.document import Experiment
from banditlab.experiment.errors import InputError

Thing = TypeVar("Thing")

EVERY_STEP_UNTIL = 1000
LATER_CHECKPOINTS = 500  # this many evenly spaced, and as many again evenly on a log axis
COHORT_CELLS = 2**17  # roughly arms × runs in memory at once, for each agent
MOST_PIECE_BLOCKS = 64
BYTES_A_CELL, MAX_BYTES = 70, 2e9
MOST_WATCHED = 32  # means that are followed through time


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
        return [f"{key} {self.cohort_runs}" for key in self.experiment.fingerprints()]

    def by_index(self, by_fingerprint: Mapping[str, Thing]) -> dict[int, Thing]:
        places = enumerate(self.fingerprints)
        return {index: by_fingerprint[key] for index, key in places if key in by_fingerprint}

    @cached_property
    def agent_names(self) -> list[str]:
        return self.experiment.agent_names()

    @cached_property
    def run_cells(self) -> int:
        """A run's size in memory, where a plain arm counts 1."""
        p, held = self.problem, self.experiment.feedback.held(self.experiment.steps)
        return p.arms * (p.contexts + p.features**2 // 16) + held * (5 + p.features) // 8

    @cached_property
    def block_runs(self) -> int:
        """Vector instructions go across a block's runs or, in a block of one, across its arms.

        It depends on no agent, since it sets the order in which curves are summed.
        """
        runs, problem = self.experiment.runs, self.problem
        if runs < 8 or self.run_cells > 2**13 or (problem.arms > 128 and not problem.features):
            return 1
        return 8 if runs < 32 else 32 if runs <= 512 or problem.arms > 32 else 64

    @cached_property
    def cohort_runs(self) -> int:
        history = max(agent.history(self.problem) for agent in self.experiment.agents)
        cells = max(8, self.run_cells, history * self.problem.contexts // 64)
        blocks = max(2, COHORT_CELLS // (cells * self.block_runs))
        return min(self.experiment.runs, blocks * self.block_runs)

    @property
    def ranks_arms(self) -> bool:
        """Whether counts go by each run's own ranking, since arm numbers mean nothing."""
        return self.experiment.bandit.redrawn and not self.problem.features

    @property
    def watched_count(self) -> int:
        return min(MOST_WATCHED, self.problem.contexts * self.problem.arms)

    @property
    def end(self) -> int:
        """The clock when all is done."""
        return -(-self.experiment.runs // self.cohort_runs) * self.experiment.steps

    def cohort(self, index: int) -> range:
        first = index * self.cohort_runs
        return range(first, min(first + self.cohort_runs, self.experiment.runs))

    def pieces(self, at_once: int) -> list[range]:
        """The runs in whole blocks, as pieces that can be worked on apart."""
        runs, most = (
            self.experiment.runs,
            min(MOST_PIECE_BLOCKS, -(-self.cohort_runs // self.block_runs)),
        )
        size = self.block_runs * min(most, -(-runs // (self.block_runs * at_once)))
        return [range(first, min(first + size, runs)) for first in range(0, runs, size)]

    @cached_property
    def _objections(self) -> dict[int, str]:
        self.experiment.revalidate()
        return self.experiment.objections()

    def admit(self, agent: Agent, runs: int) -> None:
        """Raises InputError unless so many runs of an agent can safely be simulated at once."""
        for index, objection in self._objections.items():
            if self.experiment.agents[index] == agent:
                name = self.agent_names[index]
                raise InputError(f"agents[{index}]: {name} cannot run on this bandit. {objection}")
        if cause := agent.objection(self.problem):  # it need not be the experiment's own
            raise InputError(f"{agent.title} cannot run on this bandit. {cause}")
        self.check_memory([agent], runs)

    def check_agents(self) -> None:
        """As `admit`, for all the agents side by side."""
        for agent in self.experiment.agents:
            self.admit(agent, 1)
        self.check_memory(self.experiment.agents, self.cohort_runs)

    def check_memory(self, agents: Sequence[Agent], runs: int) -> None:
        if (needed := self.memory(agents, runs)) > MAX_BYTES:
            raise InputError(
                f"agents: would need {needed / 1e9:.1f} GB of memory, and the most is"
                f" {MAX_BYTES / 1e9:g} GB. Use fewer, or a shorter batch, delay or window."
            )

    def memory(self, agents: Sequence[Agent], runs: int) -> int:
        history = sum(agent.history(self.problem) for agent in agents) * self.problem.contexts
        return runs * (BYTES_A_CELL * self.run_cells * len(agents) + 8 * history)

    def effort(self, rule: Rule) -> float:
        """The rough cost of one run's step, where a simple rule takes 1 for each arm."""
        experiment, problem = self.experiment, self.problem
        moving = 3 * problem.contexts * experiment.bandit.drifts() + 8 * experiment.hindsight
        return (rule.effort + moving + problem.features) * max(
            problem.arms, 10 if self.block_runs > 1 else 60
        )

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
    def payouts(self) -> tuple[FloatArray, Callable[[world.World, int], None]]:
        return self.experiment.bandit.payouts()

    @property
    def families(self) -> FloatArray:
        return self.payouts[0][: self.problem.arms * world.PAYOUT_SIZE : world.PAYOUT_SIZE]

    @cached_property
    def changes(self) -> dict[int, list[Change]]:
        """The scheduled changes by step, in order."""
        by_step: dict[int, list[Change]] = {}
        for change in sorted(self.experiment.bandit.changes, key=lambda change: change.step):
            by_step.setdefault(change.step, []).append(change)
        return by_step
