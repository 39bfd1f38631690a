"""Pieces of work for a pool, whose agent may be stopped. That is then their result."""

import copy
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import TypeVar

from banditlab.engine.python.failures import Interrupted, is_fatal
from banditlab.experiment.errors import AgentStopped

Result = TypeVar("Result")
Check = Callable[[], None]


@lru_cache(maxsize=1000)
def _fatal(series: Hashable) -> dict[int, AgentStopped]:
    """The failures that this process has met in a series, by their places in it."""
    return {}


def attempt(
    work: Callable[[Check], Result], series: Hashable, place: int, check: Check
) -> Result | AgentStopped:
    """An endless loop is waited for once: the pieces of a series from its place on give up."""
    for met_at, failure in _fatal(series).copy().items():
        if met_at <= place:
            return failure
    while True:
        try:
            return work(check)
        except Interrupted:
            check()
        except AgentStopped as error:
            failure = copy.copy(error)  # without the traceback, which holds on to the instances
            if is_fatal(failure):
                _fatal(series)[place] = failure
            return failure
