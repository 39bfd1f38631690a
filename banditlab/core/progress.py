"""How long work reports, and is cancelled."""

from collections.abc import Callable

# Told the share of the work that is done. Raising from it abandons the work.
Progress = Callable[[float], object]


def portion(progress: Progress, start: float, size: float) -> Progress:
    """For a part of the work, which takes up `size` of the whole from `start` on."""
    return lambda done: progress(start + size * done)


def unwatched(done: float) -> None:
    """The progress of work that nobody is watching."""
