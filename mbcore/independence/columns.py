"""Variables as columns to correlate.

A number is one column. A category of k classes is k − 1 uncorrelated columns, and is called wide if
that is more than one.
"""

import math
from typing import NamedTuple

import numpy as np

from mbcore.core.compute import Floats, Ints, jit
from mbcore.core.internals import allocation_free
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
    values, extra = _with_contrasts(variables)
    means, scales = _moments(values)
    unknown, places = np.empty((0, 0)), np.arange(len(values))
    return Columns(
        values, means, scales, extra, unknown, places, float(variables.design.effective_samples), 0.0
    )


@allocation_free(fastmath=True)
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


def _with_contrasts(variables: Variables) -> tuple[Floats, Ints]:
    """Adjusted rows, with uncorrelated contrasts for each wide category, laid out as in `Columns`."""
    values, design = np.ascontiguousarray(variables.values), variables.design
    if not design.is_plain:
        values = design.residuals(values)
    extra = np.full(len(values) + 1, len(values))
    wide = {row: variables.contrasts(row) for row in np.flatnonzero(variables.levels > 2).tolist()}
    if not wide:
        return values, extra
    columns = np.concatenate([values, *(contrasts[1:] for contrasts in wide.values())])
    for row, contrasts in wide.items():
        columns[row] = contrasts[0]
        extra[row + 1 :] += len(contrasts) - 1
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
