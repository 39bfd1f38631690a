"""The line from 0 to 1 on which a uniform draw decides: the ε coin, or a choice by chance."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from banditlab.gui import theme
from banditlab.plots.chart import Ink

Segment = tuple[float, str, bool]  # its share of the line, its label, and whether the draw is in it


class Gauge(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._segments: list[Segment] = []
        self._draw = 0.0
        self._ink: Ink = 0

    def display(self, segments: list[Segment], draw: float, ink: Ink) -> None:
        self._segments, self._draw, self._ink = segments, draw, ink
        self.setFixedHeight(self.fontMetrics().height() + 14)
        self.setAccessibleName(f"The draw was {draw:.3f}")
        self.setVisible(bool(segments))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            width, left = self.width() - 12, 6.0
            for share, text, hit in self._segments:
                box = QRectF(left, 9, max(0.3, share * width - 1), self.height() - 9)
                colour = theme.ink(self._ink if hit else "faint")
                colour.setAlpha(130 if hit else 50)
                painter.fillRect(box, colour)
                if painter.fontMetrics().horizontalAdvance(text) < box.width():
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
                left += share * width
            x = 6 + self._draw * width
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.ink("strong"))
            painter.drawPolygon(QPolygonF([QPointF(x - 6, 0), QPointF(x + 6, 0), QPointF(x, 11)]))
