"""One arm's density and nearer tail at a panel's points, in loops that vectorise.

The density is kept as a logarithm, and the tail as a multiple of it, so that neither underflows.
"""

import math

from banditlab.core.best_arm.layout import (
    BETA,
    COMPLEMENT,
    FIRST,
    FREEDOM,
    LOG_COMPLEMENT,
    LOG_DENSITY,
    LOG_HEIGHT,
    LOG_RATE,
    NORMAL,
    PEAK,
    PLACE,
    POINTS,
    RATE,
    SECOND,
    TAIL,
    row,
)
from banditlab.core.kernel import Pointer, kernel, rare_kernel
from banditlab.core.maths import exp, log

LOG_ROOT_TAU = math.log(math.tau) / 2
# With both shapes this large a saddlepoint is good to 3e-5; below, so is a fraction of 8 terms.
LARGE_SHAPE, TERMS = 20.0, 8
FURTHEST = 1e100  # scales from the mean; its square does not overflow
# A least-squares fit, in t = 4/(4 + z).
MILLS = (0.99996844, 0.93896651, 0.79192996, 0.7643911, 0.03163341, 0.88799213, -0.40163169)


@kernel
def _mills(z: float) -> float:
    """The normal tail above z ≥ 0 over the density at z, to within 2 parts in a million."""
    c = MILLS
    t = 4 / (4 + z)
    t2 = t * t
    series = c[0] + c[1] * t + (c[2] + c[3] * t) * t2 + (c[4] + c[5] * t + c[6] * t2) * (t2 * t2)
    return (t + t2 * series) * 0.25


@kernel
def _log1p(x: float) -> float:
    rounded = 1 + x
    return log(rounded) + (x - (rounded - 1)) / rounded


@kernel
def _fraction(a: float, b: float, x: float, y: float) -> float:
    """Beta's tail below x = 1 − y over xᵃyᵇ/B(a, b), for x under (a + 1)/(a + b + 2).

    By DiDonato and Morris's continued fraction, in which nothing cancels when a shape is huge.
    """
    slope = a * y - b * x + 1
    inverse = 1 / (a + 1)
    upper, last_upper = 1.0, 0.0
    lower, last_lower = a * slope * inverse, 1.0
    for m in range(1, TERMS + 1):
        part = m * (b - m) * x * inverse
        numerator = (a + (m - 1)) * (a + b + (m - 1)) * x * inverse * part
        inverse = 1 / (a + (2 * m + 1))
        denominator = m + part + (a + m) * (slope + m * (1 + y)) * inverse
        upper, last_upper = denominator * upper + numerator * last_upper, upper
        lower, last_lower = denominator * lower + numerator * last_lower, lower
    return upper / lower


@kernel
def _beta_tail(a: float, b: float, x: float, y: float) -> float:
    low = (a + 1) * y > (b + 1) * x
    tail = _fraction(a if low else b, b if low else a, x if low else y, y if low else x)
    return tail if low else -tail


@kernel
def _small_beta(arm: Pointer[float], work: Pointer[float]) -> None:
    a, b = arm[FIRST], arm[SECOND]
    constant = arm[LOG_HEIGHT] - arm[PEAK]
    for k in range(POINTS):
        power = a * row(work, LOG_RATE)[k] + b * row(work, LOG_COMPLEMENT)[k]
        row(work, LOG_DENSITY)[k] = constant + power
        row(work, TAIL)[k] = _beta_tail(a, b, row(work, RATE)[k], row(work, COMPLEMENT)[k])


@kernel
def _large_beta(arm: Pointer[float], work: Pointer[float]) -> None:
    """By Lugannani and Rice: the tail is φ(w)(Mills(w) − 1/w + 1/u), where w²/2 is the fall
    of the log density from the mode, and u its slope in standard deviations."""
    a, b = arm[FIRST], arm[SECOND]
    peak, height = arm[PEAK], arm[LOG_HEIGHT]
    variance = 1 / a + 1 / b
    sd = math.sqrt(variance)
    normal_over_beta = math.exp(-LOG_ROOT_TAU - height)
    # Near the mode both w and 1/u − 1/w cancel, so they come from w/u = 1 + skew u + bend u².
    skew = (1 / b - 1 / a) / (3 * sd)
    bend = (1 / (a * a) - 1 / (a * b) + 1 / (b * b)) / (4 * variance) - skew * skew / 2
    for k in range(POINTS):
        u = (b * row(work, RATE)[k] - a * row(work, COMPLEMENT)[k]) * sd
        fall = peak - (a * row(work, LOG_RATE)[k] + b * row(work, LOG_COMPLEMENT)[k])
        near = abs(u) * sd < 1e-3
        series = skew + bend * u
        w = abs(u) * (1 + series * u) if near else math.sqrt(2 * abs(fall))
        side = 1.0 if u < 0 else -1.0
        excess = -side * series * (1 - series * u) if near else (w - abs(u)) / (w * abs(u))
        row(work, LOG_DENSITY)[k] = height - w * w / 2
        row(work, TAIL)[k] = side * (_mills(w) + excess) * normal_over_beta


@kernel
def _standard(place: float, mean: float, scale: float) -> float:
    return min(max(place - mean, -FURTHEST * scale), FURTHEST * scale) / scale


@kernel
def _normal(arm: Pointer[float], work: Pointer[float]) -> None:
    mean, sd, height = arm[FIRST], arm[SECOND], arm[LOG_HEIGHT]
    for k in range(POINTS):
        z = _standard(row(work, PLACE)[k], mean, sd)
        row(work, LOG_DENSITY)[k] = height - z * z / 2
        row(work, TAIL)[k] = _mills(abs(z)) * (sd if z < 0 else -sd)


@kernel
def _student(arm: Pointer[float], work: Pointer[float]) -> None:
    """With f degrees of freedom, f/(f + t²) is Beta(f/2, 1/2)."""
    mean, scale, freedom, height = arm[FIRST], arm[SECOND], arm[FREEDOM], arm[LOG_HEIGHT]
    for k in range(POINTS):
        t = _standard(row(work, PLACE)[k], mean, scale)
        odds = t * t / freedom
        log_density = height - (freedom + 1) / 2 * _log1p(odds)
        x = 1 / (1 + odds)
        tail = abs(t) * scale / 2 * _beta_tail(freedom / 2, 0.5, x, odds * x)
        if tail <= 0:  # that was the mass between t and the mean
            tail += 0.5 * exp(-log_density)
        row(work, LOG_DENSITY)[k] = log_density
        row(work, TAIL)[k] = tail if t < 0 else -tail


@kernel
def set_rates(work: Pointer[float]) -> None:
    """From the panel's log-odds, once for all the Beta arms."""
    for k in range(POINTS):
        place = row(work, PLACE)[k]
        odds = exp(-abs(place))
        larger = 1 / (1 + odds)
        log_larger = -_log1p(odds)
        row(work, RATE)[k] = larger if place > 0 else odds * larger
        row(work, COMPLEMENT)[k] = odds * larger if place > 0 else larger
        row(work, LOG_RATE)[k] = log_larger + min(place, 0.0)
        row(work, LOG_COMPLEMENT)[k] = log_larger - max(place, 0.0)


@rare_kernel
def set_curve(family: int, arm: Pointer[float], work: Pointer[float]) -> None:
    """Fill the rows LOG_DENSITY and TAIL."""
    if family == BETA and min(arm[FIRST], arm[SECOND]) >= LARGE_SHAPE:
        _large_beta(arm, work)
    elif family == BETA:
        _small_beta(arm, work)
    elif family == NORMAL:
        _normal(arm, work)
    else:
        _student(arm, work)
