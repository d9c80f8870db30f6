"""What the search asks of a table, answered for measurements and for categories."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from mbcore.core.compute import Floats, Ints, in_threads, jit
from mbcore.core.progress import Progress
from mbcore.data import features
from mbcore.data.equivalents import EQUIVALENT
from mbcore.data.variables import Variables
from mbcore.graphs.orders.linear import Grams, likelihood_ratios
from mbcore.graphs.orders.pools import NOBODY, Pools, as_arrows
from mbcore.graphs.orders.screen import Ties, columns_of, fill_pool, linear_pools, listed
from mbcore.graphs.orders.tables import Tables
from mbcore.graphs.orders.worth import Worth, tamed
from mbcore.independence import make_test
from mbcore.independence.dirichlet import extended, flagged, gamma_table

# Columns whose correlations are all kept: in double precision (128 MB), and in single (2.1 GB).
_MOST_EXACT, _MOST_KEPT = 4000, 23_000
_SINGLE_SINGULAR = 1e-4  # a smaller share of the variance is rounding error in single precision
_BLOCK = 256  # variables to a task
_SCREENED_CHILDREN = 3
_HOPELESS, _HOPELESS_PER_SAMPLE = 100.0, 0.4  # with much less, a dense graph sometimes sticks

Scorer = tuple[Grams, None] | tuple[None, Tables]


class Evidence(ABC):
    size: int
    cells: int  # how many scored families are worth remembering for each variable
    hopeless = np.inf  # a move that has lost this much log evidence is followed no further

    @abstractmethod
    def pools(self, owners: Ints, ties: Ties, slots: int) -> Ints:
        """A pool for each of these variables."""

    @abstractmethod
    def scorer(self, pools: Pools, link_cost: float) -> Scorer: ...

    @abstractmethod
    def p_values(self, pools: Pools, parents: Ints) -> Floats:
        """Of each arrow given its child's other parents, in the order of `as_arrows`."""

    def prepare(self, progress: Progress) -> None:  # noqa: B027
        """Work that pays only if every variable is to be screened."""

    def all_pools(self, ties: Ties, slots: int, progress: Progress) -> Ints:
        def block(owners: Ints) -> Ints:
            progress.check()
            return self.pools(owners, ties, slots)

        return np.concatenate(in_threads(block, _blocks(self.size)))


class Measurements(Evidence):
    """Rows of length one or less: a row for a number, and several for a category."""

    cells = 256

    def __init__(self, rows: Floats, starts: Ints, samples: int) -> None:
        self.rows, self.starts, self.samples, self.size = rows, starts, samples, len(starts) - 1
        self.table: NDArray[np.float32] = np.empty((0, 0), np.float32)
        self.exact: Floats = np.empty((0, 0))
        self.hopeless = max(_HOPELESS, _HOPELESS_PER_SAMPLE * samples)

    @classmethod
    def of(cls, variables: Variables, worth: Worth) -> "Measurements":
        design, wide = variables.design, np.flatnonzero(variables.levels > 2).tolist()
        rows = np.empty(variables.values.shape)
        for block in _blocks(len(rows)):
            rows[block] = tamed(variables.values[block], variables)
        rows[[name in worth.lumpy for name in variables.names]] *= worth.trust
        widths = np.ones(len(rows), np.int64)
        blocks = [features.contrasts(variables.values[row], design) for row in wide]
        widths[wide] = [len(block) for block in blocks]
        starts = np.append(0, widths.cumsum())
        rows = rows.repeat(widths, axis=0) if wide else rows
        for row, contrasts in zip(wide, blocks, strict=True):
            rows[starts[row] : starts[row + 1]] = contrasts
        return cls(rows, starts, worth.samples)

    @cached_property
    def single(self) -> Floats:
        return self.rows.astype(np.float32)

    def prepare(self, progress: Progress) -> None:
        width = len(self.rows)
        if width <= _MOST_EXACT:
            self.exact = self.rows @ self.rows.T
            self.table = self.exact.astype(np.float32)
        elif width <= _MOST_KEPT:
            self.table, single = np.empty((width, width), np.float32), self.single

            def fill(low: int) -> None:
                progress.report(low / width, "Correlating every pair")
                strip = single[low : low + 4 * _BLOCK] @ single[low:].T
                self.table[low : low + 4 * _BLOCK, low:] = strip
                for start in range(0, strip.shape[1], _BLOCK):  # in tiles, which a cache can hold
                    tile = strip[:, start : start + _BLOCK]
                    self.table[low + start : low + start + _BLOCK, low : low + len(strip)] = tile.T

            in_threads(fill, range(0, width, 4 * _BLOCK))

    def pools(self, owners: Ints, ties: Ties, slots: int) -> Ints:
        table, place = self.table, np.arange(len(self.rows))
        if not table.size:
            tied = [listed(lists, owner) for lists in (ties.parents, ties.children) for owner in owners]
            needed = columns_of(np.unique(np.concatenate([owners, *tied])), self.starts)
            table, place[needed] = self.single[needed] @ self.single.T, np.arange(len(needed))
        return linear_pools(table, place, self.starts, ties, owners, slots)

    def scorer(self, pools: Pools, link_cost: float) -> tuple[Grams, None]:
        members = np.column_stack([pools.members, np.full(self.size, NOBODY)])
        members[np.arange(self.size), pools.sizes] = np.arange(self.size)
        offsets = np.zeros((self.size, members.shape[1] + 1), np.int64)
        offsets[:, 1:] = np.where(members == NOBODY, 0, np.diff(self.starts)[members]).cumsum(axis=1)
        starts = np.append(0, np.cumsum(offsets[:, -1] ** 2))
        values, known = np.empty(starts[-1]), bool(self.exact.size)
        source = self.exact if known else self.single
        singular = EQUIVALENT if known else _SINGLE_SINGULAR
        in_threads(
            lambda block: _gather(source, known, self.starts, members, block, starts, singular, values),
            _blocks(self.size),
        )
        return Grams(values, starts, offsets, float(self.samples), singular, link_cost), None

    def p_values(self, pools: Pools, parents: Ints) -> Floats:
        statistics, degrees = likelihood_ratios(self.scorer(pools, 0.0)[0], pools.sizes, parents).T
        return chdtrc(degrees, statistics.clip(0))


class Categories(Evidence):
    cells = 512

    def __init__(self, variables: Variables) -> None:
        self.variables, self.size = variables.as_categories(), len(variables.names)
        self.everyone = flagged(self.variables.values.astype(np.int32), self.variables.levels)
        self.gammas = [gamma_table(codes) for codes in self.everyone.codes]

    def pools(self, owners: Ints, ties: Ties, slots: int) -> Ints:
        """Each child is allowed for singly, since a table of them all would be too sparse."""
        pools = np.empty((len(owners), slots), np.int64)
        for pool, owner in zip(pools, owners.tolist(), strict=True):
            parents, children = listed(ties.parents, owner), listed(ties.children, owner)
            sets = list(children[:_SCREENED_CHILDREN, None])
            if len(parents):
                sets.append(parents)
            given = np.full((1 + len(sets), max(1, len(parents))), NOBODY)
            for row, members in zip(given[1:], sets, strict=True):
                row[: len(members)] = members
            scores = extended(self.everyone.codes[owner], *self.gammas[owner], given, *self.everyone)[:, :-1]
            fill_pool(pool, owner, ties, (scores - scores.min(axis=1, keepdims=True)).astype(np.float32))
        return pools

    def scorer(self, pools: Pools, link_cost: float) -> tuple[None, Tables]:
        levels = self.variables.levels
        starts, done = np.zeros((self.size, levels.max() + 1), np.int64), 0
        for row, gammas in zip(starts, self.gammas, strict=True):
            row[: len(gammas.starts)], done = done + gammas.starts, done + len(gammas.values)
        values = np.concatenate([gammas.values for gammas in self.gammas])
        return None, Tables(self.everyone.codes, levels, values, starts, link_cost)

    def p_values(self, pools: Pools, parents: Ints) -> Floats:
        test, (sources, children) = make_test(self.variables, "g2"), as_arrows(pools.members, parents).T
        log_p = [
            test.log_p(child, [source], sources[(children == child) & (sources != source)])[0]
            for source, child in zip(sources, children, strict=True)
        ]
        return np.exp(log_p)


def evidence_of(variables: Variables, worth: Worth) -> Evidence:
    return Categories(variables) if variables.is_discrete() else Measurements.of(variables, worth)


def _blocks(size: int) -> list[Ints]:
    return np.array_split(np.arange(size), -(-size // _BLOCK))


@jit
def _gather(
    source: Floats,
    known: bool,
    columns: Ints,
    members: Ints,
    owners: Ints,
    starts: Ints,
    singular: float,
    out: Floats,
) -> None:
    """Each owner's square of correlations: read from `source` if they are known, else from its rows.

    A trace of noise is added, so that a variable which others determine has the same score in every order.
    """
    for owner in owners:
        chosen = columns_of(members[owner][members[owner] != NOBODY], columns)
        gram = out[starts[owner] : starts[owner + 1]].reshape(len(chosen), len(chosen))
        if not known:
            rows = source[chosen]
            gram[:] = rows @ rows.T
        for row in range(len(chosen)):
            for column in range(row if known else 0):
                gram[row, column] = gram[column, row] = source[chosen[row], chosen[column]]
        gram *= 1 - 2 * singular
        for row in range(len(chosen)):
            gram[row, row] = 1.0
