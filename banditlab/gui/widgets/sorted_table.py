"""A short table that the user can sort."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from banditlab.gui.widgets.table import Table
from banditlab.plots.chart import Ink

SORT_KEYS = Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter


class SortedTable(Table):
    """A click on a heading, or Space in its column, sorts up, then down, then not at all."""

    def __init__(self, name: str, values: Callable[[int], Sequence[Any]]) -> None:
        """`values` gives what a column's rows are sorted by. A row with None comes last."""
        super().__init__(name)
        self._values = values
        self._given: tuple[Sequence[str], Sequence[Sequence[str]], Sequence[Ink]] = (), (), ()
        self._column: int | None = None
        self._descending = False
        self.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.horizontalHeader().sectionDoubleClicked.connect(self._sort_by)
        self.horizontalHeader().sectionPressed.disconnect()  # which would select the column

    def show_rows(
        self, headings: Sequence[str], rows: Sequence[Sequence[str]], inks: Sequence[Ink]
    ) -> None:
        self._given = headings, rows, inks
        order = list(range(len(rows)))
        if self._column is not None:
            values = self._values(self._column)
            known = [row for row in order if values[row] is not None]
            known.sort(key=values.__getitem__, reverse=self._descending)
            order = known + [row for row in order if values[row] is None]
        self.display(headings, len(rows), lambda at: rows[order[at]], [inks[row] for row in order])

    def unsort(self) -> None:
        self._column, self.rows.marks = None, {}

    def _sort_by(self, column: int) -> None:
        again = column == self._column
        self._column = None if again and self._descending else column
        self._descending = again and not self._descending
        self.rows.marks = {} if self._column is None else {column: "↓" if self._descending else "↑"}
        self.clearSelection()  # its row now holds something else
        self.show_rows(*self._given)
        self.horizontalHeader().viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in SORT_KEYS and self.currentIndex().isValid():
            self._sort_by(self.currentIndex().column())
        else:
            super().keyPressEvent(event)
