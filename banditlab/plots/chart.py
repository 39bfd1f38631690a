"""What a plot is made of. No drawing library appears here."""

from dataclasses import dataclass
from typing import Literal

from banditlab.core.kernel import FloatArray

# A place in the palette, or a neutral ink.
Ink = int | Literal["strong", "faint"]

# Okabe and Ito's colour-blind-safe set, without its yellow and black, then four more.
PALETTE = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "#882255",
    "#999933",
    "#5D4FC4",
    "#8C6D46",
)
PALETTE_ON_DARK = (
    "#4DA6E8",
    "#F5803A",
    "#2BC79A",
    "#E59BC4",
    "#F0C03C",
    "#9FDCF8",
    "#D9577F",
    "#BDBD55",
    "#9D92F0",
    "#C9A47A",
)
# The second cue. There are fewer than colours, so a pair repeats only after 40 agents.
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")


def colour_of(ink: Ink, dark: bool = False) -> str:
    if isinstance(ink, int):
        return (PALETTE_ON_DARK if dark else PALETTE)[ink % len(PALETTE)]
    if ink == "strong":
        return "#E8EAED" if dark else "#202428"
    return "#9199A1" if dark else "#7A828A"


def marker_of(ink: Ink) -> str:
    return MARKERS[ink % len(MARKERS)] if isinstance(ink, int) else "o"


@dataclass(frozen=True, eq=False)
class Series:
    x: FloatArray
    y: FloatArray
    ink: Ink
    label: str = ""  # without one, it stays out of legends and read-outs
    margin: FloatArray | None = None  # of the 95% interval


@dataclass(frozen=True, eq=False)
class Line(Series):
    dashed: bool = False
    named_at_end: bool = False  # its label, in place of markers and a legend entry


@dataclass(frozen=True, eq=False)
class Points(Series):
    small: bool = False


@dataclass(frozen=True, eq=False)
class Levels(Series):
    """A short horizontal stroke at each point."""

    width: float = 0.8


@dataclass(frozen=True, eq=False)
class Bars(Series):
    width: float = 0.8


@dataclass(frozen=True)
class Axis:
    label: str
    span: tuple[float, float] | None = None  # otherwise it fits the data
    names: tuple[str, ...] | None = None  # of categories at 0, 1, 2, ...
    from_zero: bool = False
    whole: bool = False  # ticks at whole numbers only


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis
    y: Axis
    series: tuple[Series, ...] = ()
    events: tuple[float, ...] = ()  # places on the x axis to mark, such as scheduled changes


@dataclass(frozen=True)
class Framing:
    """How a chart is being looked at."""

    log_x: bool = False
    log_y: bool = False
    zoom: tuple[tuple[float, float], tuple[float, float]] | None = None  # x and y, in data units
