"""Builds the app and its archive in `dist`. Needs only Python 3.11 or newer."""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from start import create_environment, install_system_packages  # noqa: E402

HERE, WORK, DIST = ROOT / "packaging", ROOT / "build", ROOT / "dist"
APP = DIST / ("BanditLab.app" if sys.platform == "darwin" else "BanditLab")
MOST_UNPACKED_MB, MOST_ARCHIVE_MB = 360, 120


def system_tools() -> dict[str, str]:
    tools = {"objdump": "binutils"}
    if sys.base_prefix == "/usr":  # Debian's Python comes without its shared library
        library = f"libpython{sys.version_info.major}.{sys.version_info.minor}"
        tools[f"{library}.so.1.0"] = library
    return tools


def freeze(python: Path) -> None:
    # -I and another folder, so that the installed package is frozen and not the checkout.
    command = [str(python), "-I", "-m", "PyInstaller", "--noconfirm", "--log-level=WARN"]
    command += [f"--workpath={WORK}", f"--distpath={DIST}", str(HERE / "banditlab.spec")]
    own_cache = {"PYINSTALLER_CONFIG_DIR": str(WORK / "cache")}
    subprocess.run(command, check=True, cwd=WORK, env=os.environ | own_cache)


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    member.mode = 0o755 if member.mode & 0o100 else 0o644
    return member


def pack(version: str) -> Path:
    system = "macos" if sys.platform == "darwin" else platform.system().lower()
    stem = DIST / f"BanditLab-{version}-{system}-{platform.machine().lower()}"
    if sys.platform == "win32":
        return Path(shutil.make_archive(str(stem), "zip", DIST, APP.name))
    archive = Path(f"{stem}.tar.xz")
    with tarfile.open(archive, "w:xz", preset=2) as tar:  # higher presets take minutes
        tar.add(APP, APP.name, filter=_anonymous)
    return archive


def fits(path: Path, most_mb: int) -> bool:
    files = path.rglob("*") if path.is_dir() else [path]
    mb = sum(file.lstat().st_size for file in files) / 1e6
    print(f"{path.relative_to(ROOT)}: {mb:.1f} MB, of at most {most_mb}")
    return mb <= most_mb


def main() -> None:
    for folder in WORK, DIST:  # setuptools would pack stale files from `build`
        if folder.exists():
            shutil.rmtree(folder)
    try:
        install_system_packages(system_tools())
        python = create_environment(WORK / "environment", ".[build]")
        freeze(python)
        ask = [str(python), "-I", "-c", "import banditlab; print(banditlab.__version__)"]
        version = subprocess.check_output(ask, text=True).strip()
    except subprocess.CalledProcessError as error:
        sys.exit(f"The build failed at: {' '.join(map(str, error.cmd))}")
    if not all([fits(APP, MOST_UNPACKED_MB), fits(pack(version), MOST_ARCHIVE_MB)]):
        sys.exit("The app is too large. packaging/contents.py says what is left out.")


if __name__ == "__main__":
    main()
