"""The bar with Run, Step, Reset, the speed and the experiment's size."""

import math
from typing import Any

from PySide6.QtWidgets import QWidget

from banditlab.core.numerals import brief
from banditlab.experiment.document import Experiment
from banditlab.gui import theme
from banditlab.gui.document import Document
from banditlab.gui.playback import FASTEST, Playback, steps_a_second
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.entry import commit_typing
from banditlab.gui.widgets.form import Form


class Transport(QWidget):
    def __init__(self, document: Document, playback: Playback) -> None:
        super().__init__()
        self._document, self._playback = document, playback
        self.run = basics.button("Run or pause (Ctrl+R)", self._run, "run", "Run", "primary")
        self.step = basics.button("Take one step (Ctrl+T)", self._step, "step", "Step")
        self.reset = basics.button(
            "Back to step 0 (Ctrl+Shift+R)", playback.reset, "reset", "Reset"
        )
        self.speed = basics.slider("Speed", 0, FASTEST)
        self.speed.setFixedWidth(140)
        self.speed.valueChanged.connect(self._set_speed)
        self._pace = basics.label(style="muted")
        self.size_form = Form(Experiment.parameters(), self._resize, across=True)
        self.size_form.error.setWordWrap(False)
        self.size_form.error.setMinimumWidth(40)
        controls = basics.row(self.run, self.step, self.reset, gap=4)
        speed = basics.row(basics.label("Speed"), self.speed, self._pace, gap=8)
        line = basics.row(controls, speed, basics.STRETCH, self.size_form, gap=18)
        line.setStretch(2, 1)
        self.setLayout(basics.column(line, basics.row(basics.STRETCH, self.size_form.error), gap=0))
        playback.updated.connect(self._follow)
        self.speed.setValue(playback.speed)

    def nudge_speed(self, by: int) -> None:
        self.speed.setValue(self.speed.value() + by)

    def _run(self) -> None:
        commit_typing()
        self._playback.run_or_pause()

    def _step(self) -> None:
        commit_typing()
        self._playback.step()

    def _resize(self, values: dict[str, Any], gesture: object) -> None:
        self._document.edit(self._document.experiment.but(**values), gesture)

    def _set_speed(self, speed: int) -> None:
        self._playback.set_speed(speed)
        self._follow()

    def _follow(self) -> None:
        playback, experiment = self._playback, self._document.experiment
        state = "pause" if playback.busy else "run"
        if self.run.text() != state.title() or not self.isVisible():
            self.run.setText(state.title())
            self.run.setIcon(theme.icon(state, "#FFFFFF"))
        self.step.setEnabled(not playback.results.finished)
        pace = steps_a_second(playback.speed, experiment.steps)
        unit = "step/s" if pace < 1.05 else "steps/s"
        self._pace.setText("flat out" if pace == math.inf else f"{brief(pace, 2)} {unit}")
        self.size_form.display(dict(experiment))
        metrics = self.fontMetrics()
        self.run.setMinimumWidth(metrics.horizontalAdvance("Pause") + 60)
        for key, field in self.size_form.fields.items():
            field.setFixedWidth(
                metrics.horizontalAdvance(f"{max(getattr(experiment, key), 10**5):,}") + 20
            )
