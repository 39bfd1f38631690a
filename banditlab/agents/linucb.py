"""LinUCB: one ridge model an arm, and the highest θ̂·x + α·√(xᵀA⁻¹x)."""

from typing import Literal

from banditlab.agents import misfits
from banditlab.agents.ridge import Linear, Predicted
from banditlab.agents.rule import Meaning, Rule
from banditlab.core.problem import Problem, Scale
from banditlab.core.spec import LARGEST, Number, param


def score(arm: Predicted, alpha: float) -> float:
    return arm.q + alpha * arm.width


class LinUcb(Linear):
    title = "LinUCB"
    idea = "Predicts each arm's reward from the features, plus a bonus where it is unsure."
    citation = "Li, Chu, Langford and Schapire (2010)"
    regret_rate = "√T, up to logarithms"

    kind: Literal["linucb"] = "linucb"
    alpha: Number = param(
        1.0, label="α", help="The weight of the bonus.", ge=0, le=LARGEST, slider=(0, 5)
    )

    def formula(self, problem: Problem) -> str:
        return "highest θ·x + α·√(xᵀA⁻¹x)"

    def judge(self, problem: Problem, scale: Scale) -> misfits.Misfit | None:
        width = misfits.of_width("alpha", self.alpha, scale)
        return width or misfits.of_ridge(self.ridge, self.alpha, scale)

    def rule(self, problem: Problem) -> Rule:
        return self.on_the_model(problem, Rule(score, Meaning.BOUND))
