"""The main window: puts the parts together."""

from pathlib import Path

from PySide6.QtCore import QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QShowEvent
from PySide6.QtWidgets import QInputDialog, QMainWindow, QMessageBox

import banditlab
from banditlab.core import folders
from banditlab.experiment.edits import starting_example
from banditlab.gui import status, theme
from banditlab.gui.document import Document
from banditlab.gui.exporter import Exporter
from banditlab.gui.files import Files
from banditlab.gui.lab.view import LabView
from banditlab.gui.menus import Menus
from banditlab.gui.playback import Playback
from banditlab.gui.recovery import Recovery
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.entry import commit_typing

USUAL_SIZE = QSize(1500, 920)
WARM_UP_AFTER_MS = 100  # lets the first frame be drawn


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.settings = QSettings(
            str(folders.state() / "window.ini"), QSettings.Format.IniFormat, self
        )
        theme.apply(self._theme())
        self.document = Document(starting_example(), self)
        self.playback = Playback(self.document, self)
        self.files = Files(self, self.document, self.playback, self.settings)
        self.banner = basics.Banner()
        self.lab = LabView(self.document, self.playback)
        self.offer = basics.Banner()
        layout = basics.column(self.offer, self.banner, self.lab, gap=6)
        layout.setContentsMargins(8, 6, 8, 0)
        self.setCentralWidget(basics.holder(layout))
        self.status = status.Status()
        self.setStatusBar(self.status)
        self.exporter = Exporter(self, self.files, self.playback)
        self.recovery = Recovery(self.document, self.files, self)
        self.menus = Menus(self)

        self.playback.updated.connect(self._refresh)
        self.playback.failed.connect(self.banner.say)
        self.document.changed.connect(self.banner.hide)
        self.document.changed.connect(self._refresh)
        self.files.changed.connect(self._refresh)
        self.files.plots_shown = self.lab.dashboard.choices
        self.files.adopted.connect(self.lab.dashboard.show_documents_plots)
        self.files.said.connect(self.status.flash)
        self.files.warned.connect(self.banner.say)
        for panel in self.lab.dashboard.panels:
            panel.enlarge_requested.connect(self._refresh)
            self.exporter.serve(panel)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)

        if not self.restoreGeometry(basics.stored_bytes(self.settings, "geometry")):
            room = self.screen().availableSize()
            self.resize(room.boundedTo(USUAL_SIZE))
            if room.boundedTo(USUAL_SIZE) != USUAL_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.lab.restore_layout(self.settings)
        self.lab.transport.run.setFocus()
        self._refresh()
        self.recovery.offer(self.offer)

    def _refresh(self) -> None:
        # Qt would read "[*]" in a name as its own marker, unless doubled.
        self.setWindowTitle(f"{self.files.name.replace('[*]', '[*][*]')}[*] – BanditLab")
        self.setWindowModified(self.files.unsaved)
        results = self.playback.results
        under_way = not results.finished and (self.playback.busy or bool(results.agents))
        self.status.display(
            status.describe(self.playback), results.clock / results.plan.end if under_way else None
        )
        self.menus.refresh()

    def _theme(self) -> str:
        return str(self.settings.value("theme", "system"))

    def has_theme(self, name: str) -> bool:
        return self._theme() == name

    def set_theme(self, name: str) -> None:
        self.settings.setValue("theme", name)
        theme.apply(name)
        self.lab.agents.refresh()
        self.playback.updated.emit()

    def _follow_system_theme(self) -> None:
        self.set_theme(self._theme())

    def edit_title(self) -> None:
        experiment = self.document.experiment
        title, accepted = QInputDialog.getText(self, "BanditLab", "Title:", text=experiment.title)
        if accepted:
            self.document.edit(self.document.experiment.but(title=title.strip()[:200]))

    def about(self) -> None:
        text = "An offline lab for multi-armed and contextual bandits."
        QMessageBox.about(self, "About BanditLab", f"BanditLab {banditlab.__version__}\n\n{text}")

    def stop_work(self) -> None:
        """Wait for the threads. Deleting the window while one runs would abort the process."""
        self.playback.stop()
        self.recovery.stop()

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(WARM_UP_AFTER_MS, self, self.playback.start)

    def closeEvent(self, event: QCloseEvent) -> None:
        commit_typing()
        if not self.files.may_discard():
            event.ignore()
            return
        self.settings.setValue("geometry", self.saveGeometry())
        self.lab.save_layout(self.settings)
        self.settings.sync()
        self.recovery.forget()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        # Later, so that a prompt does not hold up the program that the file was dragged from.
        QTimer.singleShot(0, self, lambda: self.files.open_path(path))
