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
TRACKS, TRACKS_WELL = 0.5, 0.8  # rank correlations across genes
ROUNDING = 0.03  # the share of a column's spread that a formula may miss by
_SUMMARY_ROWS = 200
_LAST_DIGIT = 0.006  # summaries are often written with two decimals
SMALL = 10_000  # larger values are often rounded, whatever they measure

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
        """The share of whole numbers. A half if the values are too large to tell."""
        small = self.present & (np.abs(self.values) < SMALL)
        fractions = self.present & (self.values != np.round(self.values))
        shares = 1 - (fractions & small).sum(axis=0) / small.sum(axis=0).clip(1)
        return np.where(small.sum(axis=0) > 2, shares, np.where(fractions.any(axis=0), 0, 0.5))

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
        shares = (lowest >= 0) & (self.highest <= 1) & (self.whole < 0.5)
        tests = [self.highest <= lowest, shares, self.negative > 0.15, self.whole > 0.9]
        return np.select(tests, [CONSTANT, SHARES, SIGNED, WHOLE], FRACTIONS)

    @cached_property
    def agreement(self) -> Floats:
        """The rank correlation of each pair of columns, and 0 for a column with itself."""
        ranks = pd.DataFrame(self.values).rank()
        centred = (ranks - ranks.mean()).fillna(0).to_numpy()
        centred = centred / np.linalg.norm(centred, axis=0).clip(1e-9)
        return np.asarray(centred.T @ centred * (1 - np.eye(centred.shape[1])))

    @cached_property
    def typical_agreement(self) -> float:
        return float(np.median(self.agreement[np.triu_indices(len(self.agreement), 1)]))

    @cached_property
    def spans(self) -> Floats:
        """Where a column's low, middle and high values stand among those of all columns, from 0 to 1."""
        pooled = np.sort(self.values[self.present])
        ordered = np.sort(np.where(self.present, self.values, np.nan), axis=0)
        places = np.outer([0.15, 0.5, 0.85], self.present.sum(axis=0)).astype(int)
        return np.searchsorted(pooled, np.take_along_axis(ordered, places, 0)).T / max(1, len(pooled))

    def follows_from(self, column: int, others: np.ndarray) -> bool:
        """Whether it is a difference, a ratio or a summary of the others, such as their mean."""
        own, rest = self.values[:, column], self.values[:, others[others != column]]
        with np.errstate(all="ignore"):
            forms = [(own, rest), (own, np.log(rest)), (np.log(own), np.log(rest)), (np.log(own), rest)]
        return self.summarises(column, others) or any(_is_linear(*form) for form in forms)

    def summarises(self, column: int, others: np.ndarray) -> bool:
        return _is_exact_summary(self.values[:, column], self.values[:, others[others != column]])

    def _mean(self, each: np.ndarray) -> Floats:
        """Over the cells that are neither zero nor missing."""
        return np.asarray((each * self.present).sum(axis=0) / self.present.sum(axis=0).clip(1))


def _is_exact_summary(own: Floats, rest: Floats) -> bool:
    """These show in too few genes, or among too many gaps, for a fit. Several are not linear either."""
    known = np.flatnonzero(np.isfinite(own) & (np.nan_to_num(rest) != 0).any(axis=1))[:_SUMMARY_ROWS]
    own, rest = own[known], np.sort(rest[known], axis=1)  # gaps come last
    if not rest.size or np.count_nonzero(np.ptp(np.nan_to_num(rest), axis=1)) < 3 or own.max() <= 0.1:
        return False
    sizes, sums, rows = np.isfinite(rest).sum(axis=1), np.nansum(rest, axis=1), np.arange(len(rest))
    found = [sums, sums / sizes, sums / rest.shape[1]]
    if rest.shape[1] > 2 and len(np.unique(own)) > 2:
        variance = np.nanvar(rest, axis=1) * sizes / (sizes - 1).clip(1)
        median = (rest[rows, (sizes - 1) // 2] + rest[rows, sizes // 2]) / 2
        found += [rest[:, 0], median, rest[rows, sizes - 1], (rest > 0).sum(axis=1)]
        found += [variance, np.sqrt(variance), np.sqrt(variance / sizes)]
    return bool(np.isclose(own, found, rtol=1e-4, atol=_LAST_DIGIT).all(axis=1).any()) or _is_rank(own, sums)


def _is_rank(own: Floats, sums: Floats) -> bool:
    steps = np.diff(own[np.unique(sums, return_index=True)[1]])
    return len(steps) > _SUMMARY_ROWS / 2 and bool((steps > 0).all() or (steps < 0).all())


def _is_linear(own: Floats, rest: Floats) -> bool:
    """A sample follows from its group's mean too, but not with weights that are all positive, or cancel."""
    known = np.isfinite(own) & np.isfinite(rest).all(axis=1)
    if (own[known] == np.round(own[known])).all():  # it may be a rounded mean, which only large values show
        known &= np.abs(rest).sum(axis=1) > rest.shape[1] / ROUNDING
    own, rest = own[known], rest[known]
    if rest.shape[1] < 2 or np.count_nonzero(own) < FEWEST_ROWS + rest.shape[1] or np.ptp(own) == 0:
        return False
    evening = 1 / (np.abs(rest).mean(axis=1) + 1)  # or the strongest genes alone would be fitted
    terms, own = np.c_[rest, np.ones(len(own))] * evening[:, None], own * evening
    fit = np.linalg.lstsq(terms, own)[0]
    nearest = np.abs(own @ terms[:, :-1] / np.linalg.norm(terms[:, :-1], axis=0).clip(1e-12)).argmax()
    twin = terms[:, [nearest, -1]]  # a replicate is fitted well too, but nearly as well by one column
    missed, by_one = own - terms @ fit, own - twin @ np.linalg.lstsq(twin, own)[0]
    if not (
        missed.std() < 0.1 * by_one.std() and (missed / evening).std() < ROUNDING * (own / evening).std()
    ):
        return False
    weights = fit[:-1] / np.abs(fit[:-1]).max()
    return bool((np.abs(weights) > 0.1).sum() > 1 and (weights.min() > -0.1 or abs(weights.sum()) < 0.1))


def are_copies(first: Behaviour, second: Behaviour) -> bool:
    """Whether each column of one is the like column of the other, rescaled by sample or by gene."""
    above_floor = first.values > np.fmin.reduce(first.values, axis=1, keepdims=True)
    fine = above_floor & second.present & ((first.values > 100) | (first.values != np.round(first.values)))
    varied = fine.sum() >= FEWEST_ROWS and len(np.unique(first.values[fine])) > fine.sum() / 2
    if varied and (first.values == second.values)[fine].mean() > 0.5:
        return True
    rows = ((first.values > 0) & (second.values > 0)).all(axis=1)
    if rows.sum() < FEWEST_ROWS:
        return False
    own, other = (_interaction(np.log(each.values[rows])) for each in (first, second))
    return bool(np.median(np.abs(own - other)) < ROUNDING / 3 * np.median(np.abs(own)))


def are_in_step(first: Behaviour, second: Behaviour) -> bool:
    """Whether each column of one orders the genes just as the like column of the other, as its log does."""
    order = np.argsort(first.values, axis=0)
    own, other = (np.diff(np.take_along_axis(each.values, order, 0), axis=0) for each in (first, second))
    steps = (own > 0) & ~np.isnan(other)
    enough = steps.sum(axis=0).mean() > 2 * FEWEST_ROWS  # replicates may order a few genes alike
    return bool(enough and (other[steps] >= 0).all() and (other[steps] > 0).mean() > 0.5)


def is_bound(first: Behaviour, second: Behaviour) -> bool:
    """Whether one lies above the other in every gene and sample, as the limit of an interval does."""
    gaps = (first.values - second.values)[first.present & second.present]
    return gaps.size > 3 * FEWEST_ROWS and max((gaps >= 0).mean(), (gaps <= 0).mean()) > 0.995


def _interaction(values: Floats) -> Floats:
    """What is left when each gene's level and each sample's are taken away."""
    return np.asarray(values - values.mean(axis=0) - values.mean(axis=1, keepdims=True) + values.mean())
