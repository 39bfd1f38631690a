"""The status bar: how far the run has got."""

from PySide6.QtWidgets import QProgressBar, QStatusBar

from banditlab.gui.playback import Playback
from banditlab.gui.widgets import basics


def describe(playback: Playback) -> str:
    results = playback.results
    steps, runs = results.experiment.steps, results.experiment.runs
    if playback.preparing:
        return "Preparing the engine. This is slow only the first time…"
    if results.finished:
        return f"Finished {runs:,} run{'s' * (runs > 1)}. Change any setting to see its effect."
    if not results.agents and not playback.busy:
        return "Press Run to start."
    state = "Running" if playback.running else "Recomputing" if playback.busy else "Paused"
    if results.clock < steps:
        first = results.plan.cohort_runs
        among = f", in the first {first:,} of {runs:,} runs" if first < runs else ""
        return f"{state}: step {results.clock:,} of {steps:,}{among}"
    return f"{state}: {results.plan.finished_runs(results.clock):,} of {runs:,} runs finished"


class Status(QStatusBar):
    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self.text = basics.label(style="muted")
        self._bar = basics.named(QProgressBar(textVisible=False), "Progress", "thin")
        self._bar.setFixedWidth(180)
        self.addWidget(self.text, 1)
        self.addPermanentWidget(self._bar)
        self.setContentsMargins(6, 0, 8, 2)

    def display(self, text: str, done: float | None) -> None:
        self.text.setText(text)
        self._bar.setVisible(done is not None)
        self._bar.setValue(int(100 * (done or 0)))

    def flash(self, text: str) -> None:
        self.showMessage(text, 3000)
