"""ε-first: at random for round(ε·T) steps, then for good the arm that is best at that point."""

from typing import Literal

from banditlab.agents.base import Estimator
from banditlab.agents.choices import ANY_ARM, HIGHEST_SCORE
from banditlab.agents.explore_then_commit import UNDECIDED, Committing
from banditlab.agents.greedy import estimate
from banditlab.agents.rule import Meaning, Rule
from banditlab.core.problem import Problem
from banditlab.core.spec import Probability, param


def choose(me: Committing, t: int, leader: int, trial_steps: int) -> int:
    if t <= trial_steps:
        return ANY_ARM
    if me.winner != UNDECIDED:
        return int(me.winner)
    me.winner = leader
    return HIGHEST_SCORE


class EpsilonFirst(Estimator):
    title = "ε-first"
    idea = "Runs a randomised trial, then sticks with its winner."
    citation = "Vermorel and Mohri (2005)"
    regret_rate = "linear in T for a fixed ε"
    tries_every_arm = True

    kind: Literal["epsilon-first"] = "epsilon-first"
    epsilon: Probability = param(
        0.1, label="ε", help="The share of all steps spent on the trial.", slider=(0, 1)
    )

    def formula(self, problem: Problem) -> str:
        return "any arm for ε·T steps, then the best"

    def rule(self, problem: Problem) -> Rule:
        numbers = {"trial_steps": round(self.epsilon * problem.steps)}
        return Rule(estimate, Meaning.ESTIMATE, choose=choose, numbers=numbers)
