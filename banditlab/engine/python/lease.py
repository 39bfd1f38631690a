"""Room in a worker for some instances, which are freed by `release` or along with this object."""

import pickle
import threading
import weakref

from banditlab.engine.python.failures import Failed
from banditlab.engine.python.pool import Tenant, pool
from banditlab.engine.python.process import Process
from banditlab.engine.python.worker import wire
from banditlab.engine.python.worker.instances import Settings


def _release(process: Process, number: int) -> None:
    process.released.append(number)
    del process.leases[number]


class Lease:
    def __init__(self, process: Process, number: int, settings: Settings) -> None:
        self._process, self._number = process, number
        self._unsent: Settings | None = settings
        self._opening = threading.Lock()
        self.release = weakref.finalize(self, _release, process, number)

    @classmethod
    def take(cls, tenant: Tenant, settings: Settings, thread: int, wanted: int) -> list["Lease"]:
        try:
            return [cls(*each, settings) for each in pool().lease(tenant, thread, wanted)]
        except OSError as error:
            raise Failed(f"A process could not be started for it: {error.strerror}.") from None

    def ask(self, kind: int, block: int, body: bytes | bytearray = b"") -> bytes:
        if self._unsent:
            with self._opening:
                if self._unsent:
                    self._process.ask(wire.OPEN, self._number, 0, pickle.dumps((*self._unsent,)))
                    self._unsent = None
        return self._process.ask(kind, self._number, block, body)
