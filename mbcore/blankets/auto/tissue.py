"""Evidence among measurements that share hidden factors.

Every gene's noise has the covariance between samples that the genes show as a whole. The target's has the
same shape and an unknown strength, over which its evidence is averaged. So a target that the factors move
does not pass their effect on to genes, and one that they do not move loses nothing.
"""

import numpy as np

from mbcore.blankets.auto import constants
from mbcore.blankets.auto.background import Background
from mbcore.blankets.auto.families import Extend
from mbcore.blankets.auto.fitting import levelled
from mbcore.blankets.auto.model import Model
from mbcore.blankets.auto.regression import Regression
from mbcore.core.compute import Floats, Ints
from mbcore.data.factors import Spectrum
from mbcore.data.variables import Variables


class Tissue(Model):
    near_copy = constants.NEAR_COPY

    def __init__(self, variables: Variables, spectrum: Spectrum) -> None:
        self.variables, self.plain = variables, Regression(variables, lenient=True)
        self.size, self.samples = self.plain.size, self.plain.samples
        self.whole = Regression(variables.whole, lenient=True) if variables.wider else self.plain
        shared = Background.of_genes(spectrum, variables.design.df)
        self.for_genes, *self.for_target = self.plain.against([shared, *shared.at_each_strength()])

    def link_costs(self) -> Floats:
        """A child with several parents is likelier than most to have another."""
        costs = self.plain.link_costs()
        return costs - constants.MOMENTUM * np.log(np.arange(1, len(costs) + 1))

    def marginal(self, target: int, orders: Ints) -> Floats:
        return self.for_genes.marginal(target, orders)

    def screen(self, child: int, parents: list[int]) -> Floats:
        return self.likeliest(child, parents).screen(child, parents)

    def partners(self, child: int, parents: list[int]) -> list[int]:
        return self.likeliest(child, parents).partners(child, parents)

    def within(self, pool: Ints) -> Extend:
        terms = self.for_genes.terms(pool)
        fits, entropy = self._fits(self.plain.rows([])) / constants.HUMILITY, self.plain.entropies[pool[0]]
        explained = np.array([levelled(fit - fits[0], entropy) for fit in fits])
        of_gene = self.for_genes.among(terms)
        of_target = [each.among(terms, part) for each, part in zip(self.for_target, explained, strict=True)]

        def extend(child: int, parents: Ints) -> Floats:
            if child:
                return of_gene(child, parents)
            gains = np.array([each(0, parents) for each in of_target])
            return np.logaddexp.reduce(constants.HUMILITY * explained[:, None, None] + gains)

        return extend

    def similarity(self, variable: int) -> Floats:
        return self.plain.similarity(variable)

    def likeliest(self, child: int, parents: list[int]) -> Regression:
        """The regressions whose noise suits this family best."""
        if child != self.variables.target_row:
            return self.for_genes
        return self.for_target[self._fits(self.plain.rows(parents)).round(6).argmax()]

    def _fits(self, parents: Floats) -> Floats:
        """The evidence for the target's regression on these rows, at each strength of the factors."""
        target, df = self.plain.rows([self.variables.target_row]), self.variables.design.df
        fits = [each.background.likelihood(target, parents, df) for each in self.for_target]
        return constants.HUMILITY * np.array(fits)
