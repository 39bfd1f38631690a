"""Choosing the highest score, with its ties and whatever a rule's `choose` makes of it."""

import math
from typing import Any

import numpy as np

from banditlab.agents.choices import ANY_ARM, HIGHEST_SCORE, UNTRIED
from banditlab.agents.rule import Choosing
from banditlab.core import luck
from banditlab.core.kernel import Pointer, block_kernel, kernel, rare_kernel
from banditlab.core.views import apply, view
from banditlab.engine.moves.lottery import any_arm
from banditlab.engine.moves.mind import (
    BY_COIN,
    CHOOSE,
    COIN,
    COIN_DRAW,
    EPSILON,
    FIRST_WINS_TIES,
    FIXED,
    HIGHEST,
    HOW,
    TIE_DRAW,
    UNIFORM,
    Mind,
    arm_at,
    cells,
    me_at,
    numbers_for,
)

TIED = -1


@kernel
def _overrule(mind: Mind, t: int, choose: Any, run: int) -> int:
    """Gives the rule's answer."""
    leader = mind.arm[run]
    at_random = any_arm(mind, t, run)  # wanted or not, so that the loop has no branch
    coin = view(mind.notes, COIN * mind.runs + run, (EPSILON - COIN) * mind.runs, 0)
    table = view(mind.table, 0, 1, 0)
    offered = Choosing(arm_at(mind, run), me_at(mind, run), t, mind.arms, leader, coin, table)
    choice: int = apply(choose, offered, numbers_for(mind, CHOOSE))
    settled = leader if choice == HIGHEST_SCORE else choice
    mind.arm[run] = at_random if choice == ANY_ARM else settled
    return choice


@block_kernel
def overrule(mind: Mind, t: int, choose: Any) -> None:
    for run in range(mind.runs):
        choice = _overrule(mind, t, choose, run)
        how = UNIFORM if choice == ANY_ARM else HIGHEST if choice == HIGHEST_SCORE else FIXED
        mind.notes[HOW * mind.runs + run] = how
        mind.notes[EPSILON * mind.runs + run] = choice == ANY_ARM


@block_kernel
def overrule_by_coin(mind: Mind, t: int, choose: Any) -> None:
    for run in range(mind.runs):
        mind.notes[COIN * mind.runs + run] = luck.uniform(luck.draw(mind.key[run], t, COIN_DRAW))
        mind.notes[HOW * mind.runs + run] = BY_COIN
    for run in range(mind.runs):
        _overrule(mind, t, choose, run)


@block_kernel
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
    """Three arms a pass, so that the leader so far is seldom written back to memory."""
    runs = mind.runs
    for run in range(runs):
        mind.best[run] = mind.score[run]
        mind.arm[run] = 0
    in_threes = mind.arms - (mind.arms - 1) % 3
    for arm in range(1, in_threes, 3):
        for run in range(runs):
            best, leader = _challenge(mind, arm, run, mind.best[run], mind.arm[run])
            best, leader = _challenge(mind, arm + 1, run, best, leader)
            mind.best[run], mind.arm[run] = _challenge(mind, arm + 2, run, best, leader)
    for arm in range(in_threes, mind.arms):
        for run in range(runs):
            mind.best[run], mind.arm[run] = _challenge(
                mind, arm, run, mind.best[run], mind.arm[run]
            )


@kernel
def _challenge(mind: Mind, arm: int, run: int, best: float, leader: int) -> tuple[float, int]:
    score = mind.score[arm * mind.runs + run]
    leader = TIED if score == best else leader
    return (score if score > best else best), (arm if score > best else leader)


@rare_kernel
def _break_ties(mind: Mind, t: int) -> None:
    for run in range(mind.runs):
        if mind.arm[run] != TIED:
            continue
        front, leaders = front_of_queue(mind, run)
        bits = luck.draw(mind.key[run], t, TIE_DRAW)
        skip = 0 if mind.settings[FIRST_WINS_TIES] else luck.below(bits, leaders)
        for arm in range(mind.arms):
            skip -= is_leader(mind, run, arm * mind.runs + run, front)
            if skip < 0:
                break
        mind.arm[run] = arm


@kernel
def front_of_queue(mind: Mind, run: int) -> tuple[float, int]:
    """The first place among the arms with the highest score, and how many share it."""
    front = math.inf
    leaders = 0
    for i in range(run, cells(mind), mind.runs):
        if mind.score[i] == mind.best[run]:
            place = _place_in_queue(mind, i)
            leaders = 1 if place < front else leaders + (place == front)
            front = min(front, place)
    return front, leaders


@kernel
def is_leader(mind: Mind, run: int, i: int, front: float) -> bool:
    return mind.score[i] == mind.best[run] and _place_in_queue(mind, i) == front


@kernel
def _place_in_queue(mind: Mind, i: int) -> float:
    """Among untried arms, those with the fewest pulls awaiting a reward come first."""
    return mind.waiting[i] + (1e15 if mind.n[i] else 0.0) if mind.score[i] == UNTRIED else 0.0
