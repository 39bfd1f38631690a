"""The Add menu: every agent, grouped by idea, with a sentence on each."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from banditlab.agents import CATALOGUE, READY_MADE
from banditlab.agents.base import Agent
from banditlab.gui import theme


class AgentPicker(QTreeWidget):
    """A list in a popup, since a menu cannot show this many entries with their sentences."""

    def __init__(self, parent: QWidget, picked: Callable[[Agent], None]) -> None:
        super().__init__(parent)
        self.setWindowFlags(Qt.WindowType.Popup)
        self.setAccessibleName("Agents to add")
        self._picked, self._picking = picked, False
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setItemsExpandable(False)
        self.setRootIsDecorated(False)
        self.setMouseTracking(True)
        self.setIndentation(12)
        self.setStyleSheet("QTreeView::item { padding: 2px 6px; }")
        bold = self.font()
        bold.setBold(True)
        for group, agents in CATALOGUE.items():
            heading = QTreeWidgetItem(self, [group])
            heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
            heading.setFont(0, bold)
            for title, agent in agents.items():
                QTreeWidgetItem(heading, [title, agent.sentence()]).setForeground(
                    1, theme.ink("faint")
                )
        self.expandAll()
        self.itemEntered.connect(self.setCurrentItem)
        for chosen in self.itemClicked, self.itemActivated:
            chosen.connect(self._pick)

    def pop_up(self, under: QWidget) -> None:
        corner, window = under.mapToGlobal(under.rect().bottomRight()), under.window()
        for column in 0, 1:
            self.resizeColumnToContents(column)
        width = min(self.columnWidth(0) + self.sizeHintForColumn(1) + 30, window.width() - 20)
        height = min(760, window.geometry().bottom() - corner.y() - 8)
        self.setGeometry(corner.x() - width, corner.y() + 2, width, max(200, height))
        self.setCurrentIndex(self.model().index(0, 0, self.model().index(0, 0)))
        self.show()
        self.setFocus()

    def _pick(self, item: QTreeWidgetItem) -> None:
        if self.isVisible() and item.parent() is not None:
            self._picking = True  # which may ask a question, and it must outlive that
            self.hide()
            self._picked(READY_MADE[item.text(0)])
            self.deleteLater()

    def event(self, event: QEvent) -> bool:
        clicked = isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress
        if clicked or (isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape):
            self.hide()  # clicks on the list itself go to its viewport, not here
            event.accept()
            return True
        return super().event(event)

    def hideEvent(self, event: QHideEvent) -> None:
        if not self._picking:
            self.deleteLater()
