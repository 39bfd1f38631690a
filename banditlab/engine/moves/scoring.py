"""Scores every cell by a rule's function. A draw is made for all the cells at once."""

from typing import Any

from banditlab.agents.rule import Scoring
from banditlab.core import luck
from banditlab.core.kernel import Pointer, after, block_kernel, interleaved, kernel
from banditlab.core.views import apply, view
from banditlab.engine.moves.mind import (
    SCORE,
    THIN_PRIOR,
    Mind,
    arm_at,
    cells,
    draw_for_arms,
    me_at,
    numbers_for,
)

FIRST, SECOND, POSTERIOR_ROWS = range(3)  # of `Mind.spare`


@kernel
def _score_of(mind: Mind, t: int, score: Any, cell: int, run: int) -> Any:
    truth = view(mind.truth, cell, 0, 0)
    offered = Scoring(arm_at(mind, cell), me_at(mind, run), t, mind.arms, truth)
    return apply(score, offered, numbers_for(mind, SCORE))


@kernel
def score_cells(mind: Mind, t: int, score: Any) -> None:
    """One long loop, which is the quickest where the compiler can drop the unused run."""
    for i in range(cells(mind)):
        mind.score[i] = _score_of(mind, t, score, i, i % mind.runs)


@kernel
def _score_cell(i: int, mind: Mind, t: int, score: Any) -> None:
    mind.score[i] = _score_of(mind, t, score, i, i % mind.runs)


@kernel
def score_at_length(mind: Mind, t: int, score: Any) -> None:
    """The same, for a score that takes many steps."""
    interleaved(cells(mind), _score_cell, mind, t, score)


@block_kernel
def score_runs(mind: Mind, t: int, score: Any) -> None:
    """The same, for a score that reads `me`."""
    for arm in range(mind.arms):
        for run in range(mind.runs):
            i = arm * mind.runs + run
            mind.score[i] = _score_of(mind, t, score, i, run)


@kernel
def posterior(mind: Mind, row: int) -> Pointer[float]:
    return after(mind.spare, row * cells(mind))


@kernel
def note_posteriors(mind: Mind, t: int, score: Any) -> None:
    """The two parameters of each cell's draw."""
    first = posterior(mind, FIRST)
    second = posterior(mind, SECOND)
    for i in range(cells(mind)):
        first[i], second[i] = _score_of(mind, t, score, i, i % mind.runs)


@kernel
def draw_normals(mind: Mind, t: int, score: Any) -> None:
    draw_for_arms(mind, t, 0)
    luck.fill_normals(mind.score, mind.bits, cells(mind))
    for i in range(cells(mind)):
        centre, sd = _score_of(mind, t, score, i, i % mind.runs)
        mind.score[i] = centre + sd * mind.score[i]


@kernel
def draw_betas(mind: Mind, t: int) -> None:
    """After `note_posteriors`. With X ~ Gamma(a) and Y ~ Gamma(b), X/(X + Y) ~ Beta(a, b)."""
    a = posterior(mind, FIRST)
    b = posterior(mind, SECOND)
    draw_for_arms(mind, t, 0)
    if mind.settings[THIN_PRIOR]:  # a shape below 1 takes a slower sampler
        for i in range(cells(mind)):
            mind.score[i] = luck.beta(mind.bits[i], a[i], b[i])
        return
    x = mind.score
    y = a
    luck.fill_gammas(x, mind.bits, a, cells(mind))
    draw_for_arms(mind, t, 1)
    luck.fill_gammas(y, mind.bits, b, cells(mind))
    for i in range(cells(mind)):
        mind.score[i] = x[i] / (x[i] + y[i])
