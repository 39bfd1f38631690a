"""Decaying ε: ε-greedy whose ε falls with time, by default as min(1, c·k/t)."""

from collections.abc import Callable
from math import sqrt
from typing import Literal

from banditlab.agents.base import Estimator
from banditlab.agents.choices import ANY_ARM, HIGHEST_SCORE, Coin
from banditlab.agents.greedy import estimate
from banditlab.agents.rule import Meaning, Rule
from banditlab.core.problem import Problem
from banditlab.core.spec import LARGEST, Number, param


def inverse(coin: Coin, t: int, k: int, c: float) -> int:
    epsilon = min(1.0, c * k / t)
    return ANY_ARM if coin < epsilon else HIGHEST_SCORE


def inverse_root(coin: Coin, t: int, c: float) -> int:
    epsilon = min(1.0, c / sqrt(t))
    return ANY_ARM if coin < epsilon else HIGHEST_SCORE


def geometric(coin: Coin, t: int, c: float, decay: float) -> int:
    epsilon = min(1.0, c * decay ** float(t))
    return ANY_ARM if coin < epsilon else HIGHEST_SCORE


SCHEDULES = {"inverse": "c·k/t", "inverse-root": "c/√t", "geometric": "c·dᵗ"}
CHOOSERS: dict[str, Callable[..., int]] = {
    "inverse": inverse,
    "inverse-root": inverse_root,
    "geometric": geometric,
}


class DecayingEpsilon(Estimator):
    title = "Decaying ε"
    idea = "Explores a lot at first, and ever less as it learns."
    citation = "Auer, Cesa-Bianchi and Fischer (2002)"
    regret_rate = (
        "logarithmic in T for c·k/t with c above 5/gap², taking the smallest gap and rewards from"
        " 0 to 1 (this c is the paper's c/d²). With a small c it grows as a power of T"
    )
    tries_every_arm = True

    kind: Literal["decaying-epsilon"] = "decaying-epsilon"
    c: Number = param(5.0, label="c", help="Scales ε.", ge=0, le=LARGEST, slider=(0, 20))
    schedule: Literal["inverse", "inverse-root", "geometric"] = param(
        "inverse", label="Decay", help="How ε falls with the step t.", rare=True, choices=SCHEDULES
    )
    decay: Number = param(
        0.99,
        label="d",
        help="What ε is multiplied by at each step of the geometric schedule.",
        gt=0,
        le=1,
        slider=(0.9, 1),
        rare=True,
    )

    def formula(self, problem: Problem) -> str:
        return f"ε-greedy, ε = min(1, {SCHEDULES[self.schedule]})"

    def unused(self, problem: Problem) -> set[str]:
        return super().unused(problem) | (set() if self.schedule == "geometric" else {"decay"})

    def rule(self, problem: Problem) -> Rule:
        return Rule(estimate, Meaning.ESTIMATE, choose=CHOOSERS[self.schedule])
