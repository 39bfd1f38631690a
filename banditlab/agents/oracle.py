"""The oracle: the one agent that sees the true means."""

from typing import Literal

from banditlab.agents.base import Ranker
from banditlab.agents.rule import Meaning, Rule
from banditlab.core.problem import Problem


def score(truth: float) -> float:
    return truth


class Oracle(Ranker):
    title = "Oracle"
    idea = "Knows the truth, and so shows the most that can be earned."
    citation = "Lai and Robbins (1985)"
    regret_rate = "zero, by definition, as long as it sees the context"
    uses_features = True

    kind: Literal["oracle"] = "oracle"

    def formula(self, problem: Problem) -> str:
        return "highest true mean" + " over all contexts" * self.is_blind(problem)

    def is_blind(self, problem: Problem) -> bool:
        """Whether it knows only each arm's average over the contexts or features."""
        return not self.sees_context and "sees_context" not in self.unused(problem)

    def features(self, problem: Problem) -> int:
        return 0  # they reach it through the true means

    def rule(self, problem: Problem) -> Rule:
        return Rule(score, Meaning.TRUE_MEAN, updates=())
