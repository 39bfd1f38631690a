"""Sliding-window UCB: UCB on the last W rewards only, with ln min(t, W) in its bonus."""

from collections.abc import Sequence
from math import log, sqrt
from typing import Literal

from banditlab.agents import misfits
from banditlab.agents.base import Ranker
from banditlab.agents.choices import UNTRIED
from banditlab.agents.estimates import count
from banditlab.agents.memory import Arm, Me
from banditlab.agents.rule import Meaning, Rule
from banditlab.agents.updates import Update
from banditlab.core.kernel import kernel
from banditlab.core.problem import Problem, Scale
from banditlab.core.spec import LARGEST, Number, Whole, param
from banditlab.core.views import Vector, kept

UPDATE = Update("Q", "{q}", "{new_recent_total} / {new_recent_n}", counts=("recent_n",))


class Recent(Arm):
    recent_n: float = kept(shown_as="N in window")
    recent_total: float = kept()


class Watcher(Me):
    seen: float = kept()  # rewards so far


def score(arm: Recent, t: int, c: float, window: int) -> float:
    bound = arm.q + c * sqrt(log(min(t, window)) / max(arm.recent_n, 1.0))
    return bound if arm.recent_n else UNTRIED


def learn(
    arms: Sequence[Recent], me: Watcher, choice: int, reward: float, history: Vector, window: int
) -> None:
    """The history has the last W choices, then their rewards. The newest replaces the oldest."""
    oldest = int(me.seen) % window
    if me.seen >= window:
        tally(arms[int(history[oldest])], -1.0, history[window + oldest])
    count(arms[choice], reward)
    tally(arms[choice], 1.0, reward)
    history[oldest] = choice
    history[window + oldest] = reward
    me.seen += 1


@kernel
def tally(arm: Recent, sign: float, reward: float) -> None:
    """Put a reward into the window, or take it out."""
    arm.recent_n += sign
    arm.recent_total = arm.recent_total + sign * reward if arm.recent_n else 0.0
    if arm.recent_n:
        arm.q = arm.recent_total / arm.recent_n


class SlidingWindowUcb(Ranker):
    title = "Sliding-window UCB"
    idea = "UCB that remembers only the latest rewards."
    citation = "Garivier and Moulines (2011)"
    regret_rate = "about √(changes·T) up to logarithms, with W tuned to them"

    kind: Literal["sliding-window-ucb"] = "sliding-window-ucb"
    window: Whole = param(
        200,
        label="W",
        help="How many of the latest rewards count.",
        ge=1,
        le=100_000,
        slider=(10, 1000),
    )
    c: Number = param(
        1.0, label="c", help="The weight of the bonus.", ge=0, le=LARGEST, slider=(0, 5)
    )

    def formula(self, problem: Problem) -> str:
        return "Q + c·√(ln min(t, W) / N), last W only"

    def history(self, problem: Problem) -> int:
        return 2 * min(self.window, problem.steps)

    def objection(self, problem: Problem) -> str | None:
        if self.history(problem) * problem.contexts > 200_000:
            return f"Too long to remember. A window up to {100_000 // problem.contexts:,} works."
        return None

    def judge(self, problem: Problem, scale: Scale) -> misfits.Misfit | None:
        return misfits.of_lasting_width("c", self.c, scale)

    def rule(self, problem: Problem) -> Rule:
        numbers = {"window": min(self.window, problem.steps)}
        return Rule(score, Meaning.BOUND, learn=learn, numbers=numbers, updates=(UPDATE,), effort=3)
