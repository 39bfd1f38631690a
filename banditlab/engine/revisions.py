"""Corrections that changed some experiments' numbers. Results from before one must not mix."""

from collections.abc import Callable

from banditlab.agents.exploration_sampling import ExplorationSampling
from banditlab.agents.oracle import Oracle
from banditlab.agents.thompson import Thompson
from banditlab.bandits.matrix import Matrix
from banditlab.experiment.document import Experiment

MADE_EARLIER = "These results were made by an earlier version, which got them wrong."


def _blind_oracle(experiment: Experiment) -> bool:
    return any(
        isinstance(agent, Oracle) and agent.is_blind(experiment.problem())
        for agent in experiment.agents
    )


def _tied_columns(experiment: Experiment) -> bool:
    return isinstance(experiment.bandit, Matrix) and experiment.bandit.rounding_hides_a_tie()


def _counted_draws(experiment: Experiment) -> bool:
    """Shares once came from a few hundred draws, which misjudged the small chances."""
    sweeps = experiment.study.sweeps if experiment.study else ()
    swept = {target.setting for sweep in sweeps for target in sweep.targets}
    return any(
        isinstance(agent, ExplorationSampling)
        or (isinstance(agent, Thompson) and (agent.floor or f"agents[{index}].floor" in swept))
        for index, agent in enumerate(experiment.agents)
    )


# Each correction's number, and the experiments that it affects. Saved results hold the number.
CORRECTIONS: list[tuple[int, Callable[[Experiment], bool]]] = [
    (1, _blind_oracle),
    (1, _tied_columns),
    (2, _counted_draws),
]


def revision(experiment: Experiment) -> int:
    """The latest correction that affects an experiment, or 0."""
    return max((number for number, affects in CORRECTIONS if affects(experiment)), default=0)
