"""What a rule can answer when it is asked for a score, or for a choice."""

import math
from typing import NamedTuple

from banditlab.core.views import View

UNTRIED = math.inf  # the score that puts an arm first
# A choice is an arm, counted from 0, or one of these. The engine then knows each arm's chance.
HIGHEST_SCORE, ANY_ARM = -1, -2


class BetaDraw(NamedTuple):
    """As a score: a fresh draw from Beta(a, b)."""

    a: float
    b: float


class NormalDraw(NamedTuple):
    """As a score: a fresh draw from N(centre, sd²)."""

    centre: float
    sd: float


class Coin(View):
    """A uniform draw from 0 to 1, for choosing `ANY_ARM` below some ε and `HIGHEST_SCORE` above.

    It notes the ε that it is held against.
    """

    def __lt__(self, epsilon: float) -> bool:
        self.memory[self.stride] = epsilon
        return self.memory[0] < epsilon
