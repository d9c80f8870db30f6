"""The links of PC-stable: at each depth the neighbours are frozen, and sets come from both ends."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mbcore.core.compute import Floats, Ints
from mbcore.core.progress import Progress
from mbcore.graphs.knowledge import Knowledge
from mbcore.independence import IndependenceTest, Separation
from mbcore.independence.batches import answer, group
from mbcore.independence.walk import NOBODY, Plan


@dataclass(frozen=True, eq=False)
class Search:
    """What is asked of PC."""

    test: IndependenceTest
    alpha: float
    knowledge: Knowledge
    leaders: Ints  # equivalent variables share a leader; any other is its own
    max_depth: int | None = None

    def allows(self, depth: int) -> bool:
        return self.max_depth is None or depth <= self.max_depth

    def distinct(self, x: Ints, neighbours: Ints) -> NDArray[np.bool_]:
        """Which neighbours may be in x's sets: one of each group of equivalents stands for them all."""
        if (self.leaders[neighbours] == neighbours).all():
            return np.ones(len(x), np.bool_)
        chosen = np.zeros(len(x), np.bool_)
        chosen[np.unique(keys(x, self.leaders[neighbours]), return_index=True)[1]] = True
        return chosen

    def marginal(self, x: int) -> tuple[Ints, Floats]:
        """x's neighbours after depth 0, the strongest first, and their log p-values."""
        log_p = self.test.log_p(x, np.arange(self.test.size))
        linked = ~(log_p >= math.log(self.alpha))
        linked[partners(self.knowledge.banned, x)], linked[x] = False, False
        linked[partners(self.knowledge.linked, x)] = True
        neighbours = np.flatnonzero(linked)[np.argsort(log_p[linked], kind="stable")]
        return neighbours, log_p[neighbours]


@dataclass(frozen=True, eq=False)
class Skeleton:
    search: Search
    pairs: Ints  # a row for each link, the smaller number first
    log_p: Floats  # the largest that each survived
    skipped: int  # tests that were not run, of links that outlasted that depth
    depth: int  # the largest size of set with which a test was run
    complete: bool  # False if `max_depth` left tests undone
    frozen: dict[int, Ints]  # from depth 2 on: the links with which each depth began
    one_way: bool = False  # whether those are rows (x, neighbour) that say nothing of the neighbour's

    def weakest_test(self, a: int, b: int, progress: Progress | None = None) -> Separation:
        """Repeat the search for one pair, up to the depth that separates it."""
        search, log_alpha = self.search, math.log(self.search.alpha)
        tests = [search.test.separate(a, b, [], progress=progress)]
        for depth in range(1, self.depth + 1):
            if any(each.log_p >= log_alpha for each in tests):
                break
            for x, y in ((a, b), (b, a)):
                pool = self._neighbours(x, depth)
                pool = np.sort(pool[pool != y])
                pool = pool[search.distinct(np.full(len(pool), x), pool)]
                tests.append(search.test.separate(x, y, pool, depth, min_size=depth, progress=progress))
        weakest = max(tests, key=lambda each: -math.inf if math.isnan(each.log_p) else each.log_p)
        return weakest._replace(skipped=sum(each.skipped for each in tests))

    def _neighbours(self, x: int, depth: int) -> Ints:
        if depth == 1:
            return self.search.marginal(x)[0]
        links = self.frozen[depth]
        return links[links[:, 0] == x, 1] if self.one_way else partners(links, x)

    def with_required(self, progress: Progress) -> "Skeleton":
        """With the p-values of the required links, which the search keeps without recording their tests."""
        log_p = self.log_p.copy()
        for row in np.flatnonzero(is_among(self.pairs, self.search.knowledge.linked)):
            log_p[row] = self.weakest_test(self.pairs[row, 0], self.pairs[row, 1], progress).log_p
        return replace(self, log_p=log_p)


def find_skeleton(search: Search, progress: Progress) -> Skeleton:
    knowledge, log_alpha = search.knowledge, math.log(search.alpha)
    links = search.test.screen(search.alpha, knowledge.banned, knowledge.linked, search.allows(1), progress)
    search = replace(search, test=links.test)
    free = ~is_among(links.pairs, knowledge.linked)
    pairs = np.concatenate([links.pairs[free], knowledge.linked])
    log_p = np.concatenate([links.log_p[free], np.full(len(knowledge.linked), np.nan)])
    required = np.arange(len(pairs)) >= free.sum()
    skipped, depth, frozen = float(links.skipped), links.depth, {}
    # A side of a link closes when none of its tests can be run, since larger sets fare no better.
    is_open = np.repeat(required | ~np.isnan(log_p), 2).reshape(-1, 2)
    kept = np.argsort(log_p)

    while True:
        pairs, log_p, required, is_open = pairs[kept], log_p[kept], required[kept], is_open[kept]
        is_open &= np.bincount(pairs.ravel())[pairs] > depth + 1
        if not (is_open.any() and search.allows(depth + 1)):
            break
        frozen[depth + 1] = pairs
        found, not_run = _one_depth(search, pairs, is_open, depth + 1, progress)
        is_open &= ~np.isnan(found)
        depth += bool(is_open.any())
        log_p = np.fmax(log_p, np.fmax(*found.T))
        separated = log_p >= log_alpha
        is_open[separated] = False
        skipped += not_run[~separated].sum()
        kept = np.argsort(log_p)  # strong neighbours separate the most, so they are tried first
        kept = kept[(required | ~separated)[kept]]
    return Skeleton(search, pairs, log_p, int(skipped), depth, not is_open.any(), frozen).with_required(
        progress
    )


def _one_depth(
    search: Search, pairs: Ints, is_open: NDArray[np.bool_], depth: int, progress: Progress
) -> tuple[Floats, Floats]:
    """For both sides of each link: the largest log p-value with sets of this size, and the tests not run."""
    x, neighbours = pairs.ravel(), pairs[:, ::-1].ravel()
    queries, places = group(x, neighbours, search.distinct(x, neighbours))
    places = places.reshape(-1, 2)
    queries.twin[places] = np.where(is_open, places[:, ::-1], NOBODY)

    def report(share: float) -> None:
        progress.report(0.9 - 0.7 / (depth + share) ** 2, f"Depth {depth}: {len(pairs):,} links left")

    found = answer(search.test, queries, Plan(depth, depth, math.log(search.alpha)), progress, report)
    return found.log_p[places], found.skipped[places]


def partners(pairs: Ints, x: int) -> Ints:
    return pairs[:, ::-1][pairs == x]


def keys(first: Ints, second: Ints) -> Ints:
    """One number for each ordered pair, which sorts as the pair does."""
    return first << 32 | second


def is_among(pairs: Ints, others: Ints) -> NDArray[np.bool_]:
    if not len(others):
        return np.zeros(len(pairs), np.bool_)
    wanted, known = keys(*pairs.T), np.sort(keys(*others.T))
    return known.take(known.searchsorted(wanted), mode="clip") == wanted
