"""Linear Thompson: draw each arm's θ from N(θ̂, σ²A⁻¹), and pull the highest θ·x.

Only θ·x matters, so that is what is drawn: it is N(θ̂·x, σ²·xᵀA⁻¹x).
"""

from typing import Literal

from banditlab.agents import misfits
from banditlab.agents.base import assumed_noise, noise, told
from banditlab.agents.choices import NormalDraw
from banditlab.agents.ridge import Linear, Predicted
from banditlab.agents.rule import Meaning, Rule
from banditlab.core.problem import Problem, Scale
from banditlab.core.spec import Number


def score(arm: Predicted, sigma: float) -> NormalDraw:
    return NormalDraw(arm.q, sigma * arm.width)


class LinearThompson(Linear):
    title = "Linear Thompson"
    idea = "Thompson sampling over the weights of a linear model."
    citation = "Agrawal and Goyal (2013)"
    regret_rate = (
        "√T up to logarithms, on average over its prior. On a given bandit it can be linear,"
        " unless the spread is inflated beyond σ²A⁻¹ (Hamidi and Bayati 2020)"
    )

    kind: Literal["linear-thompson"] = "linear-thompson"
    sigma: Number | None = assumed_noise()

    def formula(self, problem: Problem) -> str:
        return f"highest θ·x, θ drawn with spread σ²A⁻¹{told(self.sigma, problem)}"

    def judge(self, problem: Problem, scale: Scale) -> misfits.Misfit | None:
        width = misfits.of_width("sigma", self.sigma, scale)
        return width or misfits.of_ridge(self.ridge, noise(self.sigma, problem), scale)

    def rule(self, problem: Problem) -> Rule:
        numbers = {"sigma": noise(self.sigma, problem)}
        return self.on_the_model(problem, Rule(score, Meaning.DRAW, numbers=numbers))
