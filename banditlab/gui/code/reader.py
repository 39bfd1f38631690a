"""Code to read: highlighted, numbered and wrapped, with one line that can be marked."""

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from banditlab.gui import theme
from banditlab.gui.code.highlighter import Highlighter
from banditlab.gui.widgets import basics

MARK = QColor(255, 70, 60, 55)  # reads on both themes
GAP = 6  # on each side of the numbers


class CodeReader(QPlainTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._numbers = _Numbers(self)
        self._highlighter = Highlighter(self.document())
        basics.named(self, name, "code")
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse
            | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setTabChangesFocus(True)
        layout = self.document().defaultTextOption()
        layout.setTextDirection(Qt.LayoutDirection.LeftToRight)
        self.document().setDefaultTextOption(layout)
        self.blockCountChanged.connect(self._fit_numbers)
        self.updateRequest.connect(lambda *_: self._numbers.update())

    def display(self, text: str) -> None:
        """The reader keeps their place."""
        if text != self.toPlainText():
            place = self.verticalScrollBar().value()
            self.setPlainText(text)
            self.verticalScrollBar().setValue(place)

    @property
    def marked(self) -> int | None:
        return next((mark.cursor.blockNumber() + 1 for mark in self.extraSelections()), None)

    def mark(self, line: int | None) -> None:
        """Tint a line, counted from 1. The mark moves with it as the text is edited."""
        marks = []
        if line:
            mark = QTextEdit.ExtraSelection()
            mark.format.setBackground(MARK)
            mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            mark.cursor = self._start_of(line)
            marks.append(mark)
        self.setExtraSelections(marks)

    def go_to(self, line: int) -> None:
        """Mark it, and put the cursor there."""
        self.mark(line)
        cursor = self._start_of(line)
        text = cursor.block().text()
        cursor.setPosition(cursor.position() + len(text) - len(text.lstrip()))
        self.setTextCursor(cursor)
        self.centerCursor()

    def _start_of(self, line: int) -> QTextCursor:
        return QTextCursor(self.document().findBlockByNumber(min(line, self.blockCount()) - 1))

    def _fit_numbers(self) -> None:
        digit = self.fontMetrics().horizontalAdvance("0")
        width = max(2, len(str(self.blockCount()))) * digit + 2 * GAP
        self.setViewportMargins(width, 0, 0, 0)
        inside = self.contentsRect()
        self._numbers.setGeometry(inside.x(), inside.y(), width, inside.height())

    def paint_numbers(self, painter: QPainter) -> None:
        block, marked, colours = self.firstVisibleBlock(), self.marked, theme.colours()
        painter.setFont(self.font())
        while block.isValid():
            top = self.blockBoundingGeometry(block).translated(self.contentOffset()).top()
            if top > self.height():
                break
            line = block.blockNumber() + 1
            painter.setPen(QColor(colours.error if line == marked else colours.muted))
            box = QRectF(0, top, self._numbers.width() - GAP, self.fontMetrics().height())
            painter.drawText(box, Qt.AlignmentFlag.AlignRight, str(line))
            block = block.next()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_numbers()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.setTabStopDistance(self.fontMetrics().horizontalAdvance(" " * 8))  # as in Python
            self._fit_numbers()
        elif event.type() == QEvent.Type.PaletteChange:
            self._highlighter.rehighlight()


class _Numbers(QWidget):
    def __init__(self, reader: CodeReader) -> None:
        super().__init__(reader)
        self._reader = reader

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._reader.paint_numbers(painter)
