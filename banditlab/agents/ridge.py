"""One ridge regression for each arm, for the linear agents: θ̂ = A⁻¹·Σ R·x, A = ridge·I + Σ x·xᵀ.

On a table of contexts, one-hot features make A diagonal. That is exactly one model for each
context with the single feature 1, which is how the engine runs it.
"""

from dataclasses import replace

from banditlab.agents import misfits
from banditlab.agents.base import Ranker
from banditlab.agents.estimates import count
from banditlab.agents.memory import Arm
from banditlab.agents.rule import Rule
from banditlab.agents.updates import Update
from banditlab.core.problem import Problem, Scale
from banditlab.core.spec import Number, param
from banditlab.core.views import Symmetric, Vector, kept

UPDATE = Update("Q", "{q}", words="by least squares")


class Predicted(Arm):
    """Before each choice, Q is set to the model's prediction θ̂·x."""

    width: float = kept()  # and this to how unsure it is, √(xᵀA⁻¹x)


def least_squares(
    arm: Arm, reward: float, d: int, x: Vector, theta: Vector, inverse: Symmetric, gain: Vector
) -> None:
    """Recursive least squares, with A⁻¹ updated by the Sherman–Morrison formula."""
    count(arm, reward)
    variance = prediction = 0.0
    for i in range(d):
        total = 0.0
        for j in range(d):
            total += inverse[i, j] * x[j]
        gain[i] = total
        variance += total * x[i]
        prediction += theta[i] * x[i]
    shrink = 1 / (1 + variance)
    error = reward - prediction
    for i in range(d):
        theta[i] += gain[i] * shrink * error
        for j in range(i + 1):
            inverse[i, j] -= gain[i] * gain[j] * shrink
    arm.q = prediction + variance * shrink * error


class Linear(Ranker):
    """An agent that learns how each arm's reward depends on the features."""

    uses_features = True

    ridge: Number = param(
        1.0,
        label="ridge",
        help="How strongly the weights are drawn towards 0.",
        ge=misfits.SMALLEST_RIDGE,
        le=1e12,
        slider=(0.1, 10),
        rare=True,
    )

    def judge(self, problem: Problem, scale: Scale) -> misfits.Misfit | None:
        return misfits.of_ridge(self.ridge, scale.noise, scale)

    def on_the_model(self, problem: Problem, rule: Rule) -> Rule:
        """A way to choose, joined to this way to learn."""
        effort = (self.features(problem) or 1) ** 2
        return replace(
            rule, learn=least_squares, ridge=self.ridge, updates=(UPDATE,), effort=effort
        )
