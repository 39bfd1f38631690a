"""Exploration sampling: shares in proportion to p·(1 − p), p being the chance of being best.

No arm gets more than half, so its closest rivals keep being tested.
"""

from typing import Literal

from banditlab.agents.base import told
from banditlab.agents.posteriors import Sharer
from banditlab.agents.rule import Rule
from banditlab.agents.thompson import sampling
from banditlab.core.problem import Problem


def share(p: float, others: float) -> float:
    """p·(1 − p). The shares are then scaled to add up to 1."""
    return p * others


class ExplorationSampling(Sharer):
    title = "Exploration sampling"
    idea = "Thompson's cousin for finding the best arm, not for earning on the way."
    citation = "Kasy and Sautmann (2021)"
    regret_rate = (
        "linear in T, by design. The rate that its paper gives for simple regret was shown to be"
        " false (Ariu, Kato, Komiyama, McAlinn and Qin 2021)"
    )

    kind: Literal["exploration-sampling"] = "exploration-sampling"

    def formula(self, problem: Problem) -> str:
        assumed = "" if self.uses_beta(problem) else told(self.sigma, problem)
        return f"share ∝ p·(1 − p), p = P(best){assumed}"

    def rule(self, problem: Problem) -> Rule:
        return self.by_shares(sampling(self, problem), share)
