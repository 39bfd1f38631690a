"""What an agent may know about its task. The true means are not among it."""

from dataclasses import dataclass

from banditlab.core.kernel import FloatArray

MAX_ARMS = 10_000


def reward_range(rewards: FloatArray) -> tuple[bool, bool]:
    """Whether recorded rewards are all 0 or 1, and whether all from 0 to 1."""
    return bool(((rewards == 0) | (rewards == 1)).all()), bool(
        0 <= rewards.min() <= rewards.max() <= 1
    )


@dataclass(frozen=True)
class Problem:
    arms: int
    steps: int
    contexts: int  # 1 where there are none
    features: int  # 0 where there are none
    binary: bool  # every reward is 0 or 1
    unit: bool  # every reward is from 0 to 1
    largest_sd: float
