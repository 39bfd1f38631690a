"""The usual ways to estimate an arm's mean, which most rules share."""

from banditlab.agents.memory import Arm
from banditlab.agents.updates import Update
from banditlab.core.kernel import kernel
from banditlab.core.views import kept

ESTIMATE = Update("Q", "{q}", "{old_q} + {rate} × ({reward} − {old_q})")
FADED_ESTIMATE = Update("Q", "{q}", "{old_q} + ({reward} − {old_q}) / {new_weight}")


@kernel
def count(arm: Arm, reward: float) -> None:
    arm.n += 1
    arm.total += reward


@kernel
def update_estimate(arm: Arm, reward: float, step_size: float = 0) -> None:
    """Q ← Q + α·(R − Q). A step size of 0 stands for α = 1/N, the sample average."""
    count(arm, reward)
    if step_size:
        arm.q += step_size * (reward - arm.q)
    elif reward != arm.q:  # or the average stays as it is, safe from rounding
        arm.q = arm.total / arm.n


class Varied(Arm):
    squares: float = kept()  # the sum of its rewards' squared deviations


@kernel
def update_with_spread(arm: Varied, reward: float, step_size: float) -> None:
    """Welford's (1962) running variance, beside the estimate."""
    if arm.n:
        surprise = reward - arm.total / arm.n
        arm.squares += surprise * surprise * arm.n / (arm.n + 1)
    update_estimate(arm, reward, step_size)


class Fading(Arm):
    weight: float = kept(shown_as="faded N")  # N, with each reward counted by what is left of it


def fade(arm: Fading, gamma: float) -> None:
    arm.weight = gamma * arm.weight if arm.weight > 1e-200 else 0.0  # tinier numbers are slow


@kernel
def update_faded(arm: Fading, reward: float) -> None:
    """Q is the average in which old rewards have faded."""
    count(arm, reward)
    arm.weight += 1
    arm.q += (reward - arm.q) / arm.weight
