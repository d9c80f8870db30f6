"""The moderated F test (Smyth 2004), for samples too few for a kernel.

Standardised, any gene that splits three samples from three looks perfect, however small its change. This test
keeps the genes' own scale, and steadies each one's noise with that of all the others.
"""

import numpy as np
from scipy.optimize import brentq
from scipy.special import digamma, fdtrc, polygamma

from mbcore.core.compute import Floats
from mbcore.core.progress import Progress
from mbcore.data.design import Untestable
from mbcore.data.variables import Variables
from mbcore.rankers.problem import Scores

_MOST_PRIOR_DF = 1e4


def scores(variables: Variables, progress: Progress) -> Scores:
    f, p_values = moderated_f(variables)
    return Scores(f, f, signal=min(1.0, len(f) * float(p_values.min())))


def moderated_f(variables: Variables) -> tuple[Floats, Floats]:
    """Each gene's F statistic against the target, and its p-value."""
    row = variables.target_row
    centred, basis = (
        variables.design.residuals(np.delete(variables.values, row, axis=0)),
        variables.contrasts(row).T,
    )
    fitted, used, left = centred @ basis, basis.shape[1], variables.design.df - basis.shape[1]
    if left < 1:
        raise Untestable(f"{variables.names[row]} has no replicates to measure noise by. Merge some classes.")
    noise = np.square(centred - fitted @ basis.T).sum(axis=1) / left
    prior_df, prior_noise = _prior(noise.clip(1e-5 * np.median(centred.var(axis=1))), left)
    steadied = (prior_df * prior_noise + left * noise) / (prior_df + left)
    f = np.square(fitted).sum(axis=1) / used / steadied
    return f, fdtrc(used, left + prior_df, f)


def _prior(noise: Floats, df: int) -> tuple[float, float]:
    """The degrees of freedom and scale of the genes' variances, by the moments of their logs."""
    logs = np.log(noise) - digamma(df / 2) + np.log(df / 2)
    excess = logs.var(ddof=1) - polygamma(1, df / 2)
    half = _MOST_PRIOR_DF / 2
    if excess > polygamma(1, half):
        half = brentq(lambda value: polygamma(1, value) - excess, 1e-4, half)
    return 2 * half, float(np.exp(logs.mean() + digamma(half) - np.log(half)))
