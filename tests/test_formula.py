import math
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import banditlab
from banditlab.agents.formula.language import Program
from banditlab.agents.formula.spelling import first_slip
from banditlab.agents.formula.vocabulary import UNRESERVED
from banditlab.engine import logged
from banditlab.engine.plan import Plan
from banditlab.engine.replay import Decision, Replay
from banditlab.experiment.log import Log
from tests.helpers import (
    FILMS,
    TESTBED,
    agent,
    coins,
    constants,
    decide,
    experiment,
    one,
    run,
    steps_of,
)

REWARDS = [[1, 0, 1, 1], [0.5, 2.5]]  # so that t is 7


def formula(score, **more):
    return agent("formula", score=score, **more)


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        ("Q", [0.75, 1.5]),
        ("wins - 2*losses + pending", [1, 5]),
        ("mean + var + sd", [0.75 + 3 / 16 + 3**0.5 / 4, 3.5]),
        ("t + T/k + arm", [508, 509]),
        ("-N^2 + 2^-1", [-15.5, -3.5]),
        ("√(N)·Q² − 1", [0.125, 2**0.5 * 2.25 - 1]),
        ("1 if 2 < N <= 4 and not Q > 1 or t == 0 else c", [1, 1]),
        ("(N >= 4) + 2*(N != 4)", [1, 2]),
        ("max(Q, 1, 0) + min(N, 3) + abs(-t) % 4", [7, 6.5]),
        ("floor(Q) + ceil(Q) + log2(N) + log10(100) + pow(N, 0.5)", [7, 6 + 2**0.5]),
        ("exp(ln(Q)) + sin(pi) + cos(0) + tanh(0)", [1.75, 2.5]),
        ("log(0) if arm == 1 else exp(1000)", [-math.inf, math.inf]),
        ("  3", [3, 3]),
        ("since() + 10*last_arm() + last_reward()", [25.5, 23.5]),
        ("highest(Q) - lowest(N*Q) + sum(1)", [0.5, 0.5]),
        ("sum(N) + average(Q) + highest(Q - lowest(Q))", [7.875, 7.875]),
        ("normal_quantile(0.975) + normal_quantile(0.5, Q, 3)", [2.709964, 3.459964]),
        ("normal_quantile(1/N, 1, 2)", [1 - 2 * 0.67448975, 1]),
        ("beta_quantile(0.25, N, 1) + beta_quantile(0.75, 1, 2)", [0.5 + 0.5**0.5, 1]),
    ],
)
def test_values(score, expected):
    assert decide(formula(score), REWARDS)[0][:, 0] == pytest.approx(expected)


def test_random_draws():
    def draws(score):
        return decide(formula(score), REWARDS, runs=10_000)[0]

    for score, truth in [
        ("uniform(N, 9)", stats.uniform(4, 5)),
        ("normal(Q, 2) - normal()", stats.norm(0.75, 5**0.5)),
        ("beta(1 + wins, 0.5)", stats.beta(4, 0.5)),
        ("beta(N, 2)", stats.beta(4, 2)),
    ]:
        assert stats.kstest(draws(score)[0], truth.cdf).pvalue > 1e-3, score
    np.testing.assert_array_equal(*draws("coin()"))
    assert abs(np.corrcoef(*draws("uniform()"))[0, 1]) < 0.04


@pytest.mark.parametrize(
    ("bandit", "score", "twin"),
    [
        (TESTBED, "Q + 2*sqrt(log(t)/N)", "ucb"),
        (FILMS, "Q + 2*sqrt(log(t)/N)", "ucb"),
        (coins(0.3, 0.5), "beta(1+wins, 1+losses)", "thompson"),
    ],
)
def test_it_plays_exactly_like_the_built_in_rule(bandit, score, twin):
    mine, theirs = run(bandit, formula(score), twin, steps=200, runs=100).agents
    np.testing.assert_array_equal(mine.scores("regret"), theirs.scores("regret"))


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        ("highest(mean)", -1),
        ("highest(Q)", 0),
        ("lowest(-mean)", 1),
        ("sum(mean)", -4),
        ("average(mean)", -2),
    ],
)
def test_aggregates_skip_an_untried_arms_nan(score, expected):
    assert decide(formula(score), [[-1], [], [-3]])[0][:, 0].tolist() == [expected] * 3


def test_before_any_pull():
    who = formula("100*last_arm() + 10*last_reward() + since() + sum(mean)")
    assert decide(who, [[], []], t=3)[0][:, 0].tolist() == [3, 3]


@pytest.mark.parametrize("timing", [{}, {"delay": 4, "opening": 6}, {"batch": 5, "delay": 1}])
@pytest.mark.parametrize("bandit", [coins(0.2, 0.5, 0.7), FILMS])
def test_memory_under_late_rewards_forced_pulls_and_contexts(bandit, timing):
    who = formula("1e6*last_arm() + 1e3*last_reward() + since()")
    setup = experiment(bandit, who, steps=40, feedback=timing)
    replay = Replay(Plan(setup), 0, 0, {9: 0, 10: 0, 11: 0, 20: 1, 21: 1})
    pulls, timing = list(enumerate(replay.log(1, 40), 1)), setup.feedback
    for t in range(timing.opening + 1, 41):
        decision = replay.decision(t)
        here = [
            (step, pull) for step, pull in pulls[: t - 1] if pull["context"] == decision.context
        ]
        due = (t - 1) // timing.batch * timing.batch - timing.delay
        arrived = [1e6 * (p["arm"] + 1.0) + 1e3 * p["reward"] for step, p in here if step <= due]
        pulled_at = {pull["arm"]: step for step, pull in here}
        since = np.array([t - pulled_at.get(arm, 0) for arm in range(len(decision.n))])
        assert decision.scores == pytest.approx([0, *arrived][-1] + since, abs=1e-6)


def test_memory_of_a_log():
    plan = Plan(
        experiment(coins(0.5, 0.5, 0.5), formula("since() + 10*last_arm() + last_reward()"))
    )
    log = Log(arms=("a", "b", "c"), arm=[1, 2, 1, 2], reward=[0, 1, 1, 0.5])
    assert Decision.at(logged.taught(plan, 0, log)).scores.tolist() == [22.5, 21.5, 25.5]


def test_runs_side_by_side_keep_their_own_memory_and_aggregates():
    who = formula("since()*(highest(Q) - average(mean)) + 9*Q + (arm == last_arm())*last_reward()")
    setup = experiment(TESTBED, who, steps=60, runs=70)
    alone = [steps_of(setup, number)["regret"][-1] for number in range(0, 70, 3)]
    assert banditlab.run(setup).agents[0].scores("regret")[::3] == pytest.approx(alone)


def test_win_stay_lose_shift():
    who = formula("(arm == last_arm()) == (last_reward() > 0)")
    log = steps_of(experiment(coins(0.2, 0.5, 0.8), who, steps=3000))
    np.testing.assert_array_equal(log["arm"][1:] == log["arm"][:-1], log["reward"][:-1] == 1)
    stays = 1 / (1 - np.array([0.2, 0.5, 0.8]))  # the mean length of a visit to each arm
    assert np.bincount(log["arm"]) / 3000 == pytest.approx(stays / stays.sum(), abs=0.04)


def test_bayes_ucb():
    who = formula("beta_quantile(1 - 1/t, 1 + wins, 1 + losses)", ties="first")
    tallies = np.ones((2, 3))
    for t, pull in enumerate(steps_of(experiment(coins(0.4, 0.5, 0.6), who, steps=300)), 1):
        assert pull["arm"] == stats.beta.ppf(1 - 1 / t, *tallies).argmax()
        tallies[1 - int(pull["reward"]), pull["arm"]] += 1


@pytest.mark.parametrize(
    ("score", "weights"),
    [
        ("uniform() if coin() < 0.3 else Q == highest(Q)", [0.1, 0.8, 0.1]),
        ("exp((Q - highest(Q))/0.5) / -log(uniform())", np.exp([0, 2, 1])),
    ],
)
def test_epsilon_greedy_and_softmax(score, weights):
    chosen = decide(formula(score), [[1000], [1001], [1000.5]], runs=10_000)[1]
    expected = 10_000 * np.array(weights) / sum(weights)
    assert stats.chisquare(np.bincount(chosen), expected).pvalue > 1e-3


def test_it_knows_whether_it_draws():
    for score in "coin()", "uniform(1, 2)", "highest(normal())", "beta(1, N)":
        assert Program(score).draws
    assert not Program("beta + beta_quantile(0.5, 1, N) + normal_quantile(Q) + since()").draws


@pytest.mark.parametrize(
    "name", ["since", "last_arm", "highest", "sum", "average", "beta_quantile"]
)
def test_a_function_s_bare_name_is_still_a_parameter(name):
    assert decide(formula(f"{name}*N"), REWARDS)[0][:, 0].tolist() == [4, 2]
    who = formula(f"{name}*sum(N)", values={name: 3})
    assert decide(who, REWARDS)[0][:, 0].tolist() == [18, 18]


SLIPS = {
    "q": "Q", "n": "N", "K": "k", "N_t": "N", "Mean": "mean", "wnis": "wins", "iwns": "wins",
    "win": "wins", "totl": "total", "totall": "total", "loses": "losses", "pendong": "pending",
    "vra": "var", "std": "sd", "sum": "total", "since": "since()", "lastArm": "last_arm()",
    "last_rewrad": "last_reward()", "highest": "highest(Q)", "π": "pi",
    "prev_arm": "last_arm()", "previousAction": "last_arm()", "last": "last_arm()",
    "reward": "last_reward()", "r_prev": "last_reward()", "best_q": "highest(Q)",
    "Qmax": "highest(Q)", "min_n": "lowest(N)", "avg_Q": "average(Q)", "pulls": "N",
}  # fmt: skip
FAIR = """a b c d e m p r s w x C alpha beta gamma delta eps epsilon eta tau sigma mu lam kappa
    nu ε α bonus prior scale temp rate decay weight width cost gain bins mins meta
    val norm mean0 n0 Q1 t0"""


def test_names_that_look_like_slips():
    assert {name: first_slip(f"1 + {name}").meant for name in SLIPS} == SLIPS
    assert [name for name in FAIR.split() if first_slip(name)] == []


def test_a_call_s_bare_name_is_queried_with_a_correction_that_works():
    for name in {name for name, _ in UNRESERVED} - {"beta"}:
        assert not Program(first_slip(name).corrected).parameters


def test_a_correction_changes_that_name_alone():
    slip = first_slip(" √(n²) · min(n, ε) + q*sum(n)")
    assert slip == ("n", "N", " √(N²) · min(N, ε) + q*sum(N)")
    assert first_slip("sum/sum(N) + n", fair=["n"]).corrected == "total/sum(N) + n"
    assert first_slip("wnis +") is None


def test_other_names_are_parameters_and_are_saved():
    who = experiment(TESTBED, formula("c*Q + beta", values={"c": 3})).agents[0]
    assert who.model_dump()["values"] == {"c": 3, "beta": 1}
    assert who.adjusted({"score": "c + d"}).values == {"c": 3, "d": 1}
    with pytest.raises(banditlab.InputError, match=r"values\.cc: is not a parameter"):
        experiment(TESTBED, formula("c*Q", values={"cc": 3}))


@pytest.mark.parametrize(
    ("score", "message"),
    [
        ("", "Type a formula"),
        ("Q +", "ends too early"),
        ("Q^2 + sqrt(N", "character 11: the brackets do not match"),
        ("Q + 2 N", "character 7"),
        ("ε + sqr(N)", 'character 5: sqr is not a function. Did you mean "sqrt"'),
        ("Q + 0,5", "decimals as 0.5"),
        ("Q - max(Q)", "character 5: for the max over all arms, write highest"),
        ("since(1)", "since takes 0"),
        ("beta(1)", "beta takes 2"),
        ("Q + 2/√N", "character 7: √ needs brackets"),
        ("Q + log", "log needs brackets"),
        ("__import__('os')", "only numbers"),
        ("Q.real", "only numbers"),
        ("[x for x in Q]", "only numbers"),
        ("(lambda: 1)()", "only numbers"),
        ("Q # + N", "character 3"),
        ("-" * 300 + "Q", "too deeply"),
        ("Q" * 401, "at most 400"),
    ],
)
def test_mistakes(score, message):
    with pytest.raises(banditlab.InputError, match=rf"agents\[0\]\.score: .*{message}"):
        experiment(TESTBED, formula(score))


@pytest.mark.parametrize(
    "score",
    [
        "sqrt(Q)",
        "max(0, sqrt(Q))",
        "beta(Q + 1, 1)",
        "beta_quantile(Q, 1, 1)",
        "normal_quantile(Q/2)",
    ],
)
def test_nan_for_a_tried_arm_stops_the_run(score):
    who = formula(f"{score} + 1/N", ties="first")
    with pytest.raises(banditlab.InputError, match=r"NaN.* at step 3 for arm B, in run 1"):
        one(constants(1, -1), who)


@pytest.mark.parametrize("name", ["highest", "lowest", "sum", "average"])
def test_an_aggregate_does_not_hide_a_tried_arm_s_nan(name):
    with pytest.raises(banditlab.InputError, match="NaN"):
        one(constants(1, -1, 2), formula(f"{name}(sqrt(Q)) + 1/N"))


TOKENS = [
    *"QNtk0192.()()+-*/^%,<=> e_'[]:√",
    "sqrt(",
    "beta(",
    "max(",
    "average(",
    "since()",
    "beta_quantile(",
    " if ",
    " else ",
    "1e308",
    "\n",
    "\0",
    "é",
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(TOKENS), max_size=12).map("".join) | st.text(max_size=20))
def test_any_text_is_refused_in_words_or_runs(score):
    try:
        Program(score)
    except ValueError as error:
        assert str(error)[-1] in ".?"  # noqa: PT017
        return
    with suppress(banditlab.InputError):
        assert one(coins(0.3, 0.6), formula(score), steps=5, runs=2).mean_pulls.sum() == 5
