"""The oracle: the one agent that sees the true means."""

from typing import Literal

from banditlab.agents.base import Ranker, Rule
from banditlab.agents.choosing import pick_highest
from banditlab.agents.mind import Mind, cells
from banditlab.core.problem import Problem


def choose(mind: Mind, t: int) -> None:
    for i in range(cells(mind)):
        mind.score[i] = mind.truth[i]
    pick_highest(mind, t)


class Oracle(Ranker):
    title = "Oracle"
    idea = "Knows the truth, and so shows the most that can be earned."
    citation = "Lai and Robbins (1985)"
    regret_rate = "zero, by definition"

    kind: Literal["oracle"] = "oracle"

    def formula(self, problem: Problem) -> str:
        return "highest true mean"

    def unused(self, problem: Problem) -> set[str]:
        return {"sees_context"}

    def rule(self, problem: Problem) -> Rule:
        return Rule(choose, score="True mean")
