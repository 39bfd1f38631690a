"""Files from earlier releases, damaged files, full disks and killed processes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import banditlab
from banditlab.engine.whole import run_stages
from banditlab.files.documents import open_document
from tests.helpers import TESTBED, assert_identical, run

SAVED = sorted((Path(__file__).parent / "saved").glob("*/*"))
DOCUMENTS = [path for path in SAVED if path.suffix == ".json"]


def contains(whole, part):
    """Later versions may add keys, and nothing else."""
    if isinstance(part, dict):
        return all(contains(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(contains, whole, part))
    return whole == (pytest.approx(part, rel=1e-9) if isinstance(part, float) else part)


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.name)
def test_files_of_every_release_open_whole(path):
    """These files are never rewritten. They also pin the luck, which a paused run resumes on."""
    results, outdated = open_document(path)
    assert not outdated
    if path.suffix == ".json":
        saved = json.loads(path.read_text("utf-8"))
        if "results" in saved:
            assert contains(results.summary(), saved.pop("results")["summary"])
        assert contains(results.experiment.model_dump(mode="json"), saved)
    *_, resumed = run_stages(results, None, None, lambda _: None)
    assert contains(banditlab.run(results.experiment).summary(), resumed.summary())


def places(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from places(child)


ODD = [
    None,
    True,
    0,
    1,
    2,
    -1,
    0.5,
    1e-300,
    1e12,
    10**400,
    float("nan"),
    "",
    "x",
    "redraw",
    "\ud800",
    "u1:AA==",
    [],
    [[]],
    [1],
    {},
    {"kind": []},
]


@settings(max_examples=500)
@given(st.sampled_from(DOCUMENTS), st.randoms(use_true_random=False), st.booleans())
def test_a_damaged_document_opens_or_is_refused_in_words(tmp_path, path, random, with_results):
    document = json.loads(path.read_text("utf-8"))
    if not with_results:
        document.pop("results", None)
    for _ in range(random.randint(1, 2)):
        holder, key = random.choice(list(places(document)))
        holder[key] = json.loads(json.dumps(random.choice(ODD)))
        if random.random() < 0.2:
            del holder[key]
    (tmp_path / "f.json").write_text(json.dumps(document))
    try:
        opened = open_document(tmp_path / "f.json").results
        banditlab.save(opened, tmp_path / "g.json")
        small = opened.experiment.but(runs=2, steps=min(20, opened.experiment.steps), study=None)
        json.dumps(banditlab.run(small).summary(), allow_nan=False)
    except banditlab.InputError as error:
        assert "Traceback" not in str(error)  # noqa: PT017


@pytest.mark.skipif(os.name == "nt", reason="needs limits on file size")
def test_a_full_disk_leaves_the_old_file_whole(tmp_path):
    import resource

    results, limits = run(TESTBED, "ucb"), resource.getrlimit(resource.RLIMIT_FSIZE)
    banditlab.export(results, tmp_path / "warm.png", dpi=30)
    for name, write in (
        ("f.json", banditlab.save),
        ("f.csv", banditlab.export),
        ("f.png", banditlab.export),
    ):
        (tmp_path / name).write_text("precious")
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
        try:
            with pytest.raises(banditlab.InputError, match="cannot be written"):
                write(results, tmp_path / name)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert (tmp_path / name).read_text() == "precious"
    assert not list(tmp_path.glob(".*"))


def test_a_kill_in_mid_save_leaves_the_old_file_whole(tmp_path):
    results, path = run(TESTBED, "ucb"), tmp_path / "f.json"
    banditlab.save(results, path)
    script = """
import sys, time, banditlab
def stall(done):
    if done > 0.3:
        print(flush=True)
        time.sleep(60)
banditlab.save(banditlab.load_results(sys.argv[1]), sys.argv[1], stall)
"""
    with subprocess.Popen([sys.executable, "-c", script, path], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.kill()
    assert_identical(banditlab.load_results(path), results)
