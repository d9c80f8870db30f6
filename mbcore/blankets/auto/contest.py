"""Whether a link found in tissue belongs to its gene, to a gene like it, to their module, or to nothing.

Co-expressed genes differ by so little that the best of them in one cohort is seldom the best in the next,
however sure the likelihood is. So the contest is held again on reweighted samples, as in a Bayesian
bootstrap.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from mbcore.blankets.auto import constants
from mbcore.blankets.auto.background import Background
from mbcore.blankets.auto.fitting import RIDGE
from mbcore.blankets.auto.tissue import Tissue
from mbcore.core.compute import Floats, Ints
from mbcore.data.design import Design, group_means, orthonormal

_MOST_BUNDLES = 500  # of units that share a weight; sums vary as much, and a tall table costs less


class Contest(NamedTuple):
    own: float  # on the samples as they are, the chance that the gene beats its modules
    with_copies: float  # and that it or the mean of its near copies does
    genes: list[str]  # the gene and those most like it
    wins: Floats  # on reweighted samples, the chance that each is the one
    shares: Floats  # the same, with the wins of small modules divided among their genes


def contest(model: Tissue, gene: int, causes: Ints, is_effect: bool, apart_from: Ints) -> Contest:
    """The link is judged beside the target's other `causes`. Genes `apart_from` have links of their own."""
    variables, known = model.variables, model.plain.rows(causes)
    names, rows, copies = _closest(model, gene, apart_from)
    sizes = np.unique(np.minimum([copies, *constants.MODULE_SIZES], len(rows)))
    sizes = sizes[sizes > 1]
    modules = rows.cumsum(axis=0)[sizes - 1]
    curves = np.vstack(
        [model.plain.bent[model.plain.starts[gene]], variables.design.residuals(rows[0] * known)]
    )
    noise = model.likeliest(gene if is_effect else variables.target_row, [*causes, gene]).background
    gains = _gains(model, noise, known, np.vstack([rows, modules, curves]))
    of_genes, of_modules, of_curves = np.split(gains, [len(rows), len(rows) + len(modules)], axis=1)
    of_genes[:, 0] = np.maximum(of_genes[:, 0], of_curves.max(axis=1) - constants.TERM_COST)
    of_modules -= np.log(max(len(sizes), 1))  # together they are as likely as the gene
    is_candidate = np.array([name in variables.position for name in names])
    of_genes[:, ~is_candidate] = -np.inf

    # The networks have already weighed the gene against other genes, and against the luck of so many.
    as_they_are = softmax([of_genes[0, 0], *of_modules[0]]) * expit(of_genes[0, 0] - constants.STILL_TIED)
    own, of_copies = as_they_are[0], as_they_are[1:][sizes <= copies].sum()

    nothing = np.full((len(gains), 1), model.link_costs()[0])
    chances = softmax(np.hstack([of_genes, of_modules, nothing])[1:], axis=1).mean(axis=0)
    wins, small = chances[: len(rows)], np.where(sizes <= constants.LARGEST_GROUP, chances[len(rows) : -1], 0)
    shares = wins + small / sizes @ (np.arange(len(rows)) < sizes[:, None])
    return Contest(own, own + of_copies, names, wins, np.where(is_candidate, shares, 0))


def _closest(model: Tissue, gene: int, apart_from: Ints) -> tuple[list[str], Floats, int]:
    """The gene and those most like it, their rows turned its way, and how many are near copies."""
    whole, firsts = model.variables.whole, model.whole.starts[:-1]
    own, *others = (whole.position[model.variables.names[each]] for each in (gene, *apart_from))
    correlations = model.whole.products(model.plain.rows([gene])[0])[firsts] * model.whole.is_number
    correlations[[whole.target_row, *others]] = 0
    correlations[own] = 2
    closest = np.argsort(-np.abs(correlations).round(9), kind="stable")[: max(constants.MODULE_SIZES)]
    closest = closest[correlations[closest] != 0]
    rows = model.whole.straight[firsts[closest]] * np.sign(correlations[closest, None])
    copies = np.count_nonzero(np.abs(correlations[closest]) >= model.near_copy)
    return [whole.names[each] for each in closest], rows, int(copies)


def _gains(model: Tissue, background: Background, known: Floats, rows: Floats) -> Floats:
    """Weightings × rows: the evidence that each adds to the `known`. The first weighting is even."""
    design, basis = model.variables.design, orthonormal(background.whitened(known))

    def beyond_known(these: Floats) -> Floats:
        white = background.whitened(these)
        return white - white @ basis.T @ basis

    target, rows = (
        orthonormal(beyond_known(model.plain.rows([model.variables.target_row]))),
        beyond_known(rows),
    )
    weigh = _weigher(design)
    explained = sum(weigh(each * rows) ** 2 / weigh(each[None] ** 2) for each in target)
    shares = explained / (weigh(rows**2) + RIDGE)
    fit = -0.5 * (design.df - len(basis)) * np.log1p(-np.minimum(shares, 1 - RIDGE))
    return constants.HUMILITY * (fit - model.plain.column_cost * (len(target) - 1))


def _weigher(design: Design) -> Callable[[Floats], Floats]:
    """From rows × samples to their sums, weightings × rows. A unit's samples share a weight."""
    random = np.random.default_rng(0)
    bundles = (random.permutation(design.units.max() + 1) % _MOST_BUNDLES)[design.units]
    weights = random.exponential(size=(1 + constants.REWEIGHTINGS, bundles.max() + 1))
    weights[0] = 1
    weights *= np.bincount(bundles)
    return lambda rows: weights @ group_means(rows, bundles).T
