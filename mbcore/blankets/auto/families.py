"""The plausible sets of parents of each variable in a pool, in which the target is variable 0.

A family is one integer: a bit for each parent, and the child's number above them.
"""

from collections.abc import Callable

import numpy as np

from mbcore.core.compute import Floats, Ints
from mbcore.core.progress import Progress

MOST_NODES = 57
PARENTS = (1 << MOST_NODES) - 1
MOST_PARENTS = 14
# How many of a child's best families of one, two... parents are tried with one more.
BEAMS = (MOST_NODES, 24, 12, 6, 3, *[2] * (MOST_PARENTS - 6))
MOST_REFINED = 200
NEAR_BEST = 8.0
SLACK = 4.0  # a family this much worse than a part of itself is never wanted, whatever the order

# (a child, sets of parents padded with −1) → for each set, the evidence with each variable added to it.
# The child's own column holds the evidence with nothing added; a parent's means nothing.
Extend = Callable[[int, Ints], Floats]


class Families:
    def __init__(self, extend: Extend, size: int, link_costs: Floats, progress: Progress) -> None:
        self.extend, self.size, self.progress = extend, size, progress
        self.costs = np.append(0, link_costs.cumsum())  # by number of parents
        self.keys, self.scores = np.empty(0, np.int64), np.empty(0)
        self._parts = np.empty(0)  # for each family, the best score seen with one parent fewer
        self._grown = np.empty(0, np.int64)
        # Two parents may matter only together, so every link with the target is followed up.
        others = np.arange(1, size)
        self._grow(np.concatenate([[0], others << MOST_NODES, others << MOST_NODES | 1, 1 << others]))
        for parents, beam in enumerate(BEAMS, 1):
            keys = self.keys[self._ranked(np.flatnonzero(_count(self.keys) == parents))]
            children = keys >> MOST_NODES
            self._grow(keys[np.arange(len(keys)) - np.searchsorted(children, children) < beam])

    def shortlist(self) -> tuple[Ints, Floats]:
        """The keys and scores by child, best first. Far from the best, there is less slack."""
        children = self.keys >> MOST_NODES
        best = np.maximum.reduceat(self.scores, np.searchsorted(children, np.arange(self.size)))[children]
        slack = np.where(self.scores > best - NEAR_BEST, SLACK, SLACK / 2)
        rows = self._ranked(np.flatnonzero(self.scores > self._parts - slack))
        return self.keys[rows], self.scores[rows]

    def _ranked(self, rows: Ints) -> Ints:
        """These rows by child, each child's best family first."""
        return rows[np.lexsort((-self.scores[rows], self.keys[rows] >> MOST_NODES))]

    def refine(self, sampled: Ints) -> None:
        """Add the families one step from the commonest of these: a parent more, fewer or exchanged."""
        keys, times = np.unique(sampled, return_counts=True)
        keys = keys[np.argsort(-times, kind="stable")[:MOST_REFINED]]
        self._grow(np.append(keys, keys[:, None] & ~(1 << np.arange(self.size))))

    def _grow(self, bases: Ints) -> None:
        """Score these families, and each with one more parent."""
        bases = np.setdiff1d(bases[_count(bases) < MOST_PARENTS], self._grown)
        if not bases.size:
            return
        self._grown = np.append(self._grown, bases)
        children, has, counts = bases >> MOST_NODES, bits(bases, self.size), _count(bases)
        parents = -np.sort(np.where(has, -np.arange(self.size), 1))[:, : counts.max()]
        scores = np.empty(has.shape)
        for child, start, number in zip(*np.unique(children, True, return_counts=True), strict=True):
            self.progress.check()
            scores[start : start + number] = self.extend(child, parents[start : start + number])
        itself = children[:, None] == np.arange(self.size)
        keys = bases[:, None] | ~itself << np.arange(self.size)
        # Rounding keeps ties as ties, in whatever order the sums were taken.
        scores = (np.maximum(scores, -1e200) - self.costs[counts[:, None] + ~itself]).round(6)
        parts = np.where(itself, -np.inf, scores[itself][:, None])
        self._merge(keys[~has], scores[~has], parts[~has])

    def _merge(self, keys: Ints, scores: Floats, parts: Floats) -> None:
        keys = np.append(self.keys, keys)
        order = np.argsort(keys)
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        scores = np.maximum.reduceat(np.append(self.scores, scores)[order], firsts)
        parts = np.maximum.reduceat(np.append(self._parts, parts)[order], firsts)
        keep = scores > parts - SLACK
        self.keys, self.scores, self._parts = keys[order[firsts[keep]]], scores[keep], parts[keep]


def childless(extend: Extend) -> Extend:
    """The same evidence, in networks where the target is nothing's parent."""

    def restricted(child: int, parents: Ints) -> Floats:
        scores = extend(child, parents)
        if child:
            scores[:, 0] = scores[(parents == 0).any(axis=1)] = -np.inf
        return scores

    return restricted


def bits(masks: Ints, size: int) -> np.ndarray:
    """
    >>> bits(np.array(6), 3).tolist()
    [False, True, True]
    """
    return masks[..., None] >> np.arange(size) & 1 == 1


def _count(keys: Ints) -> Ints:
    return np.bitwise_count(keys & PARENTS).astype(np.int64)
