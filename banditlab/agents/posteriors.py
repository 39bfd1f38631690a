"""The settings of agents that keep a posterior: its family and its prior."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from banditlab.agents import misfits
from banditlab.agents.base import Ranker, assumed_noise, noise, told
from banditlab.agents.rule import Meaning, Rule, Way
from banditlab.core.problem import Problem, Scale
from banditlab.core.spec import LARGEST, Amount, Number, Whole, param


class Bayesian(Ranker):
    """An agent that keeps a posterior for each arm."""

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
    sigma: Number | None = assumed_noise()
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

    def drawn_from(self, problem: Problem) -> str:
        if self.uses_beta(problem):
            return f"Beta({self.prior_wins:g} + wins, {self.prior_losses:g} + losses)"
        prior = "" if self.prior_sd is None else "prior × "
        return f"{prior}N(Q, σ²/N){told(self.sigma, problem)}"

    def judge(self, problem: Problem, scale: Scale) -> misfits.Misfit | None:
        if self.uses_beta(problem):
            return None
        if self.prior_sd and misfits.is_far(self.prior_mean, scale, self.prior_sd):
            return misfits.of_guess("prior_mean", self.prior_mean, scale)
        if self.prior_sd and self.prior_sd < scale.gaps / misfits.FAR:
            return misfits.of_pace("prior_sd", self.prior_sd, scale.gaps, scale, hastens=False)
        return misfits.of_width("sigma", self.sigma, scale) or super().judge(problem, scale)

    def objection(self, problem: Problem) -> str | None:
        if self.uses_beta(problem) and not problem.binary:
            return "A Beta posterior needs rewards of 0 or 1. A Gaussian posterior works here."
        return None

    def unused(self, problem: Problem) -> set[str]:
        if self.uses_beta(problem):
            return super().unused(problem) | {"sigma", "prior_mean", "prior_sd"}
        flat = {"prior_mean"} if self.prior_sd is None else set()
        return super().unused(problem) | {"prior_wins", "prior_losses"} | flat

    def from_the_prior(self, problem: Problem, rule: Rule) -> Rule:
        """A rule that starts from the prior. A Gaussian one counts as σ²/sd₀² earlier rewards."""
        if self.uses_beta(problem):
            return replace(rule, start={"a": self.prior_wins, "b": self.prior_losses}, effort=10)
        sigma = noise(self.sigma, problem)
        numbers = {"sigma": sigma, "prior_n": (sigma / self.prior_sd) ** 2 if self.prior_sd else 0}
        start = {"centre": self.prior_mean, "sd": self.prior_sd} if self.prior_sd else {}
        return replace(rule, numbers=numbers, start=start, effort=2)


class Sharer(Bayesian):
    """An agent that can give each arm a share, by its chance of being best."""

    retired = ("draws",)

    floor: Number = param(
        0.0,
        label="floor",
        help="The smallest share that any arm gets (clipping). 0 turns it off.",
        ge=0,
        le=0.5,
        slider=(0, 0.5),
        rare=True,
    )
    draws: Whole = param(
        200,
        label="draws",
        help="Has no effect, since the chance of being best is found by integration.",
        ge=10,
        le=10_000,
        rare=True,
    )

    def objection(self, problem: Problem) -> str | None:
        if self.floor * problem.arms > 1 + 1e-9:
            most = f"{1 / problem.arms:.3g}"
            return (
                f"{problem.arms} arms cannot each get {self.floor:g}. A floor up to {most} works."
            )
        return super().objection(problem)

    def by_shares(self, rule: Rule, share: Callable[..., float] | None = None) -> Rule:
        """A rule that draws from posteriors, turned into one that integrates over them."""
        return replace(
            rule,
            meaning=Meaning.CHANCE_OF_BEST,
            way=Way.SHARES,
            share=share,
            floor=self.floor,
            effort=400,
        )
