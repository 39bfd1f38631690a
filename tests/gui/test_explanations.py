"""What Why? and Play say of a step is true of it."""

import numpy as np
import pytest

from banditlab.experiment.game import Game
from banditlab.plots.scales import spans
from tests.gui.test_views import exported
from tests.helpers import FILMS, LINEAR, TESTBED, agent, coins, experiment


def why_at(app, step):
    app.view("why").go(step=step)
    return app.view("why")


@pytest.mark.parametrize(
    ("who", "symbol"),
    [
        ("gradient", "H"),
        ("exp3", "ln w"),
        ("thompson", "posterior"),
        ("exploration-sampling", "posterior"),
        (agent("formula", score="beta(1 + wins, 1 + losses)"), "total"),
    ],
)
def test_an_agent_is_explained_by_what_it_chooses_by(app, who, symbol):
    app.use(experiment(coins(0.3, 0.6), who, steps=20))
    why = why_at(app, 10)
    working, new = why.steps.rows.cells(9)[-3:-1]
    assert f"{symbol} ← {working} = {new}" in why.knowledge.update_line.text()
    assert "Q ←" not in why.knowledge.update_line.text()
    assert not why.weights.view.chart.series


@pytest.mark.parametrize("who", ["random", "oracle"])
def test_an_agent_that_learns_nothing_has_no_update(app, who):
    app.use(experiment(coins(0.3, 0.6), who, steps=20))
    why = why_at(app, 10)
    assert why.knowledge.update_line.text().endswith("It updates nothing.")
    assert len(why.steps.rows.cells(9)) == len(["t", "arm", "reward", "n", "regret"])


@pytest.mark.parametrize("who", ["ucb", "thompson", agent("explore-then-commit", m=1)])
def test_a_first_try_explores(app, who):
    app.use(experiment(TESTBED, who, steps=20))
    assert "That explores" in why_at(app, 1).knowledge.story.text()


@pytest.mark.parametrize("step", [1, 6])
def test_an_infinite_bonus_reaches_the_top_of_the_plot(app, step):
    app.use(experiment(TESTBED | {"mean": 5}, "ucb", steps=20))
    why = why_at(app, step)
    view = why.knowledge.panel.view
    top = spans(view.chart, view.framing)[1][1]
    at_the_top = [x for series in view.chart.series for x in series.x[series.y >= top]]
    assert at_the_top == np.flatnonzero(why.moment.decision.n == 0).tolist()


def test_a_value_reads_the_same_wherever_it_comes_again(app):
    app.use(experiment(TESTBED | {"count": 1}, "greedy", steps=300))
    rows = [app.view("why").steps.rows.cells(row) for row in range(300)]
    assert [row[6] for row in rows[:-1]] == [row[4] for row in rows[1:]]
    assert rows[0][2] == rows[0][6]  # the first reward is the first estimate


def test_exported_steps_follow_a_renamed_arm(app, tmp_path):
    app.use(experiment(coins(0.5), "ucb", steps=5))
    app.view("why")
    bandit = app.experiment.bandit
    app.use(app.experiment.but(bandit=bandit.but(arms=[bandit.arms[0].but(name="New")])))
    app.view("why")
    assert set(exported(app, "This Run's Steps", tmp_path / "t.csv").arm) == {"New"}


def test_run_plays_the_steps_and_leaves_the_lab_alone(app):
    app.use(experiment(TESTBED, "ucb", steps=3, runs=10))
    results, why = app.finish(), app.view("why")
    app.do("Run or Pause")
    assert app.playback.results is results
    app.wait(lambda: why.spot.step == 3)
    why.escape()
    app.do("Run or Pause")
    assert why.spot.step == 1
    app.do("Run or Pause")
    app.qtbot.wait(700)
    assert why.spot.step == 1


def test_a_reward_is_shown_with_its_own_context(app):
    lab = experiment(FILMS, "ucb")
    app.use(lab.but(game=Game(bandit=lab.bandit, seed=3, rounds=12)))
    play, names = app.view("play"), lab.bandit.context_names()
    for _ in range(11):
        play.pull(0)
        match = app.view("play").match
        here = match.rewards(match.seating[0])
        assert play.machines[0]._paid == (f"{here[-1]:.2f}" if len(here) else "?")
        past, coming = play.headline.text().split("\n")
        last = match.log[-1]
        assert f"({names[last['context']]}), machine 1 paid {last['reward']:.2f}" in past
        assert coming.endswith(names[match.upcoming.context])
    assert len(set(match.log["context"])) == 2


def test_a_reward_is_not_taken_for_the_next_features(app):
    app.use(experiment(LINEAR, "linucb"))
    app.view("play").pull(1)
    assert app.view("play").headline.text().startswith("In round 1, machine 2 paid")
