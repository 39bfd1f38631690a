"""Random: every arm equally often, whatever it has paid. The classic randomised trial."""

from typing import Literal

from banditlab.agents.base import Agent
from banditlab.agents.choices import ANY_ARM
from banditlab.agents.rule import Rule
from banditlab.core.problem import Problem


def choose() -> int:
    return ANY_ARM


class Random(Agent):
    title = "Random"
    idea = "Pulls every arm with equal chance, as a randomised trial does."
    citation = "Fisher (1935)"
    regret_rate = "linear in T, with the mean gap as its slope"

    kind: Literal["random"] = "random"

    def formula(self, problem: Problem) -> str:
        return "each arm with chance 1/k"

    def rule(self, problem: Problem) -> Rule:
        return Rule(choose=choose, updates=())
