"""A study's points, each an ordinary experiment."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import product

from pydantic import ValidationError

from banditlab.core.progress import Progress, unwatched
from banditlab.core.spec import suggestion
from banditlab.engine.plan import Plan
from banditlab.engine.results import available_metrics
from banditlab.experiment import errors
from banditlab.experiment.document import SIMULATED, Experiment
from banditlab.experiment.errors import InputError
from banditlab.experiment.knobs import Knob, agent_of, knobs, turned
from banditlab.experiment.study import Range

Place = tuple[int, ...]  # an index along each axis


@dataclass(frozen=True, eq=False)
class Point:
    values: tuple[float, ...]
    experiment: Experiment
    agents: tuple[int, ...]  # those that take part
    skipped_steps: int  # at the start of each run, before scoring begins

    @cached_property
    def fingerprints(self) -> list[str]:
        every = self.experiment.fingerprints()
        return [f"{every[agent]} {self.skipped_steps}" for agent in self.agents]

    @cached_property
    def memory(self) -> int:
        """The most bytes that a piece of its work takes."""
        plan, agents = Plan(self.experiment), self.experiment.agents
        return max(plan.memory([agents[agent]], plan.cohort_runs) for agent in self.agents)

    @cached_property
    def key(self) -> str:
        """Equal keys, equal scores."""
        return sha256(repr((self.agents, self.fingerprints)).encode()).hexdigest()[:24]


class Axes:
    """What a study sweeps. A point is worked out only when it is asked for."""

    def __init__(self, experiment: Experiment) -> None:
        """Raises InputError for a setting that the experiment does not have."""
        assert experiment.study is not None
        self.experiment, self.study = experiment, experiment.study
        self.knobs: dict[str, Knob] = knobs(experiment, unlisted=True)
        if self.study.score not in available_metrics(experiment):
            raise InputError("study.score: no one arm is the best on a linear bandit.")
        self.axes = [self._axis(index) for index in range(len(self.study.sweeps))]
        self.swept = [target.setting for sweep in self.study.sweeps for target in sweep.targets]
        if len(set(self.swept)) < len(self.swept):
            raise InputError("study.sweeps: the same setting is swept twice.")
        # Points outlive edits to how things look, and need no log.
        agents = [agent.but(hidden=False) if agent.hidden else agent for agent in experiment.agents]
        self._base = experiment.but(
            agents=agents, study=None, hindsight=False, data=None, game=None
        )

    def _axis(self, index: int) -> list[float]:
        sweep = self.study.sweeps[index]
        for number, target in enumerate(sweep.targets):
            if target.within and agent_of(target.setting) is None:
                raise InputError(
                    f"study.sweeps[{index}].targets[{number}].within:"
                    " is only for an agent's setting."
                )
            if target.setting == "bandit.gap" and sweep.numbers()[0] < 0:
                raise InputError(f"study.sweeps[{index}].values: a gap cannot be negative.")
            if target.setting not in self.knobs:
                place, hint = (
                    f"study.sweeps[{index}].targets[{number}]",
                    suggestion(target.setting, list(self.knobs)[:200]),
                )
                raise InputError(
                    f'{place}: "{target.setting}" is not a numeric setting here. {hint}'
                )
        # A Python agent's default of 2 need not mean that it takes only whole numbers.
        numbers = sweep.numbers()
        typed = (numbers[0], numbers[-1]) if isinstance(sweep.values, Range) else numbers
        fractional = any(value != round(value) for value in typed)
        if all(
            self.knobs[t.setting].parameter.type is int
            and not (fractional and ".values." in t.setting)
            for t in sweep.targets
        ):
            return sorted({float(round(value)) for value in numbers})
        return numbers

    def point(self, place: Place) -> Point:
        """Raises InputError for a value that the experiment cannot take."""
        experiment = self._base
        values = tuple(axis[index] for axis, index in zip(self.axes, place, strict=True))
        absent = set()
        turns = [
            (i, target, value)
            for i, value in enumerate(values)
            for target in self.study.sweeps[i].targets
        ]
        turns.sort(key=lambda turn: turn[1].setting == "bandit.gap")  # it rests on the means
        first_tries = len(turns)
        for attempt, (index, target, value) in enumerate(turns):
            agent, (low, high) = agent_of(target.setting), target.within or (value, value)
            try:
                if low <= value <= high:
                    experiment = turned(experiment, target.setting, value)
                    continue
            except ValidationError as error:
                if agent is None and attempt < first_tries:  # it may fit once the others have moved
                    turns.append((index, target, value))
                    continue
                if agent is None or len(self.study.sweeps[index].targets) == 1:
                    cause = f"{errors.blamed_key(error)} {errors.cause(errors.mistakes(error)[0])}"
                    setting = f"{self.knobs[target.setting].label} = {value:g}"
                    raise InputError(f"study.sweeps[{index}]: at {setting}, {cause}") from None
            absent.add(agent)  # on a shared axis, each agent covers the part that it can
        for agent, objection in experiment.objections().items():
            if agent not in absent:
                where = ", ".join(f"{value:g}" for value in values)
                raise InputError(
                    f"agents[{agent}]: cannot run at {where} in the study. {objection}"
                )
        agents = tuple(index for index in range(len(experiment.agents)) if index not in absent)
        skipped = experiment.steps - max(1, round(self.study.last * experiment.steps))
        return Point(values, experiment, agents, skipped)

    def experiment_at(self, place: Place) -> Experiment:
        """The whole document, with a point's settings."""
        point = dict(self.point(place).experiment)
        pairs = zip(point["agents"], self.experiment.agents, strict=True)
        agents = [agent.but(hidden=mine.hidden) for agent, mine in pairs]
        return self.experiment.but(agents=agents, **{key: point[key] for key in SIMULATED})

    def axis_label(self, index: int) -> str:
        axes = [[self.knobs[t.setting] for t in sweep.targets] for sweep in self.study.sweeps]
        short = [", ".join(dict.fromkeys(knob.parameter.label for knob in axis)) for axis in axes]
        if len(axes[index]) > 1 and short.count(short[index]) == 1:
            return short[index]
        return ", ".join(knob.label for knob in axes[index])

    def agent_names(self) -> list[str]:
        """Without the values that the study replaces, and numbered as in the list of settings."""
        names = self.experiment.agent_names()
        owners = {agent_of(setting): knob.owner for setting, knob in self.knobs.items()}
        for index, agent in enumerate(self.experiment.agents):
            own = [setting for setting in self.swept if agent_of(setting) == index]
            if agent.name:
                names[index] = owners.get(index, agent.name)
            elif own:
                kept = agent.details(self.experiment.problem(), {s.split(".", 1)[1] for s in own})
                varied = " and ".join(self.knobs[setting].parameter.label for setting in own)
                names[index] = f"{owners[index]} ({', '.join([*kept, f'by {varied}'])})"
        return names


def same_points(first: Experiment, second: Experiment) -> bool:
    """Whether their studies differ only in names, notes and looks."""

    def shape(experiment: Experiment) -> object:
        study, runs = experiment.study, experiment.but(hindsight=False).fingerprints()
        return study and (
            study.sweeps,
            study.last,
            study.score in available_metrics(experiment),
            runs,
        )

    return shape(first) == shape(second)


class Grid(Axes):
    """A study with all its points."""

    def __init__(
        self,
        experiment: Experiment,
        progress: Progress = unwatched,
        points: dict[Place, Point] | None = None,
    ) -> None:
        super().__init__(experiment)
        self.points: dict[Place, Point] = points or dict(self._points(progress))
        if not self.points:
            raise InputError("study.sweeps: no agent can take any of these values.")

    def _points(self, progress: Progress) -> Iterator[tuple[Place, Point]]:
        sizes = [*map(len, self.axes)]
        for done, place in enumerate(product(*map(range, sizes))):
            progress(done / math.prod(sizes))
            # The key is taken now, while the point's bandit is the one last described.
            if (point := self.point(place)).agents and point.key:
                yield place, point

    @property
    def keys(self) -> set[str]:
        return {point.key for point in self.points.values()}

    def like(self, experiment: Experiment) -> "Grid | None":
        """These points under other names, notes or looks. None if an edit has moved them."""
        if experiment is self.experiment:
            return self
        same = same_points(experiment, self.experiment)
        return Grid(experiment, points=self.points) if same else None
