"""A run depends on the experiment, the seed and its number, and on nothing else."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import banditlab
from banditlab.engine.results import Results
from banditlab.engine.simulation import Simulation
from tests.helpers import TESTBED, agent, assert_identical, coins, experiment, one, run

MOVING = TESTBED | {"drift": {"sd": 0.05}, "changes": [{"step": 20, "means": "redraw"}]}
BANDITS = [TESTBED, MOVING, coins(0.3, 0.5, 0.5), TESTBED | {"count": 40, "reward": "bernoulli"}]
AGENTS = ["epsilon-greedy", "ucb", "thompson", "epsilon-first"]


@pytest.mark.parametrize("bandit", BANDITS)
def test_workers_change_nothing(bandit):
    setup = experiment(bandit, *AGENTS, steps=200, runs=700)
    assert_identical(banditlab.run(setup, workers=1), banditlab.run(setup, workers=2))
    assert_identical(banditlab.run(setup, workers=1), banditlab.run(setup, workers=5))


@given(st.sampled_from(BANDITS), st.lists(st.integers(1, 60), max_size=6))
def test_pauses_change_nothing(bandit, pauses):
    setup = experiment(bandit, *AGENTS, steps=60, runs=70)
    simulation = Simulation(Results.empty(setup))
    for clock in sorted(pauses):
        while simulation.clock < clock:
            simulation.advance(clock)
        assert simulation.clock == clock
    assert_identical(simulation.finish(), banditlab.run(setup))


def test_other_agents_their_order_and_names_change_nothing():
    alone = run(MOVING, "thompson", steps=100, runs=100)
    among = run(MOVING, "ucb", "random", agent("thompson", name="T", colour=7), steps=100, runs=100)
    assert_identical(alone.outcomes[0], among.outcomes[2])


@pytest.mark.parametrize("bandit", BANDITS)
def test_a_run_is_the_same_alone_or_among_thousands(bandit):
    many = run(bandit, *AGENTS, steps=60, runs=17_000)
    for runs in 1, 5, 100:
        for few, lots in zip(
            run(bandit, *AGENTS, steps=60, runs=runs).outcomes, many.outcomes, strict=True
        ):
            np.testing.assert_array_equal(few.totals, lots.totals[:, :runs])
            np.testing.assert_array_equal(few.estimate_history, lots.estimate_history)


def test_an_arms_nth_pull_is_the_same_for_every_agent():
    def estimates(outcome, arm):
        history = outcome.estimate_history[:, arm]
        return history[np.flatnonzero(np.diff(history, prepend=0))][:10].tolist()

    results = run(TESTBED | {"count": 3}, "random", agent("ucb", c=50), steps=200, runs=1)
    for arm in range(3):
        first, second = (estimates(outcome, arm) for outcome in results.outcomes)
        assert len(first) == 10
        assert first == second


def test_neighbouring_seeds_share_nothing():
    first, second = (
        one(TESTBED, "random", steps=5, runs=5000, seed=s).scores("reward") for s in (1, 2)
    )
    assert not set(first) & set(second)
    for shift in 0, 1, -1:
        assert abs(np.corrcoef(first, np.roll(second, shift))[0, 1]) < 0.05
