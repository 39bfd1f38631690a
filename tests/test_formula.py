import math
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import banditlab
from banditlab.agents.formula.language import Program
from tests.helpers import FILMS, TESTBED, agent, coins, constants, decide, experiment, one, run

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


@pytest.mark.parametrize("score", ["sqrt(Q)", "max(0, sqrt(Q))", "beta(Q + 1, 1)"])
def test_nan_for_a_tried_arm_stops_the_run(score):
    who = formula(f"{score} + 1/N", ties="first")
    with pytest.raises(banditlab.InputError, match=r"NaN.* at step 3 for arm B, in run 1"):
        one(constants(1, -1), who)


TOKENS = [
    *"QNtk0192.()()+-*/^%,<=> e_'[]:√",
    "sqrt(",
    "beta(",
    "max(",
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
