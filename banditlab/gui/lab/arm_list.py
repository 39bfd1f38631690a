"""A list of arms, each with a picture of its distribution and its mean."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractListModel, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from banditlab.bandits.arms import Arm
from banditlab.core.numerals import brief
from banditlab.gui import theme
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.table import ROOT, AnyIndex

SCALE_SAMPLE = 200  # arms that set the shared scale of the pictures


class _Arms(QAbstractListModel):
    arms: Sequence[Arm] = ()
    names: Sequence[str] = ()
    scale = (0.0, 1.0)

    def rowCount(self, parent: AnyIndex = ROOT) -> int:
        return len(self.arms)

    def data(self, index: AnyIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            arm = self.arms[index.row()]
            return f"{self.names[index.row()]}: {arm.title}, mean {brief(arm.expected())}"
        return None


class _ArmPainter(QStyledItemDelegate):
    def __init__(self, model: _Arms) -> None:
        super().__init__(model)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: AnyIndex) -> QSize:
        return QSize(120, option.fontMetrics.height() + 11)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        arm, colours, metrics = self._model.arms[index.row()], theme.colours(), option.fontMetrics
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            tint = QColor(colours.accent)
            tint.setAlpha(70 if option.state & QStyle.StateFlag.State_HasFocus else 35)
            painter.fillRect(option.rect, tint)
        painter.setOpacity(0.35 if arm.hidden else 1)
        box = QRectF(option.rect).adjusted(5, 0, -5, 0)
        longest = max(map(metrics.horizontalAdvance, self._model.names[:SCALE_SAMPLE]))
        name_width = min(
            max(longest, metrics.horizontalAdvance(self._model.names[-1])), box.width() / 3
        )
        name = metrics.elidedText(
            self._model.names[index.row()], Qt.TextElideMode.ElideRight, int(name_width) + 1
        )
        painter.setPen(QColor(colours.text))
        middle = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
        painter.drawText(box, middle, name)
        painter.drawText(
            box,
            middle | Qt.AlignmentFlag.AlignRight,
            brief(round(arm.expected(), 3) or arm.expected(), 4),
        )
        self._picture(
            painter,
            arm,
            box.adjusted(name_width + 10, 3, -metrics.horizontalAdvance("-0.000") - 10, -4),
        )
        painter.restore()

    def _picture(self, painter: QPainter, arm: Arm, box: QRectF) -> None:
        shape, colour = arm.shape(), theme.ink("faint")
        xs = np.interp(shape.x, self._model.scale, (box.left(), box.right())).tolist()
        heights = shape.y / (shape.y.max() if shape.continuous or len(xs) > 2 else 1)
        ys = (box.bottom() - box.height() * heights).tolist()
        painter.setPen(QColor(theme.colours().border))
        painter.drawLine(box.bottomLeft(), box.bottomRight())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if shape.continuous:
            outline = [QPointF(x, y) for x, y in zip(xs, ys, strict=True)]
            colour.setAlpha(110)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawPolygon(
                QPolygonF([QPointF(xs[0], box.bottom()), *outline, QPointF(xs[-1], box.bottom())])
            )
        else:
            for x, y in zip(xs, ys, strict=True):
                painter.fillRect(QRectF(x - 2, y, 4, box.bottom() - y), colour)
        mean = float(np.interp(arm.expected(), self._model.scale, (box.left(), box.right())))
        painter.setPen(QPen(theme.ink("strong"), 1.5))
        painter.drawLine(QPointF(mean, box.top() + 2), QPointF(mean, box.bottom()))


class ArmList(QListView):
    def __init__(self, name: str) -> None:
        super().__init__(uniformItemSizes=True)
        basics.named(self, name, "plain")
        self._arms = _Arms(self)
        self.setModel(self._arms)
        self.setItemDelegate(_ArmPainter(self._arms))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setToolTip("Each arm's rewards, on one scale. The stroke and the number are its mean.")
        self.setMinimumHeight(90)

    @property
    def current(self) -> int:
        return max(0, self.currentIndex().row())

    def select(self, row: int) -> None:
        self.setCurrentIndex(self._arms.index(min(row, len(self._arms.arms) - 1)))

    def display(self, arms: Sequence[Arm], names: Sequence[str]) -> None:
        model, row, resized = self._arms, self.current, len(arms) != len(self._arms.arms)
        if resized:
            model.beginResetModel()
        model.arms, model.names = arms, names
        xs = np.concatenate([arm.shape().x for arm in arms[:: -(-len(arms) // SCALE_SAMPLE)]])
        low, high = float(xs.min()), float(xs.max())
        model.scale = (low, high) if low < high else (low - 1, high + 1)
        if resized:
            model.endResetModel()
            if self.selectionMode() != QListView.SelectionMode.NoSelection:
                self.select(row)
        self.viewport().update()
