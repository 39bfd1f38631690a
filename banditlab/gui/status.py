"""The status bar: how far the run has got."""

from PySide6.QtWidgets import QProgressBar, QStatusBar

from banditlab.gui.widgets import basics

LONG_SECONDS = 10


def time_left(seconds: float) -> str:
    """To end a status with, where the wait is long. It is rounded so as not to flicker."""
    if seconds < LONG_SECONDS:
        return ""
    if seconds < 90:
        wait = f"{round(seconds / 5) * 5} seconds"
    elif seconds < 90 * 60:
        wait = f"{round(seconds / 60)} minutes"
    else:
        wait = f"{round(seconds / 3600):,} hours"
    return f". About {wait} left: lower Runs to wait less."


class Status(QStatusBar):
    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self.text = basics.label(style="muted")
        self.text.setMinimumWidth(1)
        self._bar = basics.named(QProgressBar(textVisible=False), "Progress", "thin")
        self._bar.setFixedWidth(180)
        self.addWidget(self.text, 1)
        self.addPermanentWidget(self._bar)
        self.setContentsMargins(6, 0, 8, 2)

    def display(self, text: str, done: float | None) -> None:
        self.text.setText(text)
        self._bar.setVisible(done is not None)
        self._bar.setUpdatesEnabled(False)  # or it would repaint the whole window there and then
        self._bar.setValue(int(100 * (done or 0)))
        self._bar.setUpdatesEnabled(True)

    def flash(self, text: str) -> None:
        self.showMessage(text, 3000)
