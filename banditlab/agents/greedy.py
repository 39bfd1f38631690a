"""Greedy: always the highest estimate. A high initial value makes it the optimistic agent."""

from typing import Literal

from banditlab.agents.base import Estimator
from banditlab.agents.memory import Arm
from banditlab.agents.rule import Meaning, Rule
from banditlab.core.problem import Problem


def estimate(arm: Arm) -> float:
    return arm.q


class Greedy(Estimator):
    title = "Greedy"
    idea = "Always pulls the arm that looks best, so bad early luck can trap it."
    citation = "Sutton and Barto (2018), sections 2.2 and 2.6"
    regret_rate = "linear in T"

    kind: Literal["greedy"] = "greedy"

    def formula(self, problem: Problem) -> str:
        return "highest Q"

    def sentence(self) -> str:
        optimist = "Greedy, but expects so much at first that every arm gets tried."
        return optimist if self.initial > 0 and self.step_size else self.idea

    def rule(self, problem: Problem) -> Rule:
        return Rule(estimate, Meaning.ESTIMATE)
