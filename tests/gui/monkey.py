"""A seeded monkey that uses whatever is on screen, and checks that nothing goes wrong."""

import os
import random
import threading
from dataclasses import replace

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QMessageBox,
    QProgressDialog,
    QPushButton,
    QSlider,
    QTabBar,
    QToolButton,
    QTreeWidget,
    QWidget,
)

import banditlab
from banditlab.gui.plotting.view import ChartView
from banditlab.gui.widgets.entry import Entry
from banditlab.plots.lab import PLOTS

TEXTS = [
    "",
    "0",
    "1",
    "2",
    "3",
    "7",
    "40",
    "0,5",
    "0.05",
    "-1",
    "1e-9",
    "1e99",
    "x",
    "<b>&",
    "1 2",
    "redraw",
    "Q+c/N",
    "sqrt(Q)",
]
TABLES = [
    "0.2\n0.7\n0.4",
    "a\tb\n1\t0\n0.5\t2\n0\t1",
    "arm,reward\nA,1",
    "arm,reward,batch,context,propensity\n"
    + "".join(f"{n % 3},{n % 5 // 3},{n // 20},c{n % 2},0.33\n" for n in range(80)),
    "arm;reward\nA;1,5\nB;-2\nA;7\nB;-2",
]
KEYS = [
    Qt.Key.Key_Left,
    Qt.Key.Key_Down,
    Qt.Key.Key_Return,
    Qt.Key.Key_Plus,
    Qt.Key.Key_Tab,
    Qt.Key.Key_1,
    Qt.Key.Key_Delete,
]
CONTROLS = (QAbstractButton, QSlider, QComboBox, Entry, QAbstractItemView, ChartView, QTabBar)
MOST_PULLS = 3 * 10**5  # it shrinks anything larger, to keep moving


class Monkey:
    def __init__(self, window, folder, seed):
        self.window, self.folder, self.random = window, folder, random.Random(seed)
        self.trail = []
        window.files.ask_where = lambda _, suffix, *rest: folder / f"file.{suffix}"
        self._dismisser = QTimer(window, interval=10)  # for dialogs that block until answered
        # A timer does not fire inside its own slot, and an answer may open another dialog.
        self._dismisser.timeout.connect(lambda: QTimer.singleShot(0, window, self._answer_dialog))

    def play(self, actions):
        self._dismisser.start()
        for _ in range(actions):
            self.random.choices([self._use_control, self._use_command, self._open], [70, 28, 2])[
                0
            ]()
            experiment = self.window.document.experiment
            if experiment.steps * experiment.runs > MOST_PULLS:
                self.window.document.edit(
                    experiment.but(steps=min(experiment.steps, 200), runs=min(experiment.runs, 40))
                )
            QApplication.processEvents()
            self._answer_dialog()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.check()
        self._dismisser.stop()

    def check(self):
        """No plot is stale, and threads do not pile up."""
        window = self.window
        results = window.playback.results
        assert results.experiment == window.document.experiment, self.trail[-8:]
        assert window.lab.bandit.kind.currentData() == results.experiment.bandit.kind
        assert window.lab.bandit._shown[0] == results.experiment.bandit
        for panel in window.lab.dashboard.panels:
            if panel.isVisible():
                fresh = PLOTS[panel.plot].describe(results, panel.agents.currentIndex())
                drawn = [
                    [series.y.tobytes() for series in chart.series]
                    for chart in (fresh, panel.view.chart)
                ]
                assert drawn[0] == drawn[1], self.trail[-8:]
        if results.finished and self.random.random() < 0.1:
            again = banditlab.run(results.experiment.but(study=None))
            assert again.summary() == replace(results, study=None).summary(), self.trail[-8:]
        assert threading.active_count() < 12 + 3 * os.cpu_count()

    def _answer_dialog(self):
        if popup := QApplication.activePopupWidget():
            if isinstance(popup, QTreeWidget):
                for _ in range(self.random.randrange(34)):
                    QTest.keyClick(popup, Qt.Key.Key_Down)
                QTest.keyClick(popup, Qt.Key.Key_Return)
            popup.hide()
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            self.random.choice(dialog.buttons() or [QPushButton(dialog)]).click()
            dialog.hide()
        elif isinstance(dialog, QFileDialog):
            dialog.reject()
        elif isinstance(dialog, QDialog) and not isinstance(dialog, QProgressDialog):
            if hasattr(dialog, "work") and dialog.work.busy:
                return
            box = dialog.findChild(QDialogButtonBox)
            self.random.choice([button for button in box.buttons() if button.isEnabled()]).click()

    def _use_command(self):
        QApplication.clipboard().setText(self.random.choice(TABLES))
        actions = self.window.menus.actions
        rare = {
            "Light",
            "Dark",
            "Follow the System",
            "Presentation Mode",
            "Copy Plots",
            "Export Figure",
            "Manual",
        }
        names = [
            name
            for name in actions
            if name != "Quit" and (name not in rare or self.random.random() < 0.1)
        ]
        name = self.random.choice([*names, *["Run or Pause"] * 5, *["Lab"] * 2, "CSV"])
        self.trail.append(name)
        if name == "CSV":
            self._use_menu(self.window.menus.listings["Export CSV"])
        else:
            actions[name].trigger()

    def _use_menu(self, menu):
        menu.aboutToShow.emit()
        if actions := [
            action for action in menu.actions() if action.text() and "Figure" not in action.text()
        ]:
            self.random.choice(actions).trigger()

    def _open(self):
        self.trail.append("open")
        self.window.files.open_path(self.folder / self.random.choice(["file.json", "file.png"]))

    def _use_control(self):
        usable = [
            w
            for w in self.window.centralWidget().findChildren(QWidget)
            if isinstance(w, CONTROLS) and w.isVisible() and w.isEnabled()
        ]
        widget, choose = self.random.choice(usable), self.random.choice
        self.trail.append(f"{type(widget).__name__} {widget.accessibleName()}")
        if isinstance(widget, QToolButton) and widget.menu():
            self._use_menu(widget.menu())
        elif isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, QSlider):
            widget.setValue(self.random.randint(widget.minimum(), widget.maximum()))
        elif isinstance(widget, QComboBox):
            widget.setCurrentIndex(self.random.randrange(widget.count() or 1))
            if widget.count():
                widget.activated.emit(widget.currentIndex())
        elif isinstance(widget, Entry):
            widget.setFocus()
            widget.selectAll()
            QTest.keyClick(widget, Qt.Key.Key_Delete)
            QTest.keyClicks(widget, choose(TEXTS))
            if self.random.random() < 0.9:
                QTest.keyClick(widget, Qt.Key.Key_Return)
        else:
            surface = widget if isinstance(widget, QTabBar) else widget.viewport()
            place = QPoint(
                *(self.random.randrange(max(1, side)) for side in surface.size().toTuple())
            )
            QTest.mouseMove(surface, place)
            QTest.mouseClick(surface, Qt.MouseButton.LeftButton, pos=place)
            QTest.keyClick(widget, choose(KEYS))
