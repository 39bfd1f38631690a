"""An agent's memory for a block of runs, and the moves that most rules share.

A block's runs advance together. Arm a of run r is the cell `a * mind.runs + r`, so that loops
over cells, or over runs, compile to vector instructions.
"""

import math
from typing import NamedTuple

import numpy as np

from banditlab.core import luck
from banditlab.core.kernel import Pointer, kernel, rare_kernel
from banditlab.core.problem import MAX_ARMS

# An agent's draws at one step. Draws 0, 1, ... belong to the arms.
TIE, COIN, ANY_ARM = -1, -2, -3
TIED = -1
UNTRIED = math.inf  # the score that puts an arm first


class Mind(NamedTuple):
    arms: int
    runs: int
    settings: Pointer[float]
    step_size: float  # 0 for sample averages
    first_wins_ties: bool
    # One value a cell:
    n: Pointer[float]  # rewards received
    total: Pointer[float]  # their sum
    q: Pointer[float]
    own: Pointer[float]  # whatever else the rule keeps
    score: Pointer[float]  # what this step's choice rests on
    bits: Pointer[luck.Bits]  # room for working, as is `spare`
    spare: Pointer[float]
    # One value a run:
    key: Pointer[luck.Bits]
    best: Pointer[float]  # the highest score
    coin: Pointer[float]
    arm: Pointer[int]  # the choice
    reward: Pointer[float]


@kernel
def cells(mind: Mind) -> int:
    return mind.arms * mind.runs


@kernel
def pulled(mind: Mind, run: int) -> int:
    """The cell of the arm that this run pulled."""
    return mind.arm[run] * mind.runs + run


@kernel
def keep_width(mind: Mind, width: Pointer[float], scale: float, earlier: float) -> None:
    """Set the pulled arms' width to scale/√(N + earlier), so that choosing takes no roots."""
    for run in range(mind.runs):
        mind.spare[run] = mind.n[pulled(mind, run)]
    for run in range(mind.runs):
        mind.spare[run] = scale / math.sqrt(mind.spare[run] + earlier)
    for run in range(mind.runs):
        width[pulled(mind, run)] = mind.spare[run]


@kernel
def update_estimate(mind: Mind, t: int) -> None:
    """Q ← Q + s·(R − Q), with s = 1/N or a constant."""
    for run in range(mind.runs):
        i, reward = pulled(mind, run), mind.reward[run]
        n, total, q = mind.n[i] + 1, mind.total[i] + reward, mind.q[i]
        mind.n[i], mind.total[i] = n, total
        if mind.step_size:
            mind.q[i] = q + mind.step_size * (reward - q)
        elif reward != q:
            # The same average, but arms with equal records tie exactly, in any order of rewards.
            mind.q[i] = total / n


@kernel
def draw_for_arms(mind: Mind, t: int, again: int) -> None:
    """Fill `mind.bits`. `again` counts the earlier draws for the arms at this step."""
    if mind.runs == 1:
        for arm in range(mind.arms):
            mind.bits[arm] = luck.draw(mind.key[0], t, arm + again * MAX_ARMS)
        return
    for arm in range(mind.arms):
        for run in range(mind.runs):
            mind.bits[arm * mind.runs + run] = luck.draw(mind.key[run], t, arm + again * MAX_ARMS)


@kernel
def pick_greedy(mind: Mind, t: int) -> None:
    for i in range(cells(mind)):
        mind.score[i] = mind.q[i]
    pick_highest(mind, t)


@kernel
def explore(mind: Mind, t: int, chance: float) -> None:
    """With this chance, replace the choice by any of the arms."""
    for run in range(mind.runs):
        coin = luck.uniform(luck.draw(mind.key[run], t, COIN))
        any_arm = luck.below(luck.draw(mind.key[run], t, ANY_ARM), mind.arms)
        mind.coin[run] = coin
        mind.arm[run] = any_arm if coin < chance else mind.arm[run]


@kernel
def pick_highest(mind: Mind, t: int) -> None:
    """Choose the arm with the highest score in each run."""
    if mind.runs == 1:
        mind.best[0], mind.arm[0] = _highest_of_one_run(mind.score, mind.arms)
    else:
        _highest_across_runs(mind)
    ties = 0
    for run in range(mind.runs):
        ties += mind.arm[run] == TIED
    if ties:
        _break_ties(mind, t)


@kernel
def _highest_of_one_run(score: Pointer[float], arms: int) -> tuple[float, int]:
    best, leader = score[0], 0
    if arms < 32:
        for arm in range(1, arms):
            best = score[arm] if score[arm] > best else best
        # Branches, so that the processor guesses the arm and starts on its reward meanwhile.
        while score[leader] < best:
            leader += 1
        for arm in range(leader + 1, arms):
            if score[arm] == best:
                return best, TIED
        return best, leader
    # The compiler vectorises a search for the largest integer, but not for the largest float.
    top, leaders = _flip(np.float64(best).view(np.int64)), 0
    for arm in range(arms):
        top = max(top, _flip(np.float64(score[arm]).view(np.int64)))
    best = np.int64(_flip(top)).view(np.float64)
    for arm in range(arms):
        leaders += score[arm] == best
        leader += arm if score[arm] == best else 0
    return best, leader if leaders == 1 else TIED


@kernel
def _flip(bits: np.int64) -> np.int64:
    """Turns a float's bits into an integer that sorts as the float does, and back."""
    return bits ^ ((bits >> 63) & 0x7FFFFFFFFFFFFFFF)


@kernel
def _highest_across_runs(mind: Mind) -> None:
    for run in range(mind.runs):
        mind.best[run], mind.arm[run] = mind.score[run], 0
    for arm in range(1, mind.arms):
        for run in range(mind.runs):
            score, best, leader = mind.score[arm * mind.runs + run], mind.best[run], mind.arm[run]
            leader = TIED if score == best else leader
            mind.arm[run] = arm if score > best else leader
            mind.best[run] = score if score > best else best


@rare_kernel
def _break_ties(mind: Mind, t: int) -> None:
    for run in range(mind.runs):
        if mind.arm[run] != TIED:
            continue
        best, leaders = mind.best[run], 0
        for arm in range(mind.arms):
            leaders += mind.score[arm * mind.runs + run] == best
        skip = 0 if mind.first_wins_ties else luck.below(luck.draw(mind.key[run], t, TIE), leaders)
        for arm in range(mind.arms):
            skip -= mind.score[arm * mind.runs + run] == best
            if skip < 0:
                break
        mind.arm[run] = arm
