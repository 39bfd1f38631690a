"""Exp3: p = (1 − γ)·w/Σw + γ/k, and the pulled arm's weight grows by exp(γ·R/(k·p)).

Weights are kept as logarithms, so that they never overflow.
"""

from typing import Literal

from banditlab.agents.base import Agent, needs_unit_rewards
from banditlab.agents.estimates import update_estimate
from banditlab.agents.memory import Arm
from banditlab.agents.rule import Meaning, Rule, Way
from banditlab.agents.updates import Update
from banditlab.core.problem import Problem
from banditlab.core.spec import Number, param
from banditlab.core.views import kept

UPDATE = Update("ln w", "{log_w}", "{old_log_w} + {gamma} × {reward} / ({k} × {chance})")


class Weighted(Arm):
    log_w: float = kept()


def preference(arm: Weighted) -> float:
    return arm.log_w


def share(p: float, k: int, gamma: float) -> float:
    return (1 - gamma) * p + gamma / k


def learn(arm: Weighted, k: int, reward: float, chance: float, gamma: float) -> None:
    update_estimate(arm, reward)
    arm.log_w += gamma * reward / (k * chance)


class Exp3(Agent):
    title = "Exp3"
    idea = "Assumes nothing about the rewards, which even an adversary may choose."
    citation = "Auer, Cesa-Bianchi, Freund and Schapire (2002)"
    regret_rate = "√(k·T·ln k) against the best fixed arm, with γ tuned to T"

    kind: Literal["exp3"] = "exp3"
    gamma: Number = param(
        0.1, label="γ", help="The share of uniform exploration.", ge=1e-12, le=1, slider=(0.01, 1)
    )

    def formula(self, problem: Problem) -> str:
        return "p = (1 − γ)·w/Σw + γ/k"

    def objection(self, problem: Problem) -> str | None:
        return needs_unit_rewards(problem, "Gradient")

    def rule(self, problem: Problem) -> Rule:
        return Rule(
            preference,
            Meaning.PREFERENCE,
            Way.SOFTMAX,
            share=share,
            learn=learn,
            updates=(UPDATE,),
            symbol="ln w",
            effort=3,
        )
