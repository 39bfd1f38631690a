import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import banditlab
from banditlab.analysis import narration
from banditlab.analysis.inspection import Inspector
from banditlab.analysis.playing import Match
from banditlab.engine.plan import Plan
from banditlab.engine.replay import Replay
from banditlab.experiment.game import Game
from banditlab.experiment.views import Fork, Spotlight
from banditlab.exports.tables import steps_sheet
from banditlab.plots.curves import regret_bins, run_in_bar
from banditlab.plots.decisions import knowledge_chart
from tests.helpers import BUILT_IN, FILMS, LINEAR, TESTBED, agent, coins, experiment, run, steps_of

CLICKS = {
    "kind": "contexts",
    "reward": "bernoulli",
    "contexts": [{"means": [0.2, 0.5, 0.7]}, {"means": [0.9, 0.2, 0.1]}],
}


def exported_choices(replay):
    sheet = steps_sheet([("", replay, replay.plan.experiment.steps)])
    return [choice for columns in sheet.chunks for choice in columns[-2]]


@pytest.mark.parametrize("timing", [{}, {"batch": 5}, {"delay": 4}])
def test_an_exported_first_try_explores(timing):
    setup = experiment(coins(0, 0), "ucb", steps=9, feedback=timing)
    choices = exported_choices(Replay(Plan(setup), 0, 0))
    assert set(choices[: 5 if timing else 2]) == {"explore"}
    assert choices[-1] == "exploit"


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_stepped_run_is_the_bulk_run_and_the_shown_scores_imply_the_shown_choice(name):
    cases = (
        (coins(0.3, 0.5, 0.6, drift={"sd": 0.1}), {}),
        (CLICKS, {"batch": 3, "opening": 2}),
        (LINEAR, {}),
    )
    for bandit, timing in cases:
        setup = experiment(bandit, BUILT_IN[name], steps=25, runs=70, feedback=timing)
        if setup.objections():
            continue
        plan, inspector, names = Plan(setup), Inspector(), setup.bandit.arm_names()
        choices = exported_choices(Replay(plan, 0, 65))
        for step in [*range(1, 25, 2), *range(24, 0, -4), 25]:
            moment = inspector.look(plan, Spotlight(run=66, step=step))
            shown = moment.decision
            assert (shown.arm, shown.q[shown.arm]) == (moment.entry["arm"], moment.entry["old_q"])
            assert f"That {choices[step - 1]}s" in narration.verdict(shown, names)
            assert moment.tally.regret.sum() == pytest.approx(moment.entry["regret"])
            if shown.by_chance:
                assert shown.arm == shown.chances.cumsum().searchsorted(shown.coin)
            elif shown.scores is not None and not shown.coin < shown.epsilon:
                assert shown.scores[shown.arm] == shown.scores.max()
            assert shown.chances.sum() == pytest.approx(1)
            assert shown.chances[shown.arm] > 0
            assert moment.working.sentence(moment.entry, step)
            assert len(moment.working.row(moment.entry, step, "")) == len(
                moment.working.headings("")
            )
            assert names[shown.arm] in narration.why(shown, names, "")
            assert all(
                np.isfinite(series.y).all() for series in knowledge_chart(shown, names, 0).series
            )
        assert moment.entry["regret"] == banditlab.run(setup).agents[0].scores("regret")[65]


@given(st.lists(st.integers(1, 20_000), min_size=1, max_size=5))
def test_jumps_in_any_order_give_the_same_steps(steps):
    setup = experiment(
        TESTBED | {"changes": [{"step": 4097, "means": "redraw"}]}, "ucb", steps=20_000
    )
    whole, replay = steps_of(setup), Replay(Plan(setup), 0, 0)
    for step in steps:
        assert replay.log(step, step)[0] == whole[step - 1]
        assert (
            replay.tally(step).pulls[0].tolist()
            == np.bincount(whole["arm"][:step], minlength=10).tolist()
        )


def test_a_fork_shares_the_past_and_the_luck():
    plan = Plan(experiment(TESTBED, "ucb", steps=200))
    plain = Replay(plan, 0, 0).log(1, 200)
    other = (int(plain["arm"][49]) + 1) % 10
    moment = Inspector().look(plan, Spotlight(step=50, fork=Fork(step=50, arm=other + 1)))
    forked = moment.replay.log(1, 200)
    assert (forked[:49] == plain[:49]).all()
    assert (moment.decision.arm, forked["arm"][49]) == (plain["arm"][49], other)
    assert [future[1][-1] for future in moment.futures] == [
        plain["regret"][-1],
        forked["regret"][-1],
    ]
    for arm in range(10):
        first, second = (log["reward"][log["arm"] == arm] for log in (plain, forked))
        assert all(a == b for a, b in zip(first, second, strict=False))


@given(st.sampled_from([None, 0.1, 0.5, 1]), st.integers(1, 40))
def test_the_weights_add_up_to_one_and_give_the_engines_q(step_size, n):
    log = steps_of(
        experiment(TESTBED | {"count": 1}, agent("greedy", initial=5, step_size=step_size), steps=n)
    )
    initial, _, weights = narration.reward_weights(n, step_size or 0, 40)
    assert initial == pytest.approx((1 - step_size) ** n if step_size else 0)
    assert 5 * initial + weights @ log["reward"] == pytest.approx(log["new_q"][-1])
    initial, older, weights = narration.reward_weights(n, step_size or 0, 5)
    assert initial + older + weights.sum() == pytest.approx(1)


def test_a_histogram_bar_leads_to_one_of_its_own_runs():
    results = run(TESTBED, "greedy", "ucb")
    width = regret_bins(results)[1]
    index, chosen = run_in_bar(results, 5.2 * width)
    assert index == 0
    assert 5 * width <= results.agents[0].scores("regret")[chosen] < 6 * width


def test_a_player_who_copies_an_agent_gets_its_rewards():
    lab = experiment(FILMS, "ucb", "kl-ucb", seed=9, steps=20)
    theirs = steps_of(lab)
    match = Match(
        Game(bandit=lab.bandit, seed=9, rounds=20, pulls=(theirs["arm"] + 1).tolist()), lab
    )
    assert match.plan.agent_names == ["You", "UCB (c = 2)"]
    for log in match.logs:
        np.testing.assert_array_equal(log["reward"], theirs["reward"])
