"""A table of values, described once for the screen, the terminal and CSV."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from banditlab.core.numerals import brief, with_margin


class Interval(NamedTuple):
    value: float
    margin: float  # of its 95% interval
    percent: bool = False


Cell = str | float | Interval


def cell_text(cell: Cell) -> str:
    if isinstance(cell, Interval):
        scale, unit = (100, "%") if cell.percent else (1, "")
        return (
            with_margin(scale * cell.value, scale * cell.margin, unit)
            if math.isfinite(cell.value)
            else "–"
        )
    return cell if isinstance(cell, str) else brief(cell, 4) if math.isfinite(cell) else "–"


class Report(NamedTuple):
    headings: list[str]
    rows: Sequence[Sequence[Cell]]

    def text(self, row: int) -> list[str]:
        return [cell_text(cell) for cell in self.rows[row]]
