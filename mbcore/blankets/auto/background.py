"""The variation that samples share through hidden factors: the random effect of a linear mixed model."""

from dataclasses import dataclass

import numpy as np

from mbcore.blankets.auto import constants
from mbcore.core.compute import Floats
from mbcore.data.factors import Spectrum

_RIDGE = 1e-9  # keeps the likelihood finite where some rows fix another exactly


@dataclass(frozen=True, eq=False)
class Background:
    """Noise whose variance is 1 + `excess` along each of the `directions`, and 1 along all others."""

    directions: Floats
    excess: Floats

    @classmethod
    def of_genes(cls, spectrum: Spectrum, df: int) -> "Background":
        """The components above the median one. One below a gene's worth may be a single gene's own."""
        directions, variances, _ = spectrum
        floor = max(variances[min(df // 2, len(variances) - 1)], 1)
        above = variances > floor
        return cls(directions[above], variances[above] / floor - 1)

    def at_each_strength(self) -> list["Background"]:
        """A target may follow the factors not at all, or more closely than the genes do."""
        return [Background(self.directions, strength * self.excess) for strength in constants.STRENGTHS]

    @property
    def shared(self) -> Floats:
        """The part of the variance along each direction that is put down to the factors."""
        return self.excess / (1 + self.excess)

    def whitened(self, rows: Floats) -> Floats:
        """Rows in which such noise has become independent from sample to sample."""
        return rows - (rows @ self.directions.T * (1 - (1 + self.excess) ** -0.5)) @ self.directions

    def likelihood(self, child: Floats, parents: Floats, df: int) -> float:
        """The log likelihood of the regression of some rows on others, up to a constant."""
        rows = np.concatenate([parents, child])
        along = rows @ self.directions.T
        products = rows @ rows.T - along * self.shared @ along.T + _RIDGE * np.eye(len(rows))
        left = np.linalg.cholesky(products).diagonal()[len(parents) :]
        return float(-0.5 * len(child) * np.log1p(self.excess).sum() - df * np.log(left).sum())
