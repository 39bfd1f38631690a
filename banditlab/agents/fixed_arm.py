"""A fixed arm: always the same one."""

from typing import Literal

from banditlab.agents.base import Agent
from banditlab.agents.rule import Rule
from banditlab.core.problem import MAX_ARMS, Problem
from banditlab.core.spec import Whole, param


def choose(arm: int) -> int:
    return arm - 1


class FixedArm(Agent):
    title = "Fixed"
    idea = "Always pulls the same arm: the status quo."
    citation = "Lattimore and Szepesvári (2020), chapter 4"
    regret_rate = "T times that arm's gap"

    kind: Literal["fixed"] = "fixed"
    arm: Whole = param(1, label="arm", help="The arm's number, counted from 1.", ge=1, le=MAX_ARMS)

    def formula(self, problem: Problem) -> str:
        return "always that arm"

    def objection(self, problem: Problem) -> str | None:
        if self.arm > problem.arms:
            return f"There is no arm {self.arm}. A fixed arm from 1 to {problem.arms} works."
        return None

    def rule(self, problem: Problem) -> Rule:
        return Rule(choose=choose, updates=())
