"""One agent's way through an experiment, cohort by cohort."""

from dataclasses import replace

import numpy as np

from banditlab.agents.base import Agent
from banditlab.core.kernel import FloatArray
from banditlab.engine import compiler, loop
from banditlab.engine.cohort import Cohort, Task
from banditlab.engine.plan import MOST_WATCHED_ARMS, Plan
from banditlab.engine.results import Outcome

MOST_BLOCK_ROWS = 2**17  # bounds the blocks' moments that wait to be merged


class Job:
    """Call `tasks`, run them in any order or at once, then call `collect`; and repeat."""

    def __init__(self, plan: Plan, agent: Agent, saved: Outcome | None = None) -> None:
        self.plan, self.agent = plan, agent
        self.outcome = saved
        self._cohort: Cohort | None = None
        self._record: loop.Record | None = None
        self._totals = np.empty((loop.CURVES, 0))

    @property
    def clock(self) -> int:
        """How far the results go."""
        return self.outcome.clock if self.outcome else 0

    @property
    def simulated(self) -> int:
        """How far the runs in memory have got. Behind `clock` while saved results are resumed."""
        steps = self.plan.experiment.steps
        return self.clock // steps * steps + (self._cohort.step if self._cohort else 0)

    @property
    def nbytes(self) -> int:
        state = self._cohort.state if self._cohort else ()
        arrays = sum(part.nbytes for part in (self.outcome, *state) if part is not None)
        return arrays + 1000 * self.plan.problem.arms  # the experiment is kept alive too

    def tasks(self, clock: int, parts: int) -> list[Task]:
        """Work towards a reading of the clock. It may stop short, but never goes past."""
        plan = self.plan
        index, recorded = divmod(self.clock, plan.experiment.steps)
        if self._cohort is None:
            self._cohort = Cohort(plan, self.agent, plan.cohort(index), plan.block_runs)
        cohort = self._cohort
        until = cohort.reach(min(clock - index * plan.experiment.steps, plan.experiment.steps))
        if cohort.step < recorded:
            until, steps = min(until, recorded), plan.checkpoints[:0]
        else:
            steps = plan.checkpoints[plan.rows(cohort.step) : plan.rows(until)]
            if len(steps) > (most := max(1, MOST_BLOCK_ROWS // cohort.blocks)):
                until, steps = int(steps[most - 1]), steps[:most]
        if self.outcome:
            watched = self.outcome.watched
        else:
            best_first = np.argsort(-cohort.state.mean[0, :, 0], kind="stable")
            watched = np.sort(best_first[:MOST_WATCHED_ARMS])
        self._record = loop.Record(
            steps=steps.copy(),
            moments=np.empty((cohort.blocks, len(steps), loop.CURVES, 2)),
            watched=watched.copy(),
            estimates=np.empty((len(steps), len(watched))),
            truths=np.empty((len(steps), len(watched))),
            log=np.empty((0, 0)),
        )
        return cohort.tasks(until, self._record, parts)

    def collect(self) -> None:
        cohort, record, clock = self._cohort, self._record, self.simulated
        assert cohort is not None
        assert record is not None
        if clock > self.clock:
            self.outcome = self._extended(cohort, record, clock)
        self._record = None
        if cohort.step == self.plan.experiment.steps:
            self._cohort = None

    def _extended(self, cohort: Cohort, record: loop.Record, clock: int) -> Outcome:
        """The outcome with the newly recorded steps. The old one may still be on screen."""
        plan, state = self.plan, cohort.state
        old = self.outcome or _blank(plan, record)
        end, first_cohort = plan.rows(cohort.step), cohort.runs.start == 0
        moments = np.zeros((plan.rows(plan.step(clock)), loop.CURVES, 2))
        moments[: len(old.moments)] = old.moments
        rows = moments[end - len(record.steps) : end]
        compiler.call(loop.merge, rows, cohort.runs.start, record.moments, state.counted)
        if first_cohort:
            return Outcome(
                clock,
                moments,
                totals=cohort.by_run(state.totals).T.copy(),
                pulls=self._pulls(cohort),
                estimates=state.memory[0, loop.Q, :, 0].copy(),
                truths=state.mean[0, :, 0].copy(),
                watched=record.watched,
                estimate_history=np.concatenate([old.estimate_history, record.estimates]),
                truth_history=np.concatenate([old.truth_history, record.truths]),
            )
        if cohort.step < plan.experiment.steps:
            return replace(old, clock=clock, moments=moments)
        if not self._totals.size:  # one buffer that later cohorts fill, so that none copies it
            self._totals = np.empty((loop.CURVES, plan.experiment.runs))
            self._totals[:, : cohort.runs.start] = old.totals
        self._totals[:, cohort.runs.start : cohort.runs.stop] = cohort.by_run(state.totals).T
        totals, pulls = self._totals[:, : cohort.runs.stop], old.pulls + self._pulls(cohort)
        return replace(old, clock=clock, moments=moments, totals=totals, pulls=pulls)

    def _pulls(self, cohort: Cohort) -> FloatArray:
        pulls = cohort.by_run(cohort.state.pulls)
        if self.plan.experiment.bandit.redrawn:
            ranking = np.argsort(-cohort.by_run(cohort.state.mean), kind="stable")
            pulls = np.take_along_axis(pulls, ranking, axis=1)
        return np.asarray(pulls.sum(axis=0), float)


def _blank(plan: Plan, record: loop.Record) -> Outcome:
    nothing, history = np.empty(0), record.estimates[:0]
    moments = np.empty((0, loop.CURVES, 2))
    return Outcome(0, moments, nothing, nothing, nothing, nothing, record.watched, history, history)
