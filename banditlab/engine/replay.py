"""One run on its own, a step at a time. Luck is counter-based, so it is the very same run."""

from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

from banditlab.engine.cohort import Cohort
from banditlab.engine.plan import Plan
from banditlab.engine.recording import Record

CHUNK = 2**14


def logged_steps(plan: Plan, agent: int, run: int, steps: int) -> Iterator[NDArray[Any]]:
    """The first steps of a run (counted from 0), in chunks of `LOG_ENTRY`."""
    cohort = Cohort(plan, plan.experiment.agents[agent], range(run, run + 1), 1)
    while cohort.step < steps:
        until = cohort.reach(min(steps, cohort.step + CHUNK))
        record = Record.blank((1, until - cohort.step, 1))
        cohort.tasks(until, [record])[0]()
        yield record.log[0, :, 0]
