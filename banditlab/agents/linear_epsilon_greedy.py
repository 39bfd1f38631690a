"""Linear ε-greedy: with probability ε any arm, otherwise the highest prediction θ̂·x."""

from typing import Literal

from banditlab.agents.epsilon_greedy import choose
from banditlab.agents.greedy import estimate
from banditlab.agents.ridge import Linear
from banditlab.agents.rule import Meaning, Rule
from banditlab.core.problem import Problem
from banditlab.core.spec import Probability, param


class LinearEpsilonGreedy(Linear):
    title = "Linear ε-greedy"
    idea = "ε-greedy on the predictions of a linear model."
    citation = "Langford and Zhang (2007); Li, Chu, Langford and Schapire (2010)"
    regret_rate = "linear in T for a fixed ε"

    kind: Literal["linear-epsilon-greedy"] = "linear-epsilon-greedy"
    epsilon: Probability = param(
        0.1, label="ε", help="The chance of pulling a random arm at each step.", slider=(0, 1)
    )

    def formula(self, problem: Problem) -> str:
        return "any arm with chance ε, else highest θ·x"

    def rule(self, problem: Problem) -> Rule:
        return self.on_the_model(problem, Rule(estimate, Meaning.ESTIMATE, choose=choose))
