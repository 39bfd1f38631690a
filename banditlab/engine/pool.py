"""Where independent pieces of work run: on this machine's threads, or on a Dask cluster."""

import math
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from banditlab.agents.python import consent
from banditlab.engine import compiler
from banditlab.engine.python.giving_up import giving_up_when
from banditlab.engine.simulation import worker_count
from banditlab.experiment.errors import InputError

Result = TypeVar("Result")
# A piece of work. It calls its argument between slices, which raises once it is not wanted.
Work = Callable[[Callable[[], None]], Result]

CONNECT_SECONDS = 3
TICK_SECONDS = 0.05


class Pool(NamedTuple):
    submit: Callable[[Work[Any]], Future[Any]]
    width: int  # how many pieces run at once

    def in_order(
        self, pieces: Iterable[Work[Result]], waiting: Callable[[], object], most: float = math.inf
    ) -> Iterator[Result]:
        """The pieces' results, with at `most` so many running. `waiting` may raise to give up."""
        queue: deque[Future[Result]] = deque()
        remaining, ahead = iter(pieces), 3 * self.width if most >= self.width else max(1, int(most))
        while True:
            queue.extend(map(self.submit, islice(remaining, ahead - len(queue))))
            if not queue:
                return
            while not queue[0].done():
                wait([queue[0]], TICK_SECONDS)
                waiting()
            yield queue.popleft().result()


@contextmanager
def threads(workers: int | None) -> Iterator[Pool]:
    width, abandoned = worker_count(workers), threading.Event()

    def check() -> None:
        if abandoned.is_set():
            raise CancelledError

    def run(work: Work[Result]) -> Result:
        with giving_up_when(abandoned.is_set):
            return work(check)

    executor = ThreadPoolExecutor(width, thread_name_prefix="banditlab-study")
    try:
        yield Pool(lambda work: executor.submit(run, work), width)
    finally:
        abandoned.set()
        executor.shutdown(cancel_futures=True)


def _on_worker(work: Work[Result], digest: str, trusted: Sequence[str]) -> Result:
    if digest != compiler.source_digest():
        raise InputError("scheduler: a worker has another version of BanditLab. Install the same.")
    with consent.allowing(trusted):
        return work(lambda: None)


@contextmanager
def cluster(address: str, trusted: Sequence[str] = ()) -> Iterator[Pool]:
    """The only network connection that BanditLab ever makes. `trusted` code may run there."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        advice = 'In BanditLab\'s source folder, run: pip install ".[cluster]"'
        raise InputError(f"scheduler: needs Dask, which is not installed. {advice}") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"scheduler: cannot reach {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(f"scheduler: {address} has no workers.") from None
        executor, digest = client.get_executor(pure=False), compiler.source_digest()
        try:
            yield Pool(
                lambda work: executor.submit(_on_worker, work, digest, tuple(trusted)),
                sum(client.nthreads().values()),
            )
        except (CancelledError, KilledWorker, OSError, RuntimeError) as error:
            raise InputError(f"scheduler: the cluster at {address} failed: {error!r}") from None
