"""The target's centred, adjusted kernel, as a thin factor."""

import numpy as np

from mbcore.core.compute import Floats
from mbcore.data.design import indicators
from mbcore.rankers.medians import median_distance
from mbcore.rankers.problem import Problem

_NEGLIGIBLE = 1e-14


def target_factor(problem: Problem, kernel: str) -> Floats:
    """Orthogonal rows L, the largest first, with LᵀL = G_Y. A smooth kernel needs about 20 of them."""
    y = problem.target
    if problem.is_class:
        rows = np.sqrt(2) * indicators(y)  # centring turns ±1 into twice same/different
    elif kernel == "linear" or problem.by_mean:
        rows = y[None]
    else:
        rows = _rbf_rows(y)
    rows = problem.design.residuals(rows)
    sizes, directions = np.linalg.eigh(rows @ rows.T)
    return directions[:, sizes >= _NEGLIGIBLE * sizes[-1]].T[::-1] @ rows


def _rbf_rows(y: Floats) -> Floats:
    """Pivoted Cholesky, run until nothing but rounding is left."""
    width = median_distance(np.sort(y)) or 1.0
    rows, left = np.empty((0, len(y))), np.ones(len(y))
    while left[pivot := left.argmax()] > 10 * _NEGLIGIBLE:
        apart = np.minimum(abs(y - y[pivot]), 40 * width) / width
        row = (np.exp(-(apart**2) / 2) - rows[:, pivot] @ rows) / np.sqrt(left[pivot])
        rows, left = np.vstack([rows, row]), left - row**2
    return rows
