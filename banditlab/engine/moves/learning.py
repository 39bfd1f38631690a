"""Hands each run's reward to a rule's functions for learning."""

import math
from typing import Any

from banditlab.agents.memory import Measured
from banditlab.agents.rule import Adjusting, Learning, Noting
from banditlab.core.kernel import after, block_kernel, kernel
from banditlab.core.views import apply, view
from banditlab.engine.moves import ridge
from banditlab.engine.moves.mind import (
    ADJUST,
    FORGET,
    HISTORY,
    LEARN,
    NOTE,
    Mind,
    arm_at,
    cells,
    me_at,
    numbers_for,
    pulled,
)

WIDTH = Measured.fields["width"].place


@kernel
def _teach(mind: Mind, t: int, learn: Any, run: int) -> None:
    runs = mind.runs
    choice = mind.arm[run]
    offered = Learning(
        arm_at(mind, pulled(mind, run)),
        arm_at(mind, run),
        me_at(mind, run),
        t,
        mind.arms,
        choice,
        mind.reward[run],
        view(mind.chance, pulled(mind, run), 0, 0),
        view(mind.history, mind.context[run] * int(mind.settings[HISTORY]) * runs + run, runs, 0),
        mind.features,
        view(mind.x, run, runs, 0),
        view(mind.derived, ridge.weight_at(mind, choice, 0) + run, runs, 0),
        view(mind.derived, ridge.inverse_at(mind, choice, 0, 0) + run, runs, 0),
        view(mind.spare, 0, 1, 0),
    )
    apply(learn, offered, numbers_for(mind, LEARN))


@block_kernel
def teach(mind: Mind, t: int, learn: Any) -> None:
    for run in range(mind.runs):
        _teach(mind, t, learn, run)


@block_kernel
def teach_and_measure(mind: Mind, t: int, learn: Any) -> None:
    """Keeps 1/√N too, so that choosing takes no roots. These few have a loop of their own."""
    for run in range(mind.runs):
        i = pulled(mind, run)
        _teach(mind, t, learn, run)
        mind.best[run] = mind.n[i]
    for run in range(mind.runs):
        mind.best[run] = 1 / math.sqrt(mind.best[run])
    width = after(mind.n, WIDTH * cells(mind))
    for run in range(mind.runs):
        width[pulled(mind, run)] = mind.best[run]


@kernel
def _adjust(mind: Mind, function: Any, place: int, arm: int, run: int) -> None:
    i = arm * mind.runs + run
    is_pulled = mind.arm[run] == arm
    offered = Adjusting(
        arm_at(mind, i), me_at(mind, run), is_pulled, mind.reward[run], view(mind.derived, i, 0, 0)
    )
    apply(function, offered, numbers_for(mind, place))


@block_kernel
def forget_every_arm(mind: Mind, t: int, forget: Any) -> None:
    for arm in range(mind.arms):
        for run in range(mind.runs):
            _adjust(mind, forget, FORGET, arm, run)


@block_kernel
def adjust_every_arm(mind: Mind, t: int, adjust: Any) -> None:
    for arm in range(mind.arms):
        for run in range(mind.runs):
            _adjust(mind, adjust, ADJUST, arm, run)


@block_kernel
def take_stock(mind: Mind, t: int, note: Any) -> None:
    for run in range(mind.runs):
        apply(note, Noting(me_at(mind, run), mind.reward[run]), numbers_for(mind, NOTE))
