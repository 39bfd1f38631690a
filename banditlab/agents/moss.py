"""MOSS: the highest Q + c·√(max(0, ln(T/(k·N))) / N). Past its fair share, an arm gets no bonus."""

from math import log, sqrt
from typing import Literal

from banditlab.agents import misfits
from banditlab.agents.base import Estimator
from banditlab.agents.choices import UNTRIED
from banditlab.agents.estimates import update_estimate
from banditlab.agents.memory import Arm
from banditlab.agents.rule import Meaning, Rule
from banditlab.core.problem import Problem, Scale
from banditlab.core.spec import LARGEST, Number, param
from banditlab.core.views import kept


class WithBonus(Arm):
    bonus: float = kept(UNTRIED)


def score(arm: WithBonus) -> float:
    return arm.q + arm.bonus


def learn(arm: WithBonus, reward: float, step_size: float, c: float, fair_share: float) -> None:
    update_estimate(arm, reward, step_size)
    arm.bonus = c * sqrt(log(fair_share / arm.n) / arm.n) if arm.n < fair_share else 0.0


class Moss(Estimator):
    title = "MOSS"
    idea = "UCB that knows the horizon, and has the best worst case."
    citation = "Audibert and Bubeck (2009)"
    regret_rate = "√(k·T) at worst, which no agent can beat"
    tries_every_arm = True

    kind: Literal["moss"] = "moss"
    c: Number = param(
        1.0,
        label="c",
        help="The bonus's weight: 1 for rewards from 0 to 1, or twice the noise's sd.",
        ge=0,
        le=LARGEST,
        slider=(0, 5),
    )

    def formula(self, problem: Problem) -> str:
        return "highest Q + c·√(ln⁺(T/(k·N)) / N)"

    def judge(self, problem: Problem, scale: Scale) -> misfits.Misfit | None:
        return misfits.of_width("c", self.c, scale) or super().judge(problem, scale)

    def rule(self, problem: Problem) -> Rule:
        numbers = {"fair_share": problem.steps / problem.arms}
        return Rule(score, Meaning.BOUND, learn=learn, numbers=numbers)
