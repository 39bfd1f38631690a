"""A mean that is edited in mid-run becomes a scheduled change, so the run stays reproducible."""

import time

from banditlab.experiment.edits import moved_means, with_mean_from
from banditlab.gui.document import GESTURE_SECONDS, Document
from banditlab.gui.playback import Playback


class LiveEdits:
    def __init__(self, document: Document, playback: Playback) -> None:
        self._document, self._playback = document, playback
        self._drag: tuple[object, int, float] = (None, 0, 0.0)

    @property
    def step(self) -> int | None:
        return self._playback.live_step

    def changes_made(self) -> int:
        step = self.step or 0
        return sum(change.step <= step for change in self._document.experiment.bandit.changes)

    def moved_means(self) -> dict[int, float]:
        """What to show in place of the starting means."""
        return moved_means(self._document.experiment.bandit, self.step or 0)

    def set_mean(self, entry: int, mean: float, gesture: object = None) -> None:
        last_gesture, step, at = self._drag
        if gesture is None or gesture != last_gesture or time.monotonic() - at > GESTURE_SECONDS:
            step = self.step or 1  # otherwise one drag makes one change
        self._drag = gesture, step, time.monotonic()
        experiment = self._document.experiment
        bandit = with_mean_from(experiment.bandit, step, entry, mean)
        self._document.edit(experiment.but(bandit=bandit), gesture)
