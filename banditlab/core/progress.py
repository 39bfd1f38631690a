"""How long work reports, and is cancelled."""

from collections.abc import Callable

# Told the share of the work that is done. Raising from it abandons the work.
Progress = Callable[[float], object]


def unwatched(done: float) -> None:
    """The progress of work that nobody is watching."""
