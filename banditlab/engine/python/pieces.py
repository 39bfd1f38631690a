"""Pieces of work for a pool, whose agent may be stopped. That is then their result.

A piece that may be stuck gives up its turn, so that several endless loops are found out together.
"""

import copy
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import lru_cache, partial
from typing import TypeVar

from banditlab.agents.base import Agent
from banditlab.agents.python.agent import PythonAgent
from banditlab.engine.pool import TICK_SECONDS, Work, turn
from banditlab.engine.python.failures import Interrupted, is_fatal
from banditlab.engine.python.giving_up import narrowed, wishing
from banditlab.experiment.errors import AgentStopped

Result = TypeVar("Result")
Check = Callable[[], None]
Place = tuple[int, int]  # the point, and the first run

SUSPECT_SECONDS = 0.5  # in one call


class Series:
    """What this process knows of one agent's pieces."""

    def __init__(self) -> None:
        self.fatal: dict[Place, AgentStopped] = {}
        self.suspects: set[Place] = set()  # until they end, no others start

    def lost_by(self, place: Place) -> AgentStopped | None:
        """An endless loop is waited for once: the pieces after it give up."""
        return next((stop for at, stop in self.fatal.copy().items() if at < place), None)


@lru_cache(maxsize=1000)
def _series(name: Hashable) -> Series:
    return Series()


def guarded(
    work: Work[Result], agent: Agent, series: Hashable, place: Place
) -> Work[Result | AgentStopped]:
    return partial(_watched, work, series, place) if isinstance(agent, PythonAgent) else work


def _watched(
    work: Work[Result], name: Hashable, place: Place, check: Check
) -> Result | AgentStopped:
    series, own = _series(name), turn.get()
    while series.suspects and not series.lost_by(place):
        own.leave()
        while series.suspects:
            check()
            time.sleep(TICK_SECONDS)
        if not series.lost_by(place):
            own.rejoin()
    wish = narrowed(lambda: series.lost_by(place) is not None)
    with ThreadPoolExecutor(1, thread_name_prefix="banditlab-piece") as thread:
        future = thread.submit(wishing(wish)(_attempt), work, series, place, check)
        while wait([future], TICK_SECONDS).not_done:
            if series.suspects or wish.longest_call > SUSPECT_SECONDS:
                series.suspects.add(place)
                own.leave()
                break
    series.suspects.discard(place)
    return future.result()


def _attempt(
    work: Work[Result], series: Series, place: Place, check: Check
) -> Result | AgentStopped:
    while not (failure := series.lost_by(place)):
        try:
            return work(check)
        except Interrupted:
            check()
        except AgentStopped as error:
            failure = copy.copy(error)  # without the traceback, which holds on to the cohort
            if is_fatal(failure):
                series.fatal[place] = failure
            break
    return failure
