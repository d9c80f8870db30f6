"""Evidence among measurements that share hidden factors.

Every gene's noise has the covariance between samples that the genes show as a whole. The target's has the
same shape and an unknown strength, over which its evidence is averaged. So a target that the factors move
does not pass their effect on to genes, and one that they do not move loses nothing.
"""

import numpy as np
from scipy.special import expit, logsumexp, softmax

from mbcore.blankets.auto import constants
from mbcore.blankets.auto.background import Background
from mbcore.blankets.auto.families import Extend
from mbcore.blankets.auto.fitting import levelled
from mbcore.blankets.auto.model import Membership, Model
from mbcore.blankets.auto.posterior import Posterior
from mbcore.blankets.auto.regression import Regression
from mbcore.blankets.result import GroupShare
from mbcore.core.compute import Floats, Ints
from mbcore.data.factors import Spectrum
from mbcore.data.variables import Variables


class Tissue(Model):
    near_copy = constants.NEAR_COPY

    def __init__(self, variables: Variables, spectrum: Spectrum) -> None:
        self.variables, self.plain = variables, Regression(variables)
        self.size, self.samples = self.plain.size, self.plain.samples
        self.whole = Regression(variables.whole) if variables.wider else self.plain
        shared = Background.of_genes(spectrum, variables.design.df)
        self.for_genes, *self.for_target = self.plain.against([shared, *shared.at_each_strength()])

    def link_costs(self) -> Floats:
        """A child with several parents is likelier than most to have another."""
        costs = self.plain.link_costs()
        return costs - constants.MOMENTUM * np.log(np.arange(1, len(costs) + 1))

    def marginal(self, target: int, orders: Ints) -> Floats:
        return self.for_genes.marginal(target, orders)

    def screen(self, child: int, parents: list[int]) -> Floats:
        return self._likeliest(child, parents).screen(child, parents)

    def partners(self, child: int, parents: list[int]) -> list[int]:
        return self._likeliest(child, parents).partners(child, parents)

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

    def membership(self, pool: Ints, posterior: Posterior) -> Membership:
        """Only direct links count, since a child's other parents here are the genes co-expressed with it.

        A link is discounted by the chance that it belongs to a module of which the gene is one measure.
        """
        linked = posterior.is_parent | posterior.is_child
        support, (own, with_copies), modules = linked.mean(axis=0), np.ones((2, len(pool))), []
        for place in np.flatnonzero((support >= constants.NEAR_MISS) & self.plain.is_number[pool]):
            gene, parents = pool[place], posterior.is_parent[linked[:, place]]
            # A cause is judged beside the other causes; an effect needs no other gene to show.
            known = self.plain.rows(
                pool[((parents & parents[:, [place]]).mean(axis=0) > 0.5) & (pool != gene)]
            )
            names, rows, copies = self._closest(gene, pool[(support > 0.5) & (pool != gene)])
            sizes = np.unique(np.minimum([1, copies, *constants.MODULE_SIZES], len(rows)))
            chances = self._chances(rows.cumsum(axis=0)[sizes - 1], known)
            own[place], with_copies[place] = chances[0], chances[sizes <= copies].sum()
            together = support[place] * chances[sizes <= constants.LARGEST_GROUP].sum()
            if together > 0.5 > with_copies[place]:
                size = sizes[chances[sizes <= constants.LARGEST_GROUP].argmax()]
                modules.append(self._group(names[:size], rows[:size], known, together))
        # An effect that shows only beside other genes usually rests on a few odd samples.
        shows = expit(self.marginal(pool[0], np.arange(self.variables.samples)[None])[0, pool])
        credible = posterior.is_parent + posterior.is_child * shows
        return Membership(credible * own, credible * with_copies, modules)

    def _closest(self, gene: int, apart_from: Ints) -> tuple[list[str], Floats, int]:
        """The gene and those most like it, their rows turned its way, and how many are near copies."""
        whole, firsts = self.variables.whole, self.whole.starts[:-1]
        correlations = self.whole.products(self.plain.rows([gene])[0])[firsts] * self.whole.is_number
        correlations[
            [whole.target_row, *(whole.position[self.variables.names[each]] for each in apart_from)]
        ] = 0
        closest = np.argsort(-np.abs(correlations).round(9), kind="stable")[: max(constants.MODULE_SIZES)]
        rows = self.whole.straight[firsts[closest]] * np.sign(correlations[closest, None])
        copies = np.count_nonzero(np.abs(correlations[closest]) >= self.near_copy)
        return [whole.names[each] for each in closest], rows, max(int(copies), 1)

    def _chances(self, sums: Floats, known: Floats) -> Floats:
        """That the target is tied to the first of these rows, a gene, or to each of its larger modules."""
        evidence = np.array([self._evidence(row, known) for row in sums])
        # A curved link has little evidence here, yet the networks found it worth its cost.
        evidence[0] = max(evidence[0], logsumexp(self._fits(known)) + self.link_costs()[0])
        evidence[1:] -= np.log(len(sums) - 1)  # the modules together are as likely as the gene
        return softmax(evidence)

    def _group(self, names: list[str], rows: Floats, known: Floats, support: float) -> list[GroupShare]:
        """A module's genes, each with the chance that it would be the one, if only one were."""
        shares = softmax([self._evidence(row, known) for row in rows]).round(9)
        best = np.argsort(-shares, kind="stable")[: max(2, np.count_nonzero(shares >= constants.LEAST_SHARE))]
        return [
            GroupShare(names[best[0]], support, names[each], shares[each] / shares[best].sum())
            for each in best
        ]

    def _evidence(self, row: Floats, known: Floats) -> float:
        return logsumexp(self._fits(np.vstack([known, row])))

    def _fits(self, parents: Floats) -> Floats:
        """The evidence for the target's regression on these rows, at each strength of the factors."""
        target, df = self.plain.rows([self.variables.target_row]), self.variables.design.df
        fits = [each.background.likelihood(target, parents, df) for each in self.for_target]
        return constants.HUMILITY * np.array(fits)

    def _likeliest(self, child: int, parents: list[int]) -> Regression:
        if child != self.variables.target_row:
            return self.for_genes
        return self.for_target[self._fits(self.plain.rows(parents)).round(6).argmax()]
