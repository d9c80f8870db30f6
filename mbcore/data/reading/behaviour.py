"""How columns of numbers behave across genes: their scale, and whether they rise and fall together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mbcore.core.compute import Floats
from mbcore.data.reading.grid import Grid

FEWEST_ROWS = 10  # fewer genes show too little of a column
MOST_ROWS = 1000
MOST_VALUES = 50_000  # enough to tell kinds of column apart, in a few milliseconds
OTHER_LEVEL = 1.3  # powers of ten: twentyfold
ROUNDING = 0.01  # the share of a column's spread that a formula may miss by

CONSTANT, SHARES, SIGNED, WHOLE, FRACTIONS = (
    "one value throughout",
    "values between 0 and 1",
    "values on both sides of zero",
    "whole numbers",
    "fractions",
)


@dataclass(frozen=True, eq=False)
class Behaviour:
    """Of some columns, on evenly spaced rows. Each property has an entry for each column."""

    values: Floats

    @classmethod
    def of(cls, body: Grid, places: list[int]) -> "Behaviour":
        most = min(MOST_ROWS, max(100, MOST_VALUES // len(places)))
        values = body.values[:: 1 + body.shape[0] // most][:, places]
        return cls(np.where(np.isfinite(values), values, np.nan))

    @property
    def is_telling(self) -> bool:
        return len(self.values) >= FEWEST_ROWS

    @cached_property
    def present(self) -> np.ndarray:
        return np.nan_to_num(self.values) != 0

    @cached_property
    def negative(self) -> Floats:
        return self._mean(self.values < 0)

    @cached_property
    def whole(self) -> Floats:
        return self._mean(self.values == np.round(self.values))

    @cached_property
    def level(self) -> Floats:
        """The typical size of a value, in powers of ten."""
        return self._mean(np.log10(np.abs(np.where(self.present, self.values, 1))))

    @cached_property
    def highest(self) -> Floats:
        return np.fmax.reduce(self.values, axis=0, initial=-np.inf)

    @cached_property
    def kinds(self) -> np.ndarray:
        lowest = np.fmin.reduce(self.values, axis=0, initial=np.inf)
        shares = (lowest >= 0) & (self.highest <= 1) & (self.whole < 1)
        tests = [self.highest <= lowest, shares, self.negative > 0.15, self.whole > 0.9]
        return np.select(tests, [CONSTANT, SHARES, SIGNED, WHOLE], FRACTIONS)

    @cached_property
    def agreement(self) -> Floats:
        """The rank correlation of each pair of columns, and 0 for a column with itself."""
        ranks = pd.DataFrame(self.values).rank()
        centred = (ranks - ranks.mean()).fillna(0).to_numpy()
        centred = centred / np.linalg.norm(centred, axis=0).clip(1e-9)
        return np.asarray(centred.T @ centred * (1 - np.eye(centred.shape[1])))

    def follows_from(self, column: int, others: np.ndarray) -> bool:
        """Whether a formula gives it from the others, as it does a sum, a mean or their logarithm's."""
        own, rest = self.values[:, column], self.values[:, others]
        with np.errstate(all="ignore"):
            forms = [(own, rest), (own, np.log(rest)), (np.log(own), np.log(rest))]
        return any(_is_fitted(*form) for form in forms)

    def _mean(self, each: np.ndarray) -> Floats:
        """Over the cells that are neither zero nor missing."""
        return np.asarray((each * self.present).sum(axis=0) / self.present.sum(axis=0).clip(1))


def _is_fitted(own: Floats, rest: Floats) -> bool:
    known = np.isfinite(own) & np.isfinite(rest).all(axis=1)
    own, rest = own[known], rest[known]
    if len(own) < FEWEST_ROWS + 2 * rest.shape[1]:
        return False
    weights = 1 / (np.abs(rest).mean(axis=1) + 1)  # or the strongest genes alone would be fitted
    terms = np.c_[rest, np.ones(len(own))] * weights[:, None]
    own = own * weights
    missed = own - terms @ np.linalg.lstsq(terms, own)[0]
    scatter = (rest * weights[:, None]).std(axis=1).mean()
    return bool(missed.std() < 5 * ROUNDING * min(own.std(), scatter))


def are_copies(first: Behaviour, second: Behaviour) -> bool:
    """Whether each column of one is the like column of the other, rescaled by sample or by gene."""
    both = first.present & second.present
    fine = both & ((np.abs(first.values) > 100) | (first.values != np.round(first.values)))
    varied = fine.sum() >= FEWEST_ROWS and len(np.unique(first.values[fine])) > fine.sum() / 2
    if varied and (first.values == second.values)[fine].mean() > 0.5:
        return True
    rows = ((first.values > 0) & (second.values > 0)).all(axis=1)
    if rows.sum() < FEWEST_ROWS:
        return False
    own, other = (_interaction(np.log(each.values[rows])) for each in (first, second))
    return bool(np.median(np.abs(own - other)) < 3 * ROUNDING * np.median(np.abs(own)))


def are_in_step(first: Behaviour, second: Behaviour) -> bool:
    """Whether each column of one orders the genes exactly as the like column of the other, as a log does."""
    order = np.argsort(first.values, axis=0)
    own, other = (np.diff(np.take_along_axis(each.values, order, 0), axis=0) for each in (first, second))
    return bool((own > 0).sum() > 5 * FEWEST_ROWS and (other[own > 0] >= 0).all() and (other > 0).any())


def is_bound(first: Behaviour, second: Behaviour) -> bool:
    """Whether one lies above the other in every gene and sample, as the limit of an interval does."""
    gaps = (first.values - second.values)[first.present & second.present]
    return gaps.size > 3 * FEWEST_ROWS and max((gaps >= 0).mean(), (gaps <= 0).mean()) > 0.995


def _interaction(values: Floats) -> Floats:
    """What is left when each gene's level and each sample's are taken away."""
    return np.asarray(values - values.mean(axis=0) - values.mean(axis=1, keepdims=True) + values.mean())
