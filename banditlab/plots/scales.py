"""The range and ticks of a chart's axes."""

import math

import numpy as np

from banditlab.core.kernel import FloatArray
from banditlab.core.numerals import fixed
from banditlab.plots.chart import Axis, Bars, Chart, Framing, Line

Span = tuple[float, float]
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def round_step(rough: float) -> float:
    """The first of 1, 2, 5, 10, 20, ... that is at least this."""
    power = math.pow(10, math.floor(math.log10(rough)))
    return next(m * power for m in (1, 2, 5, 10) if m * power >= rough * (1 - 1e-9))


def _span(axis: Axis, parts: list[FloatArray], log: bool) -> Span:
    if axis.names is not None:
        return axis.span or (-0.5, max(1, len(axis.names)) - 0.5)
    if axis.span and not log:
        return axis.span
    values = np.concatenate([*parts, np.array(axis.span or (), float)])
    values = values[np.isfinite(values) & (values > 1e-99 if log else True)]
    if log:
        low, high = (float(values.min()), float(values.max())) if len(values) else (1.0, 10.0)
        low = math.pow(10, math.floor(math.log10(1 if axis.whole else low)))
        if axis.span and axis.span[0] > 0:
            return axis.span[0] / 1.1, axis.span[1] * 1.1
        return low, max(high, 0 if axis.span else round_step(high), 10 * low)
    if not len(values):
        return 0.0, 1.0
    low, high = float(values.min()), float(values.max())
    if axis.from_zero:
        low, high = min(low, 0.0), max(high, 0.0)
    # Round ends, so that a growing curve moves its axis now and then, not at every frame.
    step = round_step(
        (high - low if high - low > abs(high) * 1e-13 + 1e-99 else max(1, abs(high))) / 12
    )
    bottom = 0.0 if axis.from_zero and low == 0 else (math.ceil(low / step - 0.25) - 1) * step
    return bottom, (math.floor(high / step + 0.25) + 1) * step


def spans(chart: Chart, framing: Framing) -> tuple[Span, Span]:
    """The x and y ranges to show, in data units."""
    if framing.zoom:
        return framing.zoom
    xs, ys = [series.x for series in chart.series], [series.y for series in chart.series]
    ys += [s.base for s in chart.series if isinstance(s, Bars) and s.base is not None]
    ys += [edge for s in chart.series if isinstance(s, Line) and s.band for edge in s.band]
    if not framing.log_y:
        for series in chart.series:
            if series.margin is not None:
                ys += [series.y - series.margin, series.y + series.margin]
    return _span(chart.x, xs, framing.log_x), _span(chart.y, ys, framing.log_y)


def _tick_text(value: float, step: float) -> str:
    if value and (step >= 1e6 or step < 1e-5):
        exponent = math.floor(math.log10(abs(value)) + 1e-9)
        leading = f"{value / 10.0**exponent:.14g}×".removeprefix("1×")
        return leading.replace("-", "−") + "10" + str(exponent).translate(_SUPERSCRIPTS)
    return fixed(value, max(0, -math.floor(math.log10(step) + 1e-9))).replace("-", "−")


def ticks(axis: Axis, span: Span, log: bool, most: int) -> list[tuple[float, str]]:
    """At most about `most` ticks, in data units, with their text."""
    low, high = span
    if axis.names is not None:
        places = range(max(0, math.ceil(low)), min(len(axis.names), math.floor(high) + 1))
        return [(place, axis.names[place]) for place in places[:: -(-len(places) // most) or 1]]
    if log and high / low >= 10:
        first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
        leads = (1, 2, 5) if 3 * (last - first) <= most else (1,)
        powers = [10.0**power for power in range(first, last + 1, -(-(last - first) // most))]
        found = [(lead * power, power) for power in powers for lead in leads]
        return [(v, _tick_text(v, p)) for v, p in found if low * 0.999 <= v <= high * 1.001]
    step = max(round_step((high - low) / most), 1.0 if axis.whole else 0.0)
    multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [(n * step, _tick_text(n * step, step)) for n in multiples]
