"""Partial correlation from the Qn scale estimate, which ignores up to half the samples as outliers.

Qn is about the first quartile of the distances between samples. With u and v scaled to Qn = 1, their
correlation is (Qn(u + v)² − Qn(u − v)²) / (Qn(u + v)² + Qn(u − v)²).
"""

import math

import numpy as np

from mbcore.core.compute import Floats, Ints, jit
from mbcore.core.internals import allocation_free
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
        return 1500 * super().steps_per_correlation()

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

    The bracket [low, high] closes on it by counting the distances up to a guess, in one pass each. The first
    guess is close, so a later pass finds each value's reach nearly where the last one left it.
    """
    size, one, two = ordered.shape[1], np.uint64(1), np.uint64(2)
    wanted, lag = (size // 2 + 1) * (size // 2) // 2, max(size // 6, 1)
    scales, reach = np.empty(len(ordered)), np.empty(size, np.uint64)
    values = np.full(size + 3, np.inf)  # padded, so that no step need check for the end
    for row in range(len(ordered)):
        for place in range(size):
            values[place] = ordered[row, place]
        low, high = 0.0, values[size - 1] - values[0]
        below, within = np.int64(0), np.int64(size * (size - 1) // 2)
        guess, turn = wanted / (lag * _inverse_sum(ordered[row, lag:], ordered[row])), 0
        guess, last = guess if guess < high else low, np.uint64(0)
        for first in range(size):  # a start, found without branches
            last = max(last, np.uint64(first))
            for ahead in values[last + one], values[last + two], values[last + two + one]:
                last += np.uint64(ahead - values[first] <= guess)
            reach[first] = last
        while low < high:
            count, under, over = np.int64(0), 0.0, math.inf
            for first in range(size):
                last, value = reach[first], values[first]
                while values[last] - value > guess:
                    last -= one
                while values[last + one] - value <= guess:
                    last += one
                reach[first], count = last, count + np.int64(last) - first
                under, over = max(under, values[last] - value), min(over, values[last + one] - value)
            if count >= wanted:
                high, within = under, count
            else:
                low, below = over, count
            if count == wanted or count == wanted - 1:
                low = high = under if count == wanted else over
            turn += 1
            if turn < 4:  # the count is nearly proportional to the distance
                guess *= wanted / (count + 0.5)
            else:
                share = 0.5 if turn % 3 == 0 else (wanted - below - 0.5) / (within - below)
                guess = low + share * (high - low)
            guess = max(low, guess) if guess < high else low
        scales[row] = high
    return scales


@allocation_free(fastmath={"reassoc"}, error_model="numpy")
def _inverse_sum(later: Floats, earlier: Floats) -> float:
    """Of the gaps between values some places apart: in proportion to how crowded the values are."""
    total = 0.0
    for place in range(len(later)):
        total += 1 / (later[place] - earlier[place])
    return total
