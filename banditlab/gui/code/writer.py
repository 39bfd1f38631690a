"""Code to type in, which keeps Python's indentation."""

import re
from collections.abc import Callable

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent, QTextCursor

from banditlab.gui.code.reader import CodeReader

INDENT = 4
OPENS_A_BLOCK = re.compile(r"[^#]*[:(\[{]\s*(#.*)?")
ENDS_A_BLOCK = re.compile(r"\s*(return|raise|pass|break|continue)\b.*")
Key = Qt.Key


class CodeWriter(CodeReader):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setAccessibleDescription("Tab indents. Escape leaves the editor.")
        self.set_writable(True)

    def set_writable(self, writable: bool) -> None:
        self.setReadOnly(not writable)
        self.setTabChangesFocus(not writable)
        self.setTextInteractionFlags(
            self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )

    def leave(self) -> None:
        """Since Tab does not."""
        self.window().focusNextChild()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """A dropped file is the window's to open."""
        return not source.hasUrls() and super().canInsertFromMimeData(source)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A message that appears below must not cover the line that it is about."""
        super().resizeEvent(event)
        if self.marked == self.textCursor().blockNumber() + 1:
            self.ensureCursorVisible()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cursor = self.textCursor()
        commanding = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        edit = None if self.isReadOnly() or commanding else _edit_for(event, cursor)
        if edit is None:
            super().keyPressEvent(event)
            return
        cursor.beginEditBlock()
        edit(cursor)
        cursor.endEditBlock()
        self.setTextCursor(cursor)


def _edit_for(event: QKeyEvent, cursor: QTextCursor) -> Callable[[QTextCursor], None] | None:
    key, before = event.key(), _before(cursor)
    if key in (Key.Key_Return, Key.Key_Enter):
        return _break_line
    if key == Key.Key_Backtab:
        return _unindent
    if key == Key.Key_Tab:
        return _unindent if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else _indent
    if key == Key.Key_Backspace and set(before) == {" "} and not cursor.hasSelection():
        return _unindent
    return None


def _before(cursor: QTextCursor) -> str:
    """The line's text, up to the cursor."""
    start = QTextCursor(cursor.block())
    start.setPosition(cursor.position(), QTextCursor.MoveMode.KeepAnchor)
    return start.selectedText()


def _break_line(cursor: QTextCursor) -> None:
    cursor.removeSelectedText()
    before = _before(cursor)
    margin = before[: len(before) - len(before.lstrip())]
    level = "\t" if "\t" in margin else " " * INDENT
    if OPENS_A_BLOCK.fullmatch(before):
        margin += level
    elif ENDS_A_BLOCK.fullmatch(before) and before.count("(") == before.count(")"):
        margin = margin.removesuffix(level)
    cursor.insertText(f"\n{margin}")


def _line_starts(cursor: QTextCursor) -> list[QTextCursor]:
    """A selection that ends at the start of a line leaves that line out."""
    document, start = cursor.document(), cursor.selectionStart()
    first, last = (
        document.findBlock(place).blockNumber()
        for place in (start, max(start, cursor.selectionEnd() - 1))
    )
    return [QTextCursor(document.findBlockByNumber(line)) for line in range(first, last + 1)]


def _indent(cursor: QTextCursor) -> None:
    for place in _line_starts(cursor) if cursor.hasSelection() else [cursor]:
        tabbed = place.block().text().startswith("\t")
        place.insertText("\t" if tabbed else " " * (INDENT - place.positionInBlock() % INDENT))


def _unindent(cursor: QTextCursor) -> None:
    for place in _line_starts(cursor):
        text = place.block().text()
        spaces = len(text) - len(text.lstrip(" "))
        for _ in range((spaces - 1) % INDENT + 1 if spaces else text.startswith("\t")):
            place.deleteChar()
