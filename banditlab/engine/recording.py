"""What the step loop writes down: totals, curves, the watched arms and the log."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from banditlab.bandits.world import World
from banditlab.core.kernel import (
    FloatArray,
    IntArray,
    Pointer,
    address,
    after,
    block_kernel,
    kernel,
)
from banditlab.engine.feedback import remembered
from banditlab.engine.moves.mind import Mind, cells, pulled
from banditlab.engine.state import HINDSIGHT, OPTIMAL, REALISED, REGRET, REWARD, Books, N, Q

MOST_FOLLOWED = 4  # of a rule's numbers, before and after each update
LOG_ENTRY = np.dtype(
    [(name, np.int64) for name in ("context", "arm", "n", "exploits")]
    + [(name, np.float64) for name in ("reward", "old_q", "new_q", "gap", "regret", "chance")]
    + [(name, np.float64, MOST_FOLLOWED) for name in ("old", "new")]
)
ESTIMATE, TRUTH, PULLS = range(3)
RECENCY = 9  # weights of t⁹ give the last tenth of the steps about two thirds of the say


class Record(NamedTuple):
    steps: IntArray  # the checkpoints
    moments: FloatArray  # [block, step, curve, (mean, sum of squared deviations)]
    watched: IntArray  # entries of the table of contexts by arms
    trails: FloatArray  # [step, (ESTIMATE, TRUTH, PULLS), watched], in the first run
    pooled_pulls: FloatArray  # [step, watched], summed over the runs; may be empty
    log: NDArray[Any]  # [block, step, run] of LOG_ENTRY for every step; may be empty

    @classmethod
    def blank(cls, log_shape: tuple[int, int, int] = (0, 0, 0)) -> "Record":
        """Records nothing but, if given its shape, the log."""
        never, log = np.empty(0, np.int64), np.zeros(log_shape, LOG_ENTRY)
        return cls(never, np.empty((0,) * 4), never, np.empty((0,) * 3), np.empty((0, 0)), log)


@block_kernel
def keep_score(world: World, totals: Pointer[float]) -> None:
    runs = world.runs
    for run in range(runs):
        gap = world.best[run] - world.earned[run]
        totals[REGRET * runs + run] += gap
        totals[OPTIMAL * runs + run] += gap == 0
    for run in range(runs):
        totals[REWARD * runs + run] += world.reward[run]
        totals[REALISED * runs + run] += world.best[run] - world.reward[run]


@kernel
def count_visit(world: World, visits: Pointer[float], t: int) -> None:
    recent, weight = after(visits, world.contexts * world.arms * world.runs), float(t) ** RECENCY
    for run in range(world.runs):
        i = (world.context[run] * world.arms + world.arm[run]) * world.runs + run
        visits[i] += 1
        recent[i] += weight


@kernel
def look_back(world: World, loyal_totals: Pointer[float], totals: Pointer[float]) -> None:
    """Hindsight regret: the best total of any one arm so far, less the agent's."""
    for run in range(world.runs):
        best = -math.inf
        for arm in range(world.arms):
            best = max(best, loyal_totals[arm * world.runs + run])
        totals[HINDSIGHT * world.runs + run] = best - totals[REWARD * world.runs + run]


@kernel
def _moments(values: Pointer[float], runs: int, spare: Pointer[float], out: Pointer[float]) -> None:
    """The mean and the sum of squared deviations, in an order that no compiler may change.

    Sums are taken about the first value, which keeps the spread of 10⁹ ± 1 exact. Values are
    first added in fours, a quarter apart, because that much can be vectorised.
    """
    origin, quarter = values[0], runs // 4
    for i in range(quarter):
        a, b = values[i] - origin, values[quarter + i] - origin
        c, d = values[2 * quarter + i] - origin, values[3 * quarter + i] - origin
        spare[i], spare[quarter + i] = (a + b) + (c + d), (a * a + b * b) + (c * c + d * d)
    total = squares = 0.0
    for i in range(quarter):
        total += spare[i]
        squares += spare[quarter + i]
    for i in range(4 * quarter, runs):
        total += values[i] - origin
        squares += (values[i] - origin) * (values[i] - origin)
    shift = total / runs
    out[0], out[1] = origin + shift, squares - total * shift


@kernel
def summarise(world: World, books: Books, spare: Pointer[float], moments: Pointer[float]) -> None:
    """Each curve's mean and spread over a block's runs."""
    totals = books.totals
    runs = books.counted
    _moments(world.reward, runs, spare, after(moments, 2 * REWARD))
    _moments(after(totals, REGRET * world.runs), runs, spare, after(moments, 2 * REGRET))
    _moments(after(totals, REALISED * world.runs), runs, spare, after(moments, 2 * REALISED))
    moments[2 * HINDSIGHT] = moments[2 * HINDSIGHT + 1] = 0.0
    if books.hindsight:
        _moments(after(totals, HINDSIGHT * world.runs), runs, spare, after(moments, 2 * HINDSIGHT))
    hits = 0
    for run in range(runs):
        hits += world.best[run] == world.earned[run]
    moments[2 * OPTIMAL], moments[2 * OPTIMAL + 1] = hits / runs, hits - hits * (hits / runs)


@kernel
def follow_arms(
    mind: Mind, world: World, books: Books, record: Record, block: int, row: int
) -> None:
    if block == 0:
        _watch(mind, world, books.shelf, books.visits, record.watched, record.trails[row])
    if record.pooled_pulls.size:
        _pool_pulls(world, books.visits, books.counted, record.watched, record.pooled_pulls[row])


@kernel
def _watch(
    mind: Mind,
    world: World,
    shelf: FloatArray,
    visits: FloatArray,
    watched: IntArray,
    trail: FloatArray,
) -> None:
    truth = world.mean if world.features else world.table
    for column in range(len(watched)):
        entry = watched[column]
        context, arm = divmod(entry, world.arms)
        trail[ESTIMATE, column] = remembered(mind, shelf, 0, context, Q * mind.arms + arm)
        trail[TRUTH, column] = truth[entry * world.runs]
        trail[PULLS, column] = visits[entry, 0] if visits.size else world.pulls[arm * world.runs]


@kernel
def _pool_pulls(
    world: World, visits: FloatArray, runs: int, watched: IntArray, pooled: FloatArray
) -> None:
    for column in range(len(watched)):
        total, first = 0, watched[column] * world.runs
        if visits.size:
            for run in range(runs):
                total += int(address(visits)[first + run])
        else:
            for run in range(runs):
                total += world.pulls[first + run]
        pooled[column] += total


@kernel
def log_pull(
    mind: Mind, world: World, books: Books, followed: IntArray, weighed: bool, entries: NDArray[Any]
) -> None:
    """Unless it is `weighed`, only a lottery has chances, and no pull is marked as exploiting."""
    for run in range(mind.runs):
        entry = entries[run]
        entry["context"] = world.context[run]
        entry["arm"] = mind.arm[run]
        entry["reward"] = world.reward[run]
        entry["old_q"] = mind.q[pulled(mind, run)]
        entry["gap"] = world.best[run] - world.earned[run]
        entry["regret"] = books.totals[run]
        _follow(mind, books, followed, run, entry, entry["old"])
        entry["chance"] = mind.chance[pulled(mind, run)]
        if weighed:
            entry["exploits"] = True
            for i in range(run, cells(mind), mind.runs):
                entry["exploits"] &= mind.q[i] <= entry["old_q"]


@kernel
def log_update(mind: Mind, books: Books, followed: IntArray, entries: NDArray[Any]) -> None:
    for run in range(mind.runs):
        entry = entries[run]
        context = entry["context"]
        entry["n"] = int(remembered(mind, books.shelf, run, context, N * mind.arms + entry["arm"]))
        entry["new_q"] = remembered(mind, books.shelf, run, context, Q * mind.arms + entry["arm"])
        _follow(mind, books, followed, run, entry, entry["new"])


@kernel
def _follow(
    mind: Mind, books: Books, followed: IntArray, run: int, entry: Any, values: FloatArray
) -> None:
    for number in range(len(followed)):
        place = followed[number, 0] + followed[number, 1] * entry["arm"]
        values[number] = remembered(mind, books.shelf, run, entry["context"], place)


def merge(pooled: FloatArray, runs: int, moments: FloatArray, counted: IntArray) -> None:
    """Add blocks, in order, to moments that cover `runs` runs (Chan, Golub and LeVeque 1979)."""
    total = address(pooled)
    for block in range(len(counted)):
        part, share = address(moments[block]), counted[block] / (runs + counted[block])
        for i in range(pooled.size // 2):
            shift = part[2 * i] - total[2 * i]
            total[2 * i] += shift * share
            total[2 * i + 1] += part[2 * i + 1] + shift * shift * (runs * share)
        runs += counted[block]
