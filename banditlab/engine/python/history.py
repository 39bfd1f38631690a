"""One run's events, shared by the copies of its seat. An instance cannot be copied, but it can
be told the same again."""

import copy
import json
import threading
from array import array
from collections.abc import Callable

import numpy as np

from banditlab.core.kernel import FloatArray
from banditlab.engine.python.failures import Failed, Interrupted
from banditlab.engine.python.giving_up import wish
from banditlab.engine.python.lease import Lease
from banditlab.engine.python.worker import wire

Attribute = FloatArray | float | str  # a number for each arm, one number, or a short repr


class Follower:
    """An instance that has been told the first so many bytes of a history."""

    def __init__(self, take: Callable[[], Lease]) -> None:
        self._take = take
        self._lease: Lease | None = None
        self.told = 0

    def reach(self, events: bytearray, end: int, describing: bool = False) -> bytes:
        """The last choice on the way, or else its attributes there."""
        while True:
            if self._lease is None or end < self.told:
                self._lease, self.told = self._take(), 0
            lease, self._lease = self._lease, None  # of no use after a failure
            try:
                reply = lease.ask(wire.EVENTS, 0, events[self.told : end])
                reply = lease.ask(wire.DESCRIBE, 0) if describing else reply
            except BaseException as error:
                lease.release()
                if not isinstance(error, Interrupted) or wish.get().unwanted():
                    raise
            else:
                self._lease, self.told = lease, end
                return reply


class History:
    """It only grows. What is known is read without waiting for a worker."""

    def __init__(self, take: Callable[[], Lease]) -> None:
        self._take = take
        self._events = bytearray()
        self._choices = array("q")
        self._failure: Failed | None = None  # at which it ends
        self._failed_by = 0
        self._leader, self._reader = Follower(take), Follower(take)
        self._writing, self._asking = threading.Lock(), threading.Lock()

    def with_event(self, event: bytes, at: int, choices: int) -> "History":
        """This one, unless it went another way after `at` bytes and so many choices."""
        with self._writing:
            if at == len(self._events):
                self._events += event
            if self._events.startswith(event, at):
                return self
        branch = History(self._take)
        branch._events, branch._choices = self._events[:at] + event, self._choices[:choices]
        return branch

    def choice(self, number: int, end: int) -> int:
        """The choice whose event ends there."""
        if number == len(self._choices):
            with self._asking:
                if number == len(self._choices):
                    self._choices.frombytes(self._lead(end))
        return self._choices[number]

    def deliver(self, end: int) -> None:
        if self._leader.told < end:
            with self._asking:
                if self._leader.told < end:
                    self._lead(end)

    def _lead(self, end: int) -> bytes:
        if self._failure and end >= self._failed_by:
            raise copy.copy(self._failure)
        try:
            return self._leader.reach(self._events, end)
        except Failed as failure:
            self._failure, self._failed_by = copy.copy(failure), end
            raise

    def attributes(self, end: int) -> dict[str, Attribute]:
        with self._asking:
            follower = self._leader if self._leader.told == end else self._reader
            found = json.loads(follower.reach(self._events, end, describing=True))
        return {k: np.array(v) if isinstance(v, list) else v for k, v in found.items()}
