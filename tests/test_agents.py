"""Each rule against literal values, and the mistakes that bandit libraries have shipped."""

import math

import numpy as np
import pytest
from scipy import stats

import banditlab
from tests.helpers import agent, arms, coins, constants, decide, experiment, one


@pytest.mark.parametrize("count", [3, 40, 100])
def test_ties_are_even(count):
    pulls = one(
        constants(*[1] * count), agent("greedy", initial=1), steps=100, runs=300
    ).outcome.pulls[0, 0]
    assert stats.chisquare(pulls).pvalue > 1e-3


def test_ties_can_go_to_the_first():
    result = one(constants(1, 1, 1), agent("greedy", initial=1, ties="first"), steps=9)
    assert result.mean_pulls.tolist() == [9, 0, 0]


@pytest.mark.parametrize("who", [agent("ucb"), agent("ucb", c=0), agent("thompson")])
def test_untried_arms_come_first(who):
    assert one(constants(100, -5, 3), who, steps=3).mean_pulls.tolist() == [1, 1, 1]


def test_epsilon_greedy_may_explore_into_the_greedy_arm():
    who = agent("epsilon-greedy", epsilon=0.4, ties="first")
    share = one(constants(1, 0, 0, 0), who, steps=500).mean_pulls / 500
    assert share == pytest.approx([0.7, 0.1, 0.1, 0.1], abs=0.003)


def test_epsilon_first_commits_for_good():
    bandit = constants(1, 0, changes=[{"step": 40, "means": [-9, None]}])
    reward = one(bandit, agent("epsilon-first", epsilon=0.3), steps=100).curve("reward").mean
    assert reward[:30] == pytest.approx(0.5, abs=0.05)
    assert reward[30:].tolist() == [1] * 9 + [-9] * 61


@pytest.mark.parametrize(
    ("settings", "epsilon"),
    [
        ({"c": 5}, lambda t: 10 / t),
        ({"c": 2, "schedule": "inverse-root"}, lambda t: 2 / np.sqrt(t)),
        ({"c": 1, "schedule": "geometric", "decay": 0.9}, lambda t: 0.9**t),
    ],
)
def test_decaying_epsilon(settings, epsilon):
    who = agent("decaying-epsilon", ties="first", **settings)
    curve = one(constants(1, 0), who, steps=60, runs=40_000).curve("optimal")
    assert curve.mean == pytest.approx(1 - np.minimum(1, epsilon(curve.steps)) / 2, abs=0.011)


def test_a_constant_step_forgets_the_initial_value_and_an_average_erases_it():
    def estimates(**settings):
        result = one(constants(1), agent("greedy", initial=5, **settings), steps=4, runs=1)
        return result.outcome.estimate_history[:, 0].tolist()

    assert estimates(step_size=0.5) == [3, 2, 1.5, 1.25]
    assert estimates() == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("bandit", "beta"),
    [
        (coins(0.2, 0.9), True),
        (constants(0, 1), True),
        (constants(0.3, 1), False),
        (constants(-1, 1), False),
        (constants(0, 1, drift={"sd": 0.1}), False),
        (constants(0, 1, changes=[{"step": 5, "means": [0.5, None]}]), False),
        (arms("poisson", "mean", [0.1]), False),
    ],
)
def test_thompson_uses_beta_only_on_wins_and_losses(bandit, beta):
    setup = experiment(bandit, "thompson", agent("thompson", posterior="beta"), runs=1)
    assert setup.agents[0].uses_beta(setup.problem()) == beta
    if not beta:
        with pytest.raises(banditlab.InputError, match=r"agents\[1\].*0 or 1.*Gaussian"):
            banditlab.run(setup)


def test_every_arms_bonus_grows_with_t():
    scores, chosen = decide(agent("ucb", c=math.sqrt(2)), [[1] * 99, [0]], t=100)
    assert scores[:, 0] == pytest.approx([1.305, 3.035], abs=5e-4)
    assert chosen.tolist() == [1]


def test_nine_wins_in_ten_make_beta_10_2():
    scores, _ = decide("thompson", [[1] * 9 + [0], []], runs=20_000)
    assert stats.kstest(scores[0], stats.beta(10, 2).cdf).pvalue > 1e-3
    assert stats.kstest(scores[1], stats.uniform.cdf).pvalue > 1e-3


def test_thompson_with_priors_below_one():
    scores, _ = decide(agent("thompson", prior_wins=0.5, prior_losses=0.5), [[1], []], runs=20_000)
    assert stats.kstest(scores[0], stats.beta(1.5, 0.5).cdf).pvalue > 1e-3


@pytest.mark.parametrize(
    ("settings", "truth"),
    [
        ({}, stats.norm(2, 3 / 2)),
        ({"sigma": 1}, stats.norm(2, 1 / 2)),
        ({"sigma": 2, "prior_mean": 10, "prior_sd": 1}, stats.norm(6, 0.5**0.5)),
    ],
)
def test_gaussian_posteriors(settings, truth):
    bandit = {"kind": "arms", "arms": [{"kind": "gaussian", "mean": 0, "sd": sd} for sd in (1, 3)]}
    scores, _ = decide(agent("thompson", **settings), [[1, 2, 2, 3], [0]], bandit, runs=20_000)
    assert stats.kstest(scores[0], truth.cdf).pvalue > 1e-3
