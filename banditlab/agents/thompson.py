"""Thompson sampling: draw a mean for each arm from its posterior, and pull the highest draw.

That pulls each arm with its chance of being best. A floor needs those chances as numbers.
"""

from math import sqrt
from typing import Literal

from banditlab.agents.base import Estimator
from banditlab.agents.choices import UNTRIED, BetaDraw, NormalDraw
from banditlab.agents.estimates import ESTIMATE, update_estimate
from banditlab.agents.memory import Arm
from banditlab.agents.posteriors import Sharer
from banditlab.agents.rule import Meaning, Rule
from banditlab.agents.updates import Update
from banditlab.core.kernel import kernel
from banditlab.core.problem import Problem
from banditlab.core.views import kept

# Where every reward is 0 or 1:


class BetaArm(Arm):
    a: float = kept()  # the prior's wins, and those since
    b: float = kept()  # likewise its losses


def draw_from_beta(arm: BetaArm) -> BetaDraw:
    """θ ~ Beta(a, b): a chance of winning that the arm could well have."""
    return BetaDraw(arm.a, arm.b)


def learn_beta(arm: BetaArm, reward: float, step_size: float) -> None:
    update_estimate(arm, reward, step_size)
    arm.a += reward  # a win
    arm.b += 1 - reward  # or a loss


# For other rewards, taken to be Gaussian with a known σ:


class NormalArm(Arm):
    centre: float = kept(UNTRIED)
    sd: float = kept()


def draw_from_normal(arm: NormalArm) -> NormalDraw:
    """θ ~ N(centre, sd²): a mean that the arm could well have."""
    return NormalDraw(arm.centre, arm.sd)


def learn_normal(arm: NormalArm, reward: float, sigma: float, step_size: float) -> None:
    """The posterior is N(Q, σ²/N)."""
    update_estimate(arm, reward, step_size)
    arm.centre = arm.q
    arm.sd = sigma / sqrt(arm.n)


def learn_with_prior(
    arm: NormalArm, reward: float, sigma: float, prior_mean: float, prior_n: float, step_size: float
) -> None:
    update_estimate(arm, reward, step_size)
    arm.centre, arm.sd = posterior(arm.q, arm.n, sigma, prior_mean, prior_n)


@kernel
def posterior(
    q: float, n: float, sigma: float, prior_mean: float, prior_n: float
) -> tuple[float, float]:
    """N(Q, σ²/N), where a prior counts as `prior_n` more rewards at its own mean."""
    per_reward = 1 / (n + prior_n)
    return q + prior_n * per_reward * (prior_mean - q), sigma * sqrt(per_reward)


BETA = Update(
    "posterior",
    "Beta({a}, {b})",
    "Beta({old_a} + {reward}, {old_b} + {loss})",
    counts=("a", "b"),
)
NORMAL = Update(
    "posterior",
    "N({centre}, {sd}²)",
    "N({new_q}, {sigma}²/{n})",
    aside="N(mean, variance) is a bell curve. Its variance is σ² over the count of rewards.",
)
WITH_PRIOR = NORMAL._replace(working="N({prior_mean}, {prior_sd}²) × N({new_q}, {sigma}²/{n})")


def sampling(agent: Sharer, problem: Problem) -> Rule:
    if agent.uses_beta(problem):
        rule = Rule(draw_from_beta, Meaning.DRAW, learn=learn_beta, updates=(BETA,))
    else:
        learn = learn_with_prior if agent.prior_sd else learn_normal
        updates = ESTIMATE, WITH_PRIOR if agent.prior_sd else NORMAL
        rule = Rule(draw_from_normal, Meaning.DRAW, learn=learn, updates=updates)
    return agent.from_the_prior(problem, rule)


class Thompson(Sharer, Estimator):
    title = "Thompson"
    idea = "Pulls each arm with the probability that it is the best."
    citation = "Thompson (1933); Agrawal and Goyal (2012)"
    regret_rate = "logarithmic in T; linear with a floor"
    tries_every_arm = True

    kind: Literal["thompson"] = "thompson"

    def formula(self, problem: Problem) -> str:
        return f"highest draw from {self.drawn_from(problem)}"

    def unused(self, problem: Problem) -> set[str]:
        unused = super().unused(problem)
        if self.uses_beta(problem):
            return unused | {"initial", "step_size"}
        return unused if self.step_size else unused | {"initial"}

    def rule(self, problem: Problem) -> Rule:
        rule = sampling(self, problem)
        return self.by_shares(rule) if self.floor else rule
