"""Turning variables into centred rows of length one, on which chance behaves as it does on normal data."""

import numpy as np
from scipy.special import ndtri

from mbcore.core.compute import Floats, Ints, jit

ENOUGH = 8  # a contrast that rests on fewer samples than this is trusted in proportion
_MISFIT = 3.0  # of the Shapiro-Francia statistic; a normal sample seldom exceeds it


def unit(rows: Floats) -> Floats:
    """A constant row becomes zeros."""
    centred = rows - rows.mean(axis=1, keepdims=True)
    lengths = np.sqrt(np.einsum("ij,ij->i", centred, centred))
    centred /= np.where(lengths > 1e-14 * np.abs(rows[:, 0]), lengths, np.inf)[:, None]
    return centred


def measurements(values: Floats) -> Floats:
    """Rows that look normal keep their shape; the skewed and the outlying become normal scores.

    A row that is nearly all one value is shortened, since its few other samples match many things by luck.
    """
    samples = values.shape[1]
    quantiles = ndtri((np.arange(samples) + 0.625) / (samples + 0.25))
    scores, commonest = _normal_scores(values, values.argsort(axis=1), quantiles)
    raw, scores = unit(values), unit(scores)
    misfit = samples * (1 - np.einsum("ij,ij->i", raw, scores) ** 2) / np.log(np.log(samples) + 1)
    return np.where(misfit[:, None] < _MISFIT, raw, scores) * _trust(samples - commonest, samples)[:, None]


def contrasts(codes: Floats) -> Floats:
    """Uncorrelated rows that tell a category's classes apart, shortened where they rest on a tiny class."""
    sizes = np.bincount(codes.astype(int))
    flags = unit(1.0 * (codes == np.arange(len(sizes))[:, None])) * np.sqrt(1 - sizes / len(codes))[:, None]
    _, lengths, directions = np.linalg.svd(flags * _trust(sizes, len(codes))[:, None], full_matrices=False)
    return lengths[:-1, None] * directions[:-1]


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
