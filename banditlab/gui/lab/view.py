"""The Lab's layout."""

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QSplitter, QWidget

from banditlab.gui.document import Document
from banditlab.gui.lab.agents_panel import AgentsPanel
from banditlab.gui.lab.bandit_panel import BanditPanel
from banditlab.gui.lab.dashboard import Dashboard
from banditlab.gui.lab.scores import Scores
from banditlab.gui.lab.transport import Transport
from banditlab.gui.playback import Playback
from banditlab.gui.widgets import basics
from banditlab.plots.lab import PLOTS


class LabView(QWidget):
    def __init__(self, document: Document, playback: Playback) -> None:
        super().__init__()
        self._playback = playback
        self.transport = Transport(document, playback)
        self.bandit = BanditPanel(document, playback)
        self.dashboard = Dashboard(document, playback.results)
        self.scores = Scores()
        self.agents = AgentsPanel(document)
        middle = _splitter(Qt.Orientation.Vertical, (self.dashboard, 520), (self.scores, 115))
        self._splitters = [
            middle,
            _splitter(
                Qt.Orientation.Horizontal, (self.bandit, 255), (middle, 810), (self.agents, 285)
            ),
        ]
        layout = basics.column(self.transport, self._splitters[1], gap=8)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        playback.updated.connect(self._show_results)
        self._show_results()

    def _show_results(self) -> None:
        self.dashboard.display(self._playback.results)
        self.scores.display(self._playback.results)

    def save_layout(self, settings: QSettings) -> None:
        for place, splitter in enumerate(self._splitters):
            settings.setValue(f"lab/splitter{place}", splitter.saveState())
        for place, panel in enumerate(self.dashboard.panels):
            settings.setValue(f"lab/plot{place}", panel.plot)

    def restore_layout(self, settings: QSettings) -> None:
        for place, splitter in enumerate(self._splitters):
            splitter.restoreState(basics.stored_bytes(settings, f"lab/splitter{place}"))
        for place, panel in enumerate(self.dashboard.panels):
            plot = str(settings.value(f"lab/plot{place}"))
            if (
                plot in PLOTS
                and plot != panel.plot
                and PLOTS[plot].suits(self._playback.results.experiment)
            ):
                panel.choose(plot)


def _splitter(orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    """Extra room goes to the largest part."""
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=6)
    for place, (widget, size) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(place, size == max(size for _, size in parts))
    splitter.setSizes([size for _, size in parts])
    return splitter
