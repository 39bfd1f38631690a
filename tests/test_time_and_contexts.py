import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import banditlab
from tests.helpers import (
    FILMS,
    LINEAR,
    agent,
    arms,
    assert_agrees,
    coins,
    constants,
    experiment,
    one,
    run,
    steps_of,
)


@given(st.integers(1, 9), st.integers(0, 9))
def test_a_reward_is_known_from_the_first_batch_that_starts_after_its_delay(batch, delay):
    setup = experiment(constants(1), "greedy", steps=14, feedback={"batch": batch, "delay": delay})
    starts = range(1, 50, batch)
    known_from = [min(start for start in starts if start >= t + delay + 1) for t in range(1, 15)]
    expected = [sum(start <= t + 1 for start in known_from) for t in range(1, 15)]
    assert steps_of(setup)["n"].tolist() == expected
    assert [setup.feedback.known_after(t) + 1 for t in range(1, 15)] == known_from


@pytest.mark.parametrize("who", ["ucb", "thompson", "moss", "discounted-ucb"])
def test_before_any_reward_arrives_each_arm_is_tried_in_turn(who):
    result = one(constants(1, 2, 3), who, steps=6, feedback={"delay": 10})
    assert result.curve("regret").mean[[2, 5]].tolist() == [3, 6]


def test_draws_and_ties_are_fresh_within_a_batch():
    assert set(
        steps_of(experiment(coins(0.5, 0.5), "greedy", steps=40, feedback={"batch": 40}))["arm"]
    ) == {0, 1}


def test_the_opening_is_uniform_for_every_agent():
    optimal = one(coins(0.9, 0.1), "oracle", steps=6, feedback={"opening": 5}).curve("optimal").mean
    assert optimal == pytest.approx([0.5] * 5 + [1], abs=0.04)


@pytest.mark.parametrize("timing", [{}, {"batch": 4, "delay": 2}])
@pytest.mark.parametrize("sees", [True, False])
def test_estimates_are_sample_means_by_context_or_over_all(timing, sees):
    setup = experiment(
        FILMS, agent("random", sees_context=sees), steps=200, runs=1, feedback=timing
    )
    log = steps_of(setup)[: 200 - timing.get("delay", 0)]
    expected = [
        log["reward"][(log["arm"] == arm) & ((log["context"] == context) | (not sees))].mean()
        for context in (0, 1)
        for arm in (0, 1)
    ]
    assert banditlab.run(setup).outcomes[0].estimates == pytest.approx(expected)


def test_contexts_come_by_weight_and_are_the_same_for_every_agent():
    rows = [{"means": [0, 1], "weight": weight} for weight in (1, 3, 6)]
    setup = experiment({"kind": "contexts", "contexts": rows}, "ucb", "random", steps=20_000)
    first, second = (steps_of(setup, which=which)["context"] for which in (0, 1))
    np.testing.assert_array_equal(first, second)
    assert np.bincount(first) / 20_000 == pytest.approx([0.1, 0.3, 0.6], abs=0.01)


def test_turns_and_the_committed_arm_are_kept_for_each_context():
    log = steps_of(experiment(FILMS | {"sd": 0}, agent("explore-then-commit", m=2), steps=40))
    for context, best in (0, 1), (1, 0):
        assert log["arm"][log["context"] == context][:7].tolist() == [0, 1, 0, 1, best, best, best]


def test_linucb_on_contexts_is_ridge_regression_on_one_hot_features():
    setup = experiment(FILMS, agent("linucb", alpha=20, ridge=2, ties="first"), steps=100)
    a, b = np.tile(2.0 * np.eye(2), (2, 1, 1)), np.zeros((2, 2))
    for step in steps_of(setup):
        x, inverse = np.eye(2)[step["context"]], np.linalg.inv(a)
        bounds = (inverse @ x * b).sum(axis=1) + 20 * np.sqrt(inverse @ x @ x)
        assert step["arm"] == bounds.argmax()
        a[step["arm"]] += np.outer(x, x)
        b[step["arm"]] += step["reward"] * x


def test_a_change_takes_one_list_for_each_context():
    bandit = FILMS | {"sd": 0, "changes": [{"step": 1, "means": [[1, None], [None, 2]]}]}
    assert one(bandit, "oracle", steps=5).outcome.truths.tolist() == [1, 6.3, 7.2, 2]
    with pytest.raises(
        banditlab.InputError, match=r"changes\[0\].means: needs one list for each of the 2"
    ):
        experiment(FILMS | {"changes": [{"step": 1, "means": [1, 2]}]}, "ucb")
    with pytest.raises(banditlab.InputError, match=r"bandit\.drift: cannot be set"):
        experiment(LINEAR | {"drift": {"sd": 1}}, "ucb")


def test_linear_means_have_unit_variance_and_clicks_are_logistic():
    rewards = one(LINEAR | {"sd": 0}, "random", steps=1, runs=50_000).scores("reward")
    assert rewards.var() == pytest.approx(1, abs=0.04)
    plain, clicks = (
        one(LINEAR | {"reward": r}, "random", runs=1).outcome for r in ("gaussian", "bernoulli")
    )
    assert clicks.truths == pytest.approx(1 / (1 + np.exp(-plain.truths)))


def test_realised_and_hindsight_regret():
    fixed = [agent("fixed", arm=arm) for arm in (1, 2, 3)]
    *loyal, ucb = run(
        coins(0.5, 0.45, 0.1), *fixed, "ucb", steps=50, runs=70, hindsight=True
    ).agents
    earned, best_total = (
        50 * ucb.scores("reward"),
        50 * np.max([a.scores("reward") for a in loyal], axis=0),
    )
    assert ucb.scores("realised_regret") == pytest.approx(25 - earned)
    assert ucb.scores("hindsight_regret") == pytest.approx(best_total - earned)
    assert ucb.curve("hindsight_regret").mean[-1] == pytest.approx((best_total - earned).mean())
    with pytest.raises(banditlab.InputError, match='"hindsight": true'):
        one(coins(0.5), "ucb").curve("hindsight_regret")


def test_best_arm_found_and_simple_regret():
    summary = one(
        arms("gaussian", "mean", [0.5, 0]), agent("explore-then-commit", m=8), steps=16, runs=20_000
    ).summary()
    assert_agrees(summary["best_arm_found"], 0.84134, 0)  # Φ(0.5·√(8/2))
    assert_agrees(summary["simple_regret"], 0.5 * 0.15866, 0)


@pytest.mark.parametrize("timing", [{"batch": 200}, {"batch": 7, "delay": 12}])
def test_the_best_arm_is_judged_by_every_reward_even_if_it_came_too_late_to_learn(timing):
    late, prompt = (one(FILMS, "random", steps=30, feedback=each) for each in (timing, {}))
    np.testing.assert_array_equal(late.scores("best_arm_found"), prompt.scores("best_arm_found"))


def test_agents_that_would_not_fit_in_memory_are_refused():
    with pytest.raises(banditlab.InputError, match=r"agents: would need 1\d\.\d GB"):
        run(coins(0.5), *[agent("sliding-window-ucb", window=100_000)] * 50, steps=100_000)
