"""The manual's examples run, and its generated page is current."""

import json
import re
import runpy
import shlex
from pathlib import Path

import pytest

import banditlab
from banditlab.cli import main
from banditlab.engine.cohort import Cohort
from banditlab.engine.plan import Plan
from banditlab.engine.replay import logs
from tests.helpers import constants, experiment
from tests.manual import DOCS, agents_reference


def examples(language, page="*"):
    texts = (path.read_text("utf-8") for path in sorted(DOCS.glob(f"{page}.md")))
    return [
        block
        for text in texts
        for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    ]


@pytest.fixture(autouse=True)
def folder_with_a_log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("log.csv").write_text(examples("csv")[0])


def test_the_agents_reference_is_current():
    assert (DOCS / "agents.md").read_text("utf-8") == agents_reference(), (
        "Run python -m tests.manual"
    )


def test_links_lead_somewhere():
    for page in [*DOCS.glob("*.md"), DOCS.parent / "README.md"]:
        for target in re.findall(r"\]\(([\w/.-]+)(?:#[\w-]+)?\)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


def test_the_documents_run():
    for text in examples("json"):
        assert banditlab.run(banditlab.experiment_from(json.loads(text)).but(runs=5)).finished


def test_the_commands_run(capsys):
    for line in "".join(examples("sh", "commands")).splitlines():
        command, _, output = line.partition(" > ")
        assert main(shlex.split(command)[1:]) == 0, line
        Path(output or "output.txt").write_text(capsys.readouterr().out, "utf-8")


@pytest.mark.parametrize("code", examples("python", "commands"), ids=["run", "analyze"])
def test_the_scripts_run(code):
    Path("example.py").write_text(code, "utf-8")
    assert "banditlab" in runpy.run_path("example.py")  # each makes assertions of its own


def test_the_contributors_agent_runs(tmp_path, monkeypatch):
    Path("curious.py").write_text(examples("python", "contributing")[0], "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    from curious import Curious

    cohort = Cohort(
        Plan(experiment(constants(0, 1), "ucb")), Curious(c=3, ties="first"), range(1), 1
    )
    assert next(logs(cohort, 5))["arm"].ravel().tolist() == [0, 1, 1, 0, 1]
