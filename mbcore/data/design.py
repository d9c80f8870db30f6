"""A study's design: what is adjusted for, and which samples belong together.

Every statistic takes its residuals, degrees of freedom, shuffles, folds and subsamples from here.
"""

import math
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from mbcore.core.compute import Floats, Ints
from mbcore.core.errors import DataError

if TYPE_CHECKING:
    from mbcore.data.dataset import Dataset

NEGLIGIBLE = 1e-9  # of a row's length; what the design leaves below this is rounding error
_MANY_BLOCKS = 100  # from here the basis is nearly all zeros, and is kept sparse
# A column's name must end in such a word, so that "patient age" is not taken for the patient.
_ENDING = r"[\W_]*(id|no|nr|number|barcode|code)?[\W_]*$"
_INDIVIDUAL = (
    "patient|donor|subject|individual|participant|person|volunteer|animal|mouse|cell.?line|pair|case.?id"
)
_BATCH = "batch|plate|run|lane|chip|site|study|litter|cage|block"


class Untestable(DataError):
    """These samples leave nothing to test. In a subsample that is no finding, and no fault."""


@dataclass(frozen=True, eq=False)
class Design:
    """Each array has an entry for every sample. Groups are numbered from 0, without gaps."""

    blocks: Ints  # the finest grouping that is adjusted for; a shuffle stays within it
    covariates: Floats  # terms × samples: everything else that is adjusted for
    units: Ints  # samples that share a number stay together in a fold or a subsample
    depth_terms: int = 0  # so many of the first covariates mark cells of like library size

    @classmethod
    def independent(cls, samples: int) -> Self:
        return cls(np.zeros(samples, np.int64), np.empty((0, samples)), np.arange(samples))

    @property
    def samples(self) -> int:
        return len(self.blocks)

    @cached_property
    def is_plain(self) -> bool:
        """Whether there is nothing to remove but the mean."""
        return not self.blocks.any() and not len(self.covariates)

    @cached_property
    def basis(self) -> Any:
        """Samples × terms: orthonormal columns that span all that is adjusted for, the mean included."""
        sizes = np.bincount(self.blocks)
        within = self.covariates - group_means(self.covariates, self.blocks)[:, self.blocks]
        rest, weights = orthonormal(within).T, sizes[self.blocks] ** -0.5
        if len(sizes) < _MANY_BLOCKS:
            return np.hstack([(indicators(self.blocks) * weights).T, rest])
        from scipy import sparse

        flags = sparse.csr_array((weights, (np.arange(self.samples), self.blocks)))
        return sparse.hstack([flags, rest], format="csr")

    @property
    def df(self) -> int:
        """The degrees of freedom that are left."""
        return self.samples - (1 if self.is_plain else self.basis.shape[1])

    @property
    def effective_samples(self) -> int:
        """How many independent samples would leave as many."""
        return self.df + 1

    @property
    def lone(self) -> np.ndarray:
        """The samples that have a term to themselves, as half of a pair does, and so have no residual."""
        return (self.basis * self.basis).sum(axis=1) > 1 - NEGLIGIBLE

    def residuals(self, rows: Floats) -> Floats:
        """What the design leaves of each row. A row that it explains entirely becomes zeros."""
        left = rows - rows.mean(axis=-1, keepdims=True)
        if not self.is_plain:
            left -= (left @ self.basis) @ self.basis.T
            left[np.vecdot(left, left) <= NEGLIGIBLE**2 * np.vecdot(rows, rows)] = 0
        return left

    def span(self, rows: Floats) -> Floats:
        """Orthonormal rows that span what the design leaves of these."""
        return orthonormal(self.residuals(rows))

    def shuffles(self, count: int, random: np.random.Generator) -> Ints:
        """Random orders of the samples, in which each changes places only within its block."""
        orders = np.empty((count, self.samples), np.int64)
        orders[:, np.argsort(self.blocks, kind="stable")] = np.argsort(
            self.blocks + random.random(orders.shape), axis=1
        )
        return orders

    def shuffled(self, rows: Floats, orders: Ints) -> Floats:
        """Rows × orders × samples: residuals in each order, still residuals, and as long as they were."""
        moved = rows[:, orders]
        if not len(self.covariates):
            return moved
        left = self.residuals(moved.reshape(-1, self.samples)).reshape(moved.shape)
        lengths = np.linalg.norm(left, axis=2).clip(NEGLIGIBLE)
        return left * (np.linalg.norm(rows, axis=1)[:, None] / lengths)[..., None]

    def log_arrangements(self, values: Floats) -> float:
        """The log of the number of distinct ways in which the shuffles can arrange these values."""
        ties = np.unique(np.vstack([self.blocks, values]), axis=1, return_counts=True)[1]
        return sum(math.lgamma(size + 1) for size in np.bincount(self.blocks)) - sum(
            math.lgamma(size + 1) for size in ties
        )

    def keeps_shape(self, rows: Floats) -> Any:
        """Whether each row of residuals is safe to test as it is, having tails no heavier than a normal's.

        In small blocks a real effect splits the residuals into two humps, which ranks would smear together.
        """
        squares = np.square(rows - rows.mean(axis=-1, keepdims=True))
        light = np.square(squares).mean(axis=-1) < 3 * np.square(squares.mean(axis=-1))
        return light & (not self.is_plain)

    def subsample(self, share: float, strata: Ints, random: np.random.Generator) -> Ints:
        """The samples of this share of the units of each stratum, drawn without replacement."""
        kinds = self._strata_of_units(strata, fewest=2)
        groups = (np.flatnonzero(kinds == kind) for kind in np.unique(kinds))
        drawn = [random.permutation(units)[: max(1, round(share * len(units)))] for units in groups]
        return np.flatnonzero(np.isin(self.units, np.concatenate(drawn)))

    def draw(self, size: int, with_replacement: bool, random: np.random.Generator) -> Ints:
        """So many samples, taken a whole unit at a time."""
        sizes, by_unit = np.bincount(self.units), np.argsort(self.units, kind="stable")
        drawn = random.choice(
            len(sizes), size if with_replacement else min(size, len(sizes)), with_replacement
        )
        ends = sizes.cumsum()
        return np.sort(
            np.concatenate([by_unit[ends[unit] - sizes[unit] : ends[unit]] for unit in drawn])[:size]
        )

    def folds(self, folds: int, strata: Ints, seed: int) -> Ints:
        """A fold for each sample. Units stay whole, and every stratum is spread over the folds."""
        from sklearn.model_selection import StratifiedKFold

        kinds = self._strata_of_units(strata, fewest=folds)
        if len(kinds) < folds:
            raise DataError(
                f"The samples form only {len(kinds)} independent groups, too few to split into {folds} folds."
            )
        fold_of = np.empty(len(kinds), np.int64)
        splits = StratifiedKFold(folds, shuffle=True, random_state=seed % 2**32).split(kinds, kinds)
        for fold, (_, held_out) in enumerate(splits):
            fold_of[held_out] = fold
        return fold_of[self.units]

    def take(self, rows: Ints) -> Self:
        """The design of the samples at these positions."""
        blocks, units = (pd.factorize(groups[rows])[0] for groups in (self.blocks, self.units))
        return replace(self, blocks=blocks, covariates=self.covariates[:, rows], units=units)

    def blocked_by(self, blocks: Ints) -> Self:
        """Adjusting for these groups too, and shuffling within them."""
        old = indicators(self.blocks)[1:] if varies_within(self.blocks, blocks) else self.covariates[:0]
        return replace(self, blocks=blocks, covariates=np.vstack([self.covariates, old]))

    def means(self, rows: Floats, groups: Ints) -> Floats:
        """Each group's mean, had its cells been as deep as the others'. Depth is judged within the groups."""
        means = group_means(rows, groups)
        if not self.depth_terms:
            return means
        depth = self.covariates[: self.depth_terms]
        mix = group_means(depth, groups)
        effects = rows @ np.linalg.pinv(depth - mix[:, groups], NEGLIGIBLE)
        effects[~varies_within(rows, groups)] = 0  # or rounding error would split a class
        return means - effects @ (mix - depth.mean(axis=1, keepdims=True))

    def averaged(self, groups: Ints) -> Self:
        """The design of the `means` of these groups of samples, none of which spans two units."""
        mixed = varies_within(self.blocks, groups)
        whole = self.blocked_by(np.zeros_like(self.blocks)) if mixed else self
        firsts = np.unique(groups, return_index=True)[1]
        covariates = group_means(whole.covariates[self.depth_terms :], groups)
        return replace(whole.take(firsts), covariates=covariates, depth_terms=0)

    def _strata_of_units(self, strata: Ints, fewest: int) -> Ints:
        """Units with the same range of strata are alike. Kinds too rare to share out join the commonest."""
        ranges = pd.Series(strata).groupby(self.units).agg(["min", "max"]).to_numpy()
        kinds = pd.factorize(ranges @ [strata.max() + 1, 1])[0]
        sizes = np.bincount(kinds)
        return np.where(sizes[kinds] < fewest, sizes.argmax(), kinds)


def likely_individuals(data: "Dataset") -> list[str]:
    """The annotations that look as if they name the patient, donor or animal of repeated samples."""
    named, shaped = [], []
    for name in data.annotations:
        sizes = data.frame[name].value_counts()
        sizes = sizes[sizes > 0]
        if len(sizes) < 3 or sizes.max() < 2:
            continue
        if _ends_in(_INDIVIDUAL, name):
            named.append(name)
        elif data.frame[name].dtype.kind == "O" and len(sizes) >= 6 and sizes.max() == sizes.min() <= 4:
            shaped.append(name)
    return named + shaped


def names_a_group(name: str) -> bool:
    """Whether a column of this name holds labels, even if they are numbers.

    >>> names_a_group("Donor_ID"), names_a_group("seq.batch"), names_a_group("donor age")
    (True, True, False)
    """
    return _ends_in(f"{_INDIVIDUAL}|{_BATCH}", name)


def _ends_in(words: str, name: str) -> bool:
    return bool(re.search(f"(?<![a-z])({words}){_ENDING}", name, re.IGNORECASE))


def indicators(codes: np.ndarray) -> Floats:
    """A row for each distinct code, lowest first, with 1 in its samples.

    >>> indicators(np.array([2, 0, 2])).tolist()
    [[0.0, 1.0, 0.0], [1.0, 0.0, 1.0]]
    """
    return (codes == np.unique(codes)[:, None]).astype(float)


def orthonormal(rows: Floats) -> Floats:
    """Rows of length one, at right angles, that span the same space as these."""
    _, lengths, directions = np.linalg.svd(rows, full_matrices=False)
    return directions[lengths > NEGLIGIBLE * max(1, lengths.max(initial=0))]


def group_means(rows: Floats, groups: Ints) -> Floats:
    sizes = np.bincount(groups)
    ordered = rows.take(np.argsort(groups, kind="stable"), axis=1)
    return np.add.reduceat(ordered, sizes.cumsum() - sizes, axis=1) / sizes


def varies_within(values: np.ndarray, groups: Ints) -> Any:
    """Whether some group holds two different values; for several rows, one answer a row."""
    firsts = np.unique(groups, return_index=True)[1]
    return (values != values[..., firsts[groups]]).any(axis=-1)
