"""Shares that follow each arm's chance of being best, and stand until new rewards arrive.

`Mind.derived` holds the shares, then those chances, and then whether they are out of date.
"""

from typing import Any

import numpy as np

from banditlab.agents.choices import UNTRIED
from banditlab.agents.rule import Sharing
from banditlab.core import best_arm
from banditlab.core.kernel import FloatArray, Pointer, after, kernel, rare_kernel
from banditlab.core.views import apply
from banditlab.engine.moves.mind import FLOOR, SHARE, Mind, cells, numbers_for
from banditlab.engine.moves.scoring import FIRST, POSTERIOR_ROWS, SECOND, posterior

BEST, STALE = 1, 2
NEARLY_SURE, TRACE = 0.9, 1e-40


def out_of_date(arms: int) -> FloatArray:
    return np.append(np.zeros(STALE * arms), True)


def room_to_integrate(arms: int) -> int:
    """In `Mind.spare`, after the posteriors."""
    return 3 * arms + best_arm.work_size(arms)


@kernel
def of_betas(
    p: Pointer[float], a: Pointer[float], b: Pointer[float], arms: int, work: Pointer[float]
) -> None:
    best_arm.chances_of_best(p, best_arm.BETA, a, b, b, arms, work)


@kernel
def of_normals(
    p: Pointer[float], centre: Pointer[float], sd: Pointer[float], arms: int, work: Pointer[float]
) -> None:
    best_arm.chances_of_best(p, best_arm.NORMAL, centre, sd, sd, arms, work)


@kernel
def chances_of_best(mind: Mind, run: int, integrate: Any) -> Pointer[float]:
    """By arm, for one run, after `note_posteriors`.

    Untried arms come first, and share alike. The others keep a trace of their chances among
    themselves, so that a rule which never gives one arm all knows who should have the rest.
    """
    p = posterior(mind, POSTERIOR_ROWS)
    first = after(p, mind.arms)
    second = after(first, mind.arms)
    tried = 0
    for i in range(run, cells(mind), mind.runs):
        first[tried] = posterior(mind, FIRST)[i]
        second[tried] = posterior(mind, SECOND)[i]
        tried += first[tried] != UNTRIED
    if tried:
        integrate(p, first, second, tried, after(second, mind.arms))
    untried = mind.arms - tried
    for arm in range(mind.arms - 1 if untried else -1, -1, -1):
        is_tried = posterior(mind, FIRST)[arm * mind.runs + run] != UNTRIED
        tried -= is_tried
        p[arm] = TRACE * p[tried] if is_tried else 1 / untried
    return p


def as_it_is(p: float) -> float:
    return p


@kernel
def refresh_best(mind: Mind, t: int, integrate: Any) -> None:
    for run in range(mind.runs):
        if mind.derived[STALE * cells(mind) + run]:
            p = chances_of_best(mind, run, integrate)
            for arm in range(mind.arms):
                mind.derived[BEST * cells(mind) + arm * mind.runs + run] = p[arm]


@kernel
def refresh_shares(mind: Mind, t: int, share: Any) -> None:
    p = after(mind.derived, BEST * cells(mind))
    stale = after(mind.derived, STALE * cells(mind))
    for run in range(mind.runs):
        if not stale[run]:
            continue
        stale[run] = False
        rivals = total = 0.0
        for i in range(run, cells(mind), mind.runs):
            rivals += p[i] if p[i] < NEARLY_SURE else 0.0
        for i in range(run, cells(mind), mind.runs):
            offered = Sharing(p[i], 1 - p[i] if p[i] < NEARLY_SURE else rivals, mind.arms)
            mind.derived[i] = apply(share, offered, numbers_for(mind, SHARE))
            total += mind.derived[i]
        for i in range(run, cells(mind), mind.runs):  # a lone arm gets all
            mind.derived[i] = mind.derived[i] / total if total else p[i]
        _clip(mind, mind.derived, run, mind.settings[FLOOR])


@rare_kernel
def _clip(mind: Mind, share: Pointer[float], run: int, floor: float) -> None:
    """Raise small shares to the floor and scale the rest down, until none is left below it."""
    scale = 1.0
    raised = -1
    while True:
        low = 0
        rest = 0.0
        for i in range(run, cells(mind), mind.runs):
            if scale * share[i] <= floor:
                low += 1
            else:
                rest += share[i]
        if low <= raised or rest == 0:
            break
        scale = (1 - low * floor) / rest
        raised = low
    for i in range(run, cells(mind), mind.runs):
        share[i] = max(floor, scale * share[i])


@kernel
def outdate_shares(mind: Mind, t: int) -> None:
    for run in range(mind.runs):
        mind.derived[STALE * cells(mind) + run] = True


@kernel
def recall_best(mind: Mind, t: int) -> None:
    for i in range(cells(mind)):
        mind.score[i] = mind.derived[BEST * cells(mind) + i]
