"""The tests of depth 1 that the scan of single columns leaves out: those with a category of many classes.

Links are rows of (x, y, largest log p, tests not run), as in the scan.
"""

import math
from dataclasses import dataclass

import numpy as np

from mbcore.core.compute import Floats, Ints
from mbcore.core.progress import Progress
from mbcore.independence.base import IndependenceTest
from mbcore.independence.batches import answer
from mbcore.independence.scan import Flags
from mbcore.independence.walk import NOBODY, Plan, Queries


@dataclass(frozen=True)
class WideVariables:
    test: IndependenceTest
    wide: Ints
    beside: Flags  # for each wide variable, its neighbours after depth 0
    linked: Flags  # the same among the single columns
    alpha: float
    progress: Progress

    def join(self, links: Floats) -> Floats:
        """All the links that outlast depth 1, from those that outlast the scan."""
        own = []
        for row in range(len(self.wide)):
            links = self._given(row, links)
            own.append(self._links_of(row))
        return np.concatenate([links, *own])

    def _given(self, row: int, links: Floats) -> Floats:
        """The links that stay given one wide variable, where it is beside either end."""
        x, y = links[:, :2].astype(np.int64).T
        tested = np.flatnonzero(self.beside[row, x] | self.beside[row, y])
        members, twin = np.repeat(y[tested], 2), np.arange(2 * len(tested))
        members[::2], twin[::2] = self.wide[row], NOBODY
        start, ones = 2 * np.arange(len(tested) + 1), np.ones(len(tested), np.int64)
        queries, plan = Queries(x[tested], start, ones, members, twin), Plan(1, 1, math.log(self.alpha))
        found = answer(self.test, queries, plan, self.progress, lambda _: None)
        links[tested, 2] = np.fmax(links[tested, 2], found.log_p[1::2])
        links[tested, 3] += found.skipped[1::2]
        return links[self._stay(links[:, 2])]

    def _links_of(self, row: int) -> Floats:
        """The links of one wide variable, apart from those to an earlier one."""
        test, x, alpha, progress = self.test, int(self.wide[row]), self.alpha, self.progress
        neighbours = np.flatnonzero(self.beside[row])
        marginal = test.log_p(x, neighbours)
        later = ~np.isin(neighbours, self.wide[:row])
        others = neighbours[later]
        log_p, skipped = test.weakest(x, others, neighbours[np.argsort(marginal)], 1, alpha, progress)
        log_p, skipped = np.fmax(log_p, marginal[later]), skipped + np.isnan(marginal[later])
        for place in np.flatnonzero(self._stay(log_p)):
            y = int(others[place])
            untried = np.flatnonzero(self._neighbours(y) & ~self.beside[row])
            found = test.separate(y, x, untried[untried != x], 1, alpha=alpha, min_size=1, progress=progress)
            log_p[place] = np.fmax(log_p[place], found.log_p)
            skipped[place] += found.skipped
        return np.column_stack([np.full(len(others), x), others, log_p, skipped])[self._stay(log_p)]

    def _neighbours(self, y: int) -> Flags:
        if y in self.wide:
            return self.beside[np.searchsorted(self.wide, y)]
        near = self.linked[y].copy()
        near[self.wide] = self.beside[:, y]
        return near

    def _stay(self, log_p: Floats) -> Flags:
        return ~(log_p >= math.log(self.alpha))
