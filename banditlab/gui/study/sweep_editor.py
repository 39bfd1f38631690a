"""The editor for one axis of a study."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any, cast

from PySide6.QtWidgets import QComboBox, QMenu, QWidget

from banditlab.core.spec import LARGEST, Parameter
from banditlab.engine.study.grid import Grid
from banditlab.experiment.errors import InputError
from banditlab.experiment.knobs import Knob, Knobs, agent_of
from banditlab.experiment.partners import can_take, partners, sample
from banditlab.experiment.study import Range, Sweep, Target
from banditlab.gui.widgets import basics
from banditlab.gui.widgets.form import Form

SCALES = {"linear": "A linear range", "log": "A log range", "list": "A list"}
LIST = Parameter("values", "The values to try, separated by spaces.", type=tuple)
MOST_OFFERED = 24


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


def lost_label(setting: str, found: Knobs) -> str:
    """For a setting that the experiment no longer has."""
    agents, index = found.experiment.agents, agent_of(setting)
    name = setting.rpartition(".")[2].replace("_", " ")
    if index is None or index >= len(agents):
        return name
    return f"{agents[index].name or agents[index].title}: {name}"


class SweepEditor(basics.Card):
    def __init__(self, title: str, edited: Callable[[Sweep | None], None]) -> None:
        super().__init__()
        self._edited = edited
        self._sweep: Sweep | None = None
        self._targets = basics.column()
        self.rows: list[tuple[QWidget, QComboBox]] = []
        self.partners = QMenu()
        self.add = basics.button(
            "Give another setting the same values", self.partners, "add", "Move another with it"
        )
        self.partners.aboutToShow.connect(self._offer_partners)
        self.error = basics.label(style="error", wrap=True)
        self.error.hide()
        self.scale = basics.chooser("Kind of values", SCALES, self._rescale)
        self.range = Form(Range.parameters(), self._set_range)
        self.list = Form({"values": LIST}, lambda values, _: self._set(**values))
        self._details = basics.holder(
            basics.column(
                basics.row(self.add, basics.STRETCH), self.error, self.scale, self.range, self.list
            )
        )
        self.start = basics.button("Sweep a setting along this axis", self._start, "add", "Add")
        self.setLayout(
            basics.column(
                basics.row(basics.label(title, "heading"), basics.STRETCH, self.start),
                self._targets,
                self._details,
                margin=6,
            )
        )

    def display(self, sweep: Sweep | None, found: Knobs, taken: set[str]) -> None:
        self._sweep, self._knobs = sweep, found
        self._free = [setting for setting in found if setting not in taken]
        targets = sweep.targets if sweep else ()
        basics.say(self.error, "")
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
            others = [other.setting for other in targets if other is not target]
            offered = {*(partners(found, others) if others else found)} - taken | {target.setting}
            for setting in dict.fromkeys([*(s for s in found if s in offered), target.setting]):
                knob = found.get(setting)
                box.addItem(knob.label if knob else f"{lost_label(setting, found)} (gone)", setting)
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

    def _start(self) -> None:
        if self._free:
            self._edited(usual_sweep(self._free[0], self._knobs[self._free[0]]))

    def _offer_partners(self) -> None:
        assert self._sweep is not None
        sweep, found = self._sweep, self._knobs
        alike = partners(found, [target.setting for target in sweep.targets])
        fitting = (s for s in alike if s in self._free and can_take(found, s, sweep))
        self.partners.clear()
        for setting in islice(fitting, MOST_OFFERED):
            add = partial(self._join, sweep.targets[:99], setting, ())
            basics.add_action(self.partners, basics.menu_text(found[setting].label), add)
        if self.partners.isEmpty():
            self.partners.addAction("No setting like it can take these values").setEnabled(False)

    def _retarget(self, index: int, setting: str | None) -> None:
        assert self._sweep is not None
        targets = self._sweep.targets
        if setting == targets[index].setting:
            return
        before, after = targets[:index], targets[index + 1 :]
        if not before and not after:
            self._edited(usual_sweep(setting, self._knobs[setting]) if setting else None)
        elif setting:
            basics.select(self.rows[index][1], targets[index].setting)  # in case it is refused
            self._join(before, setting, after)
        else:
            rest = self._sweep.but(targets=before + after)
            alone = rest.targets[0].setting if len(rest.targets) == 1 else ""
            if alone in self._knobs and not self._is_valid(rest):  # it used to sit some values out
                rest = usual_sweep(alone, self._knobs[alone])
            self._edited(rest)

    def _join(self, before: tuple[Target, ...], setting: str, after: tuple[Target, ...]) -> None:
        assert self._sweep is not None
        sweep = self._sweep.but(targets=[*before, Target(setting=setting), *after])
        if can_take(self._knobs, setting, sweep) and self._is_valid(sweep):
            self._edited(sweep)
        else:
            basics.say(self.error, f"{self._knobs[setting].label} cannot take these values.")

    def _is_valid(self, sweep: Sweep) -> bool:
        """Whether the study could run with this in place of the present sweep."""
        experiment = self._knobs.experiment
        assert experiment.study is not None
        sweeps = [sweep if each == self._sweep else each for each in experiment.study.sweeps]
        sampled = [each.but(values=sample(each)) for each in sweeps]
        try:
            Grid(experiment.but(study=experiment.study.but(sweeps=sampled)))
        except InputError:
            return False
        return True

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
