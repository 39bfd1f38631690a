"""A form made from a spec's parameter declarations."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from pydantic import ValidationError
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from banditlab.core.spec import Parameter
from banditlab.experiment import errors
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.fields import Field, field_for

# Makes the edit, given the new values and the gesture, or raises ValueError.
Apply = Callable[[dict[str, Any], object], None]


def in_words(error: ValueError, subject: str = "This") -> str:
    """A refused value, as a sentence to show beside its field."""
    if not isinstance(error, ValidationError):
        return str(error)
    cause = errors.cause(errors.mistakes(error)[0])
    return f"{subject} {cause}" if cause[0].islower() else cause


class Form(QWidget):
    def __init__(
        self, parameters: Mapping[str, Parameter], apply: Apply, across: bool = False
    ) -> None:
        """`across` puts the fields in one line, and leaves placing `error` to the caller."""
        super().__init__()
        self.parameters, self._apply = parameters, apply
        self.fields: dict[str, Field] = {}
        self.error = basics.label(style="error", wrap=True)
        self._labels: dict[str, QLabel] = {}
        self._values: dict[str, Any] = {}
        self._refused: dict[str, Any] = {}  # may become valid along with another field
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(8)
        grid.setVerticalSpacing(3)
        self._across = across
        for place, (key, parameter) in enumerate(parameters.items()):
            self.fields[key] = field = field_for(parameter, partial(self._changed, key))
            full_width = parameter.type in (bool, str) and not parameter.choices
            self._labels[key] = name = basics.label("" if full_width else parameter.label)
            name.setToolTip(field.toolTip())
            if across:
                grid.addWidget(name, 0, 2 * place)
                grid.addWidget(field, 0, 2 * place + 1)
            elif full_width:
                grid.addWidget(name, 2 * place, 0)
                grid.addWidget(field, 2 * place, 0, 1, 2)
            else:
                grid.addWidget(name, 2 * place, 0)
                grid.addWidget(field, 2 * place, 1)
        if not across:
            grid.setColumnStretch(1, 1)
            grid.addWidget(self.error, 1, 0, 1, 2)
        self.error.setWordWrap(not across)
        self.error.hide()

    def display(self, values: Mapping[str, Any], unused: Collection[str] = ()) -> None:
        for key, field in self.fields.items():
            field.setVisible(key not in unused)
            self._labels[key].setVisible(key not in unused)
        mine = {key: values[key] for key in self.fields}
        if mine != self._values:
            self._values = mine
            self._refresh()

    def _refresh(self) -> None:
        self._refused = {}
        basics.say(self.error, "")
        for key, field in self.fields.items():
            field.display(self._values[key])

    def _changed(self, key: str, value: Any, dragged: bool) -> None:
        if isinstance(value, ValueError):
            self._refuse(key, value)
            return
        refused: list[ValueError] = []
        for values in self._refused | {key: value}, {key: value}:
            try:
                self._apply(values, (id(self), key) if dragged else None)
            except ValueError as error:
                refused.append(error)
            else:
                self._refresh()
                return
        self._refused[key] = value
        self._refuse(key, refused[-1])

    def _refuse(self, key: str, error: ValueError) -> None:
        if not self._across:
            self._grid.addWidget(self.error, 2 * list(self.fields).index(key) + 1, 0, 1, 2)
        blamed = errors.blamed_key(error) if isinstance(error, ValidationError) else key
        basics.say(
            self.error, in_words(error, self.parameters.get(blamed, self.parameters[key]).label)
        )
