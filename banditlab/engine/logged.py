"""Agents on a real log: taught by it, replayed on it, or asked what to pull next."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from banditlab.core import luck
from banditlab.core.kernel import FloatArray, IntArray
from banditlab.core.progress import Progress, unwatched
from banditlab.engine import feedback
from banditlab.engine.cohort import Cohort
from banditlab.engine.plan import Plan
from banditlab.engine.recording import Record
from banditlab.engine.replay import MOST_ENTRIES, logs
from banditlab.engine.state import LEARN_ALL, MATCH, Rows
from banditlab.experiment.log import Log

NEVER = 2**62


def _rows(log: Log) -> Rows:
    arm = log.arm.indices
    # With no propensities, an arm's share of the log stands in for an agent that needs them.
    chance = log.propensity.values if log.propensity else np.bincount(arm)[arm] / len(arm)
    return Rows(arm, log.indices("context"), log.reward.values, chance)


def _some(rows: Rows, places: IntArray) -> Rows:
    return Rows._make(column[places] for column in rows)


def _go_through(
    cohort: Cohort, task: int, rows: Rows, progress: Progress, recorded: bool = True
) -> Iterator[NDArray[Any]]:
    """Take a cohort of one run through some rows in slices, giving each one's log."""
    count, arms = len(rows.arm), cohort.plan.problem.arms
    learns_quickly = task == LEARN_ALL and not cohort.hotline
    size = min(MOST_ENTRIES, max(cohort.slice_steps(), learns_quickly * 10**7 // (100 + arms)))
    for first in range(0, count, size):
        progress(first / count)
        part = _some(rows, np.arange(first, min(first + size, count)))
        record = Record.blank((1, len(part.arm) * recorded, 1))
        done = cohort.step
        cohort.go_through(task, part, record)
        yield record.log[0, : cohort.step - done, 0]


def _cohort(plan: Plan, agent: int, run: int, log: Log) -> Cohort:
    return Cohort(plan, plan.experiment.agents[agent], range(run, run + 1), 1, len(log.arm))


def taught(plan: Plan, agent: int, log: Log, progress: Progress = unwatched) -> Cohort:
    """An agent that has been given every row."""
    cohort = _cohort(plan, agent, 0, log)
    for _ in _go_through(cohort, LEARN_ALL, _rows(log), progress, recorded=False):
        pass
    return cohort


def lessons(plan: Plan, agent: int, log: Log, progress: Progress) -> Iterator[NDArray[Any]]:
    """What `taught` does at each row, in slices of `recording.LOG_ENTRY`."""
    return _go_through(_cohort(plan, agent, 0, log), LEARN_ALL, _rows(log), progress)


def replayed(
    plan: Plan, agent: int, run: int, log: Log, acceptance: FloatArray, progress: Progress
) -> FloatArray:
    """The rewards of the rows that one replay matches. Each is offered with its `acceptance`."""
    key = luck.run_keys(plan.experiment.seed, np.array([run]), luck.Stream.WORLD)
    draws = luck.mix(key + np.arange(len(log.arm), dtype=np.uint64) * luck.GOLDEN) / 2.0**64
    offered = np.flatnonzero(draws <= acceptance)
    rows = _some(_rows(log), offered)
    slices = _go_through(_cohort(plan, agent, run, log), MATCH, rows, progress)
    return np.concatenate([np.empty(0), *(entries["reward"].copy() for entries in slices)])


def facing(cohort: Cohort, context: int) -> Cohort:
    """A copy of a taught agent that meets only this context, and gets no further rewards."""
    twin, certain = cohort.copy(), np.arange(cohort.plan.problem.contexts) >= context
    twin.setup = twin.setup._replace(cumulative_weights=certain.astype(float), batch=NEVER)
    twin.state = twin.state._replace(
        pending=np.zeros((1, feedback.HELD + twin.state.seen.shape[1], 1))
    )
    return twin


def assignments(cohort: Cohort, count: int, progress: Progress = unwatched) -> IntArray:
    """The arms that an agent from `facing` pulls in its next batch."""
    first, arms = cohort.step, []
    for log in logs(cohort, first + count):
        arms.append(log["arm"][0, :, 0].copy())
        progress((cohort.step - first) / count)
    return np.concatenate(arms)
