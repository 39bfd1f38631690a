"""Gradient bandit: a softmax over preferences H, which climb the expected reward.

H(a) ← H(a) + α·(R − baseline)·([a was pulled] − π(a)). The baseline is the mean of all rewards.
A reward that comes late is learnt with the π of the time when it arrives.
"""

from typing import Literal

from banditlab.agents import misfits
from banditlab.agents.base import Agent
from banditlab.agents.memory import Arm, Me
from banditlab.agents.rule import Meaning, Rule, Way
from banditlab.agents.updates import Update
from banditlab.core.problem import Problem, Scale
from banditlab.core.spec import Flag, Number, param
from banditlab.core.views import kept

BASELINE = Update(
    "baseline",
    "{mean_reward}",
    "{old_mean_reward} + 1/{new_rewards} × ({reward} − {old_mean_reward})",
    counts=("rewards",),
)
PREFERENCE = Update(
    "H",
    "{h}",
    "{old_h} + {alpha} × ({reward} − {new_mean_reward}) × (1 − {old_pi})",
    aside="Every other arm's H moves the opposite way, in proportion to its chance.",
)


class Preferred(Arm):
    h: float = kept()  # the preference H


class Climber(Me):
    rewards: float = kept()
    mean_reward: float = kept()  # the baseline, which stays 0 if it is off


def preference(arm: Preferred) -> float:
    return arm.h


def move_baseline(me: Climber, reward: float, baseline: bool) -> None:
    me.rewards += 1
    if baseline:
        me.mean_reward += (reward - me.mean_reward) / me.rewards


def climb(
    arm: Preferred, me: Climber, pulled: bool, reward: float, pi: float, alpha: float
) -> None:
    if pulled:
        arm.h += alpha * (reward - me.mean_reward) * (1 - pi)
    else:
        arm.h -= alpha * (reward - me.mean_reward) * pi


class Gradient(Agent):
    title = "Gradient"
    idea = "Learns preferences instead of values, favouring arms that beat the average."
    citation = "Sutton and Barto (2018), section 2.8"
    regret_rate = (
        "logarithmic in T for a small enough step size. With any constant one it finds the best"
        " arm in the end (Mei and others 2024), but that can take very long"
    )

    kind: Literal["gradient"] = "gradient"
    step_size: Number = param(
        0.1,
        label="α",
        help="How far each reward moves the preferences.",
        gt=0,
        le=1000,
        slider=(0.01, 1),
    )
    baseline: Flag = param(True, label="Baseline", help="Compare each reward with the mean so far.")

    def formula(self, problem: Problem) -> str:
        surprise = "(R − R̄)" if self.baseline else "R"
        return f"π ∝ exp(H); H += α·{surprise}·(pulled − π)"

    def judge(self, problem: Problem, scale: Scale) -> misfits.Misfit | None:
        if not self.baseline and misfits.is_far(0, scale):
            complaint = "is off and the rewards are far from 0, so their level drowns the gaps."
            return misfits.Misfit("baseline", complaint, True)
        return misfits.of_pace("step_size", self.step_size, 0.2 / scale.spread, scale, hastens=True)

    def rule(self, problem: Problem) -> Rule:
        return Rule(
            preference,
            Meaning.PREFERENCE,
            Way.SOFTMAX,
            note=move_baseline,
            numbers={"alpha": self.step_size, "step_size": 0},  # Q, for the plots, is an average
            adjust=climb,
            updates=(BASELINE, PREFERENCE) if self.baseline else (PREFERENCE,),
            symbol="H",
            effort=3,
        )
