"""One agent's way through an experiment, cohort by cohort."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

import numpy as np

from banditlab.agents.base import Agent
from banditlab.core import luck
from banditlab.core.kernel import FloatArray, IntArray
from banditlab.engine import compiler, survey
from banditlab.engine.cohort import Cohort, Task
from banditlab.engine.plan import Plan
from banditlab.engine.python.failures import Interrupted
from banditlab.engine.recording import Record, merge
from banditlab.engine.results import Outcome
from banditlab.engine.state import CURVES
from banditlab.experiment.errors import AgentStopped

MOST_BLOCK_ROWS = 2**16  # bounds the blocks' moments that wait to be merged
INSTANCES_BYTES = 10**8  # a guess at what a Python agent holds in its workers


def _worth_watching(plan: Plan) -> IntArray:
    """The best arms in the first run, or the first contexts' arms."""
    if (
        plan.problem.contexts > 1
        or plan.problem.features
        or plan.problem.arms == plan.watched_count
    ):
        return np.arange(plan.watched_count)
    key = luck.run_keys(plan.experiment.seed, np.arange(1), luck.Stream.MEANS)
    means = plan.experiment.bandit.draw_means(key, 0, compiler.call)[0]
    return np.sort(np.argsort(-means, kind="stable")[: plan.watched_count])


def _straight_cohort(plan: Plan, agent: Agent, runs: range, parts: int = 1) -> Cohort:
    """One that goes to the end in so many parts at once, and is never copied."""
    cohort = Cohort(plan, agent, runs, plan.block_runs)
    if cohort.hotline:
        cohort.hotline.seat.spread(parts)
    return cohort


def _release(cohort: Cohort) -> None:
    if cohort.hotline:
        cohort.hotline.seat.release()


@contextmanager
def piece_cohort(plan: Plan, agent: Agent, runs: range) -> Iterator[Cohort]:
    """For a piece of work on one thread."""
    cohort = _straight_cohort(plan, agent, runs)
    try:
        yield cohort
    finally:
        _release(cohort)


def new_records(cohort: Cohort, steps: IntArray, parts: int) -> list[Record]:
    """Room to record some checkpoints, for work in up to so many parts."""
    watched = _worth_watching(cohort.plan)
    shared = Record.blank()._replace(
        steps=steps.copy(),
        moments=np.empty((cohort.blocks, len(steps), CURVES, 2)),
        watched=watched,
        trails=np.empty((len(steps), 3, len(watched))),
    )
    pooled = len(steps), 0 if cohort.plan.experiment.bandit.redrawn else len(watched)
    return [
        shared._replace(pooled_pulls=np.zeros(pooled)) for _ in range(min(parts, cohort.blocks))
    ]


def surveyed(
    cohort: Cohort,
    clock: int,
    moments: FloatArray,
    pooled: FloatArray,
    watched: IntArray,
    trails: FloatArray,
) -> Outcome:
    """The outcome of a cohort that stands alone."""
    totals, pulls = survey.totals(cohort), survey.pulls(cohort)
    return Outcome(
        clock,
        moments,
        totals,
        pulls,
        watched,
        pooled,
        survey.first_run(cohort),
        trails,
        survey.weights(cohort),
    )


class Job:
    """Call `tasks`, run them in any order or at once, then call `collect`; and repeat."""

    def __init__(
        self, plan: Plan, agent: Agent, saved: Outcome | None = None, seconds: float = 0
    ) -> None:
        self.plan, self.agent = plan, agent
        self.outcome, self.seconds = saved, seconds
        self.slice_steps = 1.0  # for an agent in Python, whose pace is known only by trying
        self._cohort: Cohort | None = None
        self._records: list[Record] = []
        self._totals = np.empty((0, 0))

    @property
    def clock(self) -> int:
        """How far the results go."""
        return self.outcome.clock if self.outcome else 0

    @property
    def simulated(self) -> int:
        """How far the runs in memory have got. Behind `clock` while saved results are resumed."""
        steps = self.plan.experiment.steps
        return self.clock // steps * steps + (self._cohort.step if self._cohort else 0)

    @cached_property
    def effort(self) -> float:
        return self.plan.effort(self.agent.rule(self.plan.problem))

    @property
    def nbytes(self) -> int:
        state = self._cohort.state if self._cohort else ()
        arrays = sum(part.nbytes for part in (self.outcome, *state) if part is not None)
        arrays += INSTANCES_BYTES if self._cohort and self._cohort.hotline else 0
        return arrays + 1000 * self.plan.problem.arms  # the experiment is kept alive too

    def tasks(self, clock: int, parts: int) -> list[Task]:
        """Work towards a reading of the clock. It may stop short, but never goes past."""
        plan = self.plan
        index, recorded = divmod(self.clock, plan.experiment.steps)
        if self._cohort is None:
            self._cohort = _straight_cohort(plan, self.agent, plan.cohort(index), parts)
        cohort = self._cohort
        until = cohort.reach(min(clock - index * plan.experiment.steps, plan.experiment.steps))
        if cohort.step < recorded:
            until, steps = min(until, recorded), plan.checkpoints[:0]
        else:
            steps = plan.checkpoints[plan.rows(cohort.step) : plan.rows(until)]
            if len(steps) > (most := max(1, MOST_BLOCK_ROWS // cohort.blocks)):
                until, steps = int(steps[most - 1]), steps[:most]
        self._records = new_records(cohort, steps, parts)
        return cohort.tasks(until, self._records)

    def collect(self) -> None:
        cohort, clock = self._cohort, self.simulated
        assert cohort is not None
        try:
            cohort.check()
        except AgentStopped as stop:
            _release(cohort)
            self._cohort, self._records = None, []
            if isinstance(stop, Interrupted):
                return  # its runs start again, as those of saved results do
            self.outcome, self._totals = None, np.empty((0, 0))
            raise
        if clock > self.clock:
            self.outcome = self._extended(cohort, clock)
        self._records = []
        if cohort.step == self.plan.experiment.steps:
            _release(cohort)
            self._cohort = None

    def _extended(self, cohort: Cohort, clock: int) -> Outcome:
        """The outcome with the newly recorded steps. The old one may still be on screen."""
        plan, old, record = self.plan, self.outcome, self._records[0]
        rows, end = plan.rows(plan.step(clock)), plan.rows(cohort.step)
        new_rows = slice(end - len(record.steps), end)
        moments, pooled = (
            np.zeros((rows, CURVES, 2)),
            np.zeros((rows, record.pooled_pulls.shape[1])),
        )
        if old:
            moments[: len(old.moments)], pooled[: len(old.moments)] = old.moments, old.pooled_pulls
        compiler.call(
            merge, moments[new_rows], cohort.runs.start, record.moments, cohort.state.counted
        )
        pooled[new_rows] += sum(part.pooled_pulls for part in self._records)
        if old is None or cohort.runs.start == 0:
            trails = np.concatenate([old.trails, record.trails]) if old else record.trails
            return surveyed(cohort, clock, moments, pooled, record.watched, trails)
        extended = replace(old, clock=clock, moments=moments, pooled_pulls=pooled)
        if cohort.step < plan.experiment.steps:
            return extended
        if not self._totals.size:  # one buffer that later cohorts fill, so that none copies it
            self._totals = np.empty((len(old.totals), plan.experiment.runs))
            self._totals[:, : cohort.runs.start] = old.totals
        self._totals[:, cohort.runs.start : cohort.runs.stop] = survey.totals(cohort)
        totals = self._totals[:, : cohort.runs.stop]
        return replace(extended, totals=totals, pulls=old.pulls + survey.pulls(cohort))
