"""Samplers and arithmetic, against SciPy and NumPy."""

import math

import numpy as np
import pytest
from scipy import stats

from banditlab.bandits.testbed import draw_betas, draw_normals
from banditlab.core import luck, maths
from banditlab.core.intervals import critical_value
from banditlab.engine import compiler
from tests.helpers import coins, one

KEYS = luck.run_keys(1, np.arange(2000), luck.Stream.MEANS)


def rewards(arm, **more):
    bandit = {"kind": "arms", "arms": [arm], **more}
    return one(bandit, "random", steps=1, runs=100_000).scores("reward")


def test_normals_to_the_far_tail():
    draws = np.empty((2000, 5000))
    compiler.call(draw_normals, draws, KEYS, 0)
    edges = [-np.inf, *np.arange(-4.5, 4.6, 0.1), np.inf]
    expected = np.diff(stats.norm.cdf(edges)) * draws.size
    assert stats.chisquare(np.histogram(draws, edges)[0], expected).pvalue > 1e-3
    for neighbour in draws[1:] * draws[:-1], draws[:, 1:] * draws[:, :-1]:
        assert abs(neighbour.mean()) < 4 / math.sqrt(draws.size)


@pytest.mark.parametrize(("a", "b"), [(1, 1), (10, 2), (0.5, 0.5), (0.2, 3), (5000, 20)])
def test_betas(a, b):
    draws = np.empty((2000, 100))
    compiler.call(draw_betas, draws, KEYS, 0, float(a), float(b))
    assert stats.kstest(draws.ravel(), stats.beta(a, b).cdf).pvalue > 1e-3


@pytest.mark.parametrize(
    ("arm", "truth"),
    [
        ({"kind": "gaussian", "mean": 3, "sd": 2}, stats.norm(3, 2)),
        ({"kind": "uniform", "low": -1, "high": 4}, stats.uniform(-1, 5)),
        ({"kind": "exponential", "mean": 2.5}, stats.expon(scale=2.5)),
        ({"kind": "poisson", "mean": 1e9}, stats.norm(1e9, 1e9**0.5)),
    ],
)
def test_continuous_arms(arm, truth):
    assert stats.kstest(rewards(arm), truth.cdf).pvalue > 1e-3


@pytest.mark.parametrize(
    ("arm", "truth"),
    [
        ({"kind": "bernoulli", "p": 0.3}, stats.bernoulli(0.3)),
        ({"kind": "poisson", "mean": 0.7}, stats.poisson(0.7)),
        ({"kind": "poisson", "mean": 29}, stats.poisson(29)),
        ({"kind": "poisson", "mean": 31}, stats.poisson(31)),
        (
            {"kind": "discrete", "values": [5, -1, 7, 2], "probabilities": [0.2, 0.5, 0, 0.3]},
            stats.rv_discrete(values=([5, -1, 2], [0.2, 0.5, 0.3])),
        ),
    ],
)
def test_discrete_arms(arm, truth):
    values, counts = np.unique(rewards(arm), return_counts=True)
    assert truth.pmf(values).min() > 0
    assert np.abs(counts.cumsum() / counts.sum() - truth.cdf(values)).max() < 1.95 / math.sqrt(1e5)


def test_certain_arms_pay_exactly():
    assert set(rewards({"kind": "constant", "value": 0.1})) == {0.1}
    assert set(rewards({"kind": "poisson", "mean": 0})) == {0}
    for p in 0, 1:
        assert set(one(coins(p, drift={"sd": 1}), "random", steps=50).scores("reward")) == {p}


def test_exp_and_log():
    for x in [*np.random.default_rng(0).uniform(-700, 700, 3000).tolist(), 0, 1e-09, -0.3, 0.35]:
        with np.errstate(over="ignore"):
            assert maths.exp(x) == pytest.approx(math.exp(x), rel=5e-16, abs=0)
        assert maths.log(math.exp(x)) == pytest.approx(math.log(math.exp(x)), rel=5e-16, abs=0)
    assert maths.exp(-math.inf) == 0


@pytest.mark.parametrize("runs", [2, 3, 5, 8, 9, 10, 30, 2000])
def test_intervals_use_students_t(runs):
    assert critical_value(runs) == pytest.approx(stats.t.ppf(0.975, runs - 1), abs=1e-4)
