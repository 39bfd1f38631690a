"""What a chart says at one place on its x axis."""

from typing import NamedTuple

import numpy as np

from banditlab.core.numerals import brief, with_margin
from banditlab.plots.chart import Chart, Ink


class Readout(NamedTuple):
    x: float
    heading: str
    rows: list[tuple[Ink, str, str]]


def read_out(chart: Chart, x: float) -> Readout | None:
    """The values at the data nearest to x."""
    labelled = [series for series in chart.series if series.label and len(series.x)]
    if not labelled:
        return None
    if chart.x.names is not None:
        x = min(max(round(x), 0), len(chart.x.names) - 1)
        place = chart.x.names[int(x)]
    else:
        xs = np.concatenate([series.x for series in labelled])
        x = float(xs[np.abs(xs - x).argmin()])
        place = brief(x, 4)
    rows = []
    for series in labelled:
        i = np.abs(series.x - x).argmin()
        if abs(series.x[i] - x) <= (0 if chart.x.names is None else 0.5):
            margin = None if series.margin is None else float(series.margin[i])
            rows.append((series.ink, series.label, with_margin(float(series.y[i]), margin)))
    return Readout(x, f"{chart.x.label}: {place}", rows)
