"""Some runs of one agent, held in memory as they advance together."""

import copy
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from banditlab.agents import mind
from banditlab.agents.base import Agent
from banditlab.agents.oracle import Oracle
from banditlab.bandits import world
from banditlab.core import luck
from banditlab.core.kernel import FloatArray, IntArray
from banditlab.engine import compiler, feedback, loop
from banditlab.engine.plan import Plan
from banditlab.engine.recording import Record
from banditlab.engine.state import BEST_MEAN, CURVES, FOCUS, Desk, Script, Setup, State
from banditlab.experiment.errors import InputError

Task = Callable[[], None]
SLICE_EFFORT = 3e7
UNFORCED: IntArray = np.empty(0, np.int64)

# glibc hands freed memory back to the system until it has once freed a larger block than this
# engine uses. Getting it back, page by page, took a fifth of a what-if's time.
np.empty(24 * 10**6, np.uint8)


def _zeros(*shape: int, dtype: Any = np.float64) -> NDArray[Any]:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    size = math.prod(shape)
    if size < 64:
        return np.zeros(shape, dtype)
    spare = np.zeros(size + 8, dtype)
    start = -spare.ctypes.data % 64 // 8
    return spare[start : start + size].reshape(shape)


class Cohort:
    """The only way to the kernels. They check no index, so this checks all that reaches them."""

    def __init__(self, plan: Plan, agent: Agent, runs: range, block_runs: int) -> None:
        plan.admit(agent, len(runs))
        self.plan, self.agent, self.runs, self.step = plan, agent, runs, 0
        self.blocks, self.block_runs = -(-len(runs) // block_runs), block_runs
        self.rule = rule = agent.rule(plan.problem)
        bandit, timing, estimation = (
            plan.experiment.bandit,
            plan.experiment.feedback,
            agent.estimation(),
        )
        drift = world.random_walk if bandit.drifts() else world.stand_still
        moves = (
            rule.choose,
            rule.learn,
            plan.payouts[1],
            drift,
            bandit.presenter(),
        )
        self._moves = [compiler.move(move) for move in moves]
        self._blind_oracle = isinstance(agent, Oracle) and agent.is_blind(plan.problem)
        averaged = self._blind_oracle and plan.problem.contexts > 1
        self.setup = Setup(
            settings=np.array(rule.settings, float),
            step_size=estimation.step_size,
            first_wins_ties=estimation.first_wins_ties,
            payouts=plan.payouts[0],
            cumulative_weights=bandit.weights().cumsum(),
            drift_sd=bandit.drift.sd if bandit.drift else 0.0,
            presents=bandit.presenter() is not world.stand_still,
            truth_weights=bandit.weights() if averaged else np.empty(0),
            batch=timing.batch,
            delay=timing.delay,
            opening=timing.opening,
            pulled_at=list(rule.rows).index(mind.PULLED_AT) if mind.PULLED_AT in rule.rows else -1,
        )
        numbers = np.arange(runs.start, runs.start + self.blocks * block_runs)
        *keys, self._mean_keys = (
            luck.run_keys(plan.experiment.seed, numbers, s) for s in luck.Stream
        )
        table = bandit.draw_means(self._mean_keys, 0, compiler.call)
        self.state = state = self._blank_state(table.shape[1])
        state.keys[:] = self._by_block(np.column_stack(keys))
        state.table[:] = self._by_block(table)
        state.latest[:, BEST_MEAN] = state.table.max(axis=1)
        if bandit.drifts():
            state.level[:] = self._by_block(world.levels(table, plan.families))

    def _blank_state(self, table_size: int) -> State:
        plan, rule, agent, width = self.plan, self.rule, self.agent, self.block_runs
        experiment, arms, contexts = plan.experiment, plan.problem.arms, plan.problem.contexts

        def blocks(entries: int, dtype: Any = np.float64) -> NDArray[Any]:
            return _zeros(self.blocks, entries, width, dtype=dtype)

        # Blocks of one run are so small that two threads would keep writing to one cache line.
        apart = 16 if width == 1 else 0
        per_arm = [0, 0, agent.estimation().initial, 0, *rule.rows.values()]
        start = np.concatenate([np.repeat(per_arm, arms), rule.extras])
        shelves = contexts if agent.sees_context and contexts > 1 else 0
        memory, shelf = blocks(len(start) + apart), _zeros(self.blocks, width, shelves, len(start))
        memory[:, : len(start)], shelf[:] = start[:, None], start
        table, x = blocks(table_size), blocks(plan.problem.features)
        seen = x if agent.features(plan.problem) else blocks(1) + 1
        moving = experiment.bandit.drifts() or experiment.bandit.changes
        mean = blocks(arms) if self.setup.presents else table
        return State(
            memory=memory,
            shelf=shelf,
            history=blocks(agent.history(plan.problem) * max(1, shelves)),
            notes=blocks(mind.NOTES + apart),
            seen=seen,
            pending=blocks(
                experiment.feedback.held(experiment.steps) * (feedback.HELD + seen.shape[1])
            ),
            # Features are symmetric about 0, so over all of them every arm has the same mean.
            truth=blocks(arms) + 0.5 * plan.problem.binary if self._blind_oracle else mean,
            table=table,
            level=blocks(table_size if moving else 0),
            mean=mean,
            x=x,
            pulls=blocks(arms + apart, np.int64),
            keys=blocks(3, np.uint64),
            marks=blocks(3 + apart, np.int64),
            latest=blocks(4 + apart),
            totals=blocks(CURVES + apart),
            visits=blocks(2 * contexts * arms if contexts > 1 else 0),
            loyal_pulls=blocks(arms * experiment.hindsight, np.int64),
            loyal_totals=blocks(arms * experiment.hindsight),
            counted=np.minimum(width, len(self.runs) - width * np.arange(self.blocks)),
        )

    def copy(self) -> "Cohort":
        twin = copy.copy(self)
        twin.state = copy.deepcopy(self.state)  # which keeps shared arrays shared
        return twin

    def by_run(self, array: NDArray[Any]) -> NDArray[Any]:
        """One of the state's [block, entry, run] arrays as [run, entry], without the padding."""
        return array.transpose(0, 2, 1).reshape(-1, array.shape[1])[: len(self.runs)]

    def _by_block(self, array: NDArray[Any]) -> NDArray[Any]:
        return array.reshape(self.blocks, -1, array.shape[1]).transpose(0, 2, 1)

    def remembered(self, start: int, stop: int) -> FloatArray:
        """Memory as [run, context, entry]. A blind agent has one context."""
        working = self.by_run(self.state.memory[:, start:stop])
        if not self.state.shelf.size:
            return working[:, None]
        shelves = self.state.shelf[..., start:stop]
        every = shelves.reshape(-1, *shelves.shape[2:])[: len(working)].copy()
        every[np.arange(len(working)), self.by_run(self.state.marks)[:, FOCUS]] = working
        return every

    def reach(self, until: int) -> int:
        """How far one call of `tasks` can go: it makes a change only at its first step."""
        later = (step for step in self.plan.changes if step > self.step + 1)
        return min(until, next(later, until + 1) - 1)

    def tasks(
        self,
        until: int,
        records: Sequence[Record],
        forced: IntArray = UNFORCED,
        desk: Desk | None = None,
    ) -> list[Task]:
        """Work that takes the cohort to a step within `reach`, in one part for each record.

        The parts can run at once. With a `desk`, the last step stops with its scores on it.
        """
        steps, arms = self.plan.experiment.steps, self.plan.problem.arms
        if not self.step <= until <= steps:
            raise InputError(f"step: must be from {self.step:,} to {steps:,}, not {until:,}.")
        if len(forced) and (len(forced) < until - self.step or forced.max() >= arms):
            raise InputError(f"A forced pull needs an arm from 1 to {arms:,} at each step.")
        script = Script(*self._change_at(self.step + 1), forced, stop_at_choice=desk is not None)
        advance = partial(compiler.call, loop.advance, *self._moves, self.state, self.setup, script)
        edges = [self.blocks * part // len(records) for part in range(len(records) + 1)]
        done, self.step = self.step, until
        return [
            partial(advance, record, desk or self.desk(), edges[part], edges[part + 1], done, until)
            for part, record in enumerate(records)
        ]

    def slice_steps(self) -> int:
        """Steps that take a few hundredths of a second."""
        return max(
            1, int(SLICE_EFFORT / (self.plan.effort(self.rule) * self.blocks * self.block_runs))
        )

    def advance_slice(self, until: int) -> None:
        self.tasks(self.reach(min(until, self.step + self.slice_steps())), [Record.blank()])[0]()
        self.check()

    def desk(self) -> Desk:
        rows = _zeros(2 + self.rule.spare_rows, self.plan.problem.arms, self.block_runs)
        return Desk(rows[0], rows[2:].reshape(-1, self.block_runs), rows[1].view(np.uint64))

    def check(self) -> None:
        """Stop at the first score that was not a number."""
        if not self.state.notes[:, mind.FAULT_STEP].any():
            return
        faults = self.by_run(self.state.notes)[:, [mind.FAULT_STEP, mind.FAULT_ARM]].astype(int)
        for step, run, arm in sorted(
            (step, run, arm) for run, (step, arm) in enumerate(faults) if step
        ):
            name = self.agent.name or self.agent.default_name(self.plan.problem)
            place = f"step {step:,} for arm {self.plan.experiment.bandit.arm_names()[arm]}"
            raise InputError(
                f"{name}: the score is not a number (NaN) at {place}, in run"
                f" {self.runs[run] + 1:,}. Look for 0/0, or a root or log of a negative number."
            )

    def _change_at(self, step: int) -> tuple[int, FloatArray, FloatArray]:
        if step not in self.plan.changes:
            return 0, self.state.table, self.state.level
        bandit = self.plan.experiment.bandit
        means: FloatArray = np.full((len(self._mean_keys), self.state.table.shape[1]), np.nan)
        for change in self.plan.changes[step]:
            if change.means == "redraw":
                means = bandit.draw_means(self._mean_keys, step, compiler.call)
            else:
                listed = np.array(bandit.listed_means(change.means), float)
                means = np.where(np.isnan(listed), means, listed)
        levels = world.levels(means, self.plan.families)
        return step, self._by_block(means).copy(), self._by_block(levels).copy()
