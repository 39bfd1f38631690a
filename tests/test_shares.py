"""Exploration sampling and clipped Thompson, whose shares rest on P(best)."""

import json

import numpy as np
import pytest
from scipy import stats

import banditlab
from banditlab.engine.cohort import Cohort
from banditlab.engine.plan import Plan
from banditlab.engine.replay import logs
from tests.helpers import TESTBED, agent, assert_agrees, coins, decide, experiment, one, run

EXPLORER, CLIPPED = agent("exploration-sampling"), agent("thompson", floor=0.05)


def test_the_shares_in_kasy_and_sautmanns_supplement():
    rewards = [[1, 0], [0, 1], [1, 1]]
    p_best = decide(agent("thompson", floor=1e-9), rewards)[0][:, 0]
    assert p_best == pytest.approx([0.1548, 0.1548, 0.6905], abs=1e-4)
    assert decide(EXPLORER, rewards)[0][:, 0] == pytest.approx([0.2752, 0.2752, 0.4496], abs=1e-4)


@pytest.mark.parametrize(
    ("chances", "batches", "batch", "runs", "regret"),
    [
        ((0.7821, 0.6610, 0.7090, 0.5, 0.4463, 0.5289), 10, 100, 4000, (71.8, 0.4)),
        ((0.3, 0.45, 0.5, 0.6), 20, 500, 1000, (633, 3)),
    ],
)
def test_its_regret_is_that_of_independent_simulations(chances, batches, batch, runs, regret):
    shape = {"steps": batches * batch, "runs": runs, "feedback": {"batch": batch}}
    assert_agrees(one(coins(*chances), EXPLORER, **shape).summary()["regret"], *regret)


def test_a_sure_leader_gets_half_and_its_closest_rival_the_rest():
    """At 20 and 30 standard errors behind, no number of draws would ever see a rival win."""
    rewards = [[mean] * 2 for mean in (-30, 0, -20)]
    shares = decide(EXPLORER, rewards, TESTBED | {"count": 3})[0][:, 0]
    assert shares == pytest.approx([0, 0.5, 0.5], abs=1e-9)


def test_gaussian_shares_and_untried_arms():
    two = TESTBED | {"count": 2}
    shares = decide(CLIPPED, [[0.5] * 4, [0]], two)[0][:, 0]
    assert shares[0] == pytest.approx(stats.norm.cdf(0.5 / np.sqrt(1 / 4 + 1)), abs=1e-4)
    assert decide(CLIPPED, [[9], []], two)[0][:, 0] == pytest.approx([0.05, 0.95])
    assert decide(EXPLORER, [[9], [], []], TESTBED | {"count": 3})[0][:, 0] == pytest.approx(
        [0, 0.5, 0.5]
    )


def test_the_last_untried_arm_gets_half_and_the_others_share_by_their_own_chances():
    shares = decide(EXPLORER, [[0.5] * 4, [], [0]], TESTBED | {"count": 3})[0][:, 0]
    p = stats.norm.cdf(0.5 / np.sqrt(1 / 4 + 1))
    assert shares == pytest.approx([p / 2, 0.5, (1 - p) / 2], abs=1e-4)


@pytest.mark.parametrize("bandit", [TESTBED, coins(0, 0, 1), TESTBED | {"count": 3, "sd": 0}])
def test_no_arm_ever_gets_more_than_half(bandit):
    plan = Plan(experiment(bandit, EXPLORER, steps=200, runs=64, feedback={"batch": 20}))
    cohort = Cohort(plan, plan.experiment.agents[0], range(64), 64)
    assert max(log["chance"].max() for log in logs(cohort, 200)) <= 0.5 + 1e-9


def sweep(setting, *values):
    return {"sweeps": [{"targets": [{"setting": f"agents[0].{setting}"}], "values": values}]}


@pytest.mark.parametrize(
    ("who", "study", "changed"),
    [
        (EXPLORER | {"draws": 50}, sweep("draws", 10, 100), True),
        (CLIPPED, None, True),
        ("thompson", sweep("floor", 0, 0.1), True),
        ("thompson", sweep("prior_wins", 1, 2), False),
    ],
)
def test_results_from_counted_draws_are_marked_as_earlier(tmp_path, who, study, changed):
    path = tmp_path / "run.json"
    banditlab.save(run(coins(0.2, 0.6), who, steps=5, runs=3, study=study), path)
    assert not banditlab.load_results(path).earlier
    saved = json.loads(path.read_text("utf-8"))
    saved["results"].pop("revision", None)
    path.write_text(json.dumps(saved))
    opened = banditlab.load_results(path)
    assert opened.earlier == changed
    assert not study or len(opened.summary()["study"]["points"]) == 2


def test_draws_is_accepted_but_never_offered():
    setup = experiment(coins(0.2, 0.6), EXPLORER | {"draws": 50})
    assert setup.agent_names() == ["Exploration sampling"]
    assert "draws" in setup.agents[0].unused(setup.problem())
