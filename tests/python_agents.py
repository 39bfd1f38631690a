"""Agents in Python for the tests, and a way to drive them without the engine."""

import textwrap

import numpy as np

from banditlab.agents.python import consent
from banditlab.engine.plan import Plan
from banditlab.engine.python.seat import Seat
from tests.helpers import agent, coins, experiment

UCB = """\
import math

class Ucb:
    def __init__(self, arms, c=2.0):
        self.n, self.total, self.c = [0] * arms, [0.0] * arms, c

    def choose(self, t):
        if 0 in self.n:
            return self.n.index(0)
        log = math.log(t)
        scores = [s / n + self.c * math.sqrt(log / n) for s, n in zip(self.total, self.n)]
        return scores.index(max(scores))

    def learn(self, arm, reward):
        self.n[arm] += 1
        self.total[arm] += reward
"""


def source(choose="return 0", learn="pass", init="pass", top=""):
    """With one line each, `top` is line 1, `init` 5, `choose` 7 and `learn` 9."""
    init, choose, learn = (textwrap.indent(body, " " * 8) for body in (init, choose, learn))
    return (
        f"{top}\nclass Mine:\n    def __init__(self, arms, rng, x=0.0):\n"
        f"        self.arms, self.rng, self.x = arms, rng, x\n{init}\n"
        f"    def choose(self, t):\n{choose}\n    def learn(self, arm, reward):\n{learn}\n"
    )


def python(code, **values):
    return agent("python", source=code, values=values)


def allowed(code, **values):
    consent.allow(consent.digest(code))
    return python(code, **values)


def seat(code, runs=range(1), lanes=1, arms=3, seed=1, **values):
    setup = experiment(coins(*[0.5] * arms), python(code, **values), seed=seed)
    with consent.allowing([code]):
        return Seat(setup.agents[0], Plan(setup), runs, lanes)


def play(seated, steps, lanes=1, block=0, first=1):
    """The arms as [step, lane], where each arm pays its own number."""
    chosen, context = np.empty((steps, lanes), np.int64), np.zeros(lanes, np.int64)
    for t, arms in enumerate(chosen, first):
        seated.choose(block, t, context, arms)
        seated.learn(block, arms, arms.astype(float), context)
    seated.flush(block)
    return chosen
