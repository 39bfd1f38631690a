"""Python agents in the engine, the API, the commands and the exports."""

import gc
import json
import runpy
import warnings
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import banditlab
from banditlab.agents.python import consent
from banditlab.agents.python.agent import EXAMPLE, PythonAgent
from banditlab.agents.python.files import read_source
from banditlab.analysis.checkup import check
from banditlab.cli import main
from banditlab.engine import pool
from banditlab.engine.python import failures, giving_up
from banditlab.engine.python.giving_up import giving_up_when, hurrying_when
from banditlab.engine.python.pool import pool as processes
from banditlab.engine.simulation import Simulation
from banditlab.engine.stops import trusting
from banditlab.engine.study.grid import Grid
from banditlab.engine.study.runner import run_study
from banditlab.engine.study.scores import StudyResults
from banditlab.experiment.errors import NotAllowed
from banditlab.files.agent_files import with_agent_files
from banditlab.files.schema import document_schema
from banditlab.plots.lab import PLOTS
from banditlab.plots.study import study_chart
from tests.helpers import (
    FILMS,
    LINEAR,
    TESTBED,
    agent,
    assert_identical,
    coins,
    experiment,
    steps_of,
)
from tests.python_agents import UCB, allowed, python, source
from tests.test_manual import examples

BUILT_IN = agent("ucb", c=2, ties="first")
BROKEN = source("return 0 * (1 // (t - 5 + int(self.x)))")
COINS = coins(0.3, 0.6)


@pytest.fixture(autouse=True)
def in_a_folder_with_nothing_allowed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(consent, "_lasting", set())


def small(*agents, bandit=COINS, **more):
    return experiment(bandit, *agents, **{"steps": 20, "runs": 40} | more)


def sweeping(setting, *values):
    return {"sweeps": [{"targets": [{"setting": setting}], "values": values}]}


def run_with_stops(setup, **more):
    with pytest.warns(UserWarning, match="was stopped"):
        return banditlab.run(setup, trust=True, **more)


def test_parameters_are_found_without_running_anything():
    code = (
        "raise SystemExit\nC = 1 / 4\nclass Helper: pass\n"
        "@dataclass\nclass Base:\n    arms: int\n    a: float = -C\n    k: ClassVar[int] = 1\n"
        "    n: int = field(default=0, init=False)\n    def learn(self, arm, reward): pass\n"
        "@dataclass(kw_only=True)\nclass Mine(Base):\n    m: int = field(default=2**3)\n"
        "    on: bool = True\n    c: float = math.sqrt(4)\n    def choose(self, t): pass\n"
    )
    found = PythonAgent(source=code, values={"m": 9.0})
    assert repr((found.class_name, found.keywords())) == repr(
        ("Mine", {"a": -0.25, "m": 9, "c": 2.0})
    )
    turned = found.adjusted({"values.a": 1}).adjusted({"source": code.replace("2**3", "5")})
    assert turned.values == {"a": 1, "m": 5, "c": 2}


STATEMENTS = [
    "A = 2",
    "A += 1",
    "A = A * 2",
    "A: int",
    "if True: A = 5",
    "for A in [6]: pass",
    "A, B = 7, 8",
    "B = A = 9",
    "B = (A := 10)",
    "from math import pi as A",
    "def f(): global A; A = 11",
    "f()",
    "def sqrt(x): return 12",
    "from math import sqrt",
    "from math import exp as sqrt",
    "from math import *",
]


@given(*[st.lists(st.sampled_from(STATEMENTS), max_size=3)] * 2, st.sampled_from(["", "A = 13"]))
def test_a_default_is_pythons_own_or_has_no_slider(before, after, inside):
    agent = source().replace("x=0.0", "x=A, y=sqrt(4)").replace("Mine:", f"Mine:\n    {inside}")
    code = "\n".join(["from math import sqrt\nA = 1\nf = int", *before, agent, *after])
    exec(code, names := {})
    real = dict(zip("xy", names["Mine"].__init__.__defaults__, strict=True))
    found = PythonAgent(source=code).values
    assert found.items() <= real.items()
    assert before or found == real or "global" in code


def test_a_slider_that_was_not_moved_passes_nothing():
    code = source("return int(self.x)", top="A = 0; globals()['A'] = 1").replace("0.0", "A")
    (found,) = banditlab.run(small(python(code)), trust=True).agents
    assert found.mean_pulls.tolist() == [0, 20]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (python("x = (\n"), r"agents\[0\].source: Line 1: '\(' was never closed"),
        (python("x = 1"), "needs a class with choose"),
        (python(UCB.replace("def learn", "def update")), "Line 3: Ucb needs learn"),
        (python(UCB.replace("self, arms", "self, k")), "Line 4: .* but not k"),
        (python(UCB, cc=1), 'values.cc: .* Did you mean "c"'),
    ],
)
def test_a_source_that_is_no_agent_is_refused(settings, words):
    with pytest.raises(banditlab.InputError, match=words):
        small(settings)


@given(st.integers(0, len(EXAMPLE)), st.integers(0, 30), st.text("\0\n\t (:*=\\é0c.", max_size=3))
def test_damaged_source_is_read_or_refused(at, cut, extra):
    try:
        found = small(python(EXAMPLE[:at] + extra + EXAMPLE[at + cut :]))
    except banditlab.InputError:
        return
    assert banditlab.experiment_from(found.model_dump(mode="json")) == found


def test_files_are_read_as_people_save_them():
    Path("a.py").write_bytes(b"\xef\xbb\xbfx = '\xc3\xa9'\r\n")
    Path("b.py").write_bytes(b"# coding: latin-1\nx = '\xe9'\n")
    Path("c.py").write_bytes(b"x = '\xe9'\n")
    assert read_source("a.py") == read_source("b.py").partition("\n")[2] == "x = 'é'\n"
    with pytest.raises(ValueError, match=r"c\.py is not text in UTF-8"):
        read_source("c.py")


@pytest.mark.parametrize("bandit", [TESTBED, coins(0.2, 0.5, 0.55)])
@pytest.mark.parametrize("runs", [1, 70])
def test_a_ucb_class_has_the_built_ins_regret_exactly(bandit, runs):
    setup = experiment(bandit, BUILT_IN, python(UCB), steps=300, runs=runs)
    theirs, mine = banditlab.run(setup, trust=True).agents
    np.testing.assert_array_equal(mine.scores("regret"), theirs.scores("regret"))
    np.testing.assert_array_equal(mine.curve("regret").mean, theirs.curve("regret").mean)


def test_a_run_is_the_same_alone_and_with_any_workers_and_every_plot_is_drawn():
    setup = small(python(EXAMPLE), runs=100, feedback={"batch": 3, "delay": 2}, hindsight=True)
    results = banditlab.run(setup, workers=1, trust=True)
    assert_identical(results, banditlab.run(setup, workers=3, trust=True))
    with consent.allowing([EXAMPLE]):
        assert steps_of(setup, 77)["regret"][-1] == results.agents[0].scores("regret")[77]
    assert all(plot.describe(results, 0).title for plot in PLOTS.values())


@pytest.mark.parametrize(
    ("bandit", "kind"), [(FILMS, "type(context) is int"), (LINEAR, "context.shape == (4,)")]
)
def test_a_reward_comes_with_its_own_context_however_late(bandit, kind):
    code = source(
        f"assert {kind}; self.seen.append(str(context)); return 0",
        "assert self.seen.pop(0) == str(context)",
        "self.seen = []",
    )
    code = code.replace("self, t", "self, t, context").replace("reward)", "reward, context)")
    setup = small(python(code), bandit=bandit, runs=3, feedback={"batch": 3, "delay": 2})
    assert banditlab.run(setup, trust=True).finished


def test_failures_stop_their_agents_alone_and_are_saved(monkeypatch):
    monkeypatch.setattr(failures, "PATIENCE_SECONDS", 1)
    moody = source("if self.x == 1: os._exit(1)\nwhile self.x: pass\nreturn 1", top="import os")
    agents = python(BROKEN), *(python(moody, x=x) for x in range(3)), "ucb"
    results = run_with_stops(small(*agents))
    assert results.finished
    assert [a.index for a in results.agents] == [1, 4]
    assert_identical(results.outcomes[4], banditlab.run(small("ucb")).outcomes[0])
    assert "Line 7, in run 1 at step 5: ZeroDivisionError" in str(results.stopped[0])
    assert "crashed" in str(results.stopped[2])
    assert "endless loop" in str(results.stopped[3])
    assert all(plot.describe(results, 0).title for plot in PLOTS.values())
    banditlab.save(results, "run.json")
    reopened = banditlab.load_results("run.json")
    assert (reopened.summary(), reopened.stopped[0].line) == (results.summary(), 7)
    assert list(results.under(small("ucb", agents[0])).stopped) == [1]
    jsonschema.validate(json.loads(Path("run.json").read_bytes()), document_schema())


def test_with_no_agent_left_the_earliest_failure_is_raised_whatever_the_workers():
    code = source("return 0 // (t - self.end)", init="self.end = int(rng.integers(2, 999))")
    told = set()
    for workers in 1, 2, 5:
        with pytest.raises(banditlab.InputError, match=r"was stopped\. Line 7") as caught:
            banditlab.run(small(python(code), runs=200), workers, trust=True)
        told.add(str(caught.value))
    assert len(told) == 1


@pytest.mark.parametrize("code", [UCB, BROKEN], ids=["finished", "failed"])
@pytest.mark.parametrize("study", [None, sweeping("steps", 6, 9)], ids=["alone", "swept"])
def test_a_run_frees_its_instances_without_the_collector(code, study):
    gc.collect()
    before = sum(len(process.leases) for process in processes()._processes)
    gc.disable()
    try:
        with warnings.catch_warnings(action="ignore"):
            banditlab.run(small(python(code), "ucb", study=study), trust=True)
        assert sum(len(process.leases) for process in processes()._processes) <= before
    finally:
        gc.enable()


@pytest.mark.parametrize("how", ["unwanted", "hurried", "dropped"])
def test_an_interrupted_simulation_carries_on_to_the_same_results(how, monkeypatch):
    monkeypatch.setattr(giving_up, "STALLED_SECONDS", 0.2)
    code = source("while os.path.exists(HOLD): pass\nreturn t % 2", top="import os")
    code = code.replace("HOLD", repr(str(hold := Path("hold").absolute())))
    consent.allow(consent.digest(code))
    now = set()
    start = banditlab.Results.empty(small(python(code)))
    simulation = Simulation(start, dropped=lambda key: "dropped" in now)
    simulation.advance(3)
    hold.touch()
    now.add(how)
    with giving_up_when(lambda: "unwanted" in now), hurrying_when(lambda: "hurried" in now):
        simulation.advance(20)
    now.clear()
    hold.unlink()
    assert_identical(simulation.finish(), banditlab.run(small(python(code))))


def test_a_slow_agent_goes_in_small_slices_and_a_pause_loses_nothing(monkeypatch):
    monkeypatch.setattr(giving_up, "GRACE_SECONDS", 0)
    slow = allowed(source("time.sleep(0.03); return 0", top="import time"))
    start, jobs = banditlab.Results.empty(small(slow, runs=7)), None
    for steps in 1, 2, 3:
        simulation = Simulation(start, 1, earlier=jobs)
        with hurrying_when(lambda: True):
            simulation.advance(20)
        jobs = simulation.jobs
        assert [job.simulated for job in jobs.values()] == [steps]


def meeting(folder, count):
    """Agents that are stuck until all of them are, and then crash."""
    folder.mkdir()
    stuck = f"while len(os.listdir({str(folder)!r})) < {count}: time.sleep(0.01)\nos._exit(1)"
    notes = [str(folder / str(number)) for number in range(count)]
    return [
        python(source(f"open({note!r}, 'w').close()\n{stuck}", top="import os, time"))
        for note in notes
    ]


def test_stuck_agents_in_a_study_are_waited_for_together(tmp_path):
    setup = small(*meeting(tmp_path / "met", 3), "ucb", study=sweeping("steps", *range(5, 12)))
    with trusting(setup, True), pool.threads(2) as threads:
        *_, study = run_study(StudyResults(Grid(setup), {}), threads)
    assert ["crashed" in str(stop) for stop in study.stopped.values()] == [True] * 3
    assert [len(point["agents"]) for point in study.summary()["points"]] == [1] * 7


def test_keywords_are_swept_and_a_failure_costs_only_its_point():
    setup = small(python(BROKEN, x=9), "ucb", study=sweeping("agents[0].values.x", -30, 0, 7))
    results = run_with_stops(setup)
    points = results.summary()["study"]["points"]
    assert [len(point["agents"]) for point in points] == [2, 1, 2]
    assert points[1]["agents"][0] == points[0]["agents"][1]
    assert "At Mine: x = 0. Line 7, in run 1 at step 5" in str(results.study.stopped[0])
    assert [line.x.tolist() for line in study_chart(results.study).series] == [
        [-30, 7],
        [-30, 0, 7],
    ]
    banditlab.save(results, "study.json")
    assert banditlab.load_results("study.json").summary() == results.summary()
    assert main(["export", "study.json", "--out", "study.csv"]) == 0
    assert len(Path("study.csv").read_text("utf-8").splitlines()) == 6


def test_a_whole_default_is_swept_in_whole_numbers_unless_fractions_are_asked_for():
    def axis(values):
        sweep = {"targets": [{"setting": "agents[0].values.c"}], "values": values}
        return Grid(small(python(UCB.replace("2.0", "2")), study={"sweeps": [sweep]})).axes[0]

    assert axis([0.5, 1.5]) == [0.5, 1.5]
    assert axis({"low": 1, "high": 10, "count": 3, "scale": "log"}) == [1, 3, 10]


def test_a_crash_takes_an_agent_out_of_the_rest_of_a_study():
    code = source("return os._exit(1) if self.x == 2 else 0", top="import os")
    study = run_with_stops(small(python(code), study=sweeping("agents[0].values.x", 1, 2, 3))).study
    assert [len(point["agents"]) for point in study.summary()["points"]] == [1, 0, 0]


def test_nothing_runs_without_trust_and_trust_ends_with_the_call(capsys):
    mark = Path("mark").absolute()
    setup = small("ucb", python(source(top=f"open({str(mark)!r}, 'w').close()")))
    banditlab.save(setup, "doc.json")
    assert main(["run", "doc.json"]) == main(["export", "doc.json", "--out", "a.csv"]) == 2
    assert capsys.readouterr().err.count("add --trust") == 2
    assert main(["export", "doc.json", "--out", "a.py"]) == 0
    with pytest.raises(banditlab.InputError, match="trust=True"):
        runpy.run_path("a.py")
    assert not mark.exists()
    assert main(["run", "doc.json", "--trust", "--out", "run.json"]) == 0
    mark.unlink()
    assert main(["run", "run.json"]) == main(["export", "run.json", "--out", "a.csv"]) == 0
    assert main(["export", "run.json", "--out", "a.csv", "--table", "steps"]) == 2
    with pytest.raises(banditlab.InputError, match="no sandbox"):
        banditlab.run(setup)
    assert not mark.exists()
    banditlab.export(banditlab.load_results("run.json"), "a.csv", table="steps", trust=True)
    assert main(["export", "doc.json", "--out", "a.py", "--trust"]) == 0
    assert (
        runpy.run_path("a.py")["results"].summary() == banditlab.load_results("run.json").summary()
    )


def test_an_agent_that_waits_for_consent_joins_in_once_it_is_given():
    setup = small("ucb", python(UCB), study=sweeping("steps", 5, 9))

    def carried_on(results, study):
        with pool.threads(None) as threads:
            return Simulation(results).finish(), [*run_study(study, threads)][-1]

    results, study = carried_on(banditlab.Results.empty(setup), StudyResults(Grid(setup), {}))
    assert all(each.finished and type(each.stopped[1]) is NotAllowed for each in (results, study))
    consent.allow(consent.digest(UCB))
    results, study = carried_on(results, study)
    assert results.summary() | {"study": study.summary()} == banditlab.run(setup).summary()


def test_a_folder_of_homework_is_run_as_far_as_it_goes(capsys):
    Path("class").mkdir()
    Path("ann.py").write_text(EXAMPLE)
    for name, code in {
        "bo": UCB,
        "cy": BROKEN,
        "di": "def f(:",
        "ed": source("print('hi')"),
    }.items():
        Path(f"class/{name}.py").write_text(code)
    banditlab.save(small(BUILT_IN), "doc.json")
    words = ["run", "doc.json", "--json", "--agents", "ann.py", "class"]
    assert main(words) == 2
    assert not capsys.readouterr().out
    assert main([*words, "--trust"]) == 2
    out, err = capsys.readouterr()
    first, *added = json.loads(out)["agents"]
    assert [each["name"] for each in added] == ["Optimist (ann.py)", "Ucb (class/bo.py)"]
    assert added[1]["regret"] == first["regret"]
    assert "Mine (class/cy.py) was stopped. Line 7" in err
    assert "di.py was left out. Line 1" in err
    assert "Mine (class/ed.py) last printed:\nhi" in err


def test_files_of_one_name_are_all_kept_and_an_edited_one_replaces_its_agent(tmp_path, monkeypatch):
    for student in "ann", "bob", "cy":
        Path(student).mkdir()
        Path(student, "agent.py").write_text(source())
    first, _ = with_agent_files(small("ucb"), ["ann", "bob", "./ann/agent.py"])
    Path("ann/agent.py").write_text(UCB)
    second, _ = with_agent_files(first, ["cy", "ann"])
    assert [(each.name, each.source) for each in second.agents[1:]] == [
        ("Ucb (ann/agent.py)", UCB),
        ("Mine (bob/agent.py)", source()),
        ("Mine (cy/agent.py)", source()),
    ]
    monkeypatch.chdir("cy")
    assert with_agent_files(first, ["../ann", "../bob"])[0].agents == second.agents[:3]


def test_a_figure_carries_code_only_if_asked():
    results = banditlab.run(small("ucb", python(UCB)), trust=True)
    banditlab.export(results, "plain.svg")
    assert "def choose" not in Path("plain.svg").read_text("utf-8")
    banditlab.save(results, "run.json")
    assert main(["export", "run.json", "--out", "asked.svg", "--code"]) == 0
    assert banditlab.load("asked.svg").agents[1].source == UCB


def test_the_manuals_examples_run(monkeypatch, capsys):
    code, script = examples("python", "python")
    Path("decaying.py").write_text(code, "utf-8")
    Path("script.py").write_text(script, "utf-8")
    monkeypatch.syspath_prepend(Path.cwd())
    assert all(finding.passed for finding in check(runpy.run_path("script.py")["mine"]))
    lesson, *commands = (line.split()[1:] for line in examples("sh", "python")[0].splitlines())
    assert main(lesson[:2]) == 0
    Path(lesson[-1]).write_text(json.dumps(json.loads(capsys.readouterr().out) | {"runs": 8}))
    assert [main(words) for words in commands] == [0, 0]
    assert banditlab.load("figure.png").agents[-1].source == code
