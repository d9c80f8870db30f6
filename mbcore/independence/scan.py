"""Depth 1 of PC for correlations: for each link, look for one variable that explains it.

Real expression data keeps millions of links after depth 0, and nearly all fall to one of the variables
closest to either end. A link of correlation r falls to c only given a variable whose correlations with the
ends multiply to (r − c) / (1 − c) or more, so the closest mostly settle the lasting links too. The rest scan
every variable. Whatever single precision cannot settle is worked out again in double, so the answer is exact.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbcore.core.compute import Floats, jit
from mbcore.independence.columns import SINGULAR, Columns, correlation
from mbcore.independence.tails import fisher_log_p
from mbcore.independence.walk import inner

Singles = NDArray[np.float32]
Flags = NDArray[np.bool_]

CLOSEST = 128
_CLOSEST_IN_BULK = 4
_BLOCK = 128
_TILE = 8
_SEPARATED = -1
_DOUBT = np.float32(3e-6)  # more than the rounding error of `_square`, and than its value for a singular test


class Correlations(NamedTuple):
    coarse: Singles  # every correlation
    linked: Flags  # after depth 0
    closest: NDArray[np.uint32]  # each variable's most correlated neighbours, padded with itself
    closeness: Singles  # and their correlations with it
    beyond: Singles  # the strongest of its correlations with the others


@jit
def store(block: Floats, low: int, critical: float, matrix: Correlations, known: Floats) -> None:
    """Enter, on both sides of the diagonal, a block of correlations that starts on it at `low`."""
    size = len(matrix.coarse)
    for left in range(0, block.shape[1], _TILE):
        for row in range(len(block)):
            for column in range(max(left, row), min(left + _TILE, block.shape[1])):
                x, y = np.uint64(low + row), np.uint64(low + column)
                r = block[np.uint64(row), np.uint64(column)]
                if len(known):
                    known[x, y] = known[y, x] = r
                if low + column < size:
                    matrix.coarse[x, y] = matrix.coarse[y, x] = r
                    matrix.linked[x, y] = matrix.linked[y, x] = abs(r) > critical


@jit
def find_closest(matrix: Correlations, low: int, high: int) -> None:
    for x in range(low, high):
        closest, closeness, row, linked = (
            matrix.closest[x],
            matrix.closeness[x],
            matrix.coarse[x],
            matrix.linked[x],
        )
        beyond, listed = _floor(row, closeness), 0
        for other in range(len(row)):
            strength = abs(row[other])
            if strength <= beyond or other == x:
                continue
            if not linked[other]:
                beyond = strength
                continue
            if listed == CLOSEST:
                beyond = max(beyond, min(strength, abs(closeness[-1])))
                if strength <= beyond:
                    continue
            place, listed = min(listed, CLOSEST - 1), min(listed + 1, CLOSEST)
            while place and abs(closeness[place - 1]) < strength:
                closest[place], closeness[place] = closest[place - 1], closeness[place - 1]
                place -= 1
            closest[place], closeness[place] = other, row[other]
        closest[listed:], closeness[listed:], matrix.beyond[x] = x, 1, beyond


@inner
def _floor(row: Singles, peaks: Singles) -> Any:
    """A strength that about `CLOSEST` of the row exceed, which spares sorting the others."""
    peaks[:] = total = np.float32(0)
    for low in range(0, len(row) - CLOSEST + 1, CLOSEST):
        part = row[low : low + CLOSEST]
        for place in range(len(part)):
            peaks[place] = max(peaks[place], abs(part[place]))
    for peak in peaks:
        total += peak
    return np.float32(0.85 * total / CLOSEST)


@inner
def _square(r: Any, a: Any, b: Any) -> tuple[Any, Any]:
    """The square of r given a variable correlated a and b with its ends, as numerator and denominator."""
    left, one = r - a * b, np.float32(1)
    return left * left, (one - a * a) * (one - b * b)


@inner
def _unexplained(matrix: Correlations, x: int, critical: float, others: NDArray[np.uint32]) -> Any:
    """List in `others` x's later neighbours, but for those that one of the very closest surely explains.

    The loops have no branches, so that the processor can wait for many scattered values at once.
    """
    of_x, left = matrix.coarse[x], np.uint64(0)
    for y in range(x + 1, len(of_x)):
        others[left] = y
        left += np.uint64(matrix.linked[x, y])
    for place in range(_CLOSEST_IN_BULK):
        of_near, closeness = matrix.coarse[matrix.closest[x, place]], matrix.closeness[x, place]
        waiting, left = others[:left], np.uint64(0)
        for y in waiting:
            above, below = _square(of_x[y], closeness, of_near[y])
            others[left] = y
            left += np.uint64(critical * below - above <= _DOUBT)
    return np.int64(left)


@inner
def _try_closest(matrix: Correlations, x: int, y: int, critical: float) -> tuple[int, bool]:
    """`_SEPARATED` if one of the closest variables surely explains the link, else the nearest to it, and
    whether no other variable can come nearer."""
    r, nearest, sure = matrix.coarse[x, y], x, len(matrix.coarse) > CLOSEST
    smallest, error, needed = np.float32(1), np.float32(0), np.float32(-1)
    for place in range(CLOSEST):
        tried = False
        for end in (y, x):
            near: Any = np.int64(matrix.closest[end, place])
            closeness = matrix.closeness[end, place]
            if near == end or closeness * closeness < needed:
                continue
            tried = True
            if near in (x, y, nearest):
                continue
            other = matrix.coarse[x, near] if end == y else matrix.coarse[near, y]  # rows in the cache
            above, below = _square(r, closeness, other)
            if above > (smallest + error) * below + _DOUBT:
                continue
            if critical * below - above > _DOUBT:
                return _SEPARATED, True
            if above < (smallest - error) * below - _DOUBT:
                smallest, error, nearest = above / below, _DOUBT / below, near
                level = np.sqrt(smallest + error)
                needed = (abs(r) - level - _DOUBT) / (np.float32(1) - level)
            else:
                sure = False
        if not tried:
            break
    return nearest, sure and max(matrix.beyond[x], matrix.beyond[y]) ** 2 < needed


@inner
def _exact(source: Columns, r: float, x: int, y: int, given: int) -> float:
    """A squared partial correlation in double precision, or infinity if it is singular."""
    a, b = correlation(source, x, given), correlation(source, y, given)
    above, below = _square(r, a, b)
    return above / below if max(a * a, b * b) < 1 - SINGULAR else math.inf


@inner
def _scan(
    source: Columns,
    matrix: Correlations,
    r: float,
    x: int,
    y: int,
    bound: float,
    critical: float,
    notable: Flags,
) -> tuple[float, int]:
    """Lower `bound` to the smallest squared partial correlation, or to a critical one. Count singulars."""
    skipped = 0
    for low in range(0, len(matrix.coarse), _BLOCK):
        if bound <= critical:
            break
        of_x, of_y = matrix.coarse[x, low : low + _BLOCK], matrix.coarse[y, low : low + _BLOCK]
        by_x, by_y = matrix.linked[x, low : low + _BLOCK], matrix.linked[y, low : low + _BLOCK]
        rough_bound, possible = np.float32(bound), False
        for place in range(len(of_x)):
            above, below = _square(np.float32(r), of_x[place], of_y[place])
            weak, perfect = above < rough_bound * below + _DOUBT, above > below - _DOUBT
            notable[place] = (weak | perfect) & (by_x[place] | by_y[place])
            possible |= notable[place]
        for place in range(len(of_x) if possible else 0):
            if notable[place] and low + place != x and low + place != y:
                square = _exact(source, r, x, y, low + place)
                bound = min(bound, square)
                if square > 1 - SINGULAR:
                    skipped += by_x[place] + by_y[place]
    return bound, skipped


@jit
def survivors(
    source: Columns, matrix: Correlations, low: int, high: int, z: float, stop: NDArray[np.uint8], out: Floats
) -> int:
    """Write a row (x, y, largest log p, tests not run) for each link from these rows that outlasts depth 1.
    Return how many there are."""
    spare, kept, notable = source.samples - 4, 0, np.empty(_BLOCK, np.bool_)
    critical = math.tanh(z / math.sqrt(spare)) ** 2
    others = np.empty(len(matrix.coarse), np.uint32)
    for x in range(low, high):
        for place in range(_unexplained(matrix, x, np.float32(critical), others)):
            y = np.int64(others[place])
            nearest, sure = _try_closest(matrix, x, y, np.float32(critical))
            if nearest == _SEPARATED or stop[0]:
                continue
            r = correlation(source, x, y)
            # The square that gives the same p-value as depth 0 did, with one sample fewer to spare.
            as_weak = math.tanh(math.atanh(min(abs(r), 1.0)) * math.sqrt((spare + 1) / spare)) ** 2
            bound, skipped = min(as_weak, _exact(source, r, x, y, nearest)), 0
            if not sure:
                bound, skipped = _scan(source, matrix, r, x, y, bound, critical, notable)
            if bound > critical:
                log_p = fisher_log_p(bound, spare) if bound < as_weak else fisher_log_p(r * r, spare + 1)
                out[kept, 0], out[kept, 1], out[kept, 2], out[kept, 3] = x, y, log_p, skipped
                kept += 1
    return kept
