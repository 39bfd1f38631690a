"""The wheel and an install from a git URL, each used outside the checkout."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
import tour
from desktop import Desktop
from product import ROOT, User, checkout_files, missing_from

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs X")


def pip(environment: Path, *words: str | Path) -> None:
    subprocess.run([environment / "bin/python", "-m", "pip", "-q", *words], check=True)


@pytest.fixture(scope="module")
def environment(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Shared, to fetch the dependencies once. It has none of the developers' tools."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True, symlinks=True)
    return folder


@pytest.fixture
def repository(tmp_path: Path) -> Path:
    """The checkout as it is now, committed, and with nothing left from earlier builds."""
    copy = tmp_path / "repository"
    for name in checkout_files():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    git = ["git", "-C", str(copy), "-c", "user.name=check", "-c", "user.email="]
    for words in ["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "Check"]:
        subprocess.run([*git, *words], check=True)
    return copy


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_install(
    way: str, environment: Path, repository: Path, desktop: Desktop, tmp_path: Path
) -> None:
    source: str | Path = f"git+{repository.as_uri()}"
    if way == "wheel":
        pip(environment, "wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
        (source,) = tmp_path.glob("*.whl")
    pip(environment, "uninstall", "--yes", "banditlab-app")
    pip(environment, "install", "-c", ROOT / "constraints.txt", source)
    shutil.rmtree(repository)

    (packages,) = environment.glob("lib/*/site-packages")
    assert missing_from(packages) == [], "Is each package listed in pyproject.toml?"
    user = User(environment / "bin/banditlab", tmp_path, tmp_path / "home")
    tour.use_the_commands(user)
    with tour.window(user, desktop):
        desktop.reach("BanditLab")
