"""What holds for every agent on every kind of bandit."""

import json

import numpy as np
import pytest

import banditlab
from tests.helpers import (
    BUILT_IN,
    FILMS,
    LINEAR,
    TESTBED,
    agent,
    coins,
    constants,
    experiment,
    steps_of,
)

CLICKS = {
    "kind": "contexts",
    "reward": "bernoulli",
    "contexts": [{"means": [0, 0.5, 1], "weight": 3}, {"means": [0.9, 0.2, 0.1]}],
    "drift": {"sd": 0.1},
    "changes": [{"step": 9, "means": [None, [0.1, None, 0.8]]}],
}
HUGE = {
    "kind": "arms",
    "arms": [{"kind": "gaussian", "mean": -1e12}, {"kind": "exponential", "mean": 1e12}],
}
BANDITS = [
    TESTBED,
    coins(0, 0.5, 1),
    constants(0),
    HUGE,
    FILMS,
    CLICKS,
    LINEAR,
    LINEAR | {"reward": "bernoulli"},
]
TIMINGS = [{}, {"batch": 7, "delay": 3, "opening": 4}]
EVERYONE = BUILT_IN | {"Clipped": agent("thompson", floor=0.05)}


@pytest.mark.parametrize("name", EVERYONE)
def test_it_runs_with_finite_results_alone_or_among_others_or_is_refused_with_a_reason(name):
    ran = 0
    for bandit in BANDITS:
        for timing in TIMINGS:
            setup = experiment(
                bandit, EVERYONE[name], steps=40, runs=35, feedback=timing, hindsight=True
            )
            if setup.objections():
                with pytest.raises(banditlab.InputError, match=r"cannot run.*\. .* works"):
                    banditlab.run(setup)
                continue
            results = banditlab.run(setup)
            json.dumps(results.summary(), allow_nan=False)
            assert all(np.isfinite(array).all() for array in vars(results.outcomes[0]).values())
            assert results.agents[0].mean_pulls.sum() == pytest.approx(40)
            assert steps_of(setup, run=33)["regret"][-1] == results.agents[0].scores("regret")[33]
            ran += 1
    assert ran >= 8


@pytest.mark.parametrize("name", BUILT_IN)
def test_it_describes_itself(name):
    who, problem = BUILT_IN[name], experiment(FILMS, "ucb").problem()
    assert all([who.idea, who.citation, who.regret_rate, who.formula(problem)])
    assert all(parameter.label and parameter.help for parameter in who.offered().values())
    assert "blind" in who.but(sees_context=False).default_name(problem) or name == "Oracle"
