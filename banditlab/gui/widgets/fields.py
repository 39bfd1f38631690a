"""The control for one declared parameter."""

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QMessageBox, QWidget

from banditlab.agents.formula.vocabulary import GLOSSARY
from banditlab.core import numerals
from banditlab.core.spec import Parameter
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.entry import Entry, LiveEntry, NarrowEntry

# Told the new value, or the ValueError from reading it, and whether it is part of a drag.
Changed = Callable[[Any, bool], None]


class Field(QWidget):
    def display(self, value: Any) -> None:
        raise NotImplementedError


class ChoiceField(Field):
    def __init__(self, parameter: Parameter, changed: Changed) -> None:
        super().__init__()
        choices = dict(parameter.choices or {})
        self.box = basics.chooser(parameter.label, choices, lambda value: changed(value, False))
        self.setLayout(basics.row(self.box))

    def display(self, value: Any) -> None:
        basics.select(self.box, value)


class FlagField(Field):
    def __init__(self, parameter: Parameter, changed: Changed) -> None:
        super().__init__()
        self.box = basics.named(QCheckBox(parameter.label), parameter.label)
        self.box.clicked.connect(lambda checked: changed(checked, False))
        self.setLayout(basics.row(self.box))

    def display(self, value: Any) -> None:
        self.box.setChecked(value)


class NumberField(Field):
    """A number or a list of them. A slider covers the usual range, and typing any value."""

    def __init__(self, parameter: Parameter, changed: Changed) -> None:
        super().__init__()
        self._parameter, self._changed = parameter, changed
        self.entry = (NarrowEntry if parameter.slider else Entry)(parameter.label, self._typed)
        self.entry.setPlaceholderText(parameter.blank)
        self.slider = None
        layout = basics.row(self.entry, gap=6)
        if parameter.slider:
            low, high = parameter.slider
            # About a hundred stops, on round numbers.
            self._per_unit = 10.0 ** -round(math.log10((high - low) / 150))
            self._per_unit = 1.0 if parameter.type is int else self._per_unit
            ends = (round(end * self._per_unit) for end in (low, high))
            self.slider = basics.slider(f"{parameter.label} slider", *ends)
            self.slider.valueChanged.connect(self._slid)
            layout.insertWidget(0, self.slider, 1)
        self.setLayout(layout)

    def _slid(self, position: int) -> None:
        self._changed(self._parameter.type(position / self._per_unit), True)

    def _typed(self, text: str) -> None:
        value: Any
        try:
            if self._parameter.blank and not text.strip():
                value = None
            elif self._parameter.type is tuple:
                value = tuple(map(numerals.read_number, numerals.split_row(text)))
            else:
                whole = self._parameter.type is int
                value = numerals.read_whole(text) if whole else numerals.read_number(text)
        except ValueError as error:
            value = error
        self._changed(value, False)

    def display(self, value: Any) -> None:
        values = value if isinstance(value, tuple) else () if value is None else (value,)
        self.entry.display("  ".join(map(numerals.exact, values)))
        if self.slider:
            low, high = self.slider.minimum(), self.slider.maximum()
            position = low if value is None else round(value * self._per_unit)
            with QSignalBlocker(self.slider):
                self.slider.setValue(min(max(position, low), high))


class FormulaField(Field):
    """Text that takes effect, or shows its mistake, as it is typed."""

    def __init__(self, parameter: Parameter, changed: Changed) -> None:
        super().__init__()
        self.entry = LiveEntry(parameter.label, lambda text: changed(text, True))
        glossary = "\n".join(
            f"{names}: {meaning}" for part in GLOSSARY.values() for names, meaning in part.items()
        )

        def explain() -> None:
            basics.message_box(self, "A formula can use:", glossary, QMessageBox.Icon.NoIcon).open()

        self.setLayout(
            basics.row(
                self.entry, basics.button("What a formula can use", explain, text="?"), gap=0
            )
        )

    def display(self, value: Any) -> None:
        self.entry.display(value)


def field_for(parameter: Parameter, changed: Changed) -> Field:
    kinds: dict[type, Callable[..., Field]] = {bool: FlagField, str: FormulaField}
    kind = ChoiceField if parameter.choices else kinds.get(parameter.type, NumberField)
    field = kind(parameter, changed)
    field.setToolTip(basics.tip(parameter.help))
    return field
