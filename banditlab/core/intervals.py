"""95% intervals of a mean."""

import math
from functools import cache
from statistics import NormalDist

import numpy as np

from banditlab.core.kernel import FloatArray

Z_95 = NormalDist().inv_cdf(0.975)
# Student's t, where the series below is not yet good to four decimals.
_FEW = (float("nan"), 12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646)


def standard_error(values: FloatArray) -> FloatArray:
    """Of the mean along the last axis; 0 for a single value."""
    count = values.shape[-1]
    return np.asarray(values.std(axis=-1, ddof=min(1, count - 1)) / math.sqrt(count))


@cache
def critical_value(runs: int) -> float:
    """How many standard errors make a 95% interval (Abramowitz and Stegun 26.7.5)."""
    freedom, z = runs - 1, Z_95
    if freedom < len(_FEW):
        return _FEW[freedom]
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))
