"""A form made from a spec's parameter declarations."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from pydantic import ValidationError
from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QApplication, QGridLayout, QLabel, QWidget

from banditlab.core.spec import Parameter
from banditlab.experiment import errors
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.fields import Field, QuestionError, field_for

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
        # Values stay in their boxes when refused, as they may become valid along with another.
        self._refused: dict[str, Any] = {}
        self._reasons: dict[str, ValueError] = {}
        self._excused: str | None = None  # unexplained while the user is on the way to that other
        self._applying = False
        self._given: dict[str, Any] = {}  # the values, with those that it has no field for
        self._dropped: dict[str, Any] = {}  # a formula's parameters, in case their names come back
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
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        # Queued, since the focus also moves while a form is being destroyed.
        app.focusChanged.connect(self._follow_focus, Qt.ConnectionType.QueuedConnection)

    def display(self, values: Mapping[str, Any], unused: Collection[str] = ()) -> None:
        for key, field in self.fields.items():
            field.setVisible(key not in unused)
            self._labels[key].setVisible(key not in unused)
        self._dropped = {k: v for k, v in (self._dropped | self._given).items() if k not in values}
        self._given = dict(values)
        mine = {key: values[key] for key in self.fields}
        if mine != self._values or self._refused.keys() & unused:
            self._values = mine
            if not self._applying:
                self._refused, self._dropped = {}, {}
                self._refresh()

    def finish_typing(self) -> None:
        if self._excused:
            self._excused = None
            self._explain()

    @Slot()
    def _follow_focus(self) -> None:
        if self._excused and not _has_focus_within(self):
            self.finish_typing()

    def _refresh(self) -> None:
        for key, field in self.fields.items():
            if key not in self._refused:
                field.display(self._values[key])
        self._explain()

    def _changed(self, key: str, value: Any, dragged: bool) -> None:
        others = [other for other in self._refused if other != key]
        if key in self._refused and value == self._values[key]:  # taken back
            del self._refused[key]
        else:
            self._refused = {other: self._refused[other] for other in others} | {key: value}
            gesture = (id(self), key) if dragged else None
            if not (others and self._try([key, *others], gesture)):
                for each in key, *others:
                    self._try([each], gesture)
            self._excused = key if key in self._refused and self._awaits_another(key) else None
        self._refresh()

    def _try(self, keys: list[str], gesture: object) -> bool:
        """Apply some of the refused values, or note the reason against the first."""
        values = {key: self._refused[key] for key in keys}
        self._applying = True
        try:
            for value in values.values():
                if isinstance(value, ValueError):
                    raise value
            self._apply(self._dropped | values, gesture)
        except ValueError as error:
            self._reasons[keys[0]] = error
            return False
        finally:
            self._applying = False
        for key in keys:
            del self._refused[key]
        return True

    def _awaits_another(self, key: str) -> bool:
        """Whether the value breaks a rule between fields, and the user may be off to mend it."""
        error = self._reasons[key]
        if not isinstance(error, ValidationError) or not _has_focus_within(self):
            return False
        blamed = errors.blamed_key(error)
        between_fields = errors.mistakes(error)[0]["type"] == "value_error"
        moved_on = not _has_focus_within(self.fields[key])
        return between_fields and blamed in self.fields and (blamed != key or moved_on)

    def _explain(self) -> None:
        """The latest refusal, under its field."""
        key = next((key for key in reversed(self._refused) if key != self._excused), None)
        if key is None or isinstance(self._reasons[key], QuestionError):
            basics.say(self.error, "")
            return
        if not self._across:
            self._grid.addWidget(self.error, 2 * list(self.fields).index(key) + 1, 0, 1, 2)
        error = self._reasons[key]
        blamed = errors.blamed_key(error) if isinstance(error, ValidationError) else key
        basics.say(
            self.error, in_words(error, self.parameters.get(blamed, self.parameters[key]).label)
        )


def _has_focus_within(widget: QWidget) -> bool:
    focused = QApplication.focusWidget()
    return focused is not None and widget.isAncestorOf(focused)
