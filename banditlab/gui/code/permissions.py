"""Which code the user has allowed. It is remembered on this computer, and never in a document."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from banditlab.agents.python import consent
from banditlab.core import folders
from banditlab.engine import stops
from banditlab.experiment.document import Experiment
from banditlab.experiment.errors import InputError
from banditlab.files.atomic import replacing
from banditlab.gui.code.question import Question

MOST_REMEMBERED = 2000


def _store() -> Path:
    return folders.state() / "allowed-code.txt"


def _remembered() -> list[str]:
    """Digests, the latest last."""
    try:
        return _store().read_text("ascii", errors="ignore").split()
    except OSError:
        return []


def waiting(experiment: Experiment) -> dict[str, str]:
    """The sources that may not run yet, each with the name of an agent that has it."""
    code = stops.sources(experiment)
    return {code[index]: experiment.agent_names()[index] for index in stops.unallowed(experiment)}


class Permissions(QObject):
    granted = Signal()  # in answer to a question

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        consent.allow(*_remembered())

    def allow(self, source: str) -> None:
        digest = consent.digest(source)
        consent.allow(digest)
        others = [each for each in _remembered() if each != digest]  # another window's too
        with suppress(OSError, InputError):  # with nowhere to write, the next launch asks again
            _store().parent.mkdir(parents=True, exist_ok=True)
            with replacing(_store()) as file:
                file.write("\n".join([*others, digest][-MOST_REMEMBERED:]).encode())

    def ask(self, names: Mapping[str, str]) -> None:
        """About each source in turn."""
        for place, (source, name) in enumerate(names.items(), 1):
            answer = Question(self._window, name, source, more=len(names) - place).ask()
            if answer == Question.DialogCode.Rejected:
                break
            if answer == Question.DialogCode.Accepted:
                self.allow(source)
        if any(map(consent.is_allowed, names)):
            self.granted.emit()
