"""The open experiment, with undo and redo."""

import time
from collections import deque

from PySide6.QtCore import QObject, Signal

from banditlab.experiment.document import Experiment
from banditlab.experiment.game import Game

MOST_UNDOS = 200
GESTURE_SECONDS = 1.5


class Document(QObject):
    changing = Signal()  # just before `changed`, for clearing messages about the old settings
    changed = Signal()

    def __init__(self, experiment: Experiment, parent: QObject) -> None:
        super().__init__(parent)
        self.experiment = experiment
        self.past: deque[Experiment] = deque(maxlen=MOST_UNDOS)
        self.future: list[Experiment] = []
        self._gesture: object = None
        self._edited_at = 0.0

    def edit(self, experiment: Experiment, gesture: object = None) -> None:
        """Edits in quick succession with the same `gesture`, such as a drag, undo as one."""
        if experiment == self.experiment:
            return
        continued = (
            gesture == self._gesture and time.monotonic() - self._edited_at < GESTURE_SECONDS
        )
        if gesture is None or not continued:
            self.past.append(self.experiment)
        self.future.clear()
        self._show(experiment, gesture)

    def amend(self, game: Game | None) -> None:
        """A move in a game, which cannot be taken back."""
        self._show(self.experiment.model_copy(update={"game": game}))

    def _return_to(self, experiment: Experiment) -> None:
        self._show(experiment.model_copy(update={"game": self.experiment.game}))

    def undo(self) -> None:
        if self.past:
            self.future.append(self.experiment)
            self._return_to(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(self.experiment)
            self._return_to(self.future.pop())

    def start_over(self, experiment: Experiment) -> None:
        self.past.clear()
        self.future.clear()
        self._show(experiment)

    def _show(self, experiment: Experiment, gesture: object = None) -> None:
        self.experiment, self._gesture, self._edited_at = experiment, gesture, time.monotonic()
        self.changing.emit()
        self.changed.emit()
