"""Discounted Thompson: every arm's record fades by γ at each reward, so its posterior widens."""

from typing import Literal

from banditlab.agents.base import Rule, fading
from banditlab.agents.mind import Mind, cells, discount, own
from banditlab.agents.posteriors import MORE, Bayesian, set_posterior
from banditlab.core.problem import Problem
from banditlab.core.spec import Number


def learn(mind: Mind, t: int) -> None:
    gamma, weight = mind.settings[MORE], own(mind, 2)
    discount(mind, weight, gamma)
    for i in range(cells(mind)):
        set_posterior(mind, i, weight[i], weight[i] * mind.q[i])


class DiscountedThompson(Bayesian):
    title = "Discounted Thompson"
    idea = "Thompson sampling that slowly forgets, and so grows curious again."
    citation = "Raj and Kalyani (2017)"
    regret_rate = "linear in T for a fixed γ below 1, but it follows moving arms"
    averages = False

    kind: Literal["discounted-thompson"] = "discounted-thompson"
    gamma: Number = fading()

    def formula(self, problem: Problem) -> str:
        return f"{self.drawn_from(problem)}, all fading by γ"

    def rule(self, problem: Problem) -> Rule:
        return self.posterior_rule(problem, learn, [self.gamma], {"faded N": 0})
