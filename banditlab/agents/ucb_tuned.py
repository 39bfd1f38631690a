"""UCB1-Tuned: the highest Q + √(ln t / N · min(¼, V)), where V bounds the arm's variance."""

from math import log, sqrt
from typing import Literal

from banditlab.agents.base import Estimator, needs_unit_rewards
from banditlab.agents.choices import UNTRIED
from banditlab.agents.estimates import Varied, update_with_spread
from banditlab.agents.rule import Meaning, Rule
from banditlab.core.problem import Problem


def score(arm: Varied, t: int) -> float:
    if not arm.n:
        return UNTRIED
    per_pull = 1 / arm.n
    v = arm.squares * per_pull + sqrt(2 * log(t) * per_pull)
    return arm.q + sqrt(log(t) * per_pull * min(0.25, v))


class UcbTuned(Estimator):
    title = "UCB1-Tuned"
    idea = "UCB with a smaller bonus for arms whose rewards vary little."
    citation = "Auer, Cesa-Bianchi and Fischer (2002), section 4"
    regret_rate = "logarithmic in T in practice; its authors proved no bound"
    tries_every_arm = True

    kind: Literal["ucb-tuned"] = "ucb-tuned"

    def formula(self, problem: Problem) -> str:
        return "Q + √(ln t / N · min(¼, s² + √(2 ln t / N)))"

    def objection(self, problem: Problem) -> str | None:
        return needs_unit_rewards(problem, "UCB")

    def rule(self, problem: Problem) -> Rule:
        return Rule(score, Meaning.BOUND, learn=update_with_spread, effort=3)
