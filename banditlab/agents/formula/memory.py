"""What a formula remembers beyond N, Q and the total: all use of the rule's own rows and extras."""

from collections.abc import Mapping, Sequence

from banditlab.agents.mind import PULLED_AT, Mind, note_pull, own, update_estimate, update_spread
from banditlab.core.kernel import Pointer, after, kernel

LAST_ARM, LAST_REWARD = range(2)  # the extras


def at_the_start(recalls: bool) -> tuple[Mapping[str, float], Sequence[float]]:
    """The rows and extras. Only a formula that recalls the latest pulls pays for keeping them."""
    return ({"_squares": 0, PULLED_AT: 0}, [0, 0]) if recalls else ({"_squares": 0}, [])


@kernel
def squares(mind: Mind) -> Pointer[float]:
    return own(mind, 0)


@kernel
def pulled_at(mind: Mind) -> Pointer[float]:
    return own(mind, 1)


@kernel
def latest(mind: Mind, extra: int) -> Pointer[float]:
    """One value a run."""
    return after(own(mind, 2), extra * mind.runs)


@kernel
def remember(mind: Mind, t: int, recalls: bool) -> None:
    update_spread(mind, squares(mind))
    update_estimate(mind, t)
    if recalls:
        note_pull(mind, pulled_at(mind), t)
        for run in range(mind.runs):
            latest(mind, LAST_ARM)[run] = mind.arm[run] + 1
            latest(mind, LAST_REWARD)[run] = mind.reward[run]
