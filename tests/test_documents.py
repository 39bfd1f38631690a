import codecs
import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

import banditlab
from banditlab.engine.results import Results
from banditlab.engine.simulation import Simulation
from banditlab.files.documents import open_document
from tests.helpers import TESTBED, agent, assert_identical, coins, experiment, run

GOOD = {"version": 1, "bandit": coins(0.6, 0.4), "agents": [agent("ucb")], "steps": 20, "runs": 5}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run é.json"


def one_arm(**arm):
    return {"bandit": {"kind": "arms", "arms": [arm]}}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"bandit": coins(0.5, 1.2)}, "bandit.arms[1].p: must be at most 1, not 1.2."),
        ({"bandit": coins(float("nan"))}, "bandit.arms[0].p: must be a finite number, not NaN."),
        ({"bandit": coins(True)}, "bandit.arms[0].p: must be a number, not true."),
        ({"bandit": coins("0.5")}, 'bandit.arms[0].p: must be a number, not "0.5".'),
        ({"bandit": coins()}, "bandit.arms: must not be empty."),
        ({"bandit": coins(*[0.5] * 10_001)}, "bandit.arms: may hold at most 10,000 entries."),
        ({"bandit": {"arms": []}}, "bandit.kind: is missing."),
        (
            {"bandit": TESTBED | {"count": 10**9}},
            "bandit.count: must be at most 10,000, not 1000000000.",
        ),
        (
            one_arm(kind="uniform", low=2, high=1),
            "bandit.arms[0].high: must be at least low (2), not 1.",
        ),
        (
            one_arm(kind="discrete", values=[1, 2], probabilities=[0.5, 0.6]),
            "bandit.arms[0].probabilities: must add up to 1, not 1.1.",
        ),
        (
            {"bandit": coins(0.5, changes=[{"step": 3, "means": [2]}])},
            "bandit.changes[0].means[0]: must be from 0 to 1 for this Bernoulli arm, not 2.",
        ),
        (
            {"bandit": coins(0.5, changes=[{"step": 3, "means": ["x"]}])},
            'bandit.changes[0].means[0]: must be a number, not "x".',
        ),
        (
            {"agents": [agent("UBC")]},
            'agents[0].kind: "UBC" is not a known kind. Did you mean "ucb"?',
        ),
        (
            {"agents": [agent("epsilon-greedy", epsilom=1)]},
            'agents[0].epsilom: is not a known key. Did you mean "epsilon"?',
        ),
        (
            {"agents": [agent("greedy", step_size=0)]},
            "agents[0].step_size: must be more than 0, not 0.",
        ),
        ({"agents": [agent("ucb")] * 51}, "agents: may hold at most 50 entries."),
        ({"steps": True}, "steps: must be a whole number, not true."),
        ({"steps": 2.5}, "steps: must be a whole number, not 2.5."),
        ({"runs": 10**6 + 1}, "runs: must be at most 1,000,000, not 1000001."),
        (
            {"runs": 10**6, "agents": [agent("ucb")] * 50},
            "runs: must be at most 100,000 with 50 agents, to fit in memory.",
        ),
        (
            {"version": 2, "novelty": 1},
            "version: is 2, but this BanditLab reads version 1. Update BanditLab to open the file.",
        ),
    ],
)
def test_mistakes_name_their_field(path, change, message):
    path.write_text(json.dumps(GOOD | change))
    with pytest.raises(banditlab.InputError) as caught:
        banditlab.load(path)
    assert str(caught.value) == f"{path}: {message}"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (json.dumps(GOOD).encode()[:60], "line 1.*ends too early"),
        (b'{\n"steps": 5,,}', "line 2, column 12"),
        (b'{"steps": 1, "steps": 2}', '"steps" appears twice'),
        (b"[1]", "the document: must be an object"),
        (b"[" * 100_000, "too deep"),
        (b'{\n"title": "caf\xe9"}', "line 2: is not UTF-8"),
        (json.dumps(GOOD).replace("0.6", "1e999").encode(), r"arms\[0\].p: must be a finite"),
    ],
    ids=range(8),
)
def test_broken_files(path, content, message):
    path.write_bytes(content)
    with pytest.raises(banditlab.InputError, match=message):
        banditlab.load(path)


def test_the_stated_limits_are_accepted():
    assert experiment(coins(*[0.5] * 10_000), *["ucb"] * 50, steps=1e8).steps == 10**8
    assert experiment(TESTBED, "ucb", runs=10**6).runs == 10**6


@pytest.mark.parametrize(
    ("mark", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")]
)
def test_a_byte_order_mark_opens(path, mark, encoding):
    path.write_bytes(mark + json.dumps(GOOD | {"title": "ε"}, ensure_ascii=False).encode(encoding))
    assert banditlab.load(path).title == "ε"


def test_saving_writes_every_parameter(path):
    banditlab.save(experiment(TESTBED, "ucb"), path)
    saved = json.loads(path.read_text("utf-8"))
    assert saved["agents"][0].items() >= {"c": 2, "initial": 0, "step_size": None}.items()
    assert saved["bandit"].items() >= {"reward": "gaussian", "spread": 1, "sd": 1}.items()
    assert "results" not in saved


@given(st.text(max_size=20), st.floats(0, 1), st.integers(0, 2**63 - 1))
def test_a_saved_run_comes_back_whole(path, name, epsilon, seed):
    who = agent("epsilon-greedy", epsilon=epsilon, name=name)
    results = run(coins(0.1, epsilon), who, "thompson", steps=20, runs=3, seed=seed, title=name)
    banditlab.save(results, path)
    assert banditlab.load(path) == results.experiment
    assert_identical(banditlab.load_results(path), results)


@pytest.mark.parametrize("clock", [1, 17, 30, 31, 45, 60, 89])
def test_a_paused_run_resumes_to_the_same_end(path, clock):
    bandit = TESTBED | {"count": 1000, "changes": [{"step": 10, "means": "redraw"}]}
    setup = experiment(bandit, "epsilon-greedy", "ucb", steps=30, runs=300)
    simulation = Simulation(Results.empty(setup))
    assert simulation.plan.end == 90
    while simulation.clock < clock:
        simulation.advance(clock)
    banditlab.save(simulation.results(), path)
    reopened = banditlab.load_results(path)
    assert reopened.clock == clock
    assert_identical(Simulation(reopened).finish(), banditlab.run(setup))


def edit_saved_run(path, edit):
    banditlab.save(banditlab.run(banditlab.experiment_from(GOOD)), path)
    saved = json.loads(path.read_text("utf-8"))
    edit(saved)
    path.write_text(json.dumps(saved))
    return open_document(path)


def test_results_are_dropped_once_the_settings_are_edited_by_hand(path):
    opened = edit_saved_run(path, lambda saved: saved["agents"][0].update(c=3))
    assert opened.outdated
    assert not opened.results.agents
    assert edit_saved_run(
        path, lambda saved: saved["agents"][0].update(name="New")
    ).results.finished


def test_damaged_results_are_named(path):
    with pytest.raises(
        banditlab.InputError, match=r"results.agents\[0\].arrays.totals: is missing or damaged"
    ):
        edit_saved_run(
            path, lambda saved: saved["results"]["agents"][0]["arrays"].update(totals="AAAA")
        )


def test_a_failed_save_leaves_the_old_file_whole(path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path.write_text("precious")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(banditlab.InputError, match="No space left"):
        banditlab.save(experiment(TESTBED, "ucb"), path)
    assert path.read_text() == "precious"
    assert list(path.parent.iterdir()) == [path]
