"""What other policies would have earned on a log, and when the log cannot say."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from banditlab.core.intervals import standard_error
from banditlab.core.kernel import FloatArray, IntArray
from banditlab.experiment.errors import InputError
from banditlab.experiment.log import Log

SURPRISING = NormalDist().inv_cdf(0.999)
FEWEST_MATCHES = 10


def logging_chances(log: Log) -> FloatArray:
    """Each row's propensity. Without that column, only a log that looks uniform will do."""
    if log.propensity:
        _check_support(log, log.propensity.values)
        return log.propensity.values
    arms = len(log.arms)
    for groups in None, log.batch, log.context:
        cell = log.arm.indices + (arms * groups.indices if groups else 0)
        counts = np.bincount(cell, minlength=arms * ((groups and groups.counts_to) or 1)).reshape(
            -1, arms
        )
        counts = counts[counts.any(axis=1)]
        if _uneven(counts):
            raise InputError(
                "The arms were not pulled equally often, so the log was not uniformly random."
                " Without a column of propensities, any estimate would be biased."
            )
    # Totals can look even while the choices follow the rewards, which leaves streaks.
    repeats, rows = np.count_nonzero(np.diff(log.arm.indices) == 0), len(log.arm) - 1
    if repeats - rows / arms > SURPRISING * math.sqrt(rows / arms * (1 - 1 / arms)) + 1:
        raise InputError(
            "The same arm follows itself too often for a uniformly random log in its true order."
            " A column of propensities is needed."
        )
    return np.full(len(log.arm), 1 / arms)


def _check_support(log: Log, chances: FloatArray) -> None:
    """If every arm always had a chance, each one's inverse propensities add up to the rows."""
    rows, needs = len(chances), "Every arm needs some chance at every row."
    if len(log.arms) > 1 and chances.max() == 1:
        raise InputError(f"Pull {chances.argmax() + 1:,} had a propensity of 1. {needs}")
    covered = np.bincount(log.arm.indices, 1 / chances, len(log.arms)) / rows
    worst = int(np.abs(covered - 1).argmax())
    if abs(covered[worst] - 1) > 5 / math.sqrt(rows * chances.min()):  # five of its largest SE
        raise InputError(
            f"By its propensities, arm {log.arms[worst]} was on"
            f" offer in {covered[worst]:.0%} of the rows. {needs}"
        )


def _uneven(counts: IntArray) -> bool:
    """Pearson's test of equal shares in each row, by Wilson and Hilferty's approximation."""
    expected, freedom = counts.mean(axis=1, keepdims=True), counts.size - len(counts)
    if freedom == 0:
        return False
    statistic, spread = ((counts - expected) ** 2 / expected).sum() / freedom, 2 / (9 * freedom)
    return bool(statistic ** (1 / 3) > 1 - spread + SURPRISING * math.sqrt(spread))


class PolicyValue(NamedTuple):
    ips: float
    se: float
    self_normalised: float  # NaN if no row matches
    matched: int
    effective_size: float


def policy_value(log: Log, chances: FloatArray, shares: FloatArray) -> PolicyValue:
    """For a policy that pulls each arm with a fixed share, by inverse propensity scoring."""
    weight = shares[log.arm.indices] / chances
    earned, weights = weight * log.reward.values, float(weight.sum())
    normalised, size = (
        (float(earned.sum()) / weights, weights**2 / float(weight @ weight))
        if weights
        else (math.nan, 0.0)
    )
    return PolicyValue(
        float(earned.mean()),
        float(standard_error(earned)),
        normalised,
        int(np.count_nonzero(weight)),
        size,
    )


def acceptance(log: Log) -> FloatArray:
    """The chance of keeping each matching row, so that the kept ones are a uniform log's."""
    chances, needed = logging_chances(log), max(FEWEST_MATCHES, len(log.arms))
    if (expected := len(chances) * chances.min()) < needed:
        raise InputError(
            f"Replay would keep only about {expected:.1f} of the {len(chances):,} rows, since the"
            f" smallest propensity is {chances.min():.3g}. It needs {needed} rows or more."
        )
    return np.asarray(chances.min() / chances)
