"""Discounted Thompson: every arm's record fades by γ at each reward, so its posterior widens."""

from dataclasses import replace
from typing import Literal

from banditlab.agents import thompson
from banditlab.agents.base import fading
from banditlab.agents.choices import UNTRIED, BetaDraw, NormalDraw
from banditlab.agents.estimates import FADED_ESTIMATE, Fading, fade, update_faded
from banditlab.agents.posteriors import Bayesian
from banditlab.agents.rule import Meaning, Rule
from banditlab.agents.thompson import posterior
from banditlab.core.problem import Problem
from banditlab.core.spec import Number
from banditlab.core.views import kept


class FadingBeta(Fading):
    a: float = kept()
    b: float = kept()


def draw_from_beta(arm: FadingBeta) -> BetaDraw:
    return BetaDraw(arm.a, arm.b)


def refit_beta(arm: FadingBeta, prior_wins: float, prior_losses: float) -> None:
    wins = arm.weight * arm.q
    arm.a = prior_wins + wins
    arm.b = prior_losses + (arm.weight - wins)


class FadingNormal(Fading):
    centre: float = kept(UNTRIED)
    sd: float = kept()


def draw_from_normal(arm: FadingNormal) -> NormalDraw:
    return NormalDraw(arm.centre, arm.sd)


def refit_normal(arm: FadingNormal, sigma: float, prior_mean: float, prior_n: float) -> None:
    if arm.weight + prior_n > 0:
        arm.centre, arm.sd = posterior(arm.q, arm.weight, sigma, prior_mean, prior_n)


FADED = "with every arm's past faded by γ"
BETA = thompson.BETA._replace(working="", words=FADED)
NORMAL = thompson.NORMAL._replace(working="", words=FADED)


class DiscountedThompson(Bayesian):
    title = "Discounted Thompson"
    idea = "Thompson sampling that slowly forgets, and so grows curious again."
    citation = "Raj and Kalyani (2017)"
    regret_rate = "linear in T for a fixed γ below 1, but it follows moving arms"

    kind: Literal["discounted-thompson"] = "discounted-thompson"
    gamma: Number = fading()

    def formula(self, problem: Problem) -> str:
        return f"{self.drawn_from(problem)}, all fading by γ"

    def rule(self, problem: Problem) -> Rule:
        if self.uses_beta(problem):
            rule = Rule(draw_from_beta, Meaning.DRAW, adjust=refit_beta, updates=(BETA,))
        else:
            updates = FADED_ESTIMATE, NORMAL
            rule = Rule(draw_from_normal, Meaning.DRAW, adjust=refit_normal, updates=updates)
        return self.from_the_prior(problem, replace(rule, forget=fade, learn=update_faded))
