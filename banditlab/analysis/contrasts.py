"""Each arm's difference from the first, by ordinary and by batched least squares.

Batched OLS (Zhang, Janson and Murphy 2020; with unequal variances, Kemper and Rostam-Afschar)
standardises each batch's difference on its own, so adapting between batches cannot skew it.
Arrays are [..., batch, arm], so one function serves a log and thousands of simulated runs.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from banditlab.core.kernel import FloatArray


class Contrast(NamedTuple):
    """As [..., arm]. NaN where it is undefined, and for the first arm."""

    estimate: FloatArray
    se: FloatArray


def _defined(estimate: FloatArray, se: FloatArray) -> Contrast:
    usable = np.isfinite(estimate) & np.isfinite(se) & (se > 0)
    usable[..., 0] = False
    return Contrast(np.where(usable, estimate, np.nan), np.where(usable, se, np.nan))


@np.errstate(divide="ignore", invalid="ignore")
def ordinary(n: FloatArray, total: FloatArray, variance: FloatArray) -> Contrast:
    """`variance` is each arm's sample variance over all batches, as [..., arm]."""
    mean, squared_error = total.sum(axis=-2) / n.sum(axis=-2), variance / n.sum(axis=-2)
    return _defined(mean - mean[..., :1], np.sqrt(squared_error + squared_error[..., :1]))


def usable_batches(n: FloatArray) -> NDArray[np.bool_]:
    return (n > 0) & (n[..., :1] > 0)


@np.errstate(divide="ignore", invalid="ignore")
def batched(n: FloatArray, total: FloatArray, variance: FloatArray) -> Contrast:
    usable, mean, squared_error = usable_batches(n), total / n, variance[..., None, :] / n
    weight = np.where(usable, (squared_error + squared_error[..., :1]) ** -0.5, 0)
    difference = np.where(usable, mean - mean[..., :1], 0)
    weights = weight.sum(axis=-2)
    return _defined(
        (weight * difference).sum(axis=-2) / weights, np.sqrt(usable.sum(axis=-2)) / weights
    )
