"""Four plots, each showing whichever the user picks."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QMenu, QSizePolicy, QWidget

from banditlab.engine.results import Results
from banditlab.experiment.views import PlotChoice
from banditlab.gui.document import Document
from banditlab.gui.plotting.panel import ChartPanel
from banditlab.gui.widgets import basics
from banditlab.plots.chart import Framing
from banditlab.plots.lab import GROUPS, PLOTS, dashboard, usual_plots


class PlotPanel(ChartPanel):
    def __init__(self, plot: str, document: Document, results: Results) -> None:
        self._document = document
        self.plot_menu = menu = QMenu()
        picker = basics.button("Choose the plot", menu, style="heading")
        agents = basics.chooser("Agent shown", {}, lambda _: self.display(self._results))
        agents.setMinimumContentsLength(10)
        agents.setMaximumWidth(260)
        for part in picker, agents:  # on a small screen they give way, rather than widen the window
            part.setMinimumWidth(50)
        picker.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        policy = agents.sizePolicy()
        policy.setHorizontalStretch(10)  # spare room goes to the name before the gap beside it
        agents.setSizePolicy(policy)
        super().__init__(picker, agents)
        self.plot, self._results, self._picker, self.agents = plot, results, picker, agents
        menu.aboutToShow.connect(self._list_plots)
        self.choose(plot)

    def _list_plots(self) -> None:
        self.plot_menu.clear()
        for group in GROUPS:
            self.plot_menu.addSeparator()
            for name, plot in group.items():
                if plot.suits(self._results.experiment):
                    basics.add_action(self.plot_menu, plot.title, partial(self._request, name))

    def _request(self, plot: str) -> None:
        self.choose(plot)
        if plot == "hindsight-regret":
            self._document.edit(self._document.experiment.but(hindsight=True))

    def choose(self, plot: str, log_x: bool = False, log_y: bool = False) -> None:
        self.set_plot(plot)
        self.display(self._results)
        self.view.reframe(Framing(log_x, log_y).fitted(self.view.chart))

    def set_plot(self, plot: str) -> None:
        self.plot = plot
        self._picker.setText(f"{PLOTS[plot].title}  ▾")
        self.agents.setVisible(PLOTS[plot].one_agent)

    def display(self, results: Results) -> None:
        self._results = results
        basics.set_items(self.agents, results.plan.agent_names)
        if not self.isHidden():
            self.view.display(PLOTS[self.plot].describe(results, self.agents.currentIndex()))


class Dashboard(QWidget):
    def __init__(self, document: Document, results: Results) -> None:
        super().__init__()
        self.panels = [
            PlotPanel(plot, document, results) for plot in usual_plots(results.experiment)
        ]
        self.enlarged: PlotPanel | None = None
        self._dictated = False
        self._across = 2
        self._results = results
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(6)
        for place, panel in enumerate(self.panels):
            grid.addWidget(panel, *divmod(place, 2))
            panel.enlarge.show()
            panel.enlarge_requested.connect(partial(self.toggle, panel))
        self.enlarge(None)

    def display(self, results: Results) -> None:
        usual = zip(
            usual_plots(self._results.experiment), usual_plots(results.experiment), strict=True
        )
        self._results = results
        for panel, (before, now) in zip(self.panels, usual, strict=True):
            if panel.plot == before != now or not PLOTS[panel.plot].suits(results.experiment):
                panel.set_plot(now)
            panel.display(results)

    def choices(self) -> list[PlotChoice]:
        framings = [(panel.plot, panel.view.framing) for panel in self.panels]
        return [PlotChoice(name=name, log_x=f.log_x, log_y=f.log_y) for name, f in framings]

    def show_documents_plots(self) -> None:
        """Its own choice or, after a document that made one, the usual plots again."""
        before, self._dictated = self._dictated, bool(self._results.experiment.plots)
        if before or self._dictated:
            self.enlarge(None)
            for panel, choice in zip(self.panels, dashboard(self._results.experiment), strict=True):
                panel.choose(choice.name, choice.log_x, choice.log_y)

    def set_narrow(self, narrow: bool) -> None:
        """In half the width, the first two plots stand one above the other."""
        self._across = 1 if narrow else 2
        self._grid.addWidget(self.panels[1], *divmod(1, self._across))
        self.enlarge(self.enlarged if self.enlarged in self._in_grid() else None)

    def _in_grid(self) -> list[PlotPanel]:
        return self.panels[: 2 * self._across]

    def toggle(self, panel: PlotPanel) -> None:
        self.enlarge(None if panel is self.enlarged else panel)

    def enlarge(self, chosen: PlotPanel | None) -> None:
        """Give one plot all the room, or with None share it again."""
        self.enlarged = chosen
        for panel in self.panels:
            panel.setHidden(panel not in ([chosen] if chosen else self._in_grid()))
            panel.set_enlarged(panel is chosen)
        used = divmod(self.panels.index(chosen), self._across) if chosen else None
        for line in 0, 1:
            self._grid.setRowStretch(line, used is None or used[0] == line)
            self._grid.setColumnStretch(line, used[1] == line if used else line < self._across)
        self.display(self._results)
