"""Evidence among measurements and classes.

A child is a linear function of its parents, plus those curves and products of them that earn their cost.
A category is a block of contrasts.
"""

from collections.abc import Callable, Iterable
from copy import copy
from functools import partial, reduce
from typing import NamedTuple, Self

import numpy as np
from scipy.special import entr

from mbcore.blankets.auto import constants
from mbcore.blankets.auto.background import Background
from mbcore.blankets.auto.families import MOST_PARENTS, Extend
from mbcore.blankets.auto.fitting import CURVES, RIDGE, extend
from mbcore.blankets.auto.model import Model
from mbcore.core.compute import CACHED, CORES, Floats, Ints, in_threads, jit, spans
from mbcore.core.memory import LARGE_TABLE
from mbcore.data.design import Design
from mbcore.data.features import contrasts, measurements, unit
from mbcore.data.variables import Variables

MOST_PAIRED = 1000  # genes whose every pair is tried as a product
_NEVER = 1e9  # a cost
_WORTH_THREADS = 2**23  # values
_FEW_ROWS = 12  # with more, a matrix product repays a copy of the columns in double precision


class Terms(NamedTuple):
    """A pool's columns, products and curves."""

    pool: Ints
    gram: Floats  # their products with each other
    loadings: Floats  # and with the hidden factors
    starts: Ints  # where each variable's columns begin
    places: Ints  # by variable, where to find its product with each variable, and then its curves


class Regression(Model):
    def __init__(self, variables: Variables, lenient: bool = False) -> None:
        """If `lenient`, skewed genes keep their shape, provided that the target's tails are light."""
        values, design = variables.values, variables.design
        self.values, self.design, self.is_number = values, design, variables.levels == 0
        self.size, self.samples = len(values), design.effective_samples
        classes = {row: contrasts(values[row], design) for row in np.flatnonzero(variables.levels).tolist()}
        self.widths = np.ones(self.size, np.int64)
        self.widths[list(classes)] = [len(rows) for rows in classes.values()]
        self.starts = np.append(0, self.widths.cumsum())
        # A very large table is stored in single precision. `rows` and `products` work in double.
        stored = np.float32 if values.size > LARGE_TABLE else np.float64
        self.straight = np.empty((self.starts[-1], design.samples), stored)
        self.bent = np.zeros_like(self.straight)  # distance from the middle, which squares and products move
        numbers, target = np.flatnonzero(self.is_number), variables.target_row
        by_mean = bool(variables.outcome and variables.outcome.by_mean)
        if by_mean:
            own = unit(values[[target]], design)
        else:
            own = classes[target] if target in classes else measurements(values[[target]], design)
        # An outlier can only match another, so one light-tailed side keeps chance as it is on normal data.
        lenient = lenient and _kurtosis(own) < constants.LIGHT_TAILS

        def fill(chunk: Ints) -> None:
            self.straight[self.starts[chunk]] = rows = measurements(values[chunk], design, lenient)
            self.bent[self.starts[chunk]] = _bent(rows, design)

        in_threads(fill, np.array_split(numbers, 1 + numbers.size * design.samples // CACHED))
        if self.is_number[target]:
            self.straight[self.starts[target]] = own
            self.bent[self.starts[target]] = 0 if by_mean else _bent(own, design)
        for row, rows in classes.items():
            self.straight[self._columns([row])] = rows
        self.entropies, self.is_rare = np.zeros(self.size), np.zeros(self.size, bool)
        for row in classes:
            sizes = np.bincount(values[row].astype(int))
            self.entropies[row] = self.samples * entr(sizes / sizes.sum()).sum()
            self.is_rare[row] = sizes.min() < min(constants.RARE, design.samples / 10)
        self.column_cost = 0.5 * np.log(1 + self.samples / 4)  # of each contrast after a link's first
        self.background = Background(np.empty((0, design.samples)), np.empty(0))
        self.stretches = np.ones((2, self.starts[-1]))  # restore a whitened straight or bent row's length

    def against(self, backgrounds: list[Background]) -> list[Self]:
        """The same regressions with each of these as their noise. All have the same directions."""
        shared = np.array([each.shared for each in backgrounds])

        def lost_of(rows: Floats) -> Floats:
            return shared @ np.square(backgrounds[0].directions @ rows.T) / np.vecdot(rows, rows).clip(RIDGE)

        lost = [_by_blocks(lost_of, rows) for rows in (self.straight, self.bent)]
        models = [copy(self) for _ in backgrounds]
        for model, background, parts in zip(models, backgrounds, np.stack(lost, axis=1), strict=True):
            model.background, model.stretches = background, (1 - parts) ** -0.5
        return models

    def rows(self, variables: Iterable[int]) -> Floats:
        return self.straight[self._columns(variables)].astype(float, copy=False)

    def products(self, rows: Floats, bent: bool = False) -> Floats:
        """Of these rows with every column."""
        columns = self.bent if bent else self.straight
        if columns.dtype == float or rows.size > _FEW_ROWS * columns.shape[1]:
            return _by_blocks(lambda block: rows @ block.T, columns)
        lines = np.ascontiguousarray(np.atleast_2d(rows))
        found = in_threads(partial(widened_products, lines), np.array_split(columns, CORES))
        return np.hstack(found).reshape(*rows.shape[:-1], -1)

    def link_costs(self) -> Floats:
        rivals = max(self.size, constants.FEWEST_RIVALS)
        return np.full(MOST_PARENTS, np.log(rivals / constants.EXPECTED_PARENTS))

    def marginal(self, target: int, orders: Ints) -> Floats:
        columns = self._columns([target])
        shuffled = self.design.shuffled(np.concatenate([self.rows([target]), self.bent[columns[:1]]]), orders)
        shuffled = self._whitened(shuffled)
        best = np.full((len(orders), self.size), -np.inf)
        for bent, cost in (False, 0), (True, constants.CURVE_COST):
            shares = reduce(np.add, (self._shares(each, bent) for each in shuffled[:-1]))
            best = np.maximum(best, self._gain(shares, len(columns)) - cost)
            if self.is_number[target]:
                best = np.maximum(
                    best, self._gain(self._shares(shuffled[-1], bent), 1) - constants.CURVE_COST
                )
        return best

    def screen(self, child: int, parents: list[int]) -> Floats:
        known, left = self._split(child, parents)
        products = unit(self.rows(parents) * left[0], self.design) if len(left) == 1 else left[:0]
        shares = self._shares(np.concatenate([known, left, products]))
        old, new, joint = np.split(shares, [len(known), len(known) + len(left)])
        straight = self._gain(new.sum(axis=0) / (np.maximum(1 - old.sum(axis=0), 0) + RIDGE), len(left))
        curved = np.maximum(self._shares(left, bent=True).sum(axis=0), joint.max(axis=0, initial=0))
        return np.maximum(straight, self._gain(curved, len(left)) - constants.CURVE_COST)

    def partners(self, child: int, parents: list[int]) -> list[int]:
        left = self._split(child, parents)[1][0]
        genes = np.setdiff1d(np.flatnonzero(self.widths == 1), [child], assume_unique=True)
        # A factor of a product moves the child's spread, which says where to look when pairs are too many.
        spread = self.products(np.abs(left), bent=True)[self.starts[genes]].round(9)
        genes = genes[np.argsort(-spread, kind="stable")[:MOST_PAIRED]]
        rows = self.straight[self.starts[genes]].astype(float, copy=False)
        gains = np.triu(0.5 * (self.design.samples * (rows * left) @ rows.T) ** 2, 1).round(6)
        first, second = np.nonzero(gains > 2 * np.log(self.size))
        best = np.argsort(-gains[first, second], kind="stable")[:3]
        return genes[np.append(first[best], second[best])].tolist()

    def within(self, pool: Ints) -> Extend:
        return self.among(self.terms(pool))

    def among(self, terms: Terms, explained: float = 0.0) -> Extend:
        """`explained` is the evidence that the background has already taken from a child's entropy."""
        pool, gram, loadings, starts, places = terms
        left = gram - loadings * self.background.shared @ loadings.T
        scales = np.sqrt(gram.diagonal().clip(RIDGE) / left.diagonal().clip(RIDGE))
        gram = left * np.outer(scales, scales)
        np.fill_diagonal(gram, 1 + RIDGE)
        link_cost = 0.5 * np.log(1 + self.samples * self._effect(gram, starts))
        term_cost = self.column_cost + constants.TERM_COST

        def evidence(child: int, parents: Ints) -> Floats:
            # A product can single out the few samples of a rare class by luck.
            curve_cost = _NEVER if self.is_rare[pool[child]] else term_cost
            costs = link_cost, self.column_cost, curve_cost, constants.LUCKIEST, constants.TIGHT_COST
            entropy = self.entropies[pool[child]]
            ceiling = max(entropy - explained, RIDGE) if entropy else 0.0
            return constants.HUMILITY * extend(
                gram, starts, places, costs, self.samples, child, parents, ceiling
            )

        return evidence

    def similarity(self, variable: int) -> Floats:
        shares = (self.products(unit(self.rows([variable]), self.design)) ** 2).sum(axis=0)
        return np.sqrt(np.add.reduceat(shares, self.starts[:-1]) / self.widths[variable])

    def _effect(self, gram: Floats, starts: Ints) -> float:
        """A typical link's signal over noise. Among weak links, a weak link is less of a surprise."""
        # A link with a category is spread over its contrasts, each of which alone would pass for weak.
        firsts, widths = starts[:-1], np.diff(starts)
        squares = np.square(gram[: starts[-1], : starts[-1]])
        shares = np.add.reduceat(np.add.reduceat(squares, firsts, axis=0), firsts, axis=1)
        further = np.outer(widths, widths) - 1
        shares -= (further + 2 * np.sqrt(further * np.log(self.size))) / self.samples  # the luckiest gene's
        np.fill_diagonal(shares, 0)
        closest = (shares / np.minimum.outer(widths, widths)).max(axis=1).clip(0, 1).repeat(widths)
        by_chance = (2 * np.log(len(closest)) + 2) / self.samples  # about the best of one variable's links
        if closest.max() < 2 * by_chance:  # the best of all links; such a table may be nothing but noise
            return 1
        real = closest[closest > by_chance]
        return min(0.5 * np.median(real / (1 + RIDGE - real)), 1)

    def terms(self, pool: Ints) -> Terms:
        starts = np.append(0, self.widths[pool].cumsum())
        straight, size = self.rows(pool), len(pool)
        single = straight[starts[:-1]] * (self.widths[pool] == 1)[:, None] * np.sqrt(self.samples)
        raw = unit(self.values[pool], self.design) * self.is_number[pool, None] * np.sqrt(self.samples)
        first, second = np.triu_indices(size)
        terms = np.empty((size, size + CURVES), np.int64)
        terms[first, second] = terms[second, first] = starts[-1] + np.arange(len(first))
        terms[:, size:] = starts[-1] + len(first) + np.arange(CURVES * size).reshape(CURVES, size).T
        count = terms.max() + 1
        basis = self.design.basis
        gram, adjusted_for = np.zeros((count, count)), np.zeros((count, basis.shape[1]))
        loadings = np.zeros((count, len(self.background.directions)))
        for start in range(0, self.design.samples, 1024):
            block = slice(start, start + 1024)
            x = single[:, block]
            rows = np.concatenate(
                [straight[:, block], x[first] * x[second], np.abs(x), x * x * x, raw[:, block]]
            )
            gram += rows @ rows.T
            adjusted_for += rows @ basis[block]
            loadings += rows @ self.background.directions[:, block].T
        gram -= adjusted_for @ adjusted_for.T
        # Shortened rows stay short, and so do the terms made of them; the diagonal adds noise for the rest.
        trust = np.sqrt(gram.diagonal()[starts[:-1]])
        scales = np.concatenate([np.ones(starts[-1]), trust[first] * trust[second], np.tile(trust, CURVES)])
        scales[starts[-1] :] /= np.sqrt(np.maximum(gram.diagonal()[starts[-1] :], 1e-3))
        return Terms(pool, gram * np.outer(scales, scales), loadings * scales[:, None], starts, terms)

    def _whitened(self, rows: Floats) -> Floats:
        """As long as they were."""
        white = self.background.whitened(rows)
        return white * np.sqrt(np.vecdot(rows, rows) / np.vecdot(white, white).clip(RIDGE**2))[..., None]

    def _shares(self, whitened: Floats, bent: bool = False) -> Floats:
        """The squared product of these rows with every whitened column."""
        return np.square(self.products(self.background.whitened(whitened), bent) * self.stretches[int(bent)])

    def _columns(self, rows: Iterable[int]) -> Ints:
        return np.array([each for row in rows for each in range(*self.starts[row : row + 2])], np.int64)

    def _split(self, child: int, parents: list[int]) -> list[Floats]:
        """Orthonormal rows that span the parents, and those that span what they leave of the child."""
        basis = np.linalg.qr(self._whitened(self.rows([*parents, child])).T)[0].T
        return np.split(basis, [max(len(basis) - self.widths[child], 0)])

    def _gain(self, shares: Floats, width: int) -> Floats:
        """From the share of a child's variance that each column explains, the evidence for each variable."""
        if self.size < shares.shape[-1]:
            shares = np.add.reduceat(shares, self.starts[:-1], axis=-1)
        dimensions = np.minimum(self.widths, width)
        fit = -0.5 * self.samples * dimensions * np.log1p(-np.minimum(shares / dimensions, 1 - RIDGE))
        return fit - self.column_cost * width * self.widths


def _bent(rows: Floats, design: Design) -> Floats:
    return unit(np.abs(rows), design) * np.linalg.norm(rows, axis=1, keepdims=True)


def _kurtosis(rows: Floats) -> float:
    """That of the heaviest-tailed of these centred rows."""
    return ((rows**4).mean(axis=1) / (rows**2).mean(axis=1).clip(RIDGE**2) ** 2).max(initial=0)


def _by_blocks(function: Callable[[Floats], Floats], rows: np.ndarray) -> Floats:
    """`function` gives a column for each row."""
    if rows.size < _WORTH_THREADS:
        return function(rows.astype(float, copy=False))
    parts = spans(len(rows), max(CACHED // rows.shape[1], 128))
    return np.hstack(in_threads(lambda part: function(rows[part].astype(float, copy=False)), parts))


@jit(fastmath={"reassoc", "contract"})
def widened_products(rows: Floats, columns: np.ndarray) -> Floats:
    """`rows @ columns.T` in double precision, from columns in single precision, which are read only once."""
    products = np.empty((len(rows), len(columns)))
    for column in range(len(columns)):
        for row in range(len(rows)):
            total = 0.0
            for sample in range(columns.shape[1]):
                total += rows[row, sample] * columns[column, sample]
            products[row, column] = total
    return products
