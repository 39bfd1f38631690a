"""What an agent may know about its task. The true means are not among it."""

from dataclasses import dataclass

MAX_ARMS = 10_000


@dataclass(frozen=True)
class Problem:
    arms: int
    steps: int
    contexts: int  # 1 where there are none
    features: int  # 0 where there are none
    binary: bool  # every reward is 0 or 1
    unit: bool  # every reward is from 0 to 1
    largest_sd: float
