"""What an agent may know about its task. The true means are not among it."""

from dataclasses import dataclass

MAX_ARMS = 10_000


@dataclass(frozen=True)
class Problem:
    arms: int
    steps: int
    binary: bool  # every reward is 0 or 1
    largest_sd: float
