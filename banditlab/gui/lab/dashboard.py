"""Four plots, each showing whichever the user picks."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from banditlab.engine.results import Results
from banditlab.gui.plotting.panel import ChartPanel
from banditlab.gui.widgets import basics
from banditlab.plots.chart import Framing
from banditlab.plots.lab import DASHBOARD, PLOTS


class PlotPanel(ChartPanel):
    def __init__(self, plot: str, results: Results) -> None:
        menu = QMenu()
        picker = basics.button("Choose the plot", menu, style="heading")
        agents = basics.chooser("Agent shown", {}, lambda _: self.display(self._results))
        agents.setMinimumContentsLength(10)
        agents.setMaximumWidth(260)
        super().__init__(picker, agents)
        self.plot, self._results, self._picker, self.agents = plot, results, picker, agents
        for name, choice in PLOTS.items():
            basics.add_action(menu, choice.title, partial(self.choose, name))
        self.choose(plot)

    def choose(self, plot: str) -> None:
        self.plot = plot
        self._picker.setText(f"{PLOTS[plot].title}  ▾")
        self.agents.setVisible(PLOTS[plot].one_agent)
        self.view.reframe(Framing())
        self.display(self._results)

    def display(self, results: Results) -> None:
        self._results, names = results, results.plan.agent_names
        if names != [self.agents.itemText(i) for i in range(self.agents.count())]:
            chosen = min(max(0, self.agents.currentIndex()), len(names) - 1)
            self.agents.clear()
            self.agents.addItems(names)
            self.agents.setCurrentIndex(chosen)
        if not self.isHidden():
            self.view.display(PLOTS[self.plot].describe(results, self.agents.currentIndex()))


class Dashboard(QWidget):
    def __init__(self, results: Results) -> None:
        super().__init__()
        self.panels = [PlotPanel(plot, results) for plot in DASHBOARD]
        self.enlarged: PlotPanel | None = None
        self._results = results
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(6)
        for place, panel in enumerate(self.panels):
            grid.addWidget(panel, *divmod(place, 2))
            panel.enlarge_requested.connect(partial(self.toggle, panel))
        self.enlarge(None)

    def display(self, results: Results) -> None:
        self._results = results
        for panel in self.panels:
            panel.display(results)

    def shown(self) -> list[ChartPanel]:
        return [panel for panel in self.panels if not panel.isHidden()]

    def toggle(self, panel: PlotPanel) -> None:
        self.enlarge(None if panel is self.enlarged else panel)

    def enlarge(self, chosen: PlotPanel | None) -> None:
        """Give one plot all the room, or with None share it again."""
        self.enlarged = chosen
        for panel in self.panels:
            panel.setHidden(chosen is not None and panel is not chosen)
            panel.set_enlarged(panel is chosen)
        used = divmod(self.panels.index(chosen), 2) if chosen else None
        for line in 0, 1:
            self._grid.setRowStretch(line, used is None or used[0] == line)
            self._grid.setColumnStretch(line, used is None or used[1] == line)
        self.display(self._results)
