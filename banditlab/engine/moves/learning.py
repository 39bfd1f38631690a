"""Hands each run's reward to a rule's functions for learning."""

from typing import Any

from banditlab.agents.memory import Arm
from banditlab.agents.rule import Adjusting, Learning
from banditlab.core.kernel import after, block_kernel, kernel
from banditlab.core.views import apply, arm_size, view
from banditlab.engine.moves import ridge
from banditlab.engine.moves.mind import (
    ADJUST,
    FORGET,
    HISTORY,
    LEARN,
    Mind,
    arm_at,
    cells,
    me_at,
    numbers_for,
    pulled,
)

WAITING = Arm.fields["waiting"].place


@kernel
def _teach(mind: Mind, t: int, learn: Any, run: int, arm: Any) -> None:
    runs = mind.runs
    choice = mind.arm[run]
    offered = Learning(
        arm,
        arm_at(mind, run),
        me_at(mind, run),
        t,
        mind.arms,
        choice,
        mind.reward[run],
        mind.chance[pulled(mind, run)],
        view(mind.history, mind.context[run] * int(mind.settings[HISTORY]) * runs + run, runs, 0),
        mind.features,
        view(mind.x, run, runs, 0),
        view(mind.derived, ridge.weight_at(mind, choice, 0) + run, runs, 0),
        view(mind.derived, ridge.inverse_at(mind, choice, 0, 0) + run, runs, 0),
        view(mind.spare, 0, 1, 0),
    )
    apply(learn, offered, numbers_for(mind, LEARN))


@block_kernel
def teach_in_place(mind: Mind, t: int, learn: Any) -> None:
    for run in range(mind.runs):
        _teach(mind, t, learn, run, arm_at(mind, pulled(mind, run)))


@block_kernel
def teach_side_by_side(mind: Mind, t: int, learn: Any) -> None:
    """The pulled arms are copied next to each other and back, so that learning is vectorised."""
    runs = mind.runs
    if runs == 1:
        _teach(mind, t, learn, 0, arm_at(mind, mind.arm[0]))
        return
    rows = arm_size(learn)
    for run in range(runs):
        arm = after(mind.n, pulled(mind, run))
        for row in range(rows):
            if row != WAITING:
                mind.spare[row * runs + run] = arm[row * cells(mind)]
    for run in range(runs):
        _teach(mind, t, learn, run, view(mind.spare, run, runs, 0))
    for run in range(runs):
        arm = after(mind.n, pulled(mind, run))
        for row in range(rows):
            if row != WAITING:
                arm[row * cells(mind)] = mind.spare[row * runs + run]


@block_kernel
def _every_arm(mind: Mind, function: Any, place: int) -> None:
    for arm in range(mind.arms):
        for run in range(mind.runs):
            i = arm * mind.runs + run
            is_pulled = mind.arm[run] == arm
            offered = Adjusting(
                arm_at(mind, i), me_at(mind, run), is_pulled, mind.reward[run], mind.chance[i]
            )
            apply(function, offered, numbers_for(mind, place))


@kernel
def forget_every_arm(mind: Mind, t: int, forget: Any) -> None:
    _every_arm(mind, forget, FORGET)


@kernel
def adjust_every_arm(mind: Mind, t: int, adjust: Any) -> None:
    _every_arm(mind, adjust, ADJUST)
