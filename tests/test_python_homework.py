"""What students' files really hold is run, or named."""

import json
from pathlib import Path

import pytest

import banditlab
from banditlab.cli import main
from tests.helpers import coins, experiment
from tests.python_agents import python, source


def test_no_submission_is_passed_over_in_silence(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    files = {
        "sub/dave/agent.py": source(),
        "sub/both.py": source().replace("Mine", "First") + source(),
        "sub/five.py": source()
        .replace("self, arms, rng,", "self, rng, n_arms=5, arms_=1,")
        .replace("= arms,", "= n_arms,"),
        "sub/typo.py": source("return self.amrs"),
        "sub/broken.py": "class",
    }
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    banditlab.save(experiment(coins(0.2, 0.6), "ucb", steps=5, runs=2), "doc.json")
    assert main(["run", "doc.json", "--trust", "--agents", "sub"]) == 2
    table, remarks = capsys.readouterr()
    assert "Mine (sub/dave/agent.py)" in table
    assert [row.split()[2] for row in table.splitlines() if "typo.py" in row] == ["stopped"]
    for words in (
        "and not First",
        "rename it to arms",
        "Did you mean arms?",
        "broken.py was left out",
    ):
        assert words in remarks
    main(["run", "doc.json", "--trust", "--json", "--agents", "sub/broken.py"])
    assert "broken.py" in json.loads(capsys.readouterr().out)["left_out"][0]


def test_another_name_for_the_arms_is_not_advised_to_take_a_default():
    with pytest.raises(banditlab.InputError, match=r"but not n_arms\. Rename it to arms\.$"):
        experiment(coins(0.5), python(source().replace("self, arms,", "self, n_arms,")))


def test_a_path_is_told_the_way_in():
    with pytest.raises(banditlab.InputError, match="trust=True"):
        banditlab.python_agent(Path("ann.py"))
