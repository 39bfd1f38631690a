"""What a rule says of itself is true: its chances, its update and its code."""

import ast
import copy
import inspect
import re
from pathlib import Path

import numpy as np
import pandas
import pytest
from scipy import integrate, stats

import banditlab
from banditlab import agents
from banditlab.agents.listing import code_of
from banditlab.agents.python.agent import PythonAgent
from banditlab.analysis import narration
from banditlab.analysis.inspection import Inspector
from banditlab.analysis.working import Working
from banditlab.engine.cohort import Cohort
from banditlab.engine.plan import Plan
from banditlab.engine.state import ARM
from banditlab.experiment.views import Spotlight
from tests.helpers import (
    BUILT_IN,
    FILMS,
    LINEAR,
    TESTBED,
    agent,
    coins,
    experiment,
    move,
    run,
    steps_of,
    taught,
)

RULES = BUILT_IN | {
    "Clipped": agent("thompson", floor=0.2),
    "Gaussian": agent("thompson", posterior="gaussian"),
    "With a prior": agent("thompson", posterior="gaussian", prior_sd=0.5, prior_mean=-1),
    "Fading Gaussian": agent("discounted-thompson", posterior="gaussian"),
    "No noise": agent("thompson", posterior="gaussian", sigma=0),
    "First wins": agent("epsilon-greedy", ties="first"),
    "Committing": agent("explore-then-commit", m=1),
    "After the trial": agent("epsilon-first", epsilon=0.001),
    "Drawing": agent("formula", score="Q + normal()/N"),
}
RECORDS = [[[1, 0, 1], [0], [1, 1, 0], [0, 1]], [[1], [], [], [0]]]  # with ties, and untried arms


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize("rewards", RECORDS)
def test_each_arm_is_pulled_as_often_as_its_chance_says(name, rewards):
    runs = 2000
    cohort, desk = taught(RULES[name], rewards, runs=runs)
    move(cohort, desk, "choose", 10)
    chosen = cohort.state.marks[0, ARM].copy()
    move(cohort, desk, "weigh", 10)
    np.testing.assert_array_equal(cohort.state.marks[0, ARM], chosen)
    np.testing.assert_allclose(desk.chance.sum(axis=0), 1)
    chances = desk.chance.mean(axis=1)
    error = np.abs(np.bincount(chosen, minlength=4) / runs - chances)
    assert (error <= 4 * np.sqrt(np.abs(chances * (1 - chances)) / runs) + 1e-12).all()


def exported(tmp_path, *setting, **more):
    banditlab.export(run(*setting, runs=1, **more), tmp_path / "steps.csv", table="steps")
    return pandas.read_csv(tmp_path / "steps.csv")


def test_exported_propensities_of_epsilon_greedy_with_an_opening(tmp_path):
    steps = exported(tmp_path, TESTBED, "epsilon-greedy", steps=400, feedback={"opening": 100})
    assert set(steps.propensity[:100]) == {0.1}
    later = steps[100:]
    assert later.propensity.to_numpy() == pytest.approx(
        np.where(later.choice == "exploit", 0.91, 0.01)
    )


def test_exported_propensities_of_thompson_follow_its_batches(tmp_path):
    steps = exported(tmp_path, coins(0.4, 0.6), "thompson", steps=40, feedback={"batch": 10})
    for row in steps.itertuples():
        known = steps[: (row.step - 1) // 10 * 10]
        mine, other = (
            stats.beta(1 + paid.sum(), 1 + (1 - paid).sum())
            for paid in (known.reward[known.arm == row.arm], known.reward[known.arm != row.arm])
        )
        chance = integrate.quad(lambda p, a, b: a.pdf(p) * b.cdf(p), 0, 1, (mine, other))[0]
        assert row.propensity == pytest.approx(chance, abs=1e-4)


def test_asking_for_chances_changes_no_pull(tmp_path):
    setting = coins(0.4, 0.5, 0.6), RULES["Drawing"], "thompson", "gradient", "exp3"
    steps = exported(tmp_path, *setting, steps=60)
    regrets = [each.scores("regret")[0] for each in run(*setting, steps=60, runs=1).agents]
    assert steps.regret[steps.step == 60].tolist() == pytest.approx(regrets)


def value_of(text):
    """A line of working, as a student with a calculator would do it."""

    class Normal(tuple):
        def __mul__(self, other):
            precision = 1 / self[1] + 1 / other[1]
            return Normal(((self[0] / self[1] + other[0] / other[1]) / precision, 1 / precision))

    text = text.replace("×", "*").replace("−", "-").replace("²", "**2")
    return eval(text, {"Beta": lambda *shapes: shapes, "N": lambda *pair: Normal(pair)})


@pytest.mark.parametrize("name", RULES)
def test_the_working_comes_to_the_value_that_it_shows(name):
    unit = {"kind": "contexts", "reward": "bernoulli", "contexts": [{"means": [0.3, 0.7]}] * 2}
    for bandit in unit, TESTBED | {"count": 3, "sd": 0.5}:
        setup = experiment(bandit, RULES[name], steps=40)
        if setup.objections():
            continue
        working = Working(setup.agents[0], setup.problem(), setup.feedback, decimals=8)
        for step, entry in enumerate(steps_of(setup), 1):
            lines = [line for line in working.sentence(entry, step).splitlines() if "←" in line]
            assert len(lines) == sum(bool(update.working) for update in working.rule.updates)
            for line in lines:
                sums, shown = line.split(" ← ")[1].split(" = ")
                assert value_of(sums) == pytest.approx(value_of(shown), abs=1e-6), line


def test_gradient_is_explained_by_its_preferences():
    plan, inspector = Plan(experiment(TESTBED, "gradient", steps=30)), Inspector()
    before, after = (inspector.look(plan, Spotlight(step=step)) for step in (20, 21))
    h, arm = before.decision.scores, before.decision.arm
    pi = np.exp(h) / np.exp(h).sum()
    assert before.decision.chances == pytest.approx(pi)
    surprise = before.entry["reward"] - before.replay.log(1, 20)["reward"].mean()
    assert after.decision.scores == pytest.approx(
        h + 0.1 * surprise * ((np.arange(10) == arm) - pi)
    )


@pytest.mark.parametrize("name", RULES)
def test_the_code_shown_is_all_that_runs(name):
    setup = experiment(coins(0.3, 0.5), RULES[name])
    rule, code = setup.agents[0].rule(setup.problem()), code_of(setup.agents[0], setup.problem())
    for function in filter(None, rule.functions):
        assert inspect.getsource(function).removeprefix("@kernel\n") in code
    ast.parse(code)


@pytest.mark.parametrize("name", [n for n in RULES if n not in ("Formula", "Drawing", "Oracle")])
def test_the_code_shown_works_as_an_agent_in_python_with_the_same_chances(name):
    rewards, tries = RECORDS[0], 1 if "sampling" in name or name == "Clipped" else 400
    cohort, desk = taught(RULES[name], rewards)
    move(cohort, desk, "choose", 10)
    move(cohort, desk, "weigh", 10)
    source, names = code_of(cohort.agent, cohort.plan.problem), {}
    exec(source, names)
    mine = names[PythonAgent(source=source).class_name](4, rng := np.random.default_rng(1))
    for arm, paid in enumerate(rewards):
        for reward in paid:
            if cohort.rule.asks_for("pi"):
                mine.choose(1)
            mine.learn(arm, reward)
    twins = [copy.deepcopy(mine, {id(rng): rng}) for _ in range(tries)]
    shares = np.bincount([twin.choose(10) for twin in twins], minlength=4) / tries
    chances = desk.chance[:, 0]
    if hasattr(mine, "chances"):
        assert twins[0].chances == pytest.approx(chances)
    else:
        assert (abs(shares - chances) <= 4 * np.sqrt(abs(chances * (1 - chances)) / tries)).all()


def test_a_linear_agents_code_pulls_as_it_does():
    setup = experiment(LINEAR, agent("linucb", ridge=5, ties="first"), steps=50, runs=3)
    source = code_of(setup.agents[0], setup.problem())
    both = setup.but(agents=[*setup.agents, agent("python", source=source)])
    built_in, pasted = banditlab.run(both, trust=True).agents
    assert pasted.scores("regret").tolist() == built_in.scores("regret").tolist()


def test_a_formulas_code_has_its_text_and_numbers():
    setup = experiment(coins(0.3, 0.5), agent("formula", score="Q + c*since()", values={"c": 3}))
    code = code_of(setup.agents[0], setup.problem())
    assert "Q + c*since()" in code
    assert "c = 3" in code


def test_exported_steps_open_as_a_log(tmp_path):
    exported(tmp_path, coins(0.3, 0.7), "epsilon-greedy", steps=300)
    log, _ = banditlab.read_log(tmp_path / "steps.csv")
    assert log.pulls == len(log.propensity) == 300


def test_an_arm_with_no_reward_yet_has_no_posterior_to_show():
    plan = Plan(experiment(TESTBED, "thompson", steps=9, feedback={"delay": 3}))
    moment, names = Inspector().look(plan, Spotlight(step=2)), plan.experiment.bandit.arm_names()
    assert moment.working.row(moment.entry, 2, "")[-2] == "none yet"
    headings, row = narration.knowledge(moment.decision, names)
    assert row(0)[headings.index("sd")] == "–"


def test_no_agents_file_knows_the_engines_layout():
    for file in Path(agents.__file__).parent.glob("*.py"):
        assert not re.search(r"Pointer|\bmind\b|\.runs\b|cells\(", file.read_text("utf-8")), file


@pytest.mark.parametrize("name", BUILT_IN)
def test_only_the_oracle_is_given_the_truth(name):
    setup = experiment(FILMS, BUILT_IN[name])
    if not setup.objections():
        cohort = Cohort(Plan(setup), setup.agents[0], range(1), 1)
        assert bool(cohort.state.truth.size) == (name == "Oracle")
