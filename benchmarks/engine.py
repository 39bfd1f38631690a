"""Pulls a second through the Python API, for every agent and shape of work."""

from typing import Any

import banditlab
from banditlab.agents import CATALOGUE
from benchmarks.timing import best_of, report

UCB = {"kind": "ucb"}


def random_arms(count: int = 10, **more: Any) -> dict[str, Any]:
    return {"kind": "testbed", "count": count, **more}


def measure(
    what: str, bandit: Any, agent: Any, runs: int = 2000, steps: int = 1000, **more: Any
) -> None:
    document = {"bandit": bandit, "agents": [agent], "runs": runs, "steps": steps, **more}
    experiment = banditlab.experiment_from(document)
    if not experiment.objections():
        seconds = best_of(5, lambda: banditlab.run(experiment).summary())
        report(what, runs * steps / seconds / 1e6, "M pulls/s")


def main() -> None:
    for reward in "gaussian", "bernoulli":
        for group in CATALOGUE.values():
            for name, agent in group.items():
                measure(f"{name}, {reward} testbed", random_arms(reward=reward), agent)
    for arms, runs, steps in [
        (25, 50, 20_000),
        (10, 1, 1_000_000),
        (10, 3, 300_000),
        (10, 200_000, 100),
        (2, 2000, 1000),
        (100, 500, 1000),
        (1000, 20, 5000),
        (5000, 20, 10_000),
    ]:
        measure(
            f"UCB, {arms:,} arms, {runs:,} runs × {steps:,} steps",
            random_arms(arms),
            UCB,
            runs,
            steps,
        )
    measure("UCB, drifting testbed", random_arms(drift={"sd": 0.01}), UCB)
    mixed = [{"kind": kind, "mean": 2} for kind in ("gaussian", "exponential", "poisson")]
    measure("UCB, mixed arms", {"kind": "arms", "arms": mixed}, UCB)


if __name__ == "__main__":
    main()
