"""Means from an independent NumPy simulator, and from Sutton and Barto's chapter 2."""

import math

import numpy as np
import pytest

from tests.helpers import FILMS, TESTBED, agent, assert_agrees, coins, one

THREE_COINS = coins(0.7, 0.8, 0.9)
WALK = TESTBED | {"spread": 0, "drift": {"kind": "random-walk", "sd": 0.01}}
OPTIMIST = agent("greedy", initial=5, step_size=0.1)
BATCHED = {"steps": 2000, "runs": 4000, "feedback": {"batch": 100}}
LONG = {"steps": 10_000, "runs": 1000}


@pytest.mark.parametrize(
    ("bandit", "who", "more", "regret", "optimal"),
    [
        (TESTBED, agent("greedy"), {}, (513.8, 4.1), (0.357, 0.003)),
        (TESTBED, agent("epsilon-greedy", epsilon=0.01), {}, (346.0, 3.0), (0.494, 0.003)),
        (TESTBED, agent("epsilon-greedy", epsilon=0.1), {}, (233.3, 0.9), (0.709, 0.002)),
        (TESTBED, agent("epsilon-first", epsilon=0.1), {}, (224.3, 1.2), (0.682, 0.003)),
        (TESTBED, agent("decaying-epsilon", c=5), {}, (320.8, 0.7), (0.725, 0.002)),
        (TESTBED, OPTIMIST, {}, (241.2, 0.3), (0.716, 0.001)),
        (TESTBED, agent("ucb", c=2), {}, (147.9, 0.2), (0.759, 0.001)),
        (TESTBED, agent("thompson"), {}, (75.7, 0.2), (0.842, 0.001)),
        (TESTBED, agent("gradient", step_size=0.1), {}, (186.2, 0.6), (0.745, 0.002)),
        (THREE_COINS, agent("kl-ucb"), {"runs": 3000}, (13.39, 0.09), (0.895, 0.001)),
        (THREE_COINS, agent("exp3", gamma=0.1), {}, (49.9, 0.3), (0.629, 0.002)),
        (FILMS, agent("epsilon-greedy"), {}, (57.5, 0.5), (0.911, 0.001)),
        (FILMS, agent("epsilon-greedy", sees_context=False), {}, (322.0, 0.3), (0.500, 0.001)),
        (coins(0.5, 0.4, 0.3), agent("thompson"), BATCHED, (26.2, 0.2), (0.897, 0.001)),
        (THREE_COINS, agent("greedy"), {}, (93.1, 1.2), (0.369, 0.007)),
        (THREE_COINS, agent("ucb", c=math.sqrt(2)), {}, (46.2, 0.1), (0.654, 0.001)),
        (THREE_COINS, agent("thompson"), {}, (11.07, 0.12), (0.912, 0.001)),
        (WALK, agent("epsilon-greedy"), LONG, (3191, 32), (0.417, 0.005)),
        (WALK, agent("epsilon-greedy", step_size=0.1), LONG, (1532, 5), (0.656, 0.002)),
    ],
)
def test_simulated_means(bandit, who, more, regret, optimal):
    summary = one(bandit, who, **{"steps": 1000, "runs": 10_000} | more).summary()
    assert_agrees(summary["regret"], *regret)
    assert_agrees(summary["optimal"], *optimal)


def test_the_best_possible_reward_is_1_54_and_epsilon_greedy_stays_under_91_percent():
    result = one(TESTBED, "epsilon-greedy", steps=5000, runs=10_000)
    best = result.scores("reward") + result.scores("regret") / 5000
    assert best.mean() == pytest.approx(1.54, abs=0.025)
    curve = result.curve("optimal")
    assert 0.85 < curve.mean[-100:].mean() < 0.91
    assert (curve.mean - 3 * curve.se).max() < 0.91


@pytest.mark.parametrize("who", [agent("ucb", c=2), OPTIMIST])
def test_the_spike_at_step_11(who):
    curve = one(TESTBED, who, steps=100_000, runs=512).curve("reward")
    assert curve.steps[np.argmax(curve.mean[:15])] == 11
    assert curve.mean[10] > curve.mean[9] + 0.7
