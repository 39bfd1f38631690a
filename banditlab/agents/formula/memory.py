"""What a formula remembers, if it recalls the latest pulls."""

from banditlab.agents.estimates import Varied, update_with_spread
from banditlab.agents.memory import Me
from banditlab.core.views import kept


class Timed(Varied):
    pulled_at: float = kept(shown_as="last pull")  # the engine sets it too, as a reward is held


class Latest(Me):
    last_arm: float = kept(shown_as="last_arm()")
    last_reward: float = kept(shown_as="last_reward()")


def remember(arm: Timed, me: Latest, t: int, choice: int, reward: float, step_size: float) -> None:
    update_with_spread(arm, reward, step_size)
    arm.pulled_at = max(arm.pulled_at, t)  # a late reward must not turn it back
    me.last_arm = choice + 1
    me.last_reward = reward
