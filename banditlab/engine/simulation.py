"""Advances all of an experiment's agents, in slices short enough to pause or cancel between."""

import copy
import os
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

from banditlab.agents.python.agent import PythonAgent
from banditlab.core.progress import Progress, unwatched
from banditlab.engine import compiler
from banditlab.engine.cohort import SLICE_EFFORT, Task
from banditlab.engine.cores import cores
from banditlab.engine.job import Job
from banditlab.engine.python.giving_up import giving_up_when
from banditlab.engine.python.pool import most_processes
from banditlab.engine.python.waiting import run_on_threads
from banditlab.engine.results import Results
from banditlab.engine.stops import unallowed
from banditlab.experiment.errors import AgentStopped, InputError, NotAllowed

MAX_WORKERS = 1024
MOST_CELLS_AT_ONCE = 10**6  # reading off more agents' scores than this would drag a slice out
SLICE_SECONDS = 0.03
PYTHON_SLICE_SECONDS = 0.1  # each costs a message to every block, and a wait for the last worker
SHARED_FROM_CELLS = 1e5  # for less, waking a thread takes longer than the work


def worker_count(asked: int | None) -> int:
    if asked is not None:
        if not 1 <= asked <= MAX_WORKERS:
            raise InputError(f"workers: must be from 1 to {MAX_WORKERS:,}, not {asked}.")
        return asked
    return cores()


@cache
def _helpers(count: int, process: int) -> ThreadPoolExecutor:
    """One pool for each process, because a forked child does not inherit the threads."""
    return ThreadPoolExecutor(count, thread_name_prefix="banditlab-worker")


def run_tasks(tasks: list[Task], workers: int) -> None:
    """Share tasks between this thread and `workers` - 1 others."""
    queue = iter(tasks)

    def work() -> None:
        for task in queue:
            task()

    others = min(workers, len(tasks)) - 1
    helpers = [_helpers(workers - 1, os.getpid()).submit(work) for _ in range(others)]
    work()
    for helper in helpers:
        helper.result()


class Simulation:
    def __init__(
        self,
        start: Results,
        workers: int | None = None,
        earlier: Mapping[str, Job] | None = None,
        dropped: Callable[[str], bool] = lambda key: False,
    ) -> None:
        """Carry on from some results, or from `earlier` jobs with the same fingerprints.

        An agent in Python is not waited for once its fingerprint is `dropped`.
        """
        self._dropped = dropped
        self.plan, experiment = start.plan, start.experiment
        self.plan.check_agents()
        self.workers = worker_count(workers)
        self.jobs = {
            key: (earlier or {}).get(key)
            or Job(self.plan, agent, outcome, start.seconds.get(key, 0) if outcome else 0)
            for key, agent, outcome in zip(
                self.plan.fingerprints, experiment.agents, start.to_build_on().outcomes, strict=True
            )
        }
        self._stopped = start.to_build_on().lasting_stops()
        for key in (self.plan.fingerprints[index] for index in unallowed(experiment)):
            if self.jobs[key].clock < self.plan.end:
                self._stopped.setdefault(key, NotAllowed())
        self._in_python = {k for k, job in self.jobs.items() if isinstance(job.agent, PythonAgent)}
        self._cells_a_slice = SLICE_EFFORT  # until the real pace is known

    @property
    def clock(self) -> int:
        """How far every agent has got, leaving aside any that were stopped."""
        return min((job.clock for job in self._going().values()), default=self.plan.end)

    def _going(self) -> dict[str, Job]:
        return {key: job for key, job in self.jobs.items() if key not in self._stopped}

    def advance(self, clock: int) -> None:
        """Do one slice of the work that is left before a reading of the clock."""
        plan, going = self.plan, self._going()
        unfinished = {key: job for key, job in going.items() if job.clock < min(clock, plan.end)}
        if not unfinished:
            return
        start = min(job.simulated for job in unfinished.values())
        last = [(key, job) for key, job in unfinished.items() if job.simulated == start]
        behind = dict(last[: max(1, MOST_CELLS_AT_ONCE // (plan.cohort_runs * plan.run_cells))])
        cells_a_step = sum(job.effort for job in behind.values()) * plan.cohort_runs
        # Wait at the agents that are ahead, so that all go on together from there.
        ahead = [job.simulated for job in going.values() if job.simulated > start]
        in_python = [job for key, job in behind.items() if key in self._in_python]
        most = min([self._cells_a_slice / cells_a_step, *(job.slice_steps for job in in_python)])
        until = min(clock, start + max(1, int(most)), *ahead)
        workers = self.workers if (until - start) * cells_a_step > SHARED_FROM_CELLS else 1
        waited = compiler.stopwatch(time.perf_counter)
        seconds, in_kernels = self._work(behind, until, workers)
        steps = max(job.simulated for job in behind.values()) - start
        for key, job in behind.items():
            try:
                job.collect()
            except AgentStopped as stop:
                self._stopped[key] = copy.copy(stop)
        # A slice that reaches its goal is being paced, and its overheads are no wait for results.
        spent = waited() if until < min(clock, plan.end) else in_kernels
        for job in behind.values():
            job.seconds += spent * job.effort * plan.cohort_runs / cells_a_step
        fitting = steps * (PYTHON_SLICE_SECONDS if in_python else SLICE_SECONDS) / seconds
        self._cells_a_slice = min(fitting * cells_a_step, 8 * self._cells_a_slice)
        for job in in_python:
            job.slice_steps = max(1, min(fitting, 8 * job.slice_steps))

    def _work(self, jobs: dict[str, Job], until: int, workers: int) -> tuple[float, float]:
        """The seconds that passed, and those spent on the agents' steps."""
        in_python = not self._in_python.isdisjoint(jobs)
        processes = min(self.workers, max(1, most_processes() // max(1, len(self._in_python))))
        parts = {key: processes if key in self._in_python else workers for key in jobs}
        tasks = [
            giving_up_when(partial(self._dropped, key))(task) if key in self._in_python else task
            for key, job in jobs.items()
            for task in job.tasks(until, parts[key])
        ]
        began = time.perf_counter()
        worked = compiler.stopwatch(time.perf_counter if in_python else time.thread_time)
        if in_python:
            run_on_threads(tasks, self.workers)
        else:
            run_tasks(tasks, workers)
        return time.perf_counter() - began, worked()

    def results(self) -> Results:
        plan, seconds = self.plan, {key: job.seconds for key, job in self.jobs.items()}
        outcomes = tuple(self.jobs[key].outcome for key in plan.fingerprints)
        return Results(plan, outcomes, seconds=seconds, stopped=plan.by_index(self._stopped))

    def finish(self, progress: Progress = unwatched) -> Results:
        while self.clock < self.plan.end:
            self.advance(self.plan.end)
            progress(self.clock / self.plan.end)
        return self.results()
