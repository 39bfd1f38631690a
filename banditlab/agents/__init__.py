"""The agents, one to a file. An agent chooses and learns, and never sees the truth."""

from typing import get_args

from banditlab.agents.base import Agent
from banditlab.agents.decaying_epsilon import DecayingEpsilon
from banditlab.agents.epsilon_first import EpsilonFirst
from banditlab.agents.epsilon_greedy import EpsilonGreedy
from banditlab.agents.greedy import Greedy
from banditlab.agents.thompson import Thompson
from banditlab.agents.ucb import Ucb
from banditlab.agents.uniform_random import Random

AnyAgent = Greedy | EpsilonGreedy | EpsilonFirst | DecayingEpsilon | Ucb | Thompson | Random
AGENTS: tuple[type[Agent], ...] = get_args(AnyAgent)

# The Add menu: ready-made agents, grouped by idea.
CATALOGUE: dict[str, dict[str, Agent]] = {
    "The classics": {
        "Greedy": Greedy(),
        "ε-greedy": EpsilonGreedy(),
        "Optimistic greedy": Greedy(initial=5, step_size=0.1),
        "UCB": Ucb(),
        "Thompson": Thompson(),
    },
    "Explore on a schedule": {"ε-first": EpsilonFirst(), "Decaying ε": DecayingEpsilon()},
    "Yardsticks": {"Random": Random()},
}
