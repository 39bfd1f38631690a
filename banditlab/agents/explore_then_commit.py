"""Explore-then-commit: each arm m times in turn, then for good the best.

Where rewards come late, it keeps taking turns until m of each have arrived.
"""

from collections.abc import Sequence
from typing import Literal

from banditlab.agents.base import Estimator
from banditlab.agents.choices import HIGHEST_SCORE
from banditlab.agents.greedy import estimate
from banditlab.agents.memory import Arm, Me
from banditlab.agents.rule import Meaning, Rule
from banditlab.core.problem import Problem
from banditlab.core.spec import Whole, param
from banditlab.core.views import kept

UNDECIDED = -1.0


class Committing(Me):
    winner: float = kept(UNDECIDED)


def choose(arms: Sequence[Arm], me: Committing, k: int, leader: int, m: int) -> int:
    if me.winner != UNDECIDED:
        return int(me.winner)
    turn = 0
    explored = True
    for a in range(k):
        explored &= arms[a].n >= m
        if arms[a].n + arms[a].waiting < arms[turn].n + arms[turn].waiting:
            turn = a
    if not explored:
        return turn
    me.winner = leader
    return HIGHEST_SCORE


class ExploreThenCommit(Estimator):
    title = "Explore-then-commit"
    idea = "Tries every arm equally often, then sticks with the winner."
    citation = "Lattimore and Szepesvári (2020), chapter 6"
    regret_rate = "T^(2/3) with the best m for an unknown gap; logarithmic for a known one"
    tries_every_arm = True

    kind: Literal["explore-then-commit"] = "explore-then-commit"
    m: Whole = param(
        label="m", help="Pulls of each arm before committing.", ge=1, le=10**9, slider=(1, 100)
    )

    def formula(self, problem: Problem) -> str:
        return "each arm m times, then the best"

    def rule(self, problem: Problem) -> Rule:
        return Rule(estimate, Meaning.ESTIMATE, choose=choose)
