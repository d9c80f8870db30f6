"""Finding variables that are copies of each other up to scale, without comparing every pair."""

import numpy as np

from mbcore.core.compute import Floats, Ints, jit

EQUIVALENT = 1e-6  # 1 − r² below this is a copy that was rounded on saving
_PROBES = 3


def equivalent_rows(values: Floats) -> list[list[int]]:
    """Groups of rows that are perfectly correlated. Copies fall together under any projection."""
    probes = np.random.default_rng(0).standard_normal((_PROBES, values.shape[1]))
    probes -= probes.mean(axis=1, keepdims=True)
    prints = _fingerprints(values, probes / np.sqrt(values.shape[1]))
    order = np.argsort(prints[:, 0])
    leaders = _leaders(values, prints[order], order)
    groups: dict[int, list[int]] = {}
    for row in np.flatnonzero(leaders >= 0).tolist():
        groups.setdefault(leaders[row], []).append(row)
    return list(groups.values())


@jit(fastmath=True)
def _fingerprints(values: Floats, probes: Floats) -> Floats:
    prints = np.empty((len(values), len(probes)))
    for row in range(len(values)):
        spread = np.sqrt(_covariance(values[row], values[row]))
        for probe in range(len(probes)):
            total = 0.0
            for sample in range(values.shape[1]):
                total += values[row, sample] * probes[probe, sample]
            prints[row, probe] = abs(total) / spread
    return prints


@jit(fastmath=True)
def _covariance(x: Floats, y: Floats) -> float:
    sum_x = sum_y = sum_xy = 0.0
    for sample in range(len(x)):
        dx, dy = x[sample] - x[0], y[sample] - y[0]  # the shift keeps a large mean from cancelling
        sum_x, sum_y, sum_xy = sum_x + dx, sum_y + dy, sum_xy + dx * dy
    return (sum_xy - sum_x * sum_y / len(x)) / len(x)


@jit
def _leaders(values: Floats, prints: Floats, order: Ints) -> Ints:
    """For each row in a group, the row that stands for the group; −1 for the others."""
    leaders = np.full(len(values), -1)
    reach = 4 * np.sqrt(EQUIVALENT)
    for first in range(len(order)):
        if leaders[order[first]] >= 0:
            continue
        for second in range(first + 1, len(order)):
            if prints[second, 0] - prints[first, 0] > reach:
                break
            apart = max(abs(prints[second, 1] - prints[first, 1]), abs(prints[second, 2] - prints[first, 2]))
            if apart < reach and leaders[order[second]] < 0:
                x, y = values[order[first]], values[order[second]]
                if _covariance(x, y) ** 2 > (1 - EQUIVALENT) * _covariance(x, x) * _covariance(y, y):
                    leaders[order[first]] = leaders[order[second]] = order[first]
    return leaders
