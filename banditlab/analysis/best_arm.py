"""Each arm's posterior probability of being the best, by numerical integration."""

from collections.abc import Callable

import numpy as np

from banditlab.core.kernel import FloatArray

Curve = tuple[FloatArray, FloatArray]  # a distribution function, at points of its own
OWN_POINTS, SHARED_POINTS = 2001, 6000


def _cumulative(x: FloatArray, log_density: FloatArray) -> Curve:
    density = np.exp(log_density - log_density.max())
    below = np.append(0, np.cumsum(density[1:] + density[:-1]))
    return x, below / below[-1]


def _beta(a: float, b: float) -> Curve:
    mean, sd = a / (a + b), (a * b / (a + b + 1)) ** 0.5 / (a + b)
    x = np.linspace(max(1e-15, mean - 15 * sd), min(1 - 1e-15, mean + 15 * sd), OWN_POINTS)
    return _cumulative(x, (a - 1) * np.log(x) + (b - 1) * np.log1p(-x))


def _chances(curve: Callable[[int], Curve], count: int) -> FloatArray:
    """P(i is best) = ∫ Π F_j dF_i over the others j, on a grid that is fine wherever an arm is."""
    marks = [np.interp(np.linspace(1e-9, 1 - 1e-9, 200), *curve(arm)[::-1]) for arm in range(count)]
    grid = np.unique(marks)
    grid = grid[grid >= max(mark[0] for mark in marks)]
    grid = np.interp(np.linspace(0, len(grid) - 1, SHARED_POINTS), np.arange(len(grid)), grid)

    def below(arm: int) -> tuple[FloatArray, FloatArray]:
        values = np.interp(grid, *curve(arm))
        return np.diff(values), np.log(np.maximum((values[1:] + values[:-1]) / 2, 1e-300))

    everyone = sum(below(arm)[1] for arm in range(count))
    chances = np.array([rise @ np.exp(everyone - own) for rise, own in map(below, range(count))])
    return np.asarray(chances / chances.sum())


def beta_chances(a: FloatArray, b: FloatArray) -> FloatArray:
    return _chances(lambda arm: _beta(a[arm], b[arm]), len(a))


def normal_chances(means: FloatArray, sds: FloatArray) -> FloatArray:
    z = np.linspace(-7, 7, OWN_POINTS)
    below, centres = _cumulative(z, -z * z / 2)[1], means - means.max()
    scales = np.append(sds, -centres)
    sds = np.maximum(sds, 1e-6 * min(scales[scales > 0], default=1.0))  # certain arms can tie
    return _chances(lambda arm: (centres[arm] + sds[arm] * z, below), len(means))
