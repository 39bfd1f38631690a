"""P(i is best) = ∫ fᵢ Π Fⱼ over the others j, a panel at a time from the top down.

The rivals' chances are magnified by e^depth, so that the strongest's is not far from 1.
"""

import math

import numpy as np
from numpy.polynomial import Legendre

from banditlab.core.best_arm.curves import set_curve, set_rates
from banditlab.core.best_arm.layout import (
    BETA,
    CENTRE,
    INTEGRAND,
    LOG_DENSITY,
    LOG_LEADER,
    PLACE,
    POINTS,
    RIVALS_BELOW,
    RIVALS_BEST,
    SHARE,
    SPAN,
    TAIL,
    TOP,
    record,
    row,
)
from banditlab.core.kernel import Pointer, after, kernel, rare_kernel
from banditlab.core.maths import exp, log

# Lobatto's rule on [0, 1]. Its points include both ends, which lets a panel check itself.
_LEGENDRE = Legendre.basis(POINTS - 1)
_ROOTS = np.concatenate([[-1.0], _LEGENDRE.deriv().roots().real, [1.0]]).round(12)
NODES = (_ROOTS + 1) / 2
WEIGHTS = 1 / (POINTS * (POINTS - 1) * _LEGENDRE(_ROOTS) ** 2)
# These give 0 for any curve of lower degree than the points can show, so they measure roughness.
ROUGHNESS = WEIGHTS * _LEGENDRE(_ROOTS)

MOST_MISSED = 4e-5  # of a panel's mass
MOST_ROUGH = 1e-3  # as a part of the rivals' chances; the error is nearer its square
NEGLIGIBLE = 1e-5  # as a part of the rivals' chances
MOST_HALVINGS, MOST_PANELS = 30, 5000


@kernel
def _lower_end(work: Pointer[float], count: int, high: float) -> float:
    """A panel stops short of a narrower arm, and may widen with its distance from an arm."""
    low = -math.inf
    for i in range(count):
        arm = record(work, i)
        if high > arm[TOP]:
            if arm[TOP] > low:
                low = max(low, min(arm[TOP], high - arm[SPAN]))
        else:
            away = high - arm[CENTRE]
            low = max(low, high - max(arm[SPAN], 0.8 * away, -2 * away))
    return low


@kernel
def _add_leader(work: Pointer[float], lead: Pointer[float], log_width: float) -> None:
    for k in range(POINTS):
        log_density, tail = row(work, LOG_DENSITY)[k], row(work, TAIL)[k]
        lower = tail > 0
        log_below = log(tail if lower else 1 + exp(log_density) * tail)
        row(work, LOG_LEADER)[k] += log_below + (log_density if lower else 0.0)
        lead[INTEGRAND + k] = exp(log_density + log_width)


@kernel
def _add_rival(work: Pointer[float], arm: Pointer[float], log_width: float) -> None:
    """Its own F is divided out here, so that one product serves all the arms."""
    for k in range(POINTS):
        log_density, tail = row(work, LOG_DENSITY)[k], row(work, TAIL)[k]
        below = max(exp(log_density) * tail + (0.0 if tail > 0 else 1.0), 1e-100)
        integrand = exp(log_density + log_width + row(work, LOG_LEADER)[k]) / below
        arm[INTEGRAND + k] = integrand
        row(work, RIVALS_BEST)[k] += integrand
        row(work, RIVALS_BELOW)[k] *= below


@kernel
def _weigh(weights: Pointer[float], values: Pointer[float], work: Pointer[float]) -> float:
    total = 0.0
    for k in range(POINTS):
        total += weights[k] * row(work, RIVALS_BELOW)[k] * values[k]
    return total


@rare_kernel
def _fill_panel(
    family: int,
    work: Pointer[float],
    count: int,
    leader: int,
    depth: float,
    low: float,
    high: float,
) -> None:
    """Set the rows, and every arm's SHARE. An arm whose top is under the panel has F = 1."""
    log_width = math.log(high - low)
    for k in range(POINTS):
        row(work, PLACE)[k] = low + (high - low) * NODES[k]
        row(work, RIVALS_BELOW)[k] = 1.0
        row(work, RIVALS_BEST)[k] = 0.0
        row(work, LOG_LEADER)[k] = depth
    if family == BETA:
        set_rates(work)
    if record(work, leader)[TOP] > low:
        set_curve(family, record(work, leader), work)
        _add_leader(work, record(work, leader), log_width)
    for i in range(count):
        if i != leader and record(work, i)[TOP] > low:
            set_curve(family, record(work, i), work)
            _add_rival(work, record(work, i), log_width)
    for i in range(count):
        arm = record(work, i)
        arm[SHARE] = _weigh(WEIGHTS, after(arm, INTEGRAND), work) if arm[TOP] > low else 0.0


@kernel
def _all_below(work: Pointer[float], k: int, shrink: float) -> float:
    """The chance that every arm is under point k, magnified by e^(depth − shrink)."""
    return math.exp(min(row(work, LOG_LEADER)[k] - shrink, 700.0)) * row(work, RIVALS_BELOW)[k]


@rare_kernel
def integrate(
    out: Pointer[float], family: int, work: Pointer[float], count: int, leader: int, depth: float
) -> float:
    """Add each arm's chance to `out`, and return the sum of the rivals'."""
    top = -math.inf
    for i in range(count):
        if i != leader:
            top = max(top, record(work, i)[TOP])
    high = top
    low = _lower_end(work, count, high)
    total, halvings = 0.0, 0
    for _ in range(MOST_PANELS):
        _fill_panel(family, work, count, leader, depth, low, high)
        rivals = _weigh(WEIGHTS, row(work, RIVALS_BEST), work)
        rough = _weigh(ROUGHNESS, row(work, RIVALS_BEST), work)
        # The arms' shares must add up to the chance that the best of them lies in the panel.
        mass = _all_below(work, POINTS - 1, depth) - _all_below(work, 0, depth)
        missed = mass - record(work, leader)[SHARE] - rivals * math.exp(-depth)
        smooth = abs(rough) <= MOST_ROUGH * (total + rivals + 1e-9)
        if not (smooth and abs(missed) <= MOST_MISSED) and halvings < MOST_HALVINGS:
            low = (low + high) / 2
            halvings += 1
            continue
        for i in range(count):
            out[i] += record(work, i)[SHARE]
        if high == top:  # only the leader reaches higher
            out[leader] += 1 - _all_below(work, POINTS - 1, depth)
        total += rivals
        if _all_below(work, 0, 0.0) <= NEGLIGIBLE * total + 1e-50:
            break
        high = low
        low = _lower_end(work, count, high)
        halvings = 0
    return total
