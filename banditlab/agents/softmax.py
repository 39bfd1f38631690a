"""Softmax (Boltzmann) exploration: each arm with a chance in proportion to exp(Q/τ)."""

from typing import Literal

from banditlab.agents import misfits
from banditlab.agents.base import Estimator
from banditlab.agents.memory import Arm
from banditlab.agents.rule import Meaning, Rule, Way
from banditlab.core.problem import Problem, Scale
from banditlab.core.spec import LARGEST, Number, param


def preference(arm: Arm, temperature: float) -> float:
    return arm.q / temperature


class Softmax(Estimator):
    title = "Softmax"
    idea = "Explores at random, but favours the arms that look better."
    citation = "Luce (1959); Cesa-Bianchi, Gentile, Lugosi and Neu (2017)"
    regret_rate = "linear in T for a fixed temperature"

    kind: Literal["softmax"] = "softmax"
    temperature: Number = param(
        0.2,
        label="τ",
        help="The temperature: near 0 is greedy, and high is uniform.",
        ge=1 / LARGEST,
        le=LARGEST,
        slider=(0.01, 2),
    )

    def formula(self, problem: Problem) -> str:
        return "chance ∝ exp(Q/τ)"

    def unused(self, problem: Problem) -> set[str]:
        return super().unused(problem) | {"ties"}

    def judge(self, problem: Problem, scale: Scale) -> misfits.Misfit | None:
        fitting = scale.spread / 5
        pace = misfits.of_pace("temperature", self.temperature, fitting, scale, hastens=False)
        return pace or super().judge(problem, scale)

    def rule(self, problem: Problem) -> Rule:
        return Rule(preference, Meaning.PREFERENCE, Way.SOFTMAX, symbol="Q/τ", effort=3)
