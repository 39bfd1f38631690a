"""A card that holds a chart, with its title and its options."""

import html
from dataclasses import replace
from typing import cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QMenu, QWidget

from banditlab.gui import theme
from banditlab.gui.plotting.view import ChartView
from banditlab.gui.widgets import basics
from banditlab.plots.chart import Ink, Outline

MOST_LEGEND_ENTRIES = 12


class ChartPanel(basics.Card):
    enlarge_requested = Signal()

    def __init__(self, *heading: QWidget) -> None:
        super().__init__()
        self.view = view = ChartView()
        self.menu = menu = QMenu()
        self._log_x = basics.add_action(menu, "Log &X Axis", self._set_scales)
        self._log_y = basics.add_action(menu, "Log &Y Axis", self._set_scales)
        self._log_x.setCheckable(True)
        self._log_y.setCheckable(True)
        self._show_all = basics.button(
            "Undo the zoom", self._unzoom, text="Show all", style="muted"
        )
        self.enlarge = basics.button(
            "Enlarge or restore the plot", self.enlarge_requested.emit, "enlarge"
        )
        self.enlarge.hide()  # until someone listens
        options = basics.button("Plot options", menu, "more")
        self._legend = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True, indent=6)
        self._legend.hide()
        view.displayed.connect(self._show_legend)
        top = basics.row(*heading, basics.STRETCH, self._show_all, self.enlarge, options, gap=2)
        self.setLayout(basics.column(top, self._legend, view, margin=4, gap=0))
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(lambda at: menu.popup(view.mapToGlobal(at)))
        view.double_clicked.connect(self.enlarge_requested)
        view.reframed.connect(self._follow_framing)
        menu.aboutToShow.connect(self._follow_framing)
        self._follow_framing()

    @classmethod
    def titled(cls, *more: QWidget) -> "ChartPanel":
        """A panel that is headed by its chart's own title."""
        title = basics.label(style="heading")
        title.setContentsMargins(6, 0, 10, 0)
        title.setMinimumWidth(40)
        panel = ChartPanel(title, *more)
        panel.view.displayed.connect(lambda: title.setText(panel.view.chart.title))
        return panel

    def set_enlarged(self, enlarged: bool) -> None:
        self.enlarge.setIcon(theme.icon("shrink" if enlarged else "enlarge"))

    def _show_legend(self) -> None:
        chart, entries = self.view.chart, []
        for text, ink in chart.legend()[:MOST_LEGEND_ENTRIES] if chart.keyed else ():
            colour = ink if str(ink).startswith("#") else theme.ink(cast(Ink, ink)).name()
            pale = any(
                s.label == text and getattr(s, "pale", isinstance(s, Outline)) for s in chart.series
            )
            colour = f"#70{str(colour)[1:]}" if pale else colour
            words = html.escape(text[:40]).replace(" ", "&nbsp;")
            entries.append(f"<span style='color: {colour}'>■</span>&nbsp;{words}")
        basics.say(self._legend, " &nbsp; ".join(entries))

    def _set_scales(self) -> None:
        log_x, log_y = self._log_x.isChecked(), self._log_y.isChecked()
        self.view.reframe(replace(self.view.framing, log_x=log_x, log_y=log_y, zoom=None))

    def _unzoom(self) -> None:
        self.view.reframe(replace(self.view.framing, zoom=None))

    def _follow_framing(self) -> None:
        framing = self.view.framing
        self._log_x.setChecked(framing.log_x)
        self._log_y.setChecked(framing.log_y)
        self._log_x.setEnabled(self.view.chart.x.names is None)
        self._log_y.setEnabled(self.view.chart.y.names is None)
        self._show_all.setVisible(framing.zoom is not None)
