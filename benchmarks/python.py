"""An agent in Python, against the same class in a plain loop on one core."""

import math
import random

import banditlab
from banditlab.analysis.checkup import check
from benchmarks.timing import best_of, report

ARMS = 10


class Ucb:
    def __init__(self, arms: int, c: float = 2.0) -> None:
        self.n, self.total, self.c = [0] * arms, [0.0] * arms, c

    def choose(self, t: int) -> int:
        if 0 in self.n:
            return self.n.index(0)
        log, c, sqrt = math.log(t), self.c, math.sqrt
        scores = [s / n + c * sqrt(log / n) for s, n in zip(self.total, self.n)]  # noqa: B905
        return scores.index(max(scores))

    def learn(self, arm: int, reward: float) -> None:
        self.n[arm] += 1
        self.total[arm] += reward


def plain_loop(runs: int, steps: int) -> float:
    """The mean regret on the testbed, with no curves."""
    gauss, regret = random.Random(0).gauss, 0.0
    for _ in range(runs):
        agent, means = Ucb(ARMS), [gauss(0, 1) for _ in range(ARMS)]
        best = max(means)
        for t in range(1, steps + 1):
            arm = agent.choose(t)
            agent.learn(arm, gauss(means[arm], 1))
            regret += best - means[arm]
    return regret / runs


def compare(runs: int, steps: int) -> None:
    document = {"bandit": {"kind": "testbed", "count": ARMS}, "runs": runs, "steps": steps}
    experiment = banditlab.experiment_from(document | {"agents": [banditlab.python_agent(Ucb)]})
    shape = f"{runs:,} runs × {steps:,} steps"
    report(f"Plain loop, {shape}", best_of(1, lambda: plain_loop(runs, steps)), "s")
    report(f"BanditLab, {shape}", best_of(1, lambda: banditlab.run(experiment)), "s")
    if runs > 1:
        report(f"…with one worker, {shape}", best_of(1, lambda: banditlab.run(experiment, 1)), "s")


def main() -> None:
    compare(4000, 1000)
    compare(1, 100_000)
    report("Check my agent", best_of(2, lambda: check(banditlab.python_agent(Ucb))), "s")


if __name__ == "__main__":
    main()
