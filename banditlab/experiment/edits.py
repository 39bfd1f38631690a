"""Edits that touch more than one field. Each gives a new, valid value."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from banditlab.agents.base import Agent
from banditlab.agents.epsilon_greedy import EpsilonGreedy
from banditlab.agents.thompson import Thompson
from banditlab.agents.ucb import Ucb
from banditlab.bandits.arms import Arm, Bernoulli, Gaussian
from banditlab.bandits.base import Bandit, Change
from banditlab.bandits.fixed import Arms
from banditlab.bandits.testbed import Testbed
from banditlab.core import luck
from banditlab.core.problem import MAX_ARMS
from banditlab.core.spec import LARGEST
from banditlab.experiment.document import Experiment


def starting_example() -> Experiment:
    return Experiment(
        bandit=Testbed(count=10),
        agents=(EpsilonGreedy(), Ucb(), Thompson()),
    )


def with_agents(experiment: Experiment, start: int, stop: int, new: Sequence[Agent]) -> Experiment:
    """Replace a slice of the agents. The others keep their colours."""
    coloured = zip(experiment.agents, experiment.agent_colours(), strict=True)
    agents: list[Agent] = [agent.but(colour=colour) for agent, colour in coloured]
    agents[start:stop] = new
    return experiment.but(agents=agents)


def with_arms(bandit: Arms, start: int, stop: int, new: Sequence[Arm]) -> Arms:
    """Replace a slice of the arms. Scheduled changes follow the arms that stay."""
    changes = []
    for change in bandit.changes:
        means = list(change.means)
        if len(new) != stop - start:
            means[start:stop] = [None] * len(new)
        changes.append(change.but(means=means))
    return bandit.but(arms=[*bandit.arms[:start], *new, *bandit.arms[stop:]], changes=changes)


def with_settings(bandit: Bandit, settings: dict[str, Any]) -> Bandit:
    """Change a bandit's parameters. Scheduled changes follow its number of arms."""
    changed = bandit.but(**settings, changes=())
    count = len(changed.typical_arms())
    return changed.but(changes=[_resized(change, count) for change in bandit.changes])


def _resized(change: Change, count: int) -> Change:
    if isinstance(change.means, str):
        return change
    return change.but(means=[*change.means, *[None] * count][:count])


def as_kind(experiment: Experiment, kind: str) -> Experiment:
    """Switch to another kind of bandit that resembles the present one."""
    old = experiment.bandit
    if kind == old.kind:
        return experiment
    new: dict[str, Any] = {"kind": kind, "drift": old.drift}
    if kind == "testbed":
        reward = "bernoulli" if old.is_binary() else "gaussian"
        new |= {"count": len(old.typical_arms()), "reward": reward}
    else:
        arms = first_run_arms(experiment, MAX_ARMS)
        key = "p" if old.is_binary() else "mean"
        new["arms"] = [
            dict(a) | {key: min(max(round(a.expected(), 2), -LARGEST), LARGEST)} for a in arms
        ]
    return experiment.but(bandit=new)


def first_run_arms(experiment: Experiment, most: int) -> list[Arm]:
    """The first arms that run 1 starts with. Needs no compiled code, so it is ready at once."""
    bandit = experiment.bandit
    if not isinstance(bandit, Testbed):
        return bandit.typical_arms()[:most]
    keys = luck.run_keys(experiment.seed, np.arange(1), luck.Stream.MEANS)
    few = bandit.but(count=min(bandit.count, most), changes=())
    with np.errstate(over="ignore"):  # the hash wraps around on purpose
        means = few.draw_means(keys, 0, lambda function, *arguments: function(*arguments))[0]
    if bandit.reward == "bernoulli":
        return [Bernoulli(p=mean) for mean in means.tolist()]
    return [Gaussian.model_construct(mean=mean, sd=bandit.sd) for mean in means.tolist()]
