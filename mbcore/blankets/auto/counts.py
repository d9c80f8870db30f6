"""The model of a table of categories."""

import numpy as np

from mbcore.blankets.auto import constants
from mbcore.blankets.auto.families import MOST_PARENTS, Extend
from mbcore.blankets.auto.model import Model
from mbcore.core.compute import Floats, Ints
from mbcore.independence.dirichlet import Codes, Gammas, extended, flagged, gamma_table


class Counts(Model):
    def __init__(self, values: Floats, levels: Ints) -> None:
        self.size, self.samples = values.shape
        self.codes, self.levels = values.astype(np.int32), levels
        self.everyone = flagged(self.codes, levels)

    def link_costs(self) -> Floats:
        return np.full(
            MOST_PARENTS, np.log(max(self.size, constants.FEWEST_RIVALS) / constants.DISCRETE_PARENTS)
        )

    def marginal(self, target: int, orders: Ints) -> Floats:
        gammas = gamma_table(self.codes[target])
        return np.array([self._gains(child, gammas, []) for child in self.codes[target][orders]])

    def screen(self, child: int, parents: list[int]) -> Floats:
        return self._gains(self.codes[child], gamma_table(self.codes[child]), parents)

    def within(self, pool: Ints) -> Extend:
        candidates = flagged(self.codes[pool], self.levels[pool])
        gammas = [gamma_table(codes) for codes in candidates.codes]

        def extend(child: int, parents: Ints) -> Floats:
            scores = extended(candidates.codes[child], *gammas[child], parents, *candidates)
            scores[:, child] = scores[:, -1]
            return scores[:, :-1]

        return extend

    def similarity(self, variable: int) -> Floats:
        codes, (_, flags, starts) = self.codes[variable], self.everyone
        table = np.array([flags[codes == level, : starts[-2]].sum(axis=0) for level in np.unique(codes)])
        overlap = (table**2 / np.outer(np.bincount(codes), table.sum(axis=0))).sum(axis=0)
        return np.sqrt(np.abs(np.add.reduceat(overlap, starts[:-2]) - 1) / (len(table) - 1))

    def _gains(self, child: Codes, gammas: Gammas, parents: list[int]) -> Floats:
        scores = extended(child, *gammas, np.array([parents], np.int64), *self.everyone)[0]
        return scores[:-1] - scores[-1]
