"""Turning variables into adjusted rows of length one, on which chance behaves as it does on normal data."""

import numpy as np
from scipy.special import ndtri

from mbcore.core.compute import Floats, Ints, jit
from mbcore.data.design import NEGLIGIBLE, Design, indicators

ENOUGH = 8  # a contrast that rests on fewer samples than this is trusted in proportion
_MISFIT = 3.0  # of the Shapiro-Francia statistic; a normal sample seldom exceeds it


def unit(rows: Floats, design: Design) -> Floats:
    """A row that the design explains, as it does a constant, becomes zeros."""
    centred = design.residuals(rows)
    lengths = np.sqrt(np.einsum("ij,ij->i", centred, centred))
    centred /= np.where(lengths > 1e-14 * np.abs(rows[:, 0]), lengths, np.inf)[:, None]
    return centred


def measurements(values: Floats, design: Design, lenient: bool = False) -> Floats:
    """Rows that look normal keep their shape; the skewed and the outlying become normal scores.

    A row that is nearly all one value is shortened, since its few other samples match many things by luck.
    If `lenient`, any row keeps its shape that shares half its variation with its normal scores.
    """
    samples = values.shape[1]
    quantiles = ndtri((np.arange(samples) + 0.625) / (samples + 0.25))
    scores, commonest = _normal_scores(values, values.argsort(axis=1), quantiles)
    raw, scores = unit(values, design), unit(scores, design)
    unshared = 1 - np.einsum("ij,ij->i", raw, scores) ** 2
    allowed = max(_MISFIT * np.log(np.log(samples) + 1) / samples, 0.5 if lenient else 0)
    as_it_is = (unshared < allowed) | design.keeps_shape(raw)
    return np.where(as_it_is[:, None], raw, scores) * _trust(samples - commonest, samples)[:, None]


def contrasts(codes: Floats, design: Design) -> Floats:
    """Uncorrelated rows that tell a category's classes apart, shortened where they rest on a tiny class."""
    flags = indicators(codes)
    sizes = flags.sum(axis=1, keepdims=True)
    shortened = (flags - sizes / len(codes)) / np.sqrt(sizes) * _trust(sizes, len(codes))
    _, lengths, directions = np.linalg.svd(shortened, full_matrices=False)
    lengths, directions = lengths[:-1, None], directions[:-1]
    if design.is_plain:
        return lengths * directions
    # Turn the directions as little as possible into the space that the design leaves, which may hold fewer.
    left, kept, right = np.linalg.svd(design.residuals(directions), full_matrices=False)
    rank = np.count_nonzero(kept > NEGLIGIBLE)
    _, turned, directions = np.linalg.svd(lengths * left[:, :rank] @ right[:rank], full_matrices=False)
    return turned[:rank, None] * directions[:rank]


def _trust(counts: Ints, samples: int) -> Floats:
    return np.sqrt(np.minimum(counts / min(ENOUGH, samples / 4), 1))


@jit
def _normal_scores(values: Floats, order: Ints, quantiles: Floats) -> tuple[Floats, Ints]:
    """Each value's quantile, ties sharing their mean, and the size of each row's largest tie."""
    scores, commonest, samples = np.empty(values.shape), np.zeros(len(values), np.int64), len(quantiles)
    for row in range(len(values)):
        first, total = 0, 0.0
        for end in range(1, samples + 1):
            total += quantiles[end - 1]
            if end == samples or values[row, order[row, end]] > values[row, order[row, first]]:
                for place in range(first, end):
                    scores[row, order[row, place]] = total / (end - first)
                commonest[row] = max(commonest[row], end - first)
                first, total = end, 0.0
    return scores, commonest
