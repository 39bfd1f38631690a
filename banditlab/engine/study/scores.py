"""What a study has found: for each finished point, a summary of every score."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import not_
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from banditlab.core.intervals import standard_error
from banditlab.core.kernel import FloatArray
from banditlab.core.spec import Number, Spec
from banditlab.engine.results import available_metrics
from banditlab.engine.stops import Stop, sources, unallowed
from banditlab.engine.study.grid import Grid, Place, Point
from banditlab.engine.study.limits import checked_grid
from banditlab.experiment.document import Experiment
from banditlab.experiment.errors import AgentStopped, InputError
from banditlab.experiment.study import SCORES

QUANTILES = (0.05, 0.5, 0.95)
Nested = tuple[tuple[Number, ...], ...]


class Summary(Spec):
    """One score at one point, with an entry for each agent that takes part."""

    mean: tuple[Number, ...]
    se: tuple[Number, ...]  # 0 for a single run
    quantiles: Nested  # [agent, QUANTILES]
    paired_se: Nested  # [agent, agent], of their difference on shared luck
    stopped: Annotated[tuple[Stop, ...], Field(exclude_if=not_)] = ()  # these have no entry

    @classmethod
    def of(cls, values: FloatArray, stopped: tuple[Stop, ...] = ()) -> "Summary":
        """From [agent, run]."""
        return cls(
            mean=values.mean(axis=1).tolist(),
            se=standard_error(values).tolist(),
            quantiles=np.quantile(values, QUANTILES, axis=1).T.tolist(),
            paired_se=tuple(standard_error(values - row).tolist() for row in values),
            stopped=stopped,
        )

    def agents(self, point: Point) -> list[int]:
        """Whose entries these are."""
        stopped = {stop.agent for stop in self.stopped}
        return [agent for agent in point.agents if agent not in stopped]

    def fits(self, point: Point) -> bool:
        agents = len(self.agents(point))
        sizes = {
            len(self.mean),
            len(self.se),
            len(self.quantiles),
            len(self.paired_se),
            *map(len, self.paired_se),
        }
        whole = agents + len(self.stopped) == len(point.agents)
        return whole and sizes == {agents} and set(map(len, self.quantiles)) <= {len(QUANTILES)}


Summaries = dict[str, Summary]  # by score


def stops(summaries: Summaries) -> tuple[Stop, ...]:
    return summaries["regret"].stopped


@dataclass(frozen=True, eq=False)
class StudyResults:
    grid: Grid
    found: Mapping[str, Summaries]  # by the points' keys
    seconds: Mapping[str, float] = field(default_factory=dict)  # spent on each

    def at(self, place: Place) -> Summary | None:
        """The study's chosen score at a point, once that is finished."""
        point = self.grid.points.get(place)
        return (
            self.found[point.key][self.grid.study.score]
            if point and point.key in self.found
            else None
        )

    @property
    def done(self) -> int:
        found = self.lasting()
        return sum(point.key in found for point in self.grid.points.values())

    def lasting(self) -> Mapping[str, Summaries]:
        """What was found, but for points that lack an agent whose code has been allowed since."""
        if not self.stopped:
            return self.found
        waiting = unallowed(self.grid.experiment)
        return self._without(lambda stop: stop.awaits_consent and stop.agent not in waiting).found

    def without_stops(self, failures: bool = True) -> "StudyResults":
        """Without the points that lack an agent for want of consent or, too, for its `failures`."""
        return self._without(lambda stop: failures or stop.awaits_consent)

    def _without(self, lifted: Callable[[Stop], bool]) -> "StudyResults":
        found = {key: each for key, each in self.found.items() if not any(map(lifted, stops(each)))}
        return replace(self, found=found)

    @cached_property
    def stopped(self) -> dict[int, AgentStopped]:
        """Each agent's first stop. It may have scores at other points."""
        grid, first = self.grid, dict[int, AgentStopped]()
        for point in grid.points.values() if sources(grid.experiment) else ():
            for stop in stops(self.found[point.key]) if point.key in self.found else ():
                if stop.agent not in first:
                    at = (f"{grid.axis_label(i)} = {v:g}" for i, v in enumerate(point.values))
                    first[stop.agent] = stop.error(f"At {' and '.join(at)}. ")
        return first

    @property
    def has_scores(self) -> bool:
        return any(summaries["regret"].mean for summaries in self.found.values())

    @property
    def finished(self) -> bool:
        return self.done == len(self.grid.points)

    def under(self, experiment: Experiment) -> "StudyResults | None":
        """The same findings for an edited experiment, if it has a study that can be run."""
        if experiment.study:
            with suppress(InputError):
                return replace(self, grid=self.grid.like(experiment) or checked_grid(experiment))
        return None

    def summary(self) -> dict[str, Any]:
        grid, names = self.grid, self.grid.agent_names()
        scores = [score for score in SCORES if score in available_metrics(grid.experiment)]

        def entry(summary: Summary, row: int) -> dict[str, Any]:
            se = summary.se[row] if grid.experiment.runs > 1 else None
            low, median, high = summary.quantiles[row]
            return {"mean": summary.mean[row], "se": se, "q05": low, "median": median, "q95": high}

        points = [
            {
                "values": list(point.values),
                "agents": [
                    {
                        "name": names[agent],
                        **{s: entry(self.found[point.key][s], row) for s in scores},
                    }
                    for row, agent in enumerate(self.found[point.key]["regret"].agents(point))
                ],
            }
            for point in grid.points.values()
            if point.key in self.found
        ]
        axes = [grid.axis_label(axis) for axis in range(len(grid.axes))]
        stopped = [{"name": names[i], "message": str(stop)} for i, stop in self.stopped.items()]
        return {"axes": axes, "points": points} | ({"stopped": stopped} if stopped else {})


def checked(summaries: Summaries, point: Point) -> bool:
    """Whether summaries that were read from a file have the right shape for a point."""
    return summaries.keys() == SCORES.keys() and all(
        s.fits(point) and s.stopped == stops(summaries) for s in summaries.values()
    )
