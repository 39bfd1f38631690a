"""Keeps a copy of unsaved work, and offers it back after a crash."""

import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from banditlab.core import folders
from banditlab.experiment.document import Experiment
from banditlab.experiment.errors import InputError
from banditlab.files.documents import load, save
from banditlab.gui.document import Document
from banditlab.gui.files import Files
from banditlab.gui.widgets.basics import Banner

DELAY_MS = 1000


def _lock(copy: Path) -> QLockFile:
    """Held for as long as the copy's window lives, so that other windows leave it alone."""
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock


class Recovery(QObject):
    """Only the settings are kept, since the same settings give the same results again."""

    def __init__(self, document: Document, files: Files, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._files = document, files
        self._copy = folders.state() / "unsaved" / f"{uuid.uuid4().hex}.json"
        self._lock = _lock(self._copy)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.keep)
        document.changed.connect(self._keep_soon)
        files.changed.connect(self.keep)

    def _keep_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def keep(self) -> bool:
        """Bring the copy up to date. False where there is nowhere to write it."""
        if not self._files.unsaved:
            self.forget()
            return True
        try:
            self._copy.parent.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            save(self._document.experiment, self._copy)
        except (OSError, InputError):
            return False
        return True

    def forget(self) -> None:
        self._timer.stop()
        with suppress(OSError):
            self._copy.unlink(missing_ok=True)

    def stop(self) -> None:
        self._timer.stop()
        self._lock.unlock()

    def offer(self, banner: Banner) -> None:
        """Offer a copy that no living window holds."""
        for copy in self._copy.parent.glob("*.json"):
            if copy == self._copy or not (lock := _lock(copy)).tryLock(0):
                continue
            lock.unlock()
            with suppress(InputError):
                experiment = load(copy)
                banner.say(
                    f"BanditLab stopped with unsaved work: “{experiment.title or 'Untitled'}”.",
                    Restore=partial(self._restore, copy, experiment),
                    Discard=partial(self._discard, copy, banner),
                )
                return

    def _restore(self, copy: Path, experiment: Experiment) -> None:
        if self._files.may_discard():
            self._files.restore(experiment)
            if self.keep():
                copy.unlink(missing_ok=True)

    def _discard(self, copy: Path, banner: Banner) -> None:
        copy.unlink(missing_ok=True)
        self.offer(banner)
