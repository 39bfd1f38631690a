"""A script: arms pulled in a given order, as in a worked example or a game played by hand."""

from typing import Annotated, Literal

from pydantic import Field

from banditlab.agents.base import Estimator
from banditlab.agents.rule import Rule
from banditlab.core.problem import MAX_ARMS, Problem, Scale
from banditlab.core.spec import Whole, param
from banditlab.core.views import Vector


def choose(t: int, table: Vector, length: int) -> int:
    return int(table[(t - 1) % length]) - 1


class Scripted(Estimator):
    title = "Script"
    idea = "Pulls the arms in the order that you list, over and over."
    citation = "Sutton and Barto (2018), exercise 2.2"
    regret_rate = "linear in T"

    kind: Literal["script"] = "script"
    pulls: Annotated[
        tuple[Annotated[Whole, Field(ge=1, le=MAX_ARMS)], ...],
        Field(min_length=1, max_length=10_000),
    ] = param(label="arms", help="Arm numbers, counted from 1 and separated by spaces.")

    def formula(self, problem: Problem) -> str:
        return "these arms in turn"

    def objection(self, problem: Problem) -> str | None:
        if max(self.pulls) > problem.arms:
            return f"There is no arm {max(self.pulls)}. A script of 1 to {problem.arms} works."
        return None

    def unused(self, problem: Problem) -> set[str]:
        return super().unused(problem) | {"ties"}

    def judge(self, problem: Problem, scale: Scale) -> None:
        """No setting changes its pulls."""

    def rule(self, problem: Problem) -> Rule:
        return Rule(choose=choose, numbers={"length": len(self.pulls)}, table=self.pulls)
