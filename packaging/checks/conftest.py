"""Checks of what is shipped. They need the archive that `packaging/build.py` makes."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest
from desktop import PROGRAMS, Desktop, private_desktop
from product import ROOT, User

sys.path.append(str(ROOT))

from start import install_system_packages

NOBODY = 65534


@pytest.fixture(scope="session")
def public() -> Iterator[Path]:
    """With spaces and accents in its name. Unlike pytest's folders, another user can enter it."""
    with tempfile.TemporaryDirectory(prefix="Élève à l’école ") as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture(scope="session")
def app(public: Path) -> Path:
    """The executable, from the archive and in a read-only folder."""
    (archive,) = (ROOT / "dist").glob("BanditLab-*")
    if sys.platform == "win32":
        shutil.unpack_archive(archive, public)
        return public / "BanditLab/banditlab.com"
    install_system_packages({"xz": "xz-utils"})
    subprocess.run(["tar", "-xf", archive, "-C", public], check=True)
    if sys.platform == "darwin":
        return public / "BanditLab.app/Contents/MacOS/banditlab"
    for path in public / "BanditLab", *(public / "BanditLab").rglob("*"):
        path.chmod(path.stat().st_mode & 0o555)
    return public / "BanditLab/banditlab"


@pytest.fixture
def student(app: Path, public: Path) -> User:
    """Never root, who could write anywhere."""
    folder, home = (Path(tempfile.mkdtemp(dir=public)) for _ in range(2))
    for path in folder, home:
        path.chmod(0o777)
    is_root = sys.platform != "win32" and os.geteuid() == 0
    return User(app, folder, home, NOBODY if is_root else None)


@pytest.fixture(scope="session")
def desktop() -> Iterator[Desktop]:
    if sys.platform != "linux":
        pytest.skip("needs X")
    install_system_packages(PROGRAMS)
    with private_desktop() as private:
        yield private
