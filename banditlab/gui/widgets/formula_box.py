"""The box in which a formula is typed: one line of text that wraps, and grows to show it all."""

import math
from collections.abc import Callable

from PySide6.QtCore import QMimeData, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QSizePolicy, QTextEdit

from banditlab.gui.widgets.entry import Typing

MOST_LINES = 24  # room for the longest formula; a paste far beyond that scrolls


class FormulaBox(QTextEdit, Typing):
    """Commits at each pause in the typing. Reverting goes back to before all of it."""

    editingFinished = Signal()  # as a line's, so that discarding the box silences it

    def __init__(self, name: str, entered: Callable[[str], object]) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setObjectName("formula")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(2)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)
        self._entered = entered
        self._modified = False
        self._before: str | None = None
        self._pause = QTimer(self, singleShot=True, interval=250)
        self._pause.timeout.connect(self.commit)
        self.textChanged.connect(self._typed)
        self.editingFinished.connect(self.finish_typing)

    @property
    def applied(self) -> str:
        return self._shown

    def text(self) -> str:
        return self.toPlainText()

    def setText(self, text: str, /) -> None:
        with QSignalBlocker(self):  # it is not typing
            self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)
        self._modified = False

    def isModified(self) -> bool:
        return self._modified

    def setModified(self, modified: bool, /) -> None:
        self._modified = modified

    def retype(self, text: str) -> None:
        """Replace the text as if by typing, and commit it."""
        self.selectAll()
        self.insertPlainText(text)
        self.commit()

    def _typed(self) -> None:
        self._modified = True
        if self._before is None:
            self._before = self._shown
        self._pause.start()

    def finish_typing(self) -> None:
        self.commit()
        if not self._refused:  # from here on, it is the document's to undo
            self.document().clearUndoRedoStacks()
            self._before = None

    def display(self, text: str) -> None:
        if text != self.text():  # changed from elsewhere
            self._before = None
        super().display(text)

    def can_revert(self) -> bool:
        return self._before is not None

    def revert(self) -> None:
        assert self._before is not None
        before, self._before = self._before, None
        self._go_back_to(before)

    def sizeHint(self) -> QSize:
        line = self.fontMetrics().lineSpacing()
        text = min(math.ceil(self.document().size().height()), MOST_LINES * line)
        margins = self.contentsMargins()
        return QSize(4 * line, max(text, line) + margins.top() + margins.bottom())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(" ".join(source.text().splitlines()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.editingFinished.emit()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.selectAll()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() == Qt.FocusReason.PopupFocusReason:  # such as its own menu
            return
        if event.reason() != Qt.FocusReason.ActiveWindowFocusReason:
            cursor = self.textCursor()
            cursor.clearSelection()
            self.setTextCursor(cursor)
        self.editingFinished.emit()
