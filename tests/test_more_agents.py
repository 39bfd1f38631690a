"""The rules beyond the classics, against literal values and direct calculation."""

import math

import numpy as np
import pytest
from scipy import optimize, special, stats

from tests.helpers import (
    LINEAR,
    TESTBED,
    agent,
    arms,
    assert_agrees,
    coins,
    constants,
    decide,
    experiment,
    one,
    steps_of,
)


def scores(who, rewards, **more):
    return decide(who, rewards, **more)[0][:, 0]


def test_softmax():
    assert scores(agent("softmax", temperature=1), [[10], [0]])[0] == pytest.approx(
        0.99995, abs=5e-6
    )
    assert scores(agent("softmax", temperature=1), [[1000], [0]]).tolist() == [1, 0]
    _, chosen = decide(agent("softmax", temperature=1), [[1], [0], [2]], runs=20_000)
    assert stats.chisquare(np.bincount(chosen), 20_000 * special.softmax([1, 0, 2])).pvalue > 1e-3


def test_exp3_settles_without_overflow():
    curve = one(constants(1, 0), "exp3", steps=20_000, runs=500).curve("optimal")
    assert curve.mean[-200:].mean() == pytest.approx(0.95, abs=0.003)


def test_the_gradient_baseline_includes_the_current_reward():
    assert scores("gradient", [[5], []]).tolist() == [0.5, 0.5]
    without = scores(agent("gradient", baseline=False), [[5], []])
    assert without == pytest.approx(special.softmax([0.25, -0.25]))


def test_discounted_ucb_discounts_every_arm():
    n = np.array([0.125, 1.75])
    found = scores(agent("discounted-ucb", gamma=0.5), [[1], [0, 0, 1]])
    assert found == pytest.approx(np.array([1, 1 / 1.75]) + np.sqrt(math.log(n.sum()) / n))


def test_sliding_window_ucb_forgets_what_leaves_the_window():
    found = scores(agent("sliding-window-ucb", window=3), [[9], [8, 1], [2, 4]])
    assert found == pytest.approx([math.inf, 1 + math.log(3) ** 0.5, 3 + (math.log(3) / 2) ** 0.5])


def test_discounted_thompson():
    draws, _ = decide(agent("discounted-thompson", gamma=0.5), [[1], [0, 0, 1]], runs=20_000)
    assert stats.kstest(draws[0], stats.beta(1.125, 1).cdf).pvalue > 1e-3
    assert stats.kstest(draws[1], stats.beta(2, 1.75).cdf).pvalue > 1e-3


def test_moss_and_ucb_tuned():
    assert scores("moss", [[1] * 4, [0] * 600]) == pytest.approx(
        [1 + (math.log(125) / 4) ** 0.5, 0]
    )
    steady, log_t = [0.4, 0.6] * 300, math.log(603)
    bonus = math.sqrt(log_t / 600 * (0.01 + math.sqrt(2 * log_t / 600)))
    assert scores("ucb-tuned", [steady, [0, 1]]) == pytest.approx(
        [0.5 + bonus, 0.5 + (log_t / 8) ** 0.5]
    )


@pytest.mark.parametrize("t", [2, 100, 10**9])
def test_kl_ucb_solves_its_inequality(t):
    records = [(0, 1), (1, 1), (1, 2), (0, 500), (1, 500), (250, 500), (499, 500), (9, 10), (1, 10)]
    found = scores("kl-ucb", [[1] * wins + [0] * (n - wins) for wins, n in records], t=t)
    for (wins, n), bound in zip(records, found, strict=True):
        p = wins / n

        def excess(q, p=p, n=n):
            return n * (special.rel_entr(p, q) + special.rel_entr(1 - p, 1 - q)) - math.log(t)

        top = 1 - 1e-15
        assert bound == pytest.approx(
            1 if p == 1 or excess(top) < 0 else optimize.brentq(excess, p, top), abs=1e-8
        )


def test_explore_then_commit_takes_turns_and_has_its_exact_regret():
    assert steps_of(experiment(constants(0, 2, 1), agent("explore-then-commit", m=2), steps=8))[
        "arm"
    ].tolist() == [0, 1, 2, 0, 1, 2, 1, 1]
    result = one(
        arms("gaussian", "mean", [0.1, 0]),
        agent("explore-then-commit", m=246),
        steps=2000,
        runs=10_000,
    )
    assert_agrees(result.summary()["regret"], 44.76, 0)


def test_the_yardsticks():
    assert one(TESTBED | {"drift": {"sd": 0.3}}, "oracle", runs=50).scores("regret").max() == 0
    assert one(coins(0.9, 0.1), agent("fixed", arm=2), steps=10).mean_pulls.tolist() == [0, 10]


def test_clipping_leaves_every_share_at_the_floor_or_above():
    rewards = [[1] * 60 + [0] * 40, [1] * 51 + [0] * 49, [0] * 99, [0] * 99]
    raw = scores(agent("thompson", floor=1e-9), rewards)
    assert raw == pytest.approx([0.89, 0.11, 0, 0], abs=0.015)
    assert scores(agent("thompson", floor=0.1), rewards) == pytest.approx([0.7, 0.1, 0.1, 0.1])


def test_linucb():
    bandit = {"kind": "linear", "count": 3, "features": 2}
    x = np.array([3, 4])
    found = scores(agent("linucb", alpha=2), [[], [1, 2], []], bandit=bandit, x=[3, 4])
    inverse = np.linalg.inv(np.eye(2) + 2 * np.outer(x, x))
    assert found == pytest.approx([10, 3 * x @ inverse @ x + 2 * math.sqrt(x @ inverse @ x), 10])


def test_linear_thompson_draws_from_its_posterior():
    draws, _ = decide(
        "linear-thompson", [[], [], []], LINEAR | {"sd": 2}, runs=20_000, x=[3, 4, 0, 0]
    )
    assert stats.kstest(draws[1], stats.norm(0, 10).cdf).pvalue > 1e-3


def test_linear_agents_learn_the_true_weights():
    learnt, true = one(
        LINEAR, agent("linear-epsilon-greedy", epsilon=1), steps=60_000, runs=1
    ).outcome.weights
    assert learnt == pytest.approx(true, abs=0.06)


def test_linucb_agrees_with_an_independent_simulator():
    regret = one({"kind": "linear", "count": 10, "features": 8}, "linucb", runs=500).summary()[
        "regret"
    ]
    assert_agrees(regret, 252.4, regret["se"])
