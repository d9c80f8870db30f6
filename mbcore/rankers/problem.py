"""What every ranker is given, and what it gives back."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached
from numpy.typing import NDArray

from mbcore.core.compute import Floats, Ints, in_threads, jit, spans
from mbcore.core.notes import Note
from mbcore.data.design import Design
from mbcore.data.variables import Variables

ROUNDING = 5e-12  # the relative error of an exact gain


@dataclass(frozen=True, eq=False)
class Scores:
    """One entry per gene, in the problem's order."""

    score: Floats  # the paper's measure
    gain: Floats  # larger is better; free of the large part that all scores share, so it keeps its digits
    estimated: NDArray[np.bool_] | bool = False
    notes: list[Note] = field(default_factory=list)
    noise: Floats | float = 0.0  # how far rounding may have moved a gain, beyond ROUNDING
    settled: dict[str, Any] = field(default_factory=dict)  # settings that the method chose for itself
    signal: float | None = None  # `Ranking.signal`, if the method has p-values of its own

    def best_first(self) -> tuple[Ints, Ints]:
        """The genes in order, and for each the first gene of its tie.

        Gains that differ only by rounding are tied, and stay in order of name.
        """
        order = np.argsort(-self.gain)
        slack = (2 * ROUNDING * abs(self.gain) + self.noise)[order]
        starts = np.append(True, -np.diff(self.gain[order]) > slack[1:])
        ties = np.cumsum(starts) - 1
        order = order[np.argsort(ties * len(order) + order, kind="stable")]
        return order, order[starts][ties]


@dataclass(frozen=True, eq=False)
class Problem:
    """Predictors on a common scale: the squared distance between two samples averages 2 for each gene."""

    values: Floats  # genes × samples: z-scores up to a shift, or the codes of a category
    mismatch: Floats  # for a category of 3 or more levels, the squared distance between levels; otherwise 0
    families: Ints  # genes that are copies of each other share a number
    target: Floats
    is_class: bool
    design: Design
    by_mean: bool = False  # as in `Target`: its spread and shape say nothing

    @property
    def genes(self) -> int:
        return self.values.shape[0]

    @property
    def samples(self) -> int:
        return self.values.shape[1]

    def blocks(self) -> Iterator[slice]:
        """Runs of genes that are long enough for a matrix product, yet stay in the processor's cache."""
        return spans(self.genes, max(256, 2**17 // self.samples))

    def of_genes(self, genes: Ints | slice) -> Self:
        return replace(
            self, values=self.values[genes], mismatch=self.mismatch[genes], families=self.families[genes]
        )

    def of_samples(self, samples: Ints) -> Self:
        return replace(
            self,
            values=self.values.take(samples, axis=1),
            target=self.target[samples],
            design=self.design.take(samples),
        )

    def coordinates(self) -> tuple[Floats, Ints]:
        """Rows whose Euclidean distances are the problem's, and the gene that each row belongs to."""
        if not self.mismatch.any():
            return self.values, np.arange(self.genes)
        widths = np.where(self.mismatch > 0, self.values.max(axis=1) + 1, 1).astype(np.int64)
        owners = np.repeat(np.arange(self.genes), widths)
        levels = np.arange(len(owners)) - (np.cumsum(widths) - widths)[owners]
        rows, coded = self.values[owners], self.mismatch[owners] > 0
        rows[coded] = (rows[coded] == levels[coded, None]) * np.sqrt(self.mismatch[owners[coded], None] / 2)
        return rows, owners


# A ranker and `signal` share it.
@cached(WeakKeyDictionary(), key=lambda variables, **_: variables, lock=Lock())
def pose(variables: Variables, *, overwrite: bool = False) -> Problem:
    """Every variable but the target is a predictor. To `overwrite` their values spares a copy."""
    order, target = variables.standard_order(), variables.target_row
    genes = np.delete(np.arange(len(variables.names)), target)
    y, is_class = variables.values[target, order], bool(variables.levels[target])
    coded = np.flatnonzero(variables.levels[genes] > 2).tolist()
    codes = [_by_appearance(variables.values[genes[gene], order]) for gene in coded]
    values = _standardised(variables.values, genes, order, overwrite)
    mismatch, n = np.zeros(len(genes)), len(order)
    for gene, row in zip(coded, codes, strict=True):
        values[gene], sizes = row, np.bincount(row.astype(int))
        mismatch[gene] = 2 * n * (n - 1) / (n * n - sizes @ sizes)
    for gene in np.flatnonzero(variables.levels[genes] == 2).tolist():
        # The first sample's level is the lower, as in the codes above.
        values[gene] *= 1 if values[gene, 0] == values[gene].min() else -1
    families = np.arange(len(variables.names))
    for group in variables.equivalents:
        rows = [variables.position[name] for name in group]
        families[rows] = rows[0]
    families = 2 * families[genes] + (mismatch > 0)  # a category is no copy of its codes as numbers
    return Problem(
        values,
        mismatch,
        families,
        _by_appearance(y) if is_class else y,
        is_class,
        variables.design.take(order),
        bool(variables.outcome and variables.outcome.by_mean),
    )


def equal_widths(owners: Ints) -> list[Ints]:
    """The rows of `Problem.coordinates` as tables, one for each number of rows, with a gene on each line."""
    widths = np.bincount(owners)
    return [np.flatnonzero(widths[owners] == width).reshape(-1, width) for width in np.unique(widths)]


def _standardised(given: Floats, genes: Ints, order: Ints, overwrite: bool) -> Floats:
    parts = spans(len(genes), 2**20 // len(order))
    if not overwrite:
        values = np.empty((len(genes), len(order)))
        in_threads(lambda part: _standardise(given, genes[part], order, values[part]), parts)
        return values
    for part in parts:  # in turn, since the rows after the target's move up by one
        block = np.empty_like(given[part])
        _standardise(given, genes[part], order, block)
        given[part] = block
    return given[:-1]


def _by_appearance(codes: Floats) -> Floats:
    _, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
    return first.argsort().argsort()[inverse].astype(float)


@jit(fastmath={"reassoc", "contract"})
def _standardise(values: Floats, genes: Ints, order: Ints, out: Floats) -> None:
    """Scale to unit variance, and centre on the bulk, whose digits a huge outlier in the mean would cost."""
    n = len(order)
    for place in range(len(genes)):
        given, row = values[genes[place]], out[place]
        size = mean = variance = bulk = inside = 0.0
        for a in range(n):
            row[a] = given[order[a]]
        for a in range(n):
            size += abs(row[a])
            mean += row[a]
        mean, unit = mean / n, 1 / size  # in this unit, squares neither overflow nor vanish
        for a in range(n):
            variance += ((row[a] - mean) * unit) ** 2
        spread = np.sqrt(variance / (n - 1)) * size
        for a in range(n):
            near = abs(row[a] - mean) < 1.4 * spread
            bulk += row[a] * near
            inside += near
        centre, scale = bulk / inside, 1 / spread
        for a in range(n):
            row[a] = (row[a] - centre) * scale
