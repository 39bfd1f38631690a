"""Compiles the common kernels before anyone waits for them."""

from collections.abc import Iterator

from banditlab.agents import CATALOGUE
from banditlab.bandits.testbed import Testbed
from banditlab.engine.results import Results
from banditlab.engine.simulation import Simulation
from banditlab.experiment.edits import starting_example


def warm_up() -> Iterator[bool]:
    """Yields after each agent, so that real work can go first."""
    example = starting_example()
    for bandit in Testbed(count=2), Testbed(count=2, reward="bernoulli"):
        for agent in *example.agents, *CATALOGUE["The classics"].values():
            experiment = example.but(bandit=bandit, agents=[agent], steps=1, runs=1)
            if not experiment.objections():
                Simulation(Results.empty(experiment), workers=1).finish()
                yield True
