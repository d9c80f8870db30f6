"""Variables as columns to correlate.

A number is one column. A category of k classes is k − 1 uncorrelated columns, and is called wide if
that is more than one.
"""

import math
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from mbcore.core.compute import Floats, Ints, jit
from mbcore.data.equivalents import EQUIVALENT
from mbcore.data.variables import Variables

SINGULAR = EQUIVALENT  # a column with less than this share of its variance left is determined by the set


class Columns(NamedTuple):
    """Row v of `values` is variable v's first column; its others are rows extra[v] to before extra[v + 1]."""

    values: Floats
    means: Floats
    scales: Floats  # 1 / the length of the centred row
    extra: Ints
    known: Floats  # correlations worked out beforehand, if not empty; it may lack its last rows
    place: Ints  # each column's place in `known`
    samples: float  # how many they are worth to the test
    z: float  # the critical value when voting


def as_columns(variables: Variables) -> Columns:
    values, extra = _with_indicators(np.ascontiguousarray(variables.values), variables.levels)
    means, scales = _moments(values)
    unknown, places = np.empty((0, 0)), np.arange(len(values))
    return Columns(values, means, scales, extra, unknown, places, float(variables.samples), 0.0)


@register_jitable(_nrt=False, fastmath=True)
def correlation(source: Columns, a: int, b: int) -> float:
    if source.known.size:
        row, column = source.place[a], source.place[b]
        return source.known[row, column] if row < len(source.known) else source.known[column, row]
    first, second = source.values[a], source.values[b]
    first_mean, second_mean = source.means[a], source.means[b]
    total = 0.0
    for sample in range(len(first)):
        total += (first[sample] - first_mean) * (second[sample] - second_mean)
    return total * source.scales[a] * source.scales[b]


def _with_indicators(values: Floats, levels: Ints) -> tuple[Floats, Ints]:
    """Replace each category of three or more classes by uncorrelated contrasts, laid out as in `Columns`."""
    extra = np.full(len(values) + 1, len(values))
    wide = np.flatnonzero(levels > 2)
    if not wide.size:
        return values, extra
    extra[1:] += np.cumsum(np.maximum(levels - 2, 0))
    columns = np.concatenate([values, np.empty((extra[-1] - len(values), values.shape[1]))])
    for row in wide:
        indicators = values[row][:, None] == np.arange(1, levels[row])
        contrasts = np.linalg.qr(indicators - indicators.mean(axis=0))[0].T
        columns[row], columns[extra[row] : extra[row + 1]] = contrasts[0], contrasts[1:]
    return columns, extra


@jit(fastmath=True)
def _moments(values: Floats) -> tuple[Floats, Floats]:
    means, scales = np.empty(len(values)), np.empty(len(values))
    for row in range(len(values)):
        total = squares = 0.0
        for sample in range(values.shape[1]):
            total += values[row, sample]
        mean = total / values.shape[1]
        for sample in range(values.shape[1]):
            squares += (values[row, sample] - mean) * (values[row, sample] - mean)
        means[row], scales[row] = mean, 1 / math.sqrt(squares)
    return means, scales
