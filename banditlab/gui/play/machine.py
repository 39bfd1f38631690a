"""One arm, as a slot machine to click."""

import math

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from banditlab.analysis.narration import number, reward_text
from banditlab.core.kernel import FloatArray
from banditlab.gui import theme

KEYS = "1234567890"


class Machine(QAbstractButton):
    def __init__(self, seat: int) -> None:
        super().__init__()
        self._seat, self._lines, self._paid, self._truth, self._best = seat, ["", ""], "", "", False
        self._turns = False
        self._pull = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=450)
        self._pull.valueChanged.connect(lambda: self.update())
        self.setMinimumSize(84, 128)
        self.setMaximumSize(190, 240)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        return QSize(170, 220)

    def display(self, rewards: FloatArray, waiting: int, truth: str, best: bool) -> None:
        mean = f"mean {number(float(rewards.mean()))}" if len(rewards) else ""
        pulls = f"{len(rewards)} pull{'s' * (len(rewards) != 1)}"
        self._lines = [f"{len(rewards)} paid, {waiting} due" if waiting else pulls, mean]
        self._paid = "…" if waiting else reward_text(rewards[-1]) if len(rewards) else "?"
        self._truth, self._best = truth, best
        self.setAccessibleName(
            f"Machine {self._seat + 1}: {', '.join(filter(None, [*self._lines, truth]))}"
        )
        self.update()

    def animate(self, reward: float | None) -> None:
        """Pull the lever. The reel turns only if it shows this reward, not another context's."""
        self._turns = reward is not None and self._paid == reward_text(reward)
        self._pull.stop()
        self._pull.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        moving = self._pull.state() == QVariantAnimation.State.Running
        phase, colours = self._pull.currentValue() if moving else 1.0, theme.colours()
        reel = phase if self._turns else 1.0
        lit = self._best or (self.isEnabled() and (self.underMouse() or self.hasFocus()))
        body, line = QRectF(self.rect()).adjusted(2, 2, -15, -2), self.fontMetrics().height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._lever(painter, body, math.sin(math.pi * min(1.0, 1.5 * phase)))
            painter.setPen(
                QPen(QColor(colours.accent if lit else colours.border), 2.5 if lit else 1.5)
            )
            painter.setBrush(QColor(colours.card))
            painter.drawRoundedRect(body, 12, 12)
            notes = [*self._lines, *[self._truth] * bool(self._truth)]
            window = body.adjusted(8, line + 16, -8, -len(notes) * line - 14)
            glow = QColor(colours.accent)
            glow.setAlpha(int(25 + 130 * (1 - reel)))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(glow)
            painter.drawRoundedRect(window, 8, 8)
            self._write(
                painter,
                QRectF(body.left(), 8, body.width(), line + 6),
                str(self._seat + 1),
                1.3,
                colours.text,
            )
            for place, text in enumerate(notes):
                box = QRectF(body.left(), window.bottom() + 7 + place * line, body.width(), line)
                self._write(painter, box, text, 1, colours.text if place == 2 else colours.muted)
            painter.setClipRect(window)
            drop = -0.35 * window.height() * max(0.0, 1 - 3 * reel) ** 2  # the reel comes to rest
            self._write(painter, window.translated(0, drop), self._paid, 2.3, colours.text)

    def _lever(self, painter: QPainter, body: QRectF, down: float) -> None:
        pivot = QPointF(body.right() + 7, body.center().y())
        knob = pivot + QPointF(0, body.height() * (0.55 * down - 0.3))
        painter.setPen(QPen(theme.ink("faint"), 3, c=Qt.PenCapStyle.RoundCap))
        painter.drawPolyline([pivot - QPointF(7, 0), pivot, knob])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.ink(1 if self.isEnabled() else "faint"))
        painter.drawEllipse(knob, 6, 6)

    def _write(self, painter: QPainter, box: QRectF, text: str, size: float, colour: str) -> None:
        font = self.font()
        fit = (box.width() - 10) / max(1, self.fontMetrics().horizontalAdvance(text))
        font.setPointSizeF(
            max(4.0, font.pointSizeF() * min(size, fit, box.height() / self.fontMetrics().ascent()))
        )
        font.setBold(size > 1)
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
