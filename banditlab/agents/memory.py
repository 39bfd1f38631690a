"""What every rule remembers. A rule that keeps more declares it in a subclass.

Each context has a memory of its own, and a late reward is learnt when it arrives. The engine sees
to both, so no rule needs to know of either.
"""

from banditlab.core.views import Named, kept


class Arm(Named):
    """What is known of one arm."""

    n: float = kept()  # N: how many rewards it has paid
    total: float = kept()  # their sum
    q: float = kept()  # Q: the estimate of its mean
    waiting: float = kept()  # pulls whose reward has not arrived


class Measured(Arm):
    width: float = kept()  # 1/√N, or 0 before any reward. The engine keeps it up.


class Me(Named):
    """What is known that belongs to no one arm."""
