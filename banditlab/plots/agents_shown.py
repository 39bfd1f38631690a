"""Which agents a plot draws, and where they stand beside each other."""

import numpy as np

from banditlab.core.kernel import FloatArray
from banditlab.engine.results import AgentResults, Results


def shown_agents(results: Results) -> list[tuple[AgentResults, int]]:
    """The agents to draw, each with its colour."""
    experiment = results.experiment
    colours = experiment.agent_colours()
    return [(a, colours[a.index]) for a in results.agents if not experiment.agents[a.index].hidden]


def level_agents(results: Results) -> list[tuple[AgentResults, int]]:
    """Those that can be compared by their totals: one that is still catching up cannot."""
    furthest = max((agent.outcome.clock for agent in results.agents), default=0)
    return [(a, colour) for a, colour in shown_agents(results) if a.outcome.clock == furthest]


def side_by_side(count: int, place: int, among: int) -> FloatArray:
    return np.arange(count, dtype=np.float64) + 0.8 * ((place + 0.5) / among - 0.5)
