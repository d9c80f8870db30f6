"""Moderated t and F tests (Smyth 2004), with the trend of noise against level that counts have.

Standardised, any gene that splits three samples from three looks perfect, however small its change. These
tests keep the genes' own scale, and steady each one's noise with that of the genes at a similar level.
"""

import numpy as np
from scipy.special import digamma, fdtrc, polygamma

from mbcore.association.directions import Shifts
from mbcore.association.genewise import GeneTests, by_blocks
from mbcore.core.compute import Floats
from mbcore.core.progress import Progress
from mbcore.data.design import Untestable, orthonormal
from mbcore.data.variables import Variables

GENES_TO_MODERATE = 50  # fewer are too few to learn their shared noise from, and need not be alike
_MOST_PRIOR_DF = 1e6
_LEAST_NOISE = 1e-5  # of the median gene's, so that a perfect fit has a logarithm
_KNOTS = 4  # of the trend's spline


def moderated_tests(variables: Variables, progress: Progress) -> GeneTests:
    basis, shifts = variables.contrasts(variables.target_row).T, Shifts(variables)
    used = basis.shape[1]
    left = variables.design.df - used
    if left < 1:
        name = variables.names[variables.target_row]
        raise Untestable(f"{name} has no replicates to measure noise by. Merge some classes.")

    def figures(genes: Floats) -> Floats:
        level = genes.mean(axis=1)
        centred = genes - level[:, None]  # the design's other terms are already taken out
        explained = np.square(centred @ basis).sum(axis=1)
        return np.array([level, shifts.effect(centred), explained, np.vecdot(centred, centred)])

    level, effect, explained, total = by_blocks(figures, variables, progress)
    noise = np.maximum(total - explained, 1e-15 * total) / left
    prior_df, prior_noise = _prior(noise, level, left) if len(noise) >= GENES_TO_MODERATE else (0, noise)
    f = explained / used / ((prior_df * prior_noise + left * noise) / (prior_df + left))
    df = min(left + prior_df, left * len(noise))
    return GeneTests(effect, np.sign(effect) * np.sqrt(f) if shifts.is_signed else f, fdtrc(used, df, f))


def _prior(noise: Floats, level: Floats, df: int) -> tuple[float, Floats]:
    """The degrees of freedom of the genes' variances, and the scale at each gene's level, by moments."""
    from scipy.optimize import brentq

    logs = np.log(noise.clip(_LEAST_NOISE * np.median(noise))) - digamma(df / 2) + np.log(df / 2)
    spline = _natural_spline(level)
    trend = spline @ logs @ spline
    excess = np.square(logs - trend).sum() / (len(logs) - len(spline)) - polygamma(1, df / 2)
    half = _MOST_PRIOR_DF / 2
    if excess > polygamma(1, half):
        half = brentq(lambda value: polygamma(1, value) - excess, 1e-4, half)
    return 2 * half, np.exp(trend + digamma(half) - np.log(half))


def _natural_spline(level: Floats) -> Floats:
    """Orthonormal rows that span the natural cubic splines with knots at even quantiles."""
    rows = [np.ones(len(level))]
    if np.ptp(level) > 1e-9 * max(1, np.abs(level).max()):  # centred genes all have one level
        place = (level - level.min()) / np.ptp(level)
        knots = np.unique(np.quantile(place, np.linspace(0, 1, _KNOTS)))[:-1, None]
        cubes = (place - knots).clip(0) ** 3 / (1 - knots)
        rows += [place, *(cubes[:-1] - cubes[-1])]
    return orthonormal(np.array(rows))
