import json
import os
import subprocess
import sys

import pytest

import banditlab
from banditlab.cli import main
from tests.helpers import TESTBED, agent, experiment


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "two.json"
    banditlab.save(experiment(TESTBED, "epsilon-greedy", agent("ucb", name="Bold"), runs=50), path)
    return str(path)


def test_json_is_the_apis_summary(file, capsys, tmp_path):
    out = tmp_path / "out.json"
    assert main(["run", file, "--json", "--workers", "1", "--out", str(out)]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed == banditlab.run(banditlab.load(file)).summary()
    assert printed == banditlab.load_results(out).summary()
    assert (printed["steps"], printed["runs"], printed["agents"][1]["name"]) == (1000, 50, "Bold")


def test_the_table(file, capsys):
    assert main(["run", file]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[1].split()[:5] == ["Agent", "Regret", "Mean", "reward", "Optimal"]
    assert lines[3].startswith("Bold ")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "missing.json"], "missing.json: cannot be read"),
        (["missing.json"], "missing.json: cannot be read"),
        (["run", "FILE", "--workers", "0"], "workers: must be from 1"),
        (["run", "FILE", "--out", "nowhere/x.json"], "folder does not exist"),
    ],
)
def test_bad_input_exits_with_2(file, capsys, words, message):
    assert main([file if word == "FILE" else word for word in words]) == 2
    printed = capsys.readouterr()
    assert message in printed.err
    assert not printed.out


def test_a_second_launch_compiles_nothing_and_imports_no_qt(file):
    banditlab.run(banditlab.load(file))
    script = f"""
import sys, banditlab
assert "numba" not in sys.modules
from numba.core import event
with event.install_recorder("numba:compile") as compiled:
    banditlab.run(banditlab.load({file!r}))
print(len(compiled.buffer), "PySide6" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["0", "False"], done.stderr


def test_a_console_without_greek_letters(file):
    command = [sys.executable, "-m", "banditlab", "run", file]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert done.returncode == 0
    assert b"Bold" in done.stdout
