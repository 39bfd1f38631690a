"""Lets work that is no longer wanted stop waiting for a slow or stuck agent."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

GRACE_SECONDS = 0.5  # in which an ordinary agent ends its slice, so that nothing is lost
STALLED_SECONDS = 2.0  # in one call


class Wish:
    def __init__(self, unwanted: Callable[[], bool], hurried: Callable[[], bool]) -> None:
        self.unwanted = unwanted
        self.hurried = hurried
        self.longest_call = 0.0  # in seconds, as far as the watcher has seen
        self._since: float | None = None

    def is_over(self, call_seconds: float = 0) -> bool:
        if call_seconds > STALLED_SECONDS and self.hurried():
            return True
        if not self.unwanted():
            return False
        self._since = self._since or time.monotonic()
        return time.monotonic() - self._since > GRACE_SECONDS


FOR_GOOD = Wish(bool, bool)
wish = ContextVar("wish", default=FOR_GOOD)


@contextmanager
def wishing(new: Wish) -> Iterator[None]:
    token = wish.set(new)
    try:
        yield
    finally:
        wish.reset(token)


def narrowed(unwanted: Callable[[], bool]) -> Wish:
    """This thread's wish, with another reason to give up."""
    outer = wish.get()
    return Wish(lambda: unwanted() or outer.unwanted(), outer.hurried)


@contextmanager
def giving_up_when(unwanted: Callable[[], bool]) -> Iterator[None]:
    """Once `unwanted` is true, this thread's Python agents soon raise `Interrupted`.

    A `Simulation` takes that in its stride. `unwanted` is also called from other threads.
    """
    with wishing(narrowed(unwanted)):
        yield


def hurrying_when(hurried: Callable[[], bool]) -> AbstractContextManager[None]:
    """The same for a `Simulation`'s stalled agents alone. Slow ones keep their progress."""
    return wishing(Wish(wish.get().unwanted, hurried))
