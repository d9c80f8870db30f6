"""Tests of partial correlation: Fisher's z, and its extension to categories among numbers."""

import copy
import math
from collections.abc import Iterator
from statistics import NormalDist

import numpy as np

from mbcore.core.compute import Floats, Ints
from mbcore.core.errors import DataError
from mbcore.core.progress import Progress
from mbcore.core.text import listing
from mbcore.data.variables import Variables
from mbcore.independence import partial
from mbcore.independence.base import CompiledTest, Links
from mbcore.independence.columns import Columns, as_columns
from mbcore.independence.screen import screen
from mbcore.independence.walk import Plan


class Mixed(CompiledTest):
    """The likelihood ratio test of a linear model in which each category is a block of indicator columns."""

    _walk = staticmethod(partial.walk)

    def __init__(self, variables: Variables) -> None:
        self.size, self.columns = len(variables.names), as_columns(variables)

    def standardised(self) -> Floats:
        """The columns as `correlations` takes them."""
        unit = self.columns.values - self.columns.means[:, None]
        unit *= self.columns.scales[:, None]
        return unit

    def correlations(self, standardised: Floats, rows: slice | Ints, columns: slice | Ints) -> Floats:
        return standardised[rows] @ standardised[columns].T

    def knowing(self, known: Floats, place: Ints) -> "Mixed":
        """The same test, reading its correlations from a table."""
        twin = copy.copy(self)
        twin.columns = self.columns._replace(known=known, place=place)
        return twin

    def steps_per_correlation(self) -> float:
        """What one costs, in multiplications of a matrix product."""
        return self.columns.values.shape[1]

    def keeps_correlations(self) -> bool:
        """Whether PC should store them in double precision: not where they far outgrow the data."""
        columns, samples = self.columns.values.shape
        return columns <= min(40 * samples, 6500)

    @staticmethod
    def critical_z(alpha: float) -> float:
        return -NormalDist().inv_cdf(alpha / 2)

    def critical_r(self, alpha: float) -> float:
        """The largest correlation that depth 0 takes for independence."""
        return math.tanh(self.critical_z(alpha) / math.sqrt(self.columns.samples - 3))

    def rows_at_once(self) -> int:
        """Enough for a matrix product to run at full speed, yet quick to cancel."""
        return int(np.clip(2e9 / (len(self.columns.values) * self.steps_per_correlation()), 1, 128))

    def screen(self, alpha: float, banned: Ints, required: Ints, deeper: bool, progress: Progress) -> Links:
        if deeper and self.columns.samples >= 5:
            return screen(self, alpha, banned, required, progress)
        return super().screen(alpha, banned, required, deeper, progress)

    def _suspects(self, alpha: float) -> Iterator[Ints]:
        standardised, step, size = self.standardised(), self.rows_at_once(), self.size
        critical, wide = self.critical_r(alpha) - 1e-9, np.diff(self.columns.extra) > 0
        for low in range(0, size - 1, step):
            block = self.correlations(standardised, slice(low, min(low + step, size - 1)), slice(low, size))
            for x, row in enumerate(block, start=low):
                yield x + 1 + np.flatnonzero((abs(row[x + 1 - low :]) > critical) | wide[x + 1 :] | wide[x])

    def _source(self, plan: Plan) -> Columns:
        if plan.voting:
            return self.columns._replace(z=self.critical_z(math.exp(plan.log_alpha)))
        return self.columns


class FisherZ(Mixed):
    """z = √(n − |S| − 3) · atanh(r), two-sided. A variable with two classes counts as a number."""

    def __init__(self, variables: Variables) -> None:
        if (wide := np.flatnonzero(variables.levels > 2)).size:
            names = listing(variables.names[row] for row in wide)
            raise DataError(
                f"Fisher's z needs numbers, but these columns hold three or more classes: {names}. "
                "Use the mixed test, or leave the choice of test automatic."
            )
        super().__init__(variables)
