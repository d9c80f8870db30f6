"""What a table's samples are worth, where chance matches its genes better than it would match normal ones."""

from typing import NamedTuple

import numpy as np
from scipy.special import betainccinv, ndtri

from mbcore.core.compute import Floats
from mbcore.data import features
from mbcore.data.design import NEGLIGIBLE
from mbcore.data.equivalents import EQUIVALENT
from mbcore.data.variables import Variables

_TAILS = 3.0  # standard errors of kurtosis, beyond which a gene is looked at for outliers
_FEW = 40  # samples, whose kurtosis says too little
_PLENTY = 100  # degrees of freedom, among which no two patterns match by luck
_LUMPY = 1.5  # of the Shapiro-Francia statistic; one normal sample in six exceeds it
_PROBES, _SHUFFLED = 500, 3000  # genes


class Worth(NamedTuple):
    samples: int  # independent ones
    lumpy: frozenset[str] = frozenset()  # variables whose values fall into a few clumps
    trust: float = 1.0  # the length of their rows; the rest of their variance counts as noise


def worth_of(given: Variables, adjusted: Variables) -> Worth:
    """`adjusted` is `given` without its hidden factors, if it has any."""
    has_factors = adjusted.design.df < given.design.df
    samples = _independent_samples(adjusted) if has_factors else adjusted.design.effective_samples
    if given.is_discrete() or given.design.df >= _PLENTY:
        return Worth(samples)
    return Worth(samples, *_lumps(given.in_standard_order()))


def tamed(values: Floats, variables: Variables) -> Floats:
    """Heavy tails become normal scores, or two genes with an outlier in one sample would seem linked."""
    values = values / np.abs(values).max(axis=1, keepdims=True)  # so that no square overflows
    rows, samples = features.unit(values, variables.design), variables.samples
    squares = np.square(rows)
    heavy = samples * np.vecdot(squares, squares) > 3 + _TAILS * np.sqrt(24 / samples)
    heavy |= samples < _FEW
    if heavy.any():
        rows[heavy] = features.measurements(values[heavy], variables.design)
    return rows


def _independent_samples(variables: Variables) -> int:
    """How many independent samples would scatter the correlations of unrelated genes as widely (Efron 2009).

    Replicates and faint factors make real samples worth fewer than they are. Most pairs are unrelated once
    the strong factors are gone, so the median pair shows it.
    """
    numbers = np.flatnonzero(variables.levels == 0)
    rows = tamed(variables.values[numbers[:: 1 + len(numbers) // _PROBES]], variables)
    spread = np.median(np.abs(rows @ rows.T)[np.triu_indices(len(rows), 1)]) / ndtri(0.75)
    return round(min(1 + 1 / max(spread**2, EQUIVALENT), variables.design.effective_samples))


def _lumps(variables: Variables) -> tuple[frozenset[str], float]:
    """Among few samples, two genes that are on or off can be on in the very same ones by luck.

    Such genes are trusted only so far that, once shuffled, their best pairs are no closer than normal genes'.
    """
    design, candidates = variables.design, np.flatnonzero(variables.levels <= 2)
    rows = tamed(variables.values[candidates], variables)
    has_ties = (np.diff(np.sort(rows), axis=1) < NEGLIGIBLE).any(axis=1)
    is_lumpy = has_ties | (_misfit(rows) > _LUMPY)
    rows = rows[is_lumpy][:: 1 + is_lumpy.sum() // _SHUFFLED]
    if len(rows) < 2:
        return frozenset(), 1.0
    orders = design.shuffles(len(rows), np.random.default_rng(0))
    shuffled = np.take_along_axis(rows, orders, axis=1)
    shuffled = features.unit(shuffled, design) * np.linalg.norm(rows, axis=1, keepdims=True)
    some, products = len(rows) // 2, np.abs(np.triu(shuffled @ shuffled.T, 1)).ravel()
    closest = np.sort(np.partition(products, -some)[-some:])[::-1]
    pairs = (len(candidates) * len(rows) / is_lumpy.sum()) ** 2 / 2
    usual = np.sqrt(betainccinv(0.5, (design.df - 1) / 2, np.arange(1, some + 1) / pairs))
    names = frozenset(variables.names[row] for row in candidates[is_lumpy])
    return names, float(np.sqrt(usual / np.maximum(closest, usual)).min())


def _misfit(rows: Floats) -> Floats:
    """Shapiro and Francia's statistic, scaled to be alike at every number of samples."""
    samples = rows.shape[1]
    quantiles = ndtri((np.arange(samples) + 0.625) / (samples + 0.25))
    fit = (np.sort(rows, axis=1) @ quantiles) ** 2 / (np.vecdot(rows, rows) * (quantiles @ quantiles))
    return samples * (1 - fit) / np.log(np.log(samples) + 1)
