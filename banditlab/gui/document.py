"""The open experiment, with undo and redo."""

import time
from collections import deque

from PySide6.QtCore import QObject, Signal

from banditlab.experiment.document import Experiment

MOST_UNDOS = 200
GESTURE_SECONDS = 1.5


class Document(QObject):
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

    def undo(self) -> None:
        if self.past:
            self.future.append(self.experiment)
            self._show(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(self.experiment)
            self._show(self.future.pop())

    def start_over(self, experiment: Experiment) -> None:
        self.past.clear()
        self.future.clear()
        self._show(experiment)

    def _show(self, experiment: Experiment, gesture: object = None) -> None:
        self.experiment, self._gesture, self._edited_at = experiment, gesture, time.monotonic()
        self.changed.emit()
