"""The editor for one axis of a study."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from PySide6.QtWidgets import QComboBox, QWidget

from banditlab.core.spec import LARGEST, Parameter
from banditlab.experiment.knobs import Knob
from banditlab.experiment.study import Range, Sweep, Target
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.form import Form

SCALES = {"linear": "A linear range", "log": "A log range", "list": "A list"}
LIST = Parameter("values", "The values to try, separated by spaces.", type=tuple)


def usual_sweep(setting: str, knob: Knob) -> Sweep:
    """A range worth trying for a setting."""
    whole, targets = knob.parameter.type is int, (Target(setting=setting),)
    if setting == "steps":
        return Sweep(
            targets=targets,
            values=Range(scale="log", low=10, high=max(100, knob.value or 0), count=9),
        )
    size = abs(knob.value or 0) or 1
    low, high = knob.parameter.slider or ((1, size + 1) if whole else (size / 10, size))
    return Sweep(targets=targets, values=Range(low=low, high=high, count=11))


class SweepEditor(basics.Card):
    def __init__(self, title: str, edited: Callable[[Sweep | None], None]) -> None:
        super().__init__()
        self._edited = edited
        self._sweep: Sweep | None = None
        self._knobs: dict[str, Knob] = {}
        self._targets = basics.column()
        self.rows: list[tuple[QWidget, QComboBox]] = []
        self.add = basics.button(
            "Give another setting the same values", self._add_target, "add", "Move another with it"
        )
        self.scale = basics.chooser("Kind of values", SCALES, self._rescale)
        self.range = Form(Range.parameters(), self._set_range)
        self.list = Form({"values": LIST}, lambda values, _: self._set(**values))
        self._details = basics.holder(
            basics.column(basics.row(self.add, basics.STRETCH), self.scale, self.range, self.list)
        )
        self.start = basics.button(
            "Sweep a setting along this axis", self._add_target, "add", "Add"
        )
        self.setLayout(
            basics.column(
                basics.row(basics.label(title, "heading"), basics.STRETCH, self.start),
                self._targets,
                self._details,
                margin=6,
            )
        )

    def display(self, sweep: Sweep | None, found: dict[str, Knob], taken: set[str]) -> None:
        self._sweep, self._knobs = sweep, found
        self._free = [setting for setting in found if setting not in taken]
        targets = sweep.targets if sweep else ()
        while len(self.rows) > len(targets):
            basics.discard(self.rows.pop()[0])
        while len(self.rows) < len(targets):
            box = basics.chooser("Setting to sweep", {}, partial(self._retarget, len(self.rows)))
            remove = basics.button(
                "Stop sweeping this setting",
                partial(self._retarget, len(self.rows), None),
                "remove",
            )
            self.rows.append((basics.holder(basics.row(box, remove)), box))
            self._targets.addWidget(self.rows[-1][0])
        for (_, box), target in zip(self.rows, targets, strict=True):
            box.clear()
            for setting in dict.fromkeys(
                [*(s for s in found if s == target.setting or s in self._free), target.setting]
            ):
                box.addItem(
                    found[setting].label if setting in found else f"{setting} (gone)", setting
                )
            basics.select(box, target.setting)
            box.view().setMinimumWidth(min(500, box.view().sizeHintForColumn(0) + 24))
        self._details.setVisible(bool(sweep))
        self.start.setVisible(not sweep)
        if sweep:
            values = sweep.values
            basics.select(self.scale, values.scale if isinstance(values, Range) else "list")
            shown, hidden = (
                (self.range, self.list) if isinstance(values, Range) else (self.list, self.range)
            )
            shown.display(dict(values) if isinstance(values, Range) else {"values": values})
            shown.show()
            hidden.hide()

    def _set(self, **changes: Any) -> None:
        assert self._sweep is not None
        self._edited(self._sweep.but(**changes))

    def _add_target(self) -> None:
        if not self._free:
            return None
        if self._sweep is None:
            return self._edited(usual_sweep(self._free[0], self._knobs[self._free[0]]))
        owners = {target.setting.rpartition(".")[0] for target in self._sweep.targets}
        setting = next((s for s in self._free if s.rpartition(".")[0] not in owners), self._free[0])
        return self._set(targets=[*self._sweep.targets[:99], Target(setting=setting)])

    def _retarget(self, index: int, setting: str | None) -> None:
        assert self._sweep is not None
        targets = list(self._sweep.targets)
        if setting == targets[index].setting:
            return
        targets[index : index + 1] = [Target(setting=setting)] if setting else []
        if setting and len(targets) == 1:
            self._edited(usual_sweep(setting, self._knobs[setting]))
        else:
            self._edited(self._sweep.but(targets=targets) if targets else None)

    def _set_range(self, values: dict[str, Any], _: object) -> None:
        assert self._sweep is not None
        self._set(values=dict(cast(Range, self._sweep.values)) | values)

    def _rescale(self, scale: str) -> None:
        assert self._sweep is not None
        numbers = self._sweep.numbers()
        if scale == "list":
            return self._set(values=[float(f"{number:.4g}") for number in numbers])
        low, high = numbers[0], numbers[-1]
        if scale == "log" and low <= 0:
            low, high = (high / 100, high) if high > 0 else (0.01, 1)
        low = low if low < high else high / 2 if high > 0 else high - 1
        return self._set(
            values={
                "scale": scale,
                "low": max(low, -LARGEST),
                "high": max(high, 1 - LARGEST),
                "count": max(2, len(numbers)),
            }
        )
