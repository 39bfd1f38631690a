"""Some runs of one agent, held in memory as they advance together."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from banditlab.agents.base import Agent
from banditlab.bandits import world
from banditlab.core import luck
from banditlab.core.kernel import FloatArray
from banditlab.engine import compiler, loop
from banditlab.engine.plan import Plan

Task = Callable[[], None]


def _zeros(*shape: int, dtype: Any = np.float64) -> NDArray[Any]:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    size = math.prod(shape)
    spare = np.zeros(size + 8, dtype)
    start = -spare.ctypes.data % 64 // 8
    return spare[start : start + size].reshape(shape)


def _pay(plan: Plan) -> Callable[[world.World, int], None]:
    if (plan.families == world.GAUSSIAN).all() and np.ptp(
        plan.payouts[1 :: world.PAYOUT_SIZE]
    ) == 0:
        return world.pay_gaussian
    return world.pay_bernoulli if (plan.families == world.BERNOULLI).all() else world.pay_any


class Cohort:
    def __init__(self, plan: Plan, agent: Agent, runs: range, block_runs: int) -> None:
        self.plan, self.runs, self.step = plan, runs, 0
        self.blocks = blocks = -(-len(runs) // block_runs)
        bandit, arms, rule = plan.experiment.bandit, plan.problem.arms, agent.rule(plan.problem)
        drift = world.random_walk if bandit.drifts() else world.stand_still
        self._moves = [compiler.move(f) for f in (rule.choose, rule.learn, _pay(plan), drift)]
        self.setup = loop.Setup(
            settings=np.array(rule.settings, float),
            step_size=getattr(agent, "step_size", None) or 0.0,
            first_wins_ties=getattr(agent, "ties", None) == "first",
            payouts=plan.payouts,
            drift_sd=bandit.drift.sd if bandit.drift else 0.0,
        )
        self.state = state = loop.State(
            memory=_zeros(blocks, 3, arms, block_runs),
            own=_zeros(blocks, len(rule.own), block_runs),
            mean=_zeros(blocks, arms, block_runs),
            level=_zeros(blocks, arms if bandit.drifts() or bandit.changes else 0, block_runs),
            pulls=_zeros(blocks, arms, block_runs, dtype=np.int64),
            keys=_zeros(blocks, 3, block_runs, dtype=np.uint64),
            arm=_zeros(blocks, block_runs, dtype=np.int64),
            latest=_zeros(blocks, 6, block_runs),
            totals=_zeros(blocks, loop.CURVES, block_runs),
            counted=np.minimum(block_runs, len(runs) - block_runs * np.arange(blocks)),
        )
        numbers = np.arange(runs.start, runs.start + blocks * block_runs)
        *keys, self._mean_keys = (
            luck.run_keys(plan.experiment.seed, numbers, stream) for stream in luck.Stream
        )
        state.keys[:] = self._by_block(np.column_stack(keys))
        state.memory[:, loop.Q] = getattr(agent, "initial", 0.0)
        state.own[:] = np.array(rule.own)[:, None]
        means = bandit.draw_means(self._mean_keys, 0, compiler.call)
        state.mean[:] = self._by_block(means)
        state.latest[:, loop.BEST_MEAN] = state.mean.max(axis=1)
        if bandit.drifts():
            state.level[:] = self._by_block(world.levels(means, plan.families))

    def by_run(self, array: NDArray[Any]) -> NDArray[Any]:
        """One of the state's [block, x, run] arrays as [run, x], without the padding."""
        return array.transpose(0, 2, 1).reshape(-1, array.shape[1])[: len(self.runs)]

    def _by_block(self, array: NDArray[Any]) -> NDArray[Any]:
        return array.reshape(self.blocks, -1, array.shape[1]).transpose(0, 2, 1)

    def reach(self, until: int) -> int:
        """How far one call of `tasks` can go: it makes a change only at its first step."""
        later = (step for step in self.plan.changes if step > self.step + 1)
        return min(until, next(later, until + 1) - 1)

    def tasks(self, until: int, record: loop.Record, parts: int) -> list[Task]:
        """Work that takes the cohort to a step within `reach`, in parts that can run at once."""
        advance = partial(compiler.call, loop.advance, *self._moves, self.state, self.setup)
        parts, change, done = min(parts, self.blocks), self._change_at(self.step + 1), self.step
        edges = [self.blocks * part // parts for part in range(parts + 1)]
        self.step = until
        return [
            partial(advance, change, record, self.desk(), edges[part], edges[part + 1], done, until)
            for part in range(parts)
        ]

    def desk(self) -> loop.Desk:
        score, spare, bits = _zeros(3, *self.state.mean.shape[1:])
        return loop.Desk(score, spare, bits.view(np.uint64))

    def _change_at(self, step: int) -> loop.NewMeans:
        if step not in self.plan.changes:
            return loop.NewMeans(0, self.state.mean, self.state.level)
        means: FloatArray = np.full((len(self._mean_keys), self.plan.problem.arms), np.nan)
        for change in self.plan.changes[step]:
            if change.means == "redraw":
                means = self.plan.experiment.bandit.draw_means(self._mean_keys, step, compiler.call)
            else:
                listed = np.array(change.means, float)
                means = np.where(np.isnan(listed), means, listed)
        levels = world.levels(means, self.plan.families)
        return loop.NewMeans(step, self._by_block(means).copy(), self._by_block(levels).copy())
