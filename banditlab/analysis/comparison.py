"""Who is ahead, by paired differences: agents share their luck, so much of the noise cancels."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from banditlab.core.intervals import critical_value, standard_error
from banditlab.core.kernel import FloatArray

FEWEST_RUNS = 10  # below this, a few equal differences would pass for certainty


class Ranking(NamedTuple):
    leader: int  # the best mean, which may be luck
    behind: FloatArray  # each agent's distance from the leader
    margin: FloatArray  # of its 95% interval; NaN for one run
    tied: list[int]  # the leader, and all who cannot be told from it

    @property
    def winner(self) -> int | None:
        return self.leader if len(self.tied) == 1 else None


def rank(
    means: FloatArray, paired_se: Callable[[int], FloatArray], runs: int, low_wins: bool
) -> Ranking:
    """`paired_se` gives the standard errors of everyone's difference from one agent."""
    leader = int(means.argmin() if low_wins else means.argmax())
    behind, margin = np.abs(means - means[leader]), paired_se(leader) * critical_value(runs)
    rounding = 1e-12 * np.abs(means).max()
    clear = (behind > margin + rounding) & (runs >= FEWEST_RUNS)
    return Ranking(leader, behind, margin, np.flatnonzero(~clear).tolist())


def rank_runs(values: FloatArray, low_wins: bool = True) -> Ranking:
    """From each agent's score in each run, as [agent, run]."""
    return rank(
        values.mean(axis=1),
        lambda one: standard_error(values - values[one]),
        values.shape[1],
        low_wins,
    )
