"""Hidden factors, such as cell mix, batch and growth, which move many genes at once."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import linalg

from mbcore.core.compute import CACHED, Floats, Ints, in_threads, spans
from mbcore.data.design import NEGLIGIBLE
from mbcore.data.encoding import adjusted
from mbcore.data.variables import Variables

# A strong component stands this far above noise, both as a ratio and in genes' worth of variance.
# Random networks of up to four neighbours a gene stay under 12 genes' worth; 300 genes of a tissue exceed 20.
STRONG_RATIO, STRONG_GENES = 1.5, 20
UNEXPLAINED = 0.6  # the mean z of `_beyond_neighbours`: under 0.5 in networks, over 1.5 for a lone factor
# Below this ratio to noise, or this share of all variance, a network's weak and curved links leave a
# component unexplained too.
CLEAR_RATIO, CLEAR_SHARE = 2.2, 0.1
HUB = 0.9  # a variable that follows a component this closely may be its cause
MOST_COMPONENTS = 300
_MOST_EXACT = 1500  # samples or genes; beyond it the components are found by random projection
_PROBES, _MOST_NEIGHBOURS = 40, 15


class Spectrum(NamedTuple):
    """The leading principal components of the genes. It is empty if the table has no hidden factor."""

    directions: Floats  # components × samples, orthonormal
    variances: Floats  # in genes' worth, largest first
    noise: float  # the largest variance that unrelated genes would give

    def factors(self, df: int) -> Floats:
        """The components that stand above noise, up to a quarter of the degrees of freedom."""
        return self.directions[self.variances > self.noise][: df // 4]


def hidden_factors(variables: Variables) -> Floats:
    """Factors × samples: orthonormal, at right angles to the design, and found without the target."""
    return spectrum(variables).factors(variables.design.df)


def without_factors(variables: Variables, factors: Floats) -> Variables:
    """Adjusted for these factors too, at a degree of freedom each."""
    if not len(factors):
        return variables
    design = replace(variables.design, covariates=np.vstack([variables.design.covariates, factors]))
    return adjusted(replace(variables, values=variables.values.copy(), design=design))


def spectrum(variables: Variables, faint: bool = False) -> Spectrum:
    """A sparse network has components above noise too, but they are weak, or one alone that links explain.

    With `faint`, such components are kept.
    """
    variables = variables.whole
    none = Spectrum(np.empty((0, variables.samples)), np.empty(0), np.inf)
    measured = variables.levels == 0
    if variables.target is not None:
        measured[variables.target] = False
    if (measured.sum() <= STRONG_GENES and not faint) or variables.is_discrete():
        return none
    genes = _unit_rows(variables, np.flatnonzero(measured))
    directions, variances = _components(genes)
    noise = _edge(len(genes), df := variables.design.df)
    strong = np.count_nonzero(variances > max(STRONG_RATIO * noise, noise + STRONG_GENES))
    if faint or strong > 1 or (strong == 1 and _beyond_neighbours(genes, directions[0], df) >= UNEXPLAINED):
        return Spectrum(directions, variances, noise)
    return none


def share_a_cause(genes: Floats, df: int) -> bool:
    """Whether the first component of these rows of length one is clear, and no links account for it."""
    directions, variances = _components(genes)
    is_clear = variances[0] > max(CLEAR_RATIO * _edge(len(genes), df), CLEAR_SHARE * len(genes))
    is_measured = np.abs(genes @ directions[0]).max() > HUB
    return bool(is_clear and not is_measured and _beyond_neighbours(genes, directions[0], df) >= UNEXPLAINED)


def _edge(genes: int, df: int) -> float:
    """The largest variance that unrelated genes would give, by Marchenko and Pastur."""
    return (1 + np.sqrt(genes / df)) ** 2


def _unit_rows(variables: Variables, rows: Ints) -> Floats:
    genes = np.empty((len(rows), variables.samples))

    def fill(part: slice) -> None:
        left = variables.design.residuals(variables.values[rows[part]])
        left /= np.abs(left).max(axis=1, keepdims=True).clip(np.finfo(float).tiny)  # no square overflows
        genes[part] = left / np.sqrt(np.vecdot(left, left)).clip(NEGLIGIBLE)[:, None]

    in_threads(fill, spans(len(rows), CACHED // variables.samples))
    return genes


def _components(genes: Floats) -> tuple[Floats, Floats]:
    if min(genes.shape) > _MOST_EXACT:
        from sklearn.utils.extmath import randomized_svd

        _, lengths, directions = randomized_svd(genes, MOST_COMPONENTS, n_iter=2, random_state=0)
        variances = lengths**2
    else:
        wide = len(genes) >= genes.shape[1]
        variances, vectors = linalg.eigh(genes.T @ genes if wide else genes @ genes.T, driver="evd")
        variances, vectors = variances[::-1][:MOST_COMPONENTS], vectors.T[::-1][:MOST_COMPONENTS]
        directions = vectors if wide else vectors @ genes
    real = variances > NEGLIGIBLE * variances[0]
    return directions[real] / np.linalg.norm(directions[real], axis=1, keepdims=True), variances[real]


def _beyond_neighbours(genes: Floats, direction: Floats, df: int) -> float:
    """How far, as a mean z, a component's leading genes still follow it once their neighbours are known."""
    loadings = genes @ direction
    leading = np.argsort(-np.abs(loadings), kind="stable")[: max(_PROBES, len(genes) // 10)]
    component, scores = loadings @ genes, []
    for gene in leading[:: max(1, len(leading) // _PROBES)]:
        pair = np.array([genes[gene], component - loadings[gene] * genes[gene]])
        known = _neighbours(genes, gene, df)
        own, others = pair - pair @ known.T @ known
        lengths = max(np.linalg.norm(own) * np.linalg.norm(others), NEGLIGIBLE)
        scores.append(np.sign(loadings[gene]) * np.sqrt(df) * (own @ others) / lengths)
    return float(np.mean(scores))


def _neighbours(genes: Floats, gene: int, df: int) -> Floats:
    """Orthonormal rows that span the genes that forward selection picks to explain this one."""
    known, left, free = np.empty((0, genes.shape[1])), genes[gene], np.ones(len(genes))
    free[gene] = 0
    enough = 1 - len(genes) ** (-2 / df)  # the share of variance that the luckiest gene explains
    while len(known) < min(_MOST_NEIGHBOURS, df // 4):
        explained = (genes @ left) ** 2 / np.where(free > NEGLIGIBLE, free, np.inf)
        best = explained.argmax()
        if explained[best] <= enough * (left @ left):
            break
        new = (genes[best] - known @ genes[best] @ known) / np.sqrt(free[best])
        known, left, free = np.vstack([known, new]), left - (left @ new) * new, free - (genes @ new) ** 2
    return known
