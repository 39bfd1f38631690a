"""Quantiles of the normal and Beta distributions, for kernels. Bad arguments give NaN."""

import math

from banditlab.core.kernel import kernel, rare_kernel

LARGE_SHAPE = 1e6  # with both shapes above it, a series is as good as solving, and much quicker
MOST_PASSES = 2000


@rare_kernel
def normal_quantile(p: float) -> float:
    """The z that a standard normal draw is below with chance p."""
    if not 0 < p < 1:
        return -math.inf if p == 0 else math.inf if p == 1 else math.nan
    if p == 0.5:
        return 0.0
    tail = min(p, 1 - p)
    s = math.sqrt(-2 * math.log(tail))
    # Abramowitz and Stegun 26.2.23 gives three decimals, and each of Halley's steps trebles them.
    above = 2.515517 + s * (0.802853 + s * 0.010328)
    z = above / (1 + s * (1.432788 + s * (0.189269 + s * 0.001308))) - s
    for _ in range(2):
        excess = math.erfc(-z / math.sqrt(2)) / 2 - tail
        newton = excess * math.sqrt(2 * math.pi) / math.exp(-z * z / 2)
        z -= newton / (1 + z * newton / 2)
    return z if p < 0.5 else -z


@rare_kernel
def beta_quantile(p: float, a: float, b: float) -> float:
    """The x that a draw from Beta(a, b) is below with chance p."""
    if not (0 <= p <= 1 and 0 < a < math.inf and 0 < b < math.inf):
        return math.nan
    if p == 0 or p == 1:
        return p
    odds = _log_odds_quantile(p, a, b) if p <= 0.5 else -_log_odds_quantile(1 - p, b, a)
    smaller = math.exp(-abs(odds))
    return (1.0 if odds > 0 else smaller) / (1 + smaller)


@rare_kernel
def _log_odds_quantile(p: float, a: float, b: float) -> float:
    """For p up to ½. In the log odds, the log of the CDF is concave, so Newton's method is safe."""
    if min(a, b) > LARGE_SHAPE:
        return _series(p, a, b)
    log_p = math.log(p)
    log_beta = _log_beta(min(a, b), max(a, b))
    odds = (log_p + math.log(a) + log_beta) / a  # never too high, and right far into the tail
    if min(a, b) >= 1:
        odds = max(odds, min(_series(p, a, b), math.log(a / b) + 0.5 / b))
    for _ in range(MOST_PASSES):
        log_cdf, slope, density_slope = _log_cdf(odds, a, b, log_beta)
        excess = log_cdf - log_p
        newton = excess / slope
        bend = newton * (density_slope - slope) / 2
        odds -= newton / (1 - bend) if abs(bend) < 0.5 else newton  # Halley's step, once near
        if not max(abs(excess), abs(bend)) > 1e-4:  # the error left is about the cube of that
            return odds
    return math.nan


@kernel
def _series(p: float, a: float, b: float) -> float:
    """Cornish and Fisher's expansion. The log odds' cumulants are polygammas of a and b."""
    u, v = 1 / a, 1 / b
    mean = math.log(a / b) - u * (1 / 2 + u / 12) + v * (1 / 2 + v / 12)
    variance = u * (1 + u * (1 / 2 + u / 6)) + v * (1 + v * (1 / 2 + v / 6))
    third = (v * v * (1 + v) - u * u * (1 + u)) / variance
    fourth = (u * u * u * (2 + 3 * u) + v * v * v * (2 + 3 * v)) / variance
    z = normal_quantile(p)
    second_order = fourth * z * (z * z - 3) / 24 - third * third * z * (2 * z * z - 5) / 36
    sd = math.sqrt(variance)
    return mean + sd * z + third * (z * z - 1) / 6 + second_order / sd


@kernel
def _log_beta(small: float, large: float) -> float:
    both = small + large
    if large < 1000:
        return math.lgamma(small) + math.lgamma(large) - math.lgamma(both)
    # Stirling's series, since the two large terms above would cancel.
    rest = small - (large - 0.5) * math.log1p(small / large) - small * math.log(both)
    return math.lgamma(small) + rest + (1 / large - 1 / both) / 12


@kernel
def _log_cdf(odds: float, a: float, b: float, log_beta: float) -> tuple[float, float, float]:
    """At these log odds: the log of the CDF, its slope, and the slope of the log density."""
    smaller = math.exp(-abs(odds))
    x = (1.0 if odds > 0 else smaller) / (1 + smaller)
    y = (smaller if odds > 0 else 1.0) / (1 + smaller)  # 1 − x, with all its digits
    log_density = (-b if odds > 0 else a) * odds - (a + b) * math.log1p(smaller) - log_beta
    if x * (b + 1) < y * (a + 1):
        slope = _fraction(x, y, a, b)
        return log_density - math.log(slope), slope, a * y - b * x
    density = math.exp(log_density)
    cdf = max(1 - density / _fraction(y, x, b, a), 1e-16)  # which rounding could take to 0
    return math.log(cdf), density / cdf, a * y - b * x


@rare_kernel
def _fraction(x: float, y: float, a: float, b: float) -> float:
    """xᵃyᵇ / B(a, b) over the CDF, by the continued fraction of DiDonato and Morris (1992)."""
    gap = a * y - b * x + 1
    value = gap * (a / (a + 1))
    forward, backward = value, 0.0
    for m in range(1, MOST_PASSES):
        over = 1 / (a + (2 * m - 1))
        shared = m * ((b - m) * x) * over
        top = shared * ((a + (m - 1)) * over) * ((a + b + (m - 1)) * x)
        bottom = m + shared + (a + m) / (a + 2 * m + 1) * (gap + m * (1 + y))
        forward = bottom + top / forward
        backward = 1 / (bottom + top * backward)
        value *= forward * backward
        if abs(forward * backward - 1) < 1e-14:
            break
    return value
