"""The step loop: choose, pay, learn, keep score. Every simulation goes through it."""

from collections.abc import Callable
from typing import NamedTuple

from banditlab.agents.mind import Mind
from banditlab.bandits.world import World, set_means
from banditlab.core.kernel import (
    FloatArray,
    IntArray,
    KeyArray,
    Pointer,
    address,
    kernel,
    rare_kernel,
)

# The rows of `State.memory`, `State.latest` and `State.totals`, and the curves.
N, TOTAL, Q = range(3)
BEST_SCORE, COIN, BEST_MEAN, EARNED, PAID, HIT = range(6)
REGRET, REWARD, OPTIMAL = range(3)
CURVES = 3
LOG = ("arm", "reward", "n", "old_q", "new_q", "gap", "regret", "exploits")


class State(NamedTuple):
    """Blocks of runs in mid-flight. Every array is [block, ..., run]."""

    memory: FloatArray  # [block, row, arm, run]
    own: FloatArray
    mean: FloatArray  # [block, arm, run]
    level: FloatArray
    pulls: IntArray
    keys: KeyArray  # [block, stream, run]
    arm: IntArray
    latest: FloatArray  # what the last step left behind
    totals: FloatArray
    counted: IntArray  # [block]: the last block may be padded with runs that do not count


class Desk(NamedTuple):
    """Room for one thread's working, as [arm, run]. Its blocks use it in turn."""

    score: FloatArray
    spare: FloatArray
    bits: KeyArray


class Setup(NamedTuple):
    settings: FloatArray
    step_size: float
    first_wins_ties: bool
    payouts: FloatArray
    drift_sd: float


class NewMeans(NamedTuple):
    step: int
    mean: FloatArray  # [block, arm, run]; NaN leaves an arm alone
    level: FloatArray


class Record(NamedTuple):
    """What to write down, and when."""

    steps: IntArray
    moments: FloatArray  # [block, step, curve, (mean, sum of squared deviations)]
    watched: IntArray  # the arms to follow in the first run
    estimates: FloatArray  # [step, watched arm]
    truths: FloatArray
    log: FloatArray  # [step, LOG column] for every step of the first run, or empty


@kernel
def mind_of(state: State, setup: Setup, desk: Desk, block: int) -> Mind:
    memory, latest = state.memory[block], state.latest[block]
    return Mind(
        memory.shape[1],
        memory.shape[2],
        address(setup.settings),
        setup.step_size,
        setup.first_wins_ties,
        address(memory[N]),
        address(memory[TOTAL]),
        address(memory[Q]),
        address(state.own[block]),
        address(desk.score),
        address(desk.bits),
        address(desk.spare),
        address(state.keys[block, 2]),
        address(latest[BEST_SCORE]),
        address(latest[COIN]),
        address(state.arm[block]),
        address(latest[PAID]),
    )


@kernel
def world_of(state: State, setup: Setup, desk: Desk, block: int) -> World:
    latest = state.latest[block]
    return World(
        state.mean.shape[1],
        state.mean.shape[2],
        address(setup.payouts),
        setup.drift_sd,
        address(state.mean[block]),
        address(state.level[block]),
        address(state.pulls[block]),
        address(desk.bits),
        address(state.keys[block, 0]),
        address(state.keys[block, 1]),
        address(latest[BEST_MEAN]),
        address(state.arm[block]),
        address(latest[EARNED]),
        address(latest[PAID]),
    )


def advance(
    choose: Callable[[Mind, int], None],
    learn: Callable[[Mind, int], None],
    pay: Callable[[World, int], None],
    drift: Callable[[World, int], None],
    state: State,
    setup: Setup,
    change: NewMeans,
    record: Record,
    desk: Desk,
    first_block: int,
    end_block: int,
    done: int,
    until: int,
) -> None:
    """Take some blocks, which have made `done` steps, through step `until`."""
    for block in range(first_block, end_block):
        mind, world = mind_of(state, setup, desk, block), world_of(state, setup, desk, block)
        totals, row = address(state.totals[block]), 0
        for t in range(done + 1, until + 1):
            if setup.drift_sd and t > 1:
                drift(world, t)
            if t == change.step:
                set_means(world, address(change.mean[block]), address(change.level[block]))
            choose(mind, t)
            pay(world, t)
            if len(record.log):
                _log_choice(mind, world, address(record.log[t - done - 1]))
            learn(mind, t)
            _keep_score(world, totals)
            if len(record.log):
                _log_update(mind, totals, address(record.log[t - done - 1]))
            if row < len(record.steps) and record.steps[row] == t:
                _summarise(world, totals, state.counted[block], address(record.moments[block, row]))
                if block == 0:
                    for column in range(len(record.watched)):
                        cell = record.watched[column] * mind.runs
                        record.estimates[row, column] = mind.q[cell]
                        record.truths[row, column] = world.mean[cell]
                row += 1


@rare_kernel
def _log_choice(mind: Mind, world: World, entry: Pointer[float]) -> None:
    arm, exploits = mind.arm[0], True
    for other in range(mind.arms):
        exploits &= mind.q[other] <= mind.q[arm]
    entry[0], entry[1], entry[3] = arm, world.reward[0], mind.q[arm]
    entry[5], entry[7] = world.best[0] - world.earned[0], exploits


@rare_kernel
def _log_update(mind: Mind, totals: Pointer[float], entry: Pointer[float]) -> None:
    entry[2], entry[4], entry[6] = mind.n[mind.arm[0]], mind.q[mind.arm[0]], totals[0]


@kernel
def _keep_score(world: World, totals: Pointer[float]) -> None:
    runs = world.runs
    for run in range(runs):
        gap = world.best[run] - world.earned[run]
        totals[REGRET * runs + run] += gap
        totals[REWARD * runs + run] += world.reward[run]
        totals[OPTIMAL * runs + run] += gap == 0


@kernel
def _summarise(world: World, totals: Pointer[float], runs: int, moments: Pointer[float]) -> None:
    """Each curve's mean and spread over a block's runs.

    Sums are taken about the first run's value, which keeps the spread of 10⁹ ± 1 exact.
    """
    regret_origin, reward_origin = totals[0], world.reward[0]
    regret_sum = regret_squares = reward_sum = reward_squares = 0.0
    hits = 0
    for run in range(runs):
        regret, reward = totals[run] - regret_origin, world.reward[run] - reward_origin
        regret_sum += regret
        regret_squares += regret * regret
        reward_sum += reward
        reward_squares += reward * reward
    for run in range(runs):
        hits += world.best[run] == world.earned[run]
    moments[2 * REGRET] = regret_origin + regret_sum / runs
    moments[2 * REGRET + 1] = regret_squares - regret_sum * (regret_sum / runs)
    moments[2 * REWARD] = reward_origin + reward_sum / runs
    moments[2 * REWARD + 1] = reward_squares - reward_sum * (reward_sum / runs)
    moments[2 * OPTIMAL] = hits / runs
    moments[2 * OPTIMAL + 1] = hits - hits * (hits / runs)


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
