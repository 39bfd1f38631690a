"""A log as the textbook describes it: counts, means, posteriors, regret and least squares."""

from functools import cached_property

import numpy as np

from banditlab.analysis import contrasts
from banditlab.analysis.best_arm import beta_chances, normal_chances
from banditlab.analysis.conclusion import Conclusion
from banditlab.analysis.contrasts import Contrast
from banditlab.analysis.design import plain_cells
from banditlab.core.kernel import FloatArray
from banditlab.core.posteriors import Betas, Normals, Posteriors
from banditlab.experiment.log import Log


class LogSummary:
    """Arrays have an entry for each arm, and NaN where an arm has too few pulls."""

    def __init__(self, log: Log) -> None:
        self.log, self.binary = log, log.binary
        self.cells = plain_cells(log)
        self.n = self.cells.pulls
        self.mean, variance = self.cells.overall
        self.variance = variance if log.has_spread else np.full(len(self.n), np.nan)
        self.gap = np.nan_to_num(np.nanmax(log.sign * self.mean) - log.sign * self.mean)
        self.regret = float(self.n @ self.gap)

    @cached_property
    def conclusion(self) -> Conclusion:
        return Conclusion(self.log, self.cells)

    @property
    def batch_n(self) -> FloatArray:
        """Pulls as [batch, arm]."""
        return np.asarray(self.cells.n.sum(axis=0))

    @cached_property
    def posterior(self) -> Posteriors:
        """Beta(1, 1) priors for rewards of 0 or 1, otherwise N(mean, s²/N)."""
        if self.binary:
            wins = np.rint(self.n * np.nan_to_num(self.mean))
            return Betas(1 + wins, 1 + self.n - wins)
        return Normals(
            centre=np.where(np.isfinite(self.variance), self.mean, np.nan),
            sd=np.sqrt(self.variance / np.maximum(self.n, 1)),
        )

    @cached_property
    def textbook_p_best(self) -> FloatArray:
        first, second = self.posterior
        if self.binary:
            return beta_chances(*(first, second)[:: self.log.sign])
        chances, known = np.full(len(self.n), np.nan), np.isfinite(first)
        if known.any():
            chances[known] = normal_chances(self.log.sign * first[known], second[known])
        return chances

    @cached_property
    def ordinary(self) -> Contrast:
        return self._if_spread(contrasts.ordinary(self.cells, self.log.control_index))

    @cached_property
    def batched(self) -> Contrast:
        return self._if_spread(contrasts.batched(self.cells, self.log.control_index))

    def _if_spread(self, found: Contrast) -> Contrast:
        return found if self.log.has_spread else found.without_errors()

    @cached_property
    def _met(self) -> np.ndarray:
        return np.asarray(contrasts.comparable(self.cells, self.log.control_index).any(axis=0))

    def unused_batches(self, arm: int) -> list[str]:
        """Those in which this arm and the control were not both pulled."""
        met = [*self._met[:, arm].tolist(), *[False] * len(self.log.batches)]
        return [name for name, used in zip(self.log.batches, met, strict=False) if not used]
