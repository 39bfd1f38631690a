"""Thompson sampling: draw a mean for each arm from its posterior, and pull the highest draw.

The posterior is Beta(1 + wins, 1 + losses) where every reward is 0 or 1, otherwise N(Q, σ²/N).
"""

from typing import Literal

from banditlab.agents.base import Estimator, Rule
from banditlab.agents.mind import (
    UNTRIED,
    Mind,
    cells,
    draw_for_arms,
    keep_width,
    pick_highest,
    pulled,
    update_estimate,
)
from banditlab.core import luck
from banditlab.core.kernel import after
from banditlab.core.problem import Problem
from banditlab.core.spec import LARGEST, Amount, Number, param


def choose_beta(mind: Mind, t: int) -> None:
    """With X ~ Gamma(a) and Y ~ Gamma(b), X/(X + Y) ~ Beta(a, b)."""
    prior_wins, prior_losses = mind.settings[0], mind.settings[1]
    shape, x, y = mind.spare, mind.score, mind.own
    draw_for_arms(mind, t, 0)
    if prior_wins < 1 or prior_losses < 1:
        for i in range(cells(mind)):
            wins, losses = mind.total[i], mind.n[i] - mind.total[i]
            mind.score[i] = luck.beta(mind.bits[i], prior_wins + wins, prior_losses + losses)
    else:
        for i in range(cells(mind)):
            shape[i] = prior_wins + mind.total[i]
        luck.fill_gammas(x, mind.bits, shape, cells(mind))
        draw_for_arms(mind, t, 1)
        for i in range(cells(mind)):
            shape[i] = prior_losses + (mind.n[i] - mind.total[i])
        luck.fill_gammas(y, mind.bits, shape, cells(mind))
        for i in range(cells(mind)):
            mind.score[i] = x[i] / (x[i] + y[i])
    pick_highest(mind, t)


def choose_gaussian(mind: Mind, t: int) -> None:
    sd, centre = mind.own, after(mind.own, cells(mind))
    draw_for_arms(mind, t, 0)
    luck.fill_normals(mind.score, mind.bits, cells(mind))
    for i in range(cells(mind)):
        mind.score[i] = centre[i] + sd[i] * mind.score[i]
    pick_highest(mind, t)


def learn_gaussian(mind: Mind, t: int) -> None:
    """The prior counts as σ²/sd₀² earlier rewards, each equal to its mean."""
    sigma, prior_mean, prior_n = mind.settings[0], mind.settings[1], mind.settings[2]
    sd, centre = mind.own, after(mind.own, cells(mind))
    update_estimate(mind, t)
    keep_width(mind, sd, sigma, prior_n)
    for run in range(mind.runs):
        i = pulled(mind, run)
        prior_share = prior_n / (mind.n[i] + prior_n) if prior_n else 0.0
        centre[i] = mind.q[i] + prior_share * (prior_mean - mind.q[i])


class Thompson(Estimator):
    title = "Thompson"
    idea = "Pulls each arm with the probability that it is the best."
    citation = "Thompson (1933); Agrawal and Goyal (2012)"
    regret_rate = "logarithmic in T"

    kind: Literal["thompson"] = "thompson"
    posterior: Literal["auto", "beta", "gaussian"] = param(
        "auto",
        label="Posterior",
        help="Automatic means Beta where every reward is 0 or 1, and otherwise Gaussian.",
        rare=True,
        choices={"auto": "automatic", "beta": "Beta", "gaussian": "Gaussian"},
    )
    prior_wins: Number = param(
        1.0, label="a", help="The Beta prior's wins.", ge=1e-3, le=LARGEST, rare=True
    )
    prior_losses: Number = param(
        1.0, label="b", help="The Beta prior's losses.", ge=1e-3, le=LARGEST, rare=True
    )
    sigma: Number | None = param(
        None,
        label="σ",
        help="The reward noise that it assumes. Leave empty for the largest among the arms.",
        ge=0,
        le=LARGEST,
        slider=(0, 5),
        rare=True,
        blank="auto",
    )
    prior_sd: Number | None = param(
        None,
        label="prior sd",
        help="The Gaussian prior's standard deviation. Leave empty to try every arm first.",
        ge=1 / LARGEST,
        le=LARGEST,
        rare=True,
        blank="flat",
    )
    prior_mean: Amount = param(
        0.0, label="prior mean", help="The Gaussian prior's mean.", rare=True
    )

    def uses_beta(self, problem: Problem) -> bool:
        return problem.binary if self.posterior == "auto" else self.posterior == "beta"

    def formula(self, problem: Problem) -> str:
        if self.uses_beta(problem):
            return f"draw from Beta({self.prior_wins:g} + wins, {self.prior_losses:g} + losses)"
        if self.prior_sd is None:
            return "highest draw from N(Q, σ²/N)"
        return "highest draw from prior × N(Q, σ²/N)"

    def objection(self, problem: Problem) -> str | None:
        if self.uses_beta(problem) and not problem.binary:
            return (
                "A Beta posterior needs rewards of 0 or 1. Thompson with a Gaussian one works here."
            )
        return None

    def unused(self, problem: Problem) -> set[str]:
        if self.uses_beta(problem):
            return {"initial", "step_size", "sigma", "prior_mean", "prior_sd"}
        flat = {"prior_mean"} if self.prior_sd is None else set()
        return {"initial", "prior_wins", "prior_losses", *flat} - (
            {"initial"} if self.step_size else set()
        )

    def rule(self, problem: Problem) -> Rule:
        if self.uses_beta(problem):
            return Rule(
                choose_beta, settings=[self.prior_wins, self.prior_losses], own=[0.0] * problem.arms
            )
        sigma = problem.largest_sd if self.sigma is None else self.sigma
        if self.prior_sd is None:
            centre, sd, prior_n = UNTRIED, 0.0, 0.0
        else:
            centre, sd, prior_n = self.prior_mean, self.prior_sd, (sigma / self.prior_sd) ** 2
        return Rule(
            choose_gaussian,
            learn_gaussian,
            settings=[sigma, self.prior_mean, prior_n],
            own=[sd] * problem.arms + [centre] * problem.arms,
        )
