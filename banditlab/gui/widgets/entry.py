"""A line of text that reports finished edits."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QTableView

from banditlab.gui.widgets import basics


class Entry(QLineEdit):
    def __init__(self, name: str, entered: Callable[[str], object], style: str = "") -> None:
        super().__init__()
        basics.named(self, name, style)
        self._entered, self._shown = entered, ""
        self.editingFinished.connect(self.commit)

    def display(self, text: str) -> None:
        """Show the document's value."""
        self._shown = text
        if text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def commit(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._entered(self.text())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if not self.isModified() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                return False  # with nothing typed, undo belongs to the document
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """A text that is cut short must look it, or 0.5 would read as 0."""
        box = self.rect().adjusted(6, 0, -2, 0)
        if (
            self.hasFocus()
            or self.objectName() != "name"
            or self.fontMetrics().horizontalAdvance(self.text()) < box.width() - 4
        ):
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            elided = self.fontMetrics().elidedText(
                self.text(), Qt.TextElideMode.ElideRight, box.width()
            )
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, elided)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text() != self._shown:
            self.setText(self._shown)
            self._entered(self._shown)
        else:
            super().keyPressEvent(event)


def commit_typing() -> None:
    """Shortcuts do not move the focus, so what is typed would otherwise miss a run or a save."""
    if isinstance(focused := QApplication.focusWidget(), Entry):
        focused.commit()
    elif isinstance(focused, QLineEdit):  # perhaps a table's cell
        for table in focused.window().findChildren(QTableView):
            if table.isAncestorOf(focused):
                table.commitData(focused)
