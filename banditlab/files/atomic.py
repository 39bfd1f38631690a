"""Writes that either replace a file whole, or leave it as it was."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from banditlab.experiment.errors import InputError


def check_writable(path: str | os.PathLike[str]) -> None:
    """Catch the common mistakes before long work, not after it."""
    target = os.path.realpath(path)
    if not os.path.isdir(os.path.dirname(target)):
        raise InputError(f"{path}: cannot be written: its folder does not exist.")
    if os.path.exists(target) and not (os.path.isfile(target) and os.access(target, os.W_OK)):
        raise InputError(f"{path}: cannot be written: it is read-only, or not a file.")


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    check_writable(path)
    target = Path(os.path.realpath(path))  # a link keeps pointing at the file
    draft = target.parent / f".banditlab-{uuid.uuid4().hex}.tmp"
    try:
        file = draft.open("xb")
        try:
            with file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}.") from error
