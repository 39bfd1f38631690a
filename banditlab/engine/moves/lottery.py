"""Choosing by chance: among all arms alike, or by a softmax."""

from typing import Any

from banditlab.agents.rule import Sharing
from banditlab.core import luck, maths
from banditlab.core.kernel import Pointer, kernel
from banditlab.core.views import apply
from banditlab.engine.moves.mind import ARM_DRAW, HOW, SHARE, UNIFORM, Mind, cells, numbers_for


@kernel
def any_arm(mind: Mind, t: int, run: int) -> int:
    return luck.below(luck.draw(mind.key[run], t, ARM_DRAW), mind.arms)


@kernel
def pick_any(mind: Mind, t: int) -> None:
    for i in range(cells(mind)):
        mind.chance[i] = 1 / mind.arms
    for run in range(mind.runs):
        mind.arm[run] = any_arm(mind, t, run)
        mind.notes[HOW * mind.runs + run] = UNIFORM


@kernel
def pick_by_chance(mind: Mind, t: int) -> None:
    """The choice is where the running sum of the chances passes a draw."""
    left = mind.best
    for run in range(mind.runs):
        left[run] = luck.uniform(luck.draw(mind.key[run], t, ARM_DRAW))
        mind.arm[run] = 0
    for arm in range(mind.arms - 1):
        for run in range(mind.runs):
            left[run] -= mind.chance[arm * mind.runs + run]
            mind.arm[run] += left[run] >= 0


@kernel
def _softmax(mind: Mind, chance: Pointer[float]) -> None:
    """Chances in proportion to exp(score). The highest is taken off, so none overflows."""
    runs = mind.runs
    top = mind.best
    total = mind.spare
    for run in range(runs):
        top[run] = mind.score[run]
        total[run] = 0.0
    for arm in range(1, mind.arms):
        for run in range(runs):
            top[run] = max(top[run], mind.score[arm * runs + run])
    for arm in range(mind.arms):
        for run in range(runs):
            chance[arm * runs + run] = maths.exp(mind.score[arm * runs + run] - top[run])
            total[run] += chance[arm * runs + run]
    for run in range(runs):
        total[run] = 1 / total[run]
    for arm in range(mind.arms):
        for run in range(runs):
            chance[arm * runs + run] *= total[run]


@kernel
def softmax(mind: Mind, t: int) -> None:
    _softmax(mind, mind.chance)


@kernel
def keep_softmax(mind: Mind, t: int) -> None:
    """For a rule that learns by its softmax too, so that a step needs only one."""
    _softmax(mind, mind.derived)


@kernel
def recall_chances(mind: Mind, t: int) -> None:
    for i in range(cells(mind)):
        mind.chance[i] = mind.derived[i]


@kernel
def reshare(mind: Mind, t: int, share: Any) -> None:
    for i in range(cells(mind)):
        p = mind.chance[i]
        mind.chance[i] = apply(share, Sharing(p, 1 - p, mind.arms), numbers_for(mind, SHARE))
