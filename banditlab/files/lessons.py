"""The lessons that ship with BanditLab. Each is an ordinary document."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from banditlab.core.spec import suggestion
from banditlab.experiment.errors import InputError


@cache
def lesson_paths() -> dict[str, Path]:
    """By name, in teaching order, which is the number that starts each file's name."""
    folder = Path(str(files("banditlab_resources") / "lessons"))
    return {path.stem.split("-", 1)[1]: path for path in sorted(folder.glob("*.json"))}


def lesson_path(name: str) -> Path:
    if name not in lesson_paths():
        raise InputError(f'"{name}" is not a lesson. {suggestion(name, list(lesson_paths()))}')
    return lesson_paths()[name]
