"""exp and log as branch-free arithmetic: the C library's keep a loop from being vectorised."""

import math

import numpy as np

from banditlab.core.kernel import kernel

# ln 2 in two parts, so that multiplying the first by an exponent is exact.
LN2_HIGH = 0.6931471803691238
LN2_LOW = 1.9082149292705877e-10
ROUNDER = 1.5 * 2.0**52  # adding it leaves the nearest whole number in the low bits
EXP_SERIES = tuple(1 / math.factorial(n) for n in range(14))
ATANH_SERIES = tuple(1 / n for n in range(3, 23, 2))
ROOT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))


@kernel
def exp(x: float) -> float:
    """eˣ to within two units in the last place; 0 below -708, and e⁷⁰⁹ above 709."""
    clipped = min(max(x, -708.0), 709.0)
    shifted = clipped * (1 / math.log(2.0)) + ROUNDER
    power = shifted - ROUNDER
    r = clipped - power * LN2_HIGH - power * LN2_LOW
    c, r2 = EXP_SERIES, r * r
    r4 = r2 * r2
    low = c[2] + c[3] * r + (c[4] + c[5] * r) * r2
    middle = c[6] + c[7] * r + (c[8] + c[9] * r) * r2
    high = c[10] + c[11] * r + (c[12] + c[13] * r) * r2
    series = 1.0 + (r + r2 * (low + (middle + high * r4) * r4))
    exponent = (np.float64(shifted).view(np.uint64) + np.uint64(1023)) << np.uint64(52)
    return 0.0 if x < -708.0 else series * np.uint64(exponent).view(np.float64)


@kernel
def log(x: float) -> float:
    """ln x to within two units in the last place, for finite x above 10⁻³⁰⁷."""
    bits = np.float64(x).view(np.int64)
    power = (bits - ROOT_HALF_BITS) >> 52
    mantissa = np.int64(bits - (power << 52)).view(np.float64)
    s = (mantissa - 1.0) / (mantissa + 1.0)
    c, z = ATANH_SERIES, s * s
    z2 = z * z
    z4 = z2 * z2
    low = c[0] + c[1] * z + (c[2] + c[3] * z) * z2
    high = c[4] + c[5] * z + (c[6] + c[7] * z) * z2 + (c[8] + c[9] * z) * z4
    return float(power * LN2_HIGH + (2 * s + (2 * s * z * (low + high * z4) + power * LN2_LOW)))
