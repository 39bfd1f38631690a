"""ε-greedy: with probability ε any of the arms, the greedy one included; otherwise greedy."""

from typing import Literal

from banditlab.agents.base import Estimator, Rule
from banditlab.agents.choosing import explore, pick_greedy
from banditlab.agents.mind import Mind
from banditlab.core.problem import Problem
from banditlab.core.spec import Probability, param


def choose(mind: Mind, t: int) -> None:
    epsilon = mind.settings[0]
    pick_greedy(mind, t)
    explore(mind, t, epsilon)


class EpsilonGreedy(Estimator):
    title = "ε-greedy"
    idea = "Greedy, but pulls a random arm a fixed share of the time."
    citation = "Sutton and Barto (2018), section 2.2"
    regret_rate = "linear in T, with slope ε times the mean gap"

    kind: Literal["epsilon-greedy"] = "epsilon-greedy"
    epsilon: Probability = param(
        0.1, label="ε", help="The chance of pulling a random arm at each step.", slider=(0, 1)
    )

    def formula(self, problem: Problem) -> str:
        return "any arm with chance ε, else highest Q"

    def rule(self, problem: Problem) -> Rule:
        return Rule(choose, settings=[self.epsilon], score="Q")
