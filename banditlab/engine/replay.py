"""One run on its own, a step at a time. Luck is counter-based, so it is the very same run."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from banditlab.core.kernel import FloatArray
from banditlab.core.progress import Progress, unwatched
from banditlab.engine.cohort import Cohort
from banditlab.engine.decision import Decision
from banditlab.engine.plan import Plan
from banditlab.engine.recording import LOG_ENTRY, Record

CHUNK, MOST_ENTRIES = 2**12, 2**16
WAYPOINT_BYTES = 50e6


def logs(
    cohort: Cohort, until: int, forced: Mapping[int, int] = {}, weighs: bool = False
) -> Iterator[NDArray[Any]]:
    """Advance a cohort in slices, giving each one's log as [block, step, run].

    If it `weighs`, the log has each pull's chance, which can cost far more than the pull.
    """
    most = max(
        1,
        min(CHUNK, cohort.slice_steps(weighs), MOST_ENTRIES // (cohort.blocks * cohort.block_runs)),
    )
    while (done := cohort.step) < until:
        end = cohort.reach(min(until, done + most))
        arms = np.full(end - done if forced else 0, -1)
        for step, arm in forced.items():
            if done < step <= end:
                arms[step - done - 1] = arm
        record = Record.blank((cohort.blocks, end - done, cohort.block_runs))
        cohort.tasks(end, [record], arms, weighs)[0]()
        cohort.check()
        if weighs:  # a pull that was forced had no chance of the agent's
            record.log["chance"][:, np.flatnonzero(arms >= 0)] = np.nan
        yield record.log


class Tally(NamedTuple):
    """[context, arm], up to some step."""

    pulls: FloatArray
    regret: FloatArray


class Replay:
    """Any step is reached by running again from the last waypoint before it."""

    def __init__(self, plan: Plan, agent: int, run: int, forced: Mapping[int, int] = {}) -> None:
        """Agents, runs and arms count from 0. `forced` gives the arm to pull at some steps."""
        self.plan, self.agent, self.run, self._forced = (
            plan,
            plan.experiment.agents[agent],
            run,
            forced,
        )
        start = Cohort(plan, self.agent, range(run, run + 1), 1)
        nothing = np.zeros((plan.problem.contexts, plan.problem.arms))
        self._waypoints = [(start, Tally(nothing, nothing))]
        most = max(2, min(2000, int(WAYPOINT_BYTES / sum(part.nbytes for part in start.state))))
        self._spacing = CHUNK * -(-plan.experiment.steps // (CHUNK * most))
        self._regrets = np.zeros(len(plan.checkpoints))
        self._latest = self._waypoints[0]

    def _logs(self, cohort: Cohort, until: int, weighs: bool = False) -> Iterator[NDArray[Any]]:
        return (log[0, :, 0] for log in logs(cohort, until, self._forced, weighs))

    def _reach(self, step: int, progress: Progress = unwatched) -> tuple[Cohort, Tally]:
        cohort, tally = self._waypoints[min(step // self._spacing, len(self._waypoints) - 1)]
        if cohort.step <= self._latest[0].step <= step:
            cohort, tally = self._latest
        cohort, plan = cohort.copy(), self.plan
        while cohort.step < step:
            tally = Tally(tally.pulls.copy(), tally.regret.copy())
            for log in self._logs(
                cohort, min(step, (cohort.step // self._spacing + 1) * self._spacing)
            ):
                entries = log["context"] * plan.problem.arms + log["arm"]
                np.add.at(tally.pulls.reshape(-1), entries, 1.0)
                np.add.at(tally.regret.reshape(-1), entries, log["gap"])
                done = cohort.step - len(log)
                rows = slice(plan.rows(done), plan.rows(cohort.step))
                self._regrets[rows] = log["regret"][plan.checkpoints[rows] - done - 1]
                progress(cohort.step / step)
            if cohort.step == len(self._waypoints) * self._spacing:
                self._waypoints.append((cohort.copy(), tally))
        self._latest = cohort, tally
        return cohort.copy(), tally

    def tally(self, step: int, progress: Progress = unwatched) -> Tally:
        return self._reach(step, progress)[1]

    def decision(self, step: int, progress: Progress = unwatched) -> Decision:
        return Decision.at(self._reach(step - 1, progress)[0])

    def chunks(self, first: int, last: int, weighs: bool = False) -> Iterator[NDArray[Any]]:
        """The log of these steps, counted from 1, as `recording.LOG_ENTRY`."""
        return self._logs(self._reach(first - 1)[0], last, weighs)

    def log(self, first: int, last: int) -> NDArray[Any]:
        return np.concatenate([np.empty(0, LOG_ENTRY), *self.chunks(first, last)])

    def regret_curve(
        self, until: int, progress: Progress = unwatched
    ) -> tuple[FloatArray, FloatArray]:
        """At the checkpoints up to a step. After it, every step up to there is near a waypoint."""
        self._reach(until, progress)
        rows = self.plan.rows(until)
        return self.plan.checkpoints[:rows].astype(float), self._regrets[:rows]
