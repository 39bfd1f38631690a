"""What a rule can answer when it is asked for a score, or for a choice."""

import math
from typing import NamedTuple

from banditlab.core.kernel import kernel

UNTRIED = math.inf  # the score that puts an arm first
UNDECIDED = -1.0
# How a choice was made:
HIGHEST, BY_COIN, UNIFORM, FIXED, BY_CHANCE, BY_CODE = range(6)


class BetaDraw(NamedTuple):
    """As a score: a fresh draw from Beta(a, b)."""

    a: float
    b: float


class NormalDraw(NamedTuple):
    """As a score: a fresh draw from N(centre, sd²)."""

    centre: float
    sd: float


class Choice(NamedTuple):
    """The engine tosses any coin, and so knows the chance that each arm had."""

    how: int
    arm: int
    epsilon: float


@kernel
def highest_score() -> Choice:
    return Choice(HIGHEST, 0, 0.0)


@kernel
def any_arm_or_else_highest(epsilon: float) -> Choice:
    return Choice(BY_COIN, 0, float(epsilon))


@kernel
def any_arm() -> Choice:
    return Choice(UNIFORM, 0, 1.0)


@kernel
def pull(arm: float) -> Choice:
    """Arms count from 0."""
    return Choice(FIXED, int(arm), 0.0)
