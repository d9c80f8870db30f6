"""Depths 0 and 1 of PC from a whole correlation matrix, while the links are too many to list."""

import math
import threading
from contextlib import nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mbcore.core.compute import Floats, Ints, in_threads
from mbcore.core.progress import Progress
from mbcore.independence import scan
from mbcore.independence.base import IndependenceTest, Links, require_graph_memory
from mbcore.independence.batches import answer
from mbcore.independence.scan import Flags
from mbcore.independence.walk import NOBODY, Plan, Queries

if TYPE_CHECKING:
    from mbcore.independence.fisher import Mixed

BYTES_PER_PAIR = 5  # in a `scan.Correlations`
_PAIRS_PER_TASK = 2**20
_FEW_VARIABLES = 5000
_CLAIMED_AT_ONCE = 2**23
_claiming = threading.Lock()  # or two searches would both count on the same free memory


def screen(test: "Mixed", alpha: float, banned: Ints, required: Ints, progress: Progress) -> Links:
    primed, matrix = _correlate(test, alpha, progress)
    linked, size = matrix.linked, test.size
    wide = np.flatnonzero(np.diff(test.columns.extra))
    for x in wide.tolist():
        linked[x] = linked[:, x] = ~(primed.log_p(x, np.arange(size)) >= math.log(alpha))
    np.fill_diagonal(linked, False)
    for pairs, value in ((banned, False), (required, True)):
        linked[pairs[:, 0], pairs[:, 1]] = linked[pairs[:, 1], pairs[:, 0]] = value
    beside_wide = linked[wide]
    linked[wide], linked[:, wide] = False, False
    found = _scan_all(primed, matrix, alpha, progress)
    if len(wide):
        found = _WideVariables(primed, wide, beside_wide, linked, alpha, progress).join(found)
    pairs = np.sort(found[:, :2].astype(np.int64), axis=1)
    return Links(primed, pairs, found[:, 2].copy(), int(found[:, 3].sum()), depth=1)


def _correlate(test: "Mixed", alpha: float, progress: Progress) -> tuple["Mixed", scan.Correlations]:
    """Depth 0. The test that comes back keeps the correlations, where that is quicker than redoing them."""
    size, (columns, samples) = test.size, test.columns.values.shape
    kept = columns if test.keeps_correlations() else 0
    square, slim = (size, size), (size, scan.CLOSEST)
    with _claiming if size > _FEW_VARIABLES else nullcontext():
        require_graph_memory(BYTES_PER_PAIR * size**2 + 8 * kept**2 + 8 * columns * samples, size)
        known = np.empty((kept, kept))
        matrix = scan.Correlations(
            np.empty(square, np.float32),
            np.empty(square, np.bool_),
            np.empty(slim, np.uint32),
            np.empty(slim, np.float32),
            np.empty(size, np.float32),
        )
        for array in (known, matrix.coarse, matrix.linked):
            _claim(array.ravel(), progress)
    standardised = test.standardised()
    critical, step, last = test.critical_r(alpha), test.rows_at_once(), kept or size

    def fill(low: int) -> None:
        progress.report(
            0.2 * (1 - (1 - low / last) ** 2), f"Depth 0: testing {size * (size - 1) // 2:,} pairs"
        )
        block = test.correlations(standardised, slice(low, min(low + step, last)), slice(low, last))
        scan.store(block, low, critical, matrix, known)

    in_threads(fill, range(0, last, step))
    return test.knowing(known, test.columns.place), matrix


def _claim(memory: np.ndarray, progress: Progress) -> None:
    """Touch fresh memory piece by piece. The first block would touch it all, too slowly to cancel."""

    def touch(start: int) -> None:
        progress.check()
        memory[start : start + _CLAIMED_AT_ONCE : 4096 // memory.itemsize] = 0

    in_threads(touch, range(0, len(memory), _CLAIMED_AT_ONCE))


def _scan_all(test: "Mixed", matrix: scan.Correlations, alpha: float, progress: Progress) -> Floats:
    """Depth 1 among single columns, as rows of (x, y, largest log p, tests not run)."""
    size, z, stop = test.size, test.critical_z(alpha), np.frombuffer(progress.stop, np.uint8)
    step = max(1, _PAIRS_PER_TASK // size)
    spans = [(low, min(low + step, size)) for low in range(0, size, step)]

    def prepare(span: tuple[int, int]) -> int:
        progress.check()
        scan.find_closest(matrix, *span)
        rows = matrix.linked[slice(*span)]
        return int(np.count_nonzero(rows[:, span[1] :]) + np.count_nonzero(rows[:, slice(*span)]) // 2)

    before = in_threads(prepare, spans)
    left, total = list(before), max(sum(before), 1)
    done = [0] * len(spans)

    def thin(task: int) -> Floats:
        progress.report(0.2 + 0.5 * sum(done) / total, f"Depth 1: {sum(left):,} links left")
        out = np.empty((before[task], 4))
        left[task] = scan.survivors(test.columns, matrix, *spans[task], z, stop, out)
        done[task] = before[task]
        return out[: left[task]].copy()

    found = np.concatenate(in_threads(thin, range(len(spans))))
    progress.check()
    return found


@dataclass(frozen=True)
class _WideVariables:
    """The tests of depth 1 that the scan leaves out: those with a category of many classes."""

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
