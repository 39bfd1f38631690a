"""Advances all of an experiment's agents, in slices short enough to pause or cancel between."""

import os
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from banditlab.core.progress import Progress, unwatched
from banditlab.engine import compiler
from banditlab.engine.cohort import SLICE_EFFORT, Task
from banditlab.engine.cores import cores
from banditlab.engine.job import Job
from banditlab.engine.results import Results
from banditlab.experiment.errors import InputError

MAX_WORKERS = 1024
MOST_CELLS_AT_ONCE = 10**6  # reading off more agents' scores than this would drag a slice out
SLICE_SECONDS = 0.03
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
        self, start: Results, workers: int | None = None, earlier: Mapping[str, Job] | None = None
    ) -> None:
        """Carry on from some results, or from `earlier` jobs with the same fingerprints."""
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
        self._cells_a_slice = SLICE_EFFORT  # until the real pace is known

    @property
    def clock(self) -> int:
        """How far every agent has got."""
        return min(job.clock for job in self.jobs.values())

    def advance(self, clock: int) -> None:
        """Do one slice of the work that is left before a reading of the clock."""
        behind = [job for job in self.jobs.values() if job.clock < min(clock, self.plan.end)]
        if not behind:
            return
        start = min(job.simulated for job in behind)
        behind = [job for job in behind if job.simulated == start]
        behind = behind[
            : max(1, MOST_CELLS_AT_ONCE // (self.plan.cohort_runs * self.plan.run_cells))
        ]
        cells_a_step = sum(job.effort for job in behind) * self.plan.cohort_runs
        # Wait at the agents that are ahead, so that all go on together from there.
        ahead = [job.simulated for job in self.jobs.values() if job.simulated > start]
        until = min(clock, start + max(1, int(self._cells_a_slice / cells_a_step)), *ahead)
        workers = self.workers if (until - start) * cells_a_step > SHARED_FROM_CELLS else 1
        waited = compiler.stopwatch(time.perf_counter)
        tasks = [task for job in behind for task in job.tasks(until, workers)]
        began, worked = time.perf_counter(), compiler.stopwatch(time.thread_time)
        run_tasks(tasks, workers)
        seconds, in_kernels = time.perf_counter() - began, worked()
        for job in behind:
            job.collect()
        # A slice that reaches its goal is being paced, and its overheads are no wait for results.
        spent = waited() if until < min(clock, self.plan.end) else in_kernels
        for job in behind:
            job.seconds += spent * job.effort * self.plan.cohort_runs / cells_a_step
        cells = (behind[0].simulated - start) * cells_a_step
        self._cells_a_slice = min(cells * SLICE_SECONDS / seconds, 8 * self._cells_a_slice)

    def results(self) -> Results:
        outcomes = tuple(self.jobs[key].outcome for key in self.plan.fingerprints)
        return Results(
            self.plan, outcomes, seconds={k: job.seconds for k, job in self.jobs.items()}
        )

    def finish(self, progress: Progress = unwatched) -> Results:
        while self.clock < self.plan.end:
            self.advance(self.plan.end)
            progress(self.clock / self.plan.end)
        return self.results()
