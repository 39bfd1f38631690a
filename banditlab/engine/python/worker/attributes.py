"""An instance's attributes, as plain data to show."""

import math
import numbers
import reprlib
from contextlib import suppress
from typing import Any

import numpy as np

from .luck import MAKERS

MOST_ATTRIBUTES, MOST_CHARACTERS = 40, 100


def attributes(instance: object, arms: int) -> dict[str, list[float] | float | str]:
    slots = [name for kind in type(instance).__mro__ for name in vars(kind).get("__slots__", ())]
    filled = {name: getattr(instance, name) for name in slots if hasattr(instance, name)}
    shown = [
        (name, value)
        for name, value in (filled | getattr(instance, "__dict__", {})).items()
        if not (name.startswith("__") or callable(value) or isinstance(value, tuple(MAKERS)))
    ]
    return {name: _plain(value, arms) for name, value in shown[:MOST_ATTRIBUTES]}


def _plain(value: Any, arms: int) -> list[float] | float | str:
    with suppress(OverflowError):
        if isinstance(value, numbers.Real) and not isinstance(value, bool):
            return float(value)
        each = value
        if isinstance(value, dict) and value and value.keys() <= set(range(arms)):
            each = [value.get(arm, math.nan) for arm in range(arms)]
        elif isinstance(value, np.ndarray) and value.shape == (arms,):
            each = value.tolist()
        fits = isinstance(each, list | tuple) and len(each) == arms
        if fits and all(isinstance(number, numbers.Real) for number in each):
            return [float(number) for number in each]
    return " ".join(reprlib.repr(value).split())[:MOST_CHARACTERS]
