"""KL-UCB: score each arm by the largest q with N·KL(Q, q) ≤ ln t.

KL is the divergence between coins. It is convex in y = −ln(1 − q), so Newton's method, started
above the answer, comes straight down to it.
"""

from math import log, sqrt
from typing import Literal

from banditlab.agents.base import Estimator, needs_unit_rewards
from banditlab.agents.choices import UNTRIED
from banditlab.agents.memory import Arm
from banditlab.agents.rule import Meaning, Rule
from banditlab.core import maths
from banditlab.core.kernel import kernel
from banditlab.core.problem import Problem

EDGE = 1e-12  # keeps logarithms finite at Q = 0 and Q = 1


def score(arm: Arm, t: int) -> float:
    p = min(max(arm.q, EDGE), 1 - EDGE)
    budget = log(max(t, 2)) / max(arm.n, 1.0)
    limit = budget - p * maths.log(p) - (1 - p) * maths.log(1 - p)
    # Each of three lower bounds on KL gives a q that is too high. Start from the nearest.
    rise = min(budget + sqrt(budget * (budget + 2 * p)), sqrt(2 * budget * (1 - p)))
    y = min(limit / (1 - p), -maths.log(max(1 - p - rise, 1e-300)))
    y = newton(newton(y, p, limit), p, limit)
    y = newton(newton(y, p, limit), p, limit)
    bound = 1 - maths.exp(-y)
    return bound if arm.n else UNTRIED


@kernel
def newton(y: float, p: float, limit: float) -> float:
    """One step towards the y = −ln(1 − q) at which KL(p, q) uses up the budget."""
    q = 1 - maths.exp(-y)
    excess = (1 - p) * y - p * maths.log(q) - limit
    return y - max(0.0, excess) * q / (q - p)


class KlUcb(Estimator):
    title = "KL-UCB"
    idea = "UCB with the tightest bound that rewards from 0 to 1 allow."
    citation = "Garivier and Cappé (2011)"
    regret_rate = "logarithmic in T, with the best possible constant for Bernoulli arms"
    tries_every_arm = True

    kind: Literal["kl-ucb"] = "kl-ucb"

    def formula(self, problem: Problem) -> str:
        return "largest q with N·KL(Q, q) ≤ ln t"

    def objection(self, problem: Problem) -> str | None:
        return needs_unit_rewards(problem, "UCB")

    def rule(self, problem: Problem) -> Rule:
        return Rule(score, Meaning.BOUND, effort=20)
