"""The ways in which a rule turns scores into a choice."""

import math

import numpy as np

from banditlab.agents.mind import COIN, EPSILON, Mind, cells
from banditlab.core import luck, maths
from banditlab.core.kernel import Pointer, block_kernel, kernel, rare_kernel

# An agent's draws at one step. Draws 0, 1, ... belong to the arms.
TIE_DRAW, COIN_DRAW, ARM_DRAW = -1, -2, -3
TIED = -1
UNDECIDED = -1.0
UNTRIED = math.inf  # the score that puts an arm first


@kernel
def pick_greedy(mind: Mind, t: int) -> None:
    for i in range(cells(mind)):
        mind.score[i] = mind.q[i]
    pick_highest(mind, t)


@block_kernel
def explore(mind: Mind, t: int, epsilon: float) -> None:
    """With chance ε, replace the choice by any of the arms."""
    for run in range(mind.runs):
        coin = luck.uniform(luck.draw(mind.key[run], t, COIN_DRAW))
        any_arm = luck.below(luck.draw(mind.key[run], t, ARM_DRAW), mind.arms)
        mind.arm[run] = any_arm if coin < epsilon else mind.arm[run]
    mind.notes[COIN * mind.runs] = luck.uniform(luck.draw(mind.key[0], t, COIN_DRAW))
    mind.notes[EPSILON * mind.runs] = epsilon


@kernel
def pick_any(mind: Mind, t: int) -> None:
    """Every arm with equal chance."""
    for i in range(cells(mind)):
        mind.score[i] = 1 / mind.arms
    for run in range(mind.runs):
        mind.arm[run] = luck.below(luck.draw(mind.key[run], t, ARM_DRAW), mind.arms)
    mind.notes[COIN * mind.runs] = luck.uniform(luck.draw(mind.key[0], t, ARM_DRAW))


@kernel
def pick_by_chance(mind: Mind, t: int) -> None:
    """Take the scores as probabilities: the choice is where their running sum passes a draw."""
    left = mind.best
    for run in range(mind.runs):
        left[run], mind.arm[run] = luck.uniform(luck.draw(mind.key[run], t, ARM_DRAW)), 0
    mind.notes[COIN * mind.runs] = left[0]
    for arm in range(mind.arms - 1):
        for run in range(mind.runs):
            left[run] -= mind.score[arm * mind.runs + run]
            mind.arm[run] += left[run] >= 0


@kernel
def softmax(mind: Mind, chance: Pointer[float], value: Pointer[float], scale: float) -> None:
    """Chances in proportion to exp(scale·value). The highest is taken off, so none overflows."""
    runs, top, total = mind.runs, mind.best, mind.spare
    for run in range(runs):
        top[run], total[run] = value[run], 0.0
    for arm in range(1, mind.arms):
        for run in range(runs):
            top[run] = max(top[run], value[arm * runs + run])
    for arm in range(mind.arms):
        for run in range(runs):
            chance[arm * runs + run] = maths.exp(scale * (value[arm * runs + run] - top[run]))
            total[run] += chance[arm * runs + run]
    for run in range(runs):
        total[run] = 1 / total[run]
    for arm in range(mind.arms):
        for run in range(runs):
            chance[arm * runs + run] *= total[run]


@kernel
def score_the_choice(mind: Mind) -> None:
    """For a choice that no longer rests on estimates: 1 for the chosen arm, 0 for the others."""
    for arm in range(mind.arms):
        for run in range(mind.runs):
            mind.score[arm * mind.runs + run] = mind.arm[run] == arm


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
        best, front, leaders = mind.best[run], math.inf, 0
        for arm in range(mind.arms):
            i = arm * mind.runs + run
            if mind.score[i] == best:
                place = _place_in_queue(mind, i, best)
                leaders = 1 if place < front else leaders + (place == front)
                front = min(front, place)
        bits = luck.draw(mind.key[run], t, TIE_DRAW)
        skip = 0 if mind.first_wins_ties else luck.below(bits, leaders)
        for arm in range(mind.arms):
            i = arm * mind.runs + run
            if mind.score[i] == best and _place_in_queue(mind, i, best) == front:
                skip -= 1
                if skip < 0:
                    break
        mind.arm[run] = arm


@kernel
def _place_in_queue(mind: Mind, i: int, score: float) -> float:
    """Among untried arms, those with the fewest pulls awaiting a reward come first."""
    return mind.waiting[i] + (1e15 if mind.n[i] else 0.0) if score == UNTRIED else 0.0
