"""The score of a family among measurements: a linear model's likelihood, less the cost of its terms.

A category is a block of columns, as in the mixed test. Graphs that imply the same independences score alike.
"""

import math
from typing import NamedTuple

import numpy as np

from mbcore.core.compute import Floats, Ints, jit
from mbcore.core.internals import allocation_free

_NONE_LEFT = 1e-3  # degrees of freedom: prohibitive, yet finite, so that required parents still have a score


class Grams(NamedTuple):
    """The correlations within each variable's pool, with its own columns last."""

    values: Floats  # one square after another
    starts: Ints
    offsets: Ints  # variables × (slots + 2): where each slot's columns begin, then its own, then the end
    samples: float
    singular: float  # a column with less than this share of its variance left is determined by the others
    link_cost: float


@allocation_free()
def cost(grams: Grams, links: int, columns: int, own: int) -> float:
    """BIC's and the prior's, raised as the samples run out, where a likelihood ratio overstates."""
    left = max(grams.samples - columns - own - 2, _NONE_LEFT)
    return (links * grams.link_cost + columns * own * math.log(grams.samples) / 2) * grams.samples / left


@jit(fastmath={"reassoc", "contract", "arcp"})
def linear_toggles(grams: Grams, child: int, size: int, parents: int, gains: Floats) -> float:
    """The family's score. `gains` gets what adding or removing each member of the pool would add to it."""
    offsets, gram = grams.offsets[child], _gram(grams, child, size)
    own, width = offsets[size], offsets[size + 1]
    links, chosen = _columns(offsets, size, parents)
    depth = len(chosen)
    if width - own > 1:
        score = _score(grams, child, size, parents)
        for slot in range(size):
            gains[slot] = _score(grams, child, size, parents ^ 1 << slot) - score
        return score

    # Gauss-Jordan on the parents' rows leaves every column's coefficients, and the inverse's diagonal.
    work = np.empty((depth + 2, width))
    left, shared = work[depth], work[depth + 1]
    for column in range(width):
        left[column], shared[column] = 1.0, gram[own, column]
    for step in range(depth):
        pivot = chosen[step]
        scale = 1 / math.sqrt(left[pivot]) if left[pivot] > grams.singular else 0.0
        for column in range(width):
            work[step, column] = gram[pivot, column]
        for earlier in range(step):
            weight = work[earlier, pivot]
            for column in range(width):
                work[step, column] -= weight * work[earlier, column]
        weight = work[step, own] * scale
        for column in range(width):
            value = work[step, column] * scale
            work[step, column] = value
            left[column] -= value * value
            shared[column] -= weight * value

    noise, half = max(left[own], grams.singular), grams.samples / 2
    price = cost(grams, links, depth, 1)
    score = -half * math.log(noise) - price
    more, fewer = cost(grams, links + 1, depth + 1, 1) - price, cost(grams, links - 1, depth - 1, 1) - price
    inverse, step = np.empty(depth), 0
    for slot in range(size):
        column, columns = offsets[slot], offsets[slot + 1] - offsets[slot]
        if columns > 1:
            gains[slot] = _score(grams, child, size, parents ^ 1 << slot) - score
        elif parents >> slot & 1:
            without = left[own] + _explained_by(work, chosen, step, own, inverse)
            gains[slot] = -half * math.log(max(without, grams.singular) / noise) - fewer
        elif left[column] > grams.singular:
            share = shared[column] ** 2 / left[column] / noise
            # -log(1 - x) < x / (1 - x), so most members cannot gain, and need no logarithm.
            if half * share < more * (1 - share):
                gains[slot] = -math.inf
            else:
                gains[slot] = -half * math.log(max(1 - share, grams.singular / noise)) - more
        else:
            gains[slot] = -math.inf
        if parents >> slot & 1:
            step += columns
    return score


@allocation_free(fastmath=True)
def _explained_by(factor: Floats, chosen: Ints, step: int, own: int, inverse: Floats) -> float:
    """The variance that only this parent explains, from one column of the inverse Cholesky factor."""
    coefficient = length = 0.0
    for later in range(step, len(chosen)):
        value, diagonal = 1.0 if later == step else 0.0, factor[later, chosen[later]]
        for between in range(step, later):
            value -= factor[between, chosen[later]] * inverse[between]
        inverse[later] = value / diagonal if diagonal > 0 else 0.0
        coefficient += inverse[later] * factor[later, own]
        length += inverse[later] ** 2
    return coefficient**2 / length if length > 0 else 0.0


@jit
def _columns(offsets: Ints, size: int, parents: int) -> tuple[int, Ints]:
    """How many parents there are, and their columns."""
    chosen, links, depth = np.empty(offsets[size], np.int64), 0, 0
    for slot in range(size):
        if parents >> slot & 1:
            links += 1
            for column in range(offsets[slot], offsets[slot + 1]):
                chosen[depth], depth = column, depth + 1
    return links, chosen[:depth]


@jit
def _gram(grams: Grams, child: int, size: int) -> Floats:
    width = grams.offsets[child, size + 1]
    return grams.values[grams.starts[child] : grams.starts[child + 1]].reshape(width, width)


@jit
def _score(grams: Grams, child: int, size: int, parents: int) -> float:
    """By its definition, for blocks of any width."""
    offsets = grams.offsets[child]
    links, chosen = _columns(offsets, size, parents)
    price = cost(grams, links, len(chosen), offsets[size + 1] - offsets[size])
    return -grams.samples / 2 * _log_noise(grams, child, size, chosen) - price


@jit
def _log_noise(grams: Grams, child: int, size: int, chosen: Ints) -> float:
    """The log determinant of what these columns leave of the child's."""
    gram = _gram(grams, child, size)
    columns = np.concatenate((chosen, np.arange(grams.offsets[child, size], len(gram))))
    factor, total = np.zeros((len(columns), len(columns))), 0.0
    for row in range(len(columns)):
        left = 1.0
        for earlier in range(row):
            value = gram[columns[row], columns[earlier]]
            for between in range(earlier):
                value -= factor[row, between] * factor[earlier, between]
            factor[row, earlier] = value / factor[earlier, earlier]
            left -= factor[row, earlier] ** 2
        factor[row, row] = math.sqrt(left) if left > grams.singular else math.inf
        if row >= len(chosen):
            total += math.log(max(left, grams.singular))
    return total


@jit
def likelihood_ratios(grams: Grams, sizes: Ints, parents: Ints) -> Floats:
    """A row for each arrow, in order of child and slot: Bartlett's χ² for leaving it out, and its degrees."""
    rows = []
    for child, size in enumerate(sizes):
        offsets = grams.offsets[child]
        own, chosen = offsets[size + 1] - offsets[size], _columns(offsets, size, parents[child])[1]
        noise = _log_noise(grams, child, size, chosen)
        for slot in range(size):
            if parents[child] >> slot & 1:
                others = _columns(offsets, size, parents[child] ^ 1 << slot)[1]
                width = len(chosen) - len(others)
                worth = max(grams.samples - 1 - len(others) - (own + width + 1) / 2, 0)
                rows.append(worth * (_log_noise(grams, child, size, others) - noise))
                rows.append(float(own * width))
    return np.array(rows).reshape(-1, 2)
