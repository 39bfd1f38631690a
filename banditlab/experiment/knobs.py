"""The numeric settings that a study can sweep, by name."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from banditlab.agents.base import Agent
from banditlab.agents.python.agent import PythonAgent
from banditlab.bandits.base import Drift
from banditlab.bandits.contexts import Contexts
from banditlab.bandits.fixed import Arms
from banditlab.core.spec import Parameter, Spec
from banditlab.experiment.document import Experiment
from banditlab.experiment.edits import with_settings

MOST_LISTED_ARMS = 30
GAP = Parameter("gap between arms", "From the best arm to the next. The other gaps scale with it.")


class Knob(NamedTuple):
    owner: str  # in words; empty for the experiment itself
    parameter: Parameter
    value: float | None

    @property
    def label(self) -> str:
        return f"{self.owner}: {self.parameter.label}" if self.owner else self.parameter.label


class Knobs(dict[str, Knob]):
    """By their settings, such as "agents[0].epsilon"."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.experiment = experiment


def _told_apart(names: Sequence[str]) -> list[str]:
    """Names that are shared get numbers, in their order."""
    counts, seen, apart = Counter(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        apart.append(f"{name} #{seen[name]}" if counts[name] > 1 else name)
    return apart


def _title(agent: Agent) -> str:
    return agent.class_name if isinstance(agent, PythonAgent) else agent.title


def _numeric(
    prefix: str, owner: str, spec: Spec, unused: Collection[str] = ()
) -> Iterator[tuple[str, Knob]]:
    settings = spec.settings()
    for key, parameter in spec.offered().items():
        if parameter.type in (int, float) and key not in unused:
            yield prefix + key, Knob(owner, parameter, settings[key])


def knobs(experiment: Experiment, unlisted: bool = False) -> Knobs:
    """With `unlisted`, also those that a document may sweep but the window does not offer."""
    bandit, problem = experiment.bandit, experiment.problem()
    found = Knobs(experiment)
    owners = _told_apart([agent.name or _title(agent) for agent in experiment.agents])
    for index, agent in enumerate(experiment.agents):
        unused = agent.unused(problem) - set(agent.retired if unlisted else ())
        found.update(_numeric(f"agents[{index}].", owners[index], agent, unused))
    arm_names = _told_apart(bandit.arm_names())[: None if unlisted else MOST_LISTED_ARMS]
    found.update(_numeric("", "", experiment, ("runs", "seed")))
    found.update(_numeric("feedback.", "", experiment.feedback))
    found.update(_numeric("bandit.", "", bandit, bandit.unused()))
    if bandit.can_move:
        found.update(_numeric("bandit.drift.", "", bandit.drift or Drift(sd=0)))
    if isinstance(bandit, Arms):
        if problem.arms > 1:
            *_, second, best = sorted(arm.expected() for arm in bandit.arms)
            found["bandit.gap"] = Knob("", GAP, best - second)
        for index, (name, arm) in enumerate(zip(arm_names, bandit.arms, strict=False)):
            found.update(_numeric(f"bandit.arms[{index}].", f"Arm {name}", arm))
    if isinstance(bandit, Contexts):
        for row, (name, context) in enumerate(
            zip(_told_apart(bandit.context_names()), bandit.contexts, strict=True)
        ):
            place = f"bandit.contexts[{row}]"
            found[f"{place}.weight"] = Knob(name, Parameter("weight", ""), context.weight)
            for column, arm_name in enumerate(arm_names):
                found[f"{place}.means[{column}]"] = Knob(
                    name, Parameter(f"mean of {arm_name}", ""), context.means[column]
                )
    return found


def agent_of(setting: str) -> int | None:
    found = re.match(r"agents\[(\d+)\]\.", setting)
    return int(found[1]) if found else None


def turned(experiment: Experiment, setting: str, value: float) -> Experiment:
    """The experiment with one of its `knobs` set. Raises ValidationError if it cannot be."""
    bandit = experiment.bandit
    if setting == "bandit.gap" and isinstance(bandit, Arms):
        return experiment.but(bandit=_with_gap(bandit, value))
    if setting == "bandit.drift.sd":
        return experiment.but(bandit=bandit.but(drift={"sd": value}))
    if setting == "bandit.count":
        return experiment.but(bandit=with_settings(bandit, {"count": value}))
    changed: Experiment = _with(experiment, setting, value)
    return changed


def _with(holder: Any, path: str, value: float) -> Any:
    if not path:
        return value
    if isinstance(holder, Agent):
        return holder.adjusted({path: value})
    key, rest = re.split(r"\]\.?|[.\[]|$", path, maxsplit=1)
    if isinstance(holder, tuple):
        return [
            _with(item, rest, value) if place == int(key) else item
            for place, item in enumerate(holder)
        ]
    return holder.but(**{key: _with(getattr(holder, key), rest, value)})


def _with_gap(bandit: Arms, gap: float) -> Arms:
    means = [arm.expected() for arm in bandit.arms]
    best = means.index(max(means))
    gaps = [means[best] - mean for mean in means]
    smallest = min((g for g in gaps if g), default=1.0)
    scaled = [0.0 if arm == best else gap * (g / smallest or 1) for arm, g in enumerate(gaps)]
    moved = (
        arm.moved_to(float(f"{means[best] - g:.14g}")) if i != best else arm
        for i, (arm, g) in enumerate(zip(bandit.arms, scaled, strict=True))
    )
    return bandit.but(arms=list(moved))
