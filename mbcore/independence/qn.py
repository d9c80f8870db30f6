"""Partial correlation from the Qn scale estimate, which ignores up to half the samples as outliers.

Qn is about the first quartile of the distances between samples. With u and v scaled to Qn = 1, their
correlation is (Qn(u + v)² − Qn(u − v)²) / (Qn(u + v)² + Qn(u − v)²).
"""

import math

import numpy as np

from mbcore.core.compute import Floats, Ints, jit
from mbcore.core.progress import Progress
from mbcore.data.variables import Variables
from mbcore.independence.ranks import Rank
from mbcore.independence.walk import NOBODY, Findings, Plan, Queries

_EFFICIENCY = 0.78  # on normal data, Qn correlations vary like Pearson's from this share of the samples


class Qn(Rank):
    """A category, or a gene with so many ties that its Qn is zero, is correlated by ranks instead."""

    def __init__(self, variables: Variables) -> None:
        super().__init__(variables)
        scales = qn(np.sort(variables.values, axis=1))
        self._usable = np.zeros(len(self.columns.values), np.bool_)
        self._usable[: self.size] = (scales > 0) & (variables.levels == 0)
        centred = variables.values - np.median(variables.values, axis=1, keepdims=True)
        self._scaled = centred / np.where(scales > 0, scales, 1)[:, None]
        self._standardised = super().standardised()
        self.columns = self.columns._replace(samples=max(_EFFICIENCY * self.columns.samples, 4.0))

    def standardised(self) -> Floats:
        return self._standardised

    def correlations(self, standardised: Floats, rows: slice | Ints, columns: slice | Ints) -> Floats:
        block = super().correlations(standardised, rows, columns)
        others = self.columns.place[columns]
        usable = np.flatnonzero(self._usable[others])
        scaled = self._scaled[others[usable]]
        for place, row in enumerate(self.columns.place[rows]):
            if self._usable[row]:
                plus, minus = (
                    qn(np.sort(scaled + sign * self._scaled[row], axis=1)) ** 2 for sign in (1, -1)
                )
                defined = plus + minus > 0
                block[place, usable[defined]] = (plus - minus)[defined] / (plus + minus)[defined]
        return block

    def steps_per_correlation(self) -> float:
        return 4000 * super().steps_per_correlation()

    def keeps_correlations(self) -> bool:
        return True

    def search(
        self, queries: Queries, low: int, high: int, plan: Plan, out: Findings, progress: Progress
    ) -> None:
        """Without the whole matrix, work out just the correlations that each query can ask for."""
        if self.columns.known.size:
            super().search(queries, low, high, plan, out, progress)
            return
        for query in range(low, high):
            span, candidates = slice(*queries.start[query : query + 2]), queries.candidates[query]
            members = queries.members[span]
            leading = members[: candidates if plan.largest else plan.fixed]
            if plan.largest == 1:  # single candidates never meet each other, so the fewer will do as rows
                tested = np.concatenate([members[: plan.fixed], members[queries.twin[span] != NOBODY]])
                leading = min(leading, tested, key=len)
            rows = self._columns_of(np.append(leading, queries.x[query]))
            columns = np.concatenate([rows, np.setdiff1d(self._columns_of(members), rows)])
            known, place = np.empty((len(rows), len(columns))), np.empty_like(self.columns.place)
            place[columns] = np.arange(len(columns))
            for row in range(len(rows)):
                progress.check()
                known[row, row:] = self.correlations(self._standardised, rows[row : row + 1], columns[row:])
                known[row:, row] = known[row, row : len(rows)]
            self.knowing(known, place).search(queries, query, query + 1, plan, out, progress)

    def _columns_of(self, variables: Ints) -> Ints:
        extra = self.columns.extra
        wide = variables[extra[variables + 1] > extra[variables]]
        return np.unique(
            np.concatenate([variables, *(np.arange(extra[each], extra[each + 1]) for each in wide)])
        )


@jit
def qn(ordered: Floats) -> Floats:
    """For each sorted row, its k-th smallest distance between two values, k = C(n // 2 + 1, 2).

    The bracket [low, high] closes on it by counting the distances up to a guess, in one pass each.
    """
    size = ordered.shape[1]
    wanted = (size // 2 + 1) * (size // 2) // 2
    scales = np.empty(len(ordered))
    for row in range(len(ordered)):
        values = ordered[row]
        low, high, below, within = 0.0, values[-1] - values[0], 0, size * (size - 1) // 2
        guess, turn = (values[3 * size // 4] - values[size // 4]) / 3, 0
        while low < high:
            count, under, over, first = 0, 0.0, math.inf, 0
            for last in range(1, size):
                while values[last] - values[first] > guess:
                    first += 1
                count, under = count + last - first, max(under, values[last] - values[first])
                over = min(over, values[last] - values[first - 1]) if first else over
            if count >= wanted:
                high, within = under, count
            else:
                low, below = over, count
            turn += 1
            if turn < 4:  # the count is nearly proportional to the distance
                guess *= (wanted + 0.5) / (count + 1)
            else:
                share = 0.5 if turn % 3 == 0 else (wanted - below - 0.5) / (within - below)
                guess = low + share * (high - low)
            guess = max(low, guess) if guess < high else low
        scales[row] = high
    return scales
