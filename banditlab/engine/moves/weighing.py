"""The chance that each arm had, for rules that do not need it in order to choose."""

import math
from typing import Any

from banditlab.agents.choices import UNTRIED
from banditlab.core.kernel import kernel, rare_kernel
from banditlab.engine.moves.mind import EPSILON, FIRST_WINS_TIES, FIXED, HOW, Mind, cells, pulled
from banditlab.engine.moves.ranking import front_of_queue, is_leader
from banditlab.engine.moves.scoring import SECOND, posterior
from banditlab.engine.moves.shares import chances_of_best


@rare_kernel
def _share_among_leaders(mind: Mind, run: int) -> None:
    front, leaders = front_of_queue(mind, run)
    if mind.settings[FIRST_WINS_TIES]:
        leaders = 1
    left = leaders
    for i in range(run, cells(mind), mind.runs):
        leads = left > 0 and is_leader(mind, run, i, front)
        mind.chance[i] = leads / leaders
        left -= leads


@kernel
def weigh_scores(mind: Mind, t: int) -> None:
    for run in range(mind.runs):
        _share_among_leaders(mind, run)


@kernel
def weigh_draws(mind: Mind, t: int, integrate: Any) -> None:
    """After `note_posteriors`."""
    for run in range(mind.runs):
        spread = 0.0
        for i in range(run, cells(mind), mind.runs):
            spread += posterior(mind, SECOND)[i]
        if mind.best[run] == UNTRIED or not spread:  # the draws decide nothing
            _share_among_leaders(mind, run)
            continue
        p = chances_of_best(mind, run, integrate)
        for arm in range(mind.arms):
            mind.chance[arm * mind.runs + run] = p[arm]


@kernel
def weigh_choice(mind: Mind, t: int) -> None:
    """Allow for what a rule's `choose` made of the highest score."""
    for run in range(mind.runs):
        epsilon = mind.notes[EPSILON * mind.runs + run]
        for i in range(run, cells(mind), mind.runs):
            if mind.notes[HOW * mind.runs + run] == FIXED:
                mind.chance[i] = i == pulled(mind, run)
            else:
                mind.chance[i] = epsilon / mind.arms + (1 - epsilon) * mind.chance[i]


@kernel
def weigh_nothing(mind: Mind, t: int) -> None:
    for i in range(cells(mind)):
        mind.chance[i] = math.nan
