import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from banditlab.engine.plan import checkpoints
from tests.helpers import TESTBED, agent, arms, coins, constants, one, run

ALWAYS_A = agent("greedy", ties="first", initial=-1)


@given(st.integers(1, 10**9))
def test_checkpoints_are_bounded_and_hold_every_early_step_and_the_last(steps):
    kept = checkpoints(steps)
    assert len(kept) <= 2000
    assert kept[:1000].tolist() == list(range(1, min(steps, 1000) + 1))
    assert kept[-1] == steps
    assert (np.diff(kept) > 0).all()


def test_memory_does_not_grow_with_steps():
    def peak(steps):
        tracemalloc.start()
        one(TESTBED, "ucb", steps=steps, runs=500)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(10)
    assert peak(200_000) < 1.5 * peak(2000)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=6), st.integers(1, 80))
def test_regret_is_pulls_times_gaps_and_never_falls(chances, runs):
    for result in run(coins(*chances), "ucb", "epsilon-greedy", steps=50, runs=runs).agents:
        gaps = max(chances) - np.array(chances)
        assert result.scores("regret").mean() == pytest.approx(result.mean_pulls @ gaps)
        assert result.mean_pulls.sum() == pytest.approx(50)
        assert (np.diff(result.curve("regret").mean) >= -1e-12).all()


@pytest.mark.parametrize("runs", [2, 33, 1000, 20_000])
def test_curves_end_on_the_runs_own_mean_and_error(runs):
    result = one(TESTBED, "epsilon-greedy", steps=30, runs=runs)
    finals, curve = result.scores("regret"), result.curve("regret")
    assert len(finals) == runs
    assert curve.mean[-1] == pytest.approx(finals.mean(), rel=1e-12)
    assert curve.se[-1] == pytest.approx(finals.std(ddof=1) / runs**0.5, rel=1e-10)
    for metric in "reward", "optimal":
        assert result.curve(metric).mean.mean() == pytest.approx(result.scores(metric).mean())


def test_one_run_has_no_standard_error():
    assert one(TESTBED, "ucb", runs=1).summary()["regret"]["se"] is None


def test_the_spread_of_huge_rewards_is_right():
    curve = one(arms("gaussian", "mean", [1e9]), "greedy", steps=20, runs=10_000).curve("reward")
    assert curve.se == pytest.approx(0.01, rel=0.03)


def test_arms_that_are_equal_on_paper_have_no_regret():
    assert one(coins(0.5, 0.5), "ucb").summary()["optimal"]["mean"] == 1
    listed = {"kind": "discrete", "values": [0.1, 0.2], "probabilities": [0.5, 0.5]}
    equal = [listed, {"kind": "uniform", "low": 0.1, "high": 0.2}, {"kind": "bernoulli", "p": 0.15}]
    summary = one({"kind": "arms", "arms": equal}, "random").summary()
    assert (summary["regret"]["mean"], summary["optimal"]["mean"]) == (0, 1)


def test_a_swap_at_step_51_costs_40():
    bandit = coins(0.9, 0.1, changes=[{"step": 51, "means": [0.1, 0.9]}])
    assert one(bandit, ALWAYS_A, steps=100).scores("regret") == pytest.approx(40)


def test_null_leaves_an_arm_alone_and_changes_apply_in_step_order():
    changes = [
        {"step": 4, "means": [7, None]},
        {"step": 2, "means": [None, 5]},
        {"step": 3, "means": [2, None]},
    ]
    result = one(constants(1, 0, changes=changes), ALWAYS_A, steps=5, runs=1)
    assert result.curve("reward").mean.tolist() == [1, 1, 2, 7, 7]
    assert result.curve("regret").mean.tolist() == [0, 4, 7, 7, 7]


def test_a_redraw_makes_what_was_learnt_worthless():
    bandit = TESTBED | {"changes": [{"step": 301, "means": "redraw"}]}
    optimal = one(bandit, "ucb", steps=301, runs=5000).curve("optimal").mean
    assert optimal[299] > 0.7
    assert optimal[300] == pytest.approx(0.1, abs=0.02)


@pytest.mark.parametrize(
    ("arm", "scale"),
    [
        ({"kind": "bernoulli", "p": 0.2}, lambda p: np.log(p / (1 - p))),
        ({"kind": "poisson", "mean": 0.2}, np.log),
        ({"kind": "exponential", "mean": 0.2}, np.log),
        ({"kind": "constant", "value": 0.2}, lambda mean: mean),
    ],
)
def test_drift_walks_on_each_arms_own_scale(arm, scale):
    bandit = {"kind": "arms", "arms": [arm] * 20, "drift": {"kind": "random-walk", "sd": 0.03}}
    truths = one(bandit, "random", steps=1000, runs=1).outcome.truth_history
    assert (truths[0] == 0.2).all()
    moves = np.diff(scale(truths), axis=0)
    assert moves.std() == pytest.approx(0.03, rel=0.02)
    assert abs(moves.mean()) < 4 * 0.03 / moves.size**0.5
