"""One run on its own, a step at a time. Luck is counter-based, so it is the very same run."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from banditlab.engine import loop
from banditlab.engine.cohort import Cohort
from banditlab.engine.plan import Plan

LOG_ENTRY = np.dtype([(name, np.float64) for name in loop.LOG])
CHUNK = 2**14


def logged_steps(plan: Plan, agent: int, run: int, steps: int) -> Iterator[NDArray[Any]]:
    """The first steps of a run (counted from 0), in chunks of `LOG_ENTRY`."""
    cohort = Cohort(plan, plan.experiment.agents[agent], range(run, run + 1), 1)
    never, nothing = np.empty(0, np.int64), np.empty((0, 0))
    while cohort.step < steps:
        until = cohort.reach(min(steps, cohort.step + CHUNK))
        log = np.empty((until - cohort.step, len(loop.LOG)))
        record = loop.Record(never, np.empty((0, 0, 0, 0)), never, nothing, nothing, log)
        cohort.tasks(until, record, 1)[0]()
        yield log.view(LOG_ENTRY)[:, 0]
