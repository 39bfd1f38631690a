"""Lets work that is no longer wanted stop waiting for a slow or stuck agent."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

GRACE_SECONDS = 0.5  # in which an ordinary agent ends its slice, so that nothing is lost


class Wish:
    def __init__(self, unwanted: Callable[[], bool]) -> None:
        self.unwanted = unwanted
        self._since: float | None = None

    def is_over(self) -> bool:
        if not self.unwanted():
            return False
        self._since = self._since or time.monotonic()
        return time.monotonic() - self._since > GRACE_SECONDS


FOR_GOOD = Wish(bool)
wish = ContextVar("wish", default=FOR_GOOD)


@contextmanager
def giving_up_when(unwanted: Callable[[], bool]) -> Iterator[None]:
    """Once `unwanted` is true, this thread's Python agents soon raise `Interrupted`.

    A `Simulation` takes that in its stride. `unwanted` is also called from other threads.
    """
    outer = wish.get().unwanted
    token = wish.set(Wish(unwanted if outer is bool else lambda: unwanted() or outer()))
    try:
        yield
    finally:
        wish.reset(token)
