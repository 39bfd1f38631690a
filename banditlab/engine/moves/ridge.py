"""The arms' linear models for a block of runs, and their predictions.

`Mind.derived` holds each arm's θ̂, and then the lower triangle of each arm's A⁻¹.
"""

import math

import numpy as np

from banditlab.agents.ridge import Predicted
from banditlab.core.kernel import FloatArray, after, kernel
from banditlab.engine.moves.mind import Mind, cells

WIDTH = Predicted.fields["width"].place


def untaught(arms: int, features: int, ridge: float) -> FloatArray:
    inverse = (np.eye(features) / ridge)[np.tril_indices(features)]
    return np.concatenate([np.zeros(arms * features), np.tile(inverse, arms)])


def weights(derived: FloatArray, arms: int, features: int) -> FloatArray:
    """One run's θ̂, arm by arm."""
    return derived[: arms * features]


@kernel
def weight_at(mind: Mind, arm: int, feature: int) -> int:
    return (arm * mind.features + feature) * mind.runs


@kernel
def inverse_at(mind: Mind, arm: int, row: int, column: int) -> int:
    """For a column up to the row."""
    d = mind.features
    return (mind.arms * d + arm * (d * (d + 1) // 2) + row * (row + 1) // 2 + column) * mind.runs


@kernel
def predict(mind: Mind, t: int) -> None:
    """Q = θ̂·x for every arm."""
    runs = mind.runs
    for arm in range(mind.arms):
        q = after(mind.q, arm * runs)
        for run in range(runs):
            q[run] = 0.0
        for feature in range(mind.features):
            weight = after(mind.derived, weight_at(mind, arm, feature))
            x = after(mind.x, feature * runs)
            for run in range(runs):
                q[run] += weight[run] * x[run]


@kernel
def measure_width(mind: Mind, t: int) -> None:
    """√(xᵀA⁻¹x) for every arm."""
    runs = mind.runs
    width = after(mind.n, WIDTH * cells(mind))
    for arm in range(mind.arms):
        total = after(width, arm * runs)
        for run in range(runs):
            total[run] = 0.0
        for row in range(mind.features):
            for column in range(row + 1):
                entry = after(mind.derived, inverse_at(mind, arm, row, column))
                times = 1.0 + (row != column)
                for run in range(runs):
                    total[run] += (
                        times * entry[run] * mind.x[row * runs + run] * mind.x[column * runs + run]
                    )
    for i in range(cells(mind)):
        width[i] = math.sqrt(max(width[i], 0.0))
