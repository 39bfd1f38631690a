"""An agent's memory for a block of runs, and the views of it that a rule's functions get.

A block's runs advance together. Arm a of run r is the cell `a * mind.runs + r`, so that loops
over cells, or over runs, compile to vector instructions.
"""

from enum import IntEnum
from typing import Any, NamedTuple

from banditlab.core import luck
from banditlab.core.kernel import Pointer, after, kernel
from banditlab.core.problem import MAX_ARMS
from banditlab.core.views import view


class Mind(NamedTuple):
    arms: int
    runs: int
    features: int
    settings: Pointer[float]
    table: Pointer[float]
    # One value a cell:
    n: Pointer[float]  # the first of an `Arm`'s numbers, which follow it a row each
    total: Pointer[float]
    q: Pointer[float]
    waiting: Pointer[float]
    score: Pointer[float]  # what this step's choice rests on
    chance: Pointer[float]  # of being pulled; kept up only by a lottery, or when it is asked for
    bits: Pointer[luck.Bits]  # room for working, as is `spare`
    spare: Pointer[float]
    truth: Pointer[float]  # empty, unless the rule asks for it
    # One value a run:
    me: Pointer[float]  # [number, run]
    derived: Pointer[float]  # [entry, run]: what the engine keeps for the rule's way, or its model
    key: Pointer[luck.Bits]
    x: Pointer[float]  # [feature, run]
    context: Pointer[int]
    history: Pointer[float]  # [context, entry, run]: long memory, which is never swapped
    best: Pointer[float]  # the highest score
    notes: Pointer[float]  # [note, run]: how the choice was made, and what went wrong
    arm: Pointer[int]  # the choice
    reward: Pointer[float]


class How(IntEnum):
    """How a choice was made."""

    HIGHEST = 0
    BY_COIN = 1
    UNIFORM = 2
    FIXED = 3
    BY_CHANCE = 4
    BY_CODE = 5


HIGHEST, BY_COIN, UNIFORM, FIXED = map(int, [*How][:4])  # as kernels note them
# The rows of `Mind.notes`.
HOW, COIN, EPSILON, FAULT_STEP, FAULT_ARM, BLOCK, ANSWERED = range(7)
NOTES = 7
# `Mind.settings` has these, and then the arguments of each of `Rule.functions`.
FIRST_WINS_TIES, FLOOR, HISTORY, THIN_PRIOR, CALLBACK, ARGUMENTS = range(6)
SCORE, CHOOSE, SHARE, NOTE, FORGET, LEARN, ADJUST = range(7)
MOST_ARGUMENTS = 12
# An agent's draws at one step. Draws 0, 1, ... belong to the arms.
TIE_DRAW, COIN_DRAW, ARM_DRAW = -1, -2, -3


@kernel
def cells(mind: Mind) -> int:
    return mind.arms * mind.runs


@kernel
def pulled(mind: Mind, run: int) -> int:
    """The cell of the arm that this run pulled."""
    return mind.arm[run] * mind.runs + run


@kernel
def arm_at(mind: Mind, cell: int) -> Any:
    return view(mind.n, cell, mind.arms * mind.runs, mind.runs)


@kernel
def me_at(mind: Mind, run: int) -> Any:
    return view(mind.me, run, mind.runs, 0)


@kernel
def numbers_for(mind: Mind, function: int) -> Pointer[float]:
    return after(mind.settings, ARGUMENTS + function * MOST_ARGUMENTS)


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
