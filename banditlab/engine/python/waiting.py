"""Runs tasks that wait for Python agents, any of which may be stuck."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import copy_context
from functools import cache

from banditlab.engine.python.giving_up import giving_up_when

MOST_THREADS = 256
TICK_SECONDS = 0.1  # Windows notices Ctrl+C only between waits
STUCK_TICKS = 20


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(MOST_THREADS, thread_name_prefix="banditlab-python")


def run_on_threads(tasks: Iterable[Callable[[], object]], workers: int) -> None:
    """This thread stays free for Ctrl+C. While no task ends, more are started, so that several
    endless loops are found out in the time of one."""
    queue, abandoned = deque(tasks), threading.Event()

    def work() -> None:
        while not abandoned.is_set() and (task := _next(queue)):
            task()

    def started(count: int) -> list[Future[None]]:
        submit = _threads(os.getpid()).submit
        return [submit(copy_context().run, work) for _ in range(min(count, len(queue)))]

    with giving_up_when(abandoned.is_set):
        try:
            helpers, left, ticks = started(workers), len(queue), 0
            while wait(helpers, TICK_SECONDS).not_done:
                left, ticks = len(queue), (ticks + 1) * (len(queue) == left)
                helpers += started(len(helpers)) if ticks >= STUCK_TICKS else []
        except BaseException:
            abandoned.set()
            raise
    for helper in helpers:
        helper.result()


def _next(queue: deque[Callable[[], object]]) -> Callable[[], object] | None:
    with suppress(IndexError):
        return queue.popleft()
    return None
