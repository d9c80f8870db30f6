"""Genes against survival: Cox tests, Kaplan–Meier curves and the C-index."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from mbcore.association.genewise import GeneTests, by_blocks
from mbcore.core.compute import Floats
from mbcore.core.progress import Progress
from mbcore.data.cox import Cox
from mbcore.data.targets import Survival
from mbcore.data.targets.survival import FollowUp
from mbcore.data.variables import Variables

_NOTABLE_Z = 2.0  # below this no test is significant, and a second opinion would only cost time
_SKEWED = 0.5
_FLATTERY = 1.5  # the factor by which two p-values must differ


@dataclass(frozen=True)
class HazardRatio:
    """With its 95% interval."""

    ratio: float
    low: float
    high: float
    p_value: float
    per: str  # what it compares


def follow_up_of(variables: Variables) -> FollowUp:
    if not isinstance(variables.outcome, Survival):
        raise TypeError("Only a survival target has a follow-up.")
    return variables.outcome.follow_up(variables.dataset).take(variables.rows)


def cox_tests(variables: Variables, progress: Progress) -> GeneTests:
    """Of the log hazard ratio for a unit of each gene."""
    model = Cox(*follow_up_of(variables), variables.design)
    effect, _, z = by_blocks(partial(_tested, model), variables, progress)
    return GeneTests(effect, z, _two_sided(z))


def _tested(model: Cox, genes: Floats) -> Floats:
    """Each gene's effect, standard error and z.

    A few extreme samples with early events fool the Wald test, but hardly the likelihood ratio test. So a
    skewed gene takes the latter's z where that is clearly the weaker.
    """
    effect, error = model.fit(genes)
    z = effect / error
    notable = np.flatnonzero(np.abs(z) > _NOTABLE_Z)
    centred = genes[notable] - genes[notable].mean(axis=1, keepdims=True)
    doubtful = notable[np.abs((centred**3).mean(axis=1)) > _SKEWED * centred.std(axis=1) ** 3]
    if len(doubtful):
        sounder = np.sign(z[doubtful]) * np.sqrt(model.likelihood_ratio(genes[doubtful]))
        flattered = _two_sided(sounder) > _FLATTERY * _two_sided(z[doubtful])
        z[doubtful[flattered]] = sounder[flattered]
    return np.array([effect, error, z])


def hazard_ratio(variables: Variables, row: int, held: Floats) -> HazardRatio | None:
    """Of one variable, with the rows `held` in the model too. None for more than two categories."""
    if variables.levels[row] > 2:
        return None
    if variables.levels[row]:
        shown = variables.shown(row)
        values, per = shown.cat.codes.to_numpy(float), "for {1} against {0}".format(*shown.cat.categories)
    else:
        values, per = variables.values[row] / variables.values[row].std(ddof=1), "per standard deviation"
    design = replace(variables.design, covariates=np.vstack([variables.design.covariates, held]))
    effect, error, z = _tested(Cox(*follow_up_of(variables), design), values[None])[:, 0]
    with np.errstate(over="ignore"):  # a gene that orders the events perfectly has no upper limit
        ratio, low, high = np.exp(effect + np.array([0, -1, 1]) * ndtri(0.975) * error).tolist()
    return HazardRatio(ratio, low, high, float(_two_sided(z)), per)


def kaplan_meier(follow_up: FollowUp) -> pd.DataFrame:
    """For each distinct time: how many were `at_risk`, how many `censored`, and the share `surviving` it.

    >>> kaplan_meier(FollowUp(np.array([1, 2, 3, 4]), np.array([1, 0, 1, 0], bool)))["surviving"].tolist()
    [0.75, 0.75, 0.375, 0.375]
    """
    times, place, leaving = np.unique(follow_up.time, return_inverse=True, return_counts=True)
    events, at_risk = np.bincount(place, follow_up.event), leaving[::-1].cumsum()[::-1]
    surviving = np.cumprod(1 - events / at_risk)
    return pd.DataFrame({"at_risk": at_risk, "censored": leaving - events, "surviving": surviving}, times)


def concordance_by_sample(risk: Floats, follow_up: FollowUp) -> Floats:
    """Values whose mean is Harrell's C-index, and whose standard error is the C-index's own.

    That is, of the pairs whose order is known, the share in which the higher risk came first.
    """
    time, event = follow_up
    right, pairs = np.zeros(len(risk)), np.zeros(len(risk))
    for first in np.flatnonzero(event):
        later = (time > time[first]) | ((time == time[first]) & ~event)
        credit = later * (np.sign(risk[first] - risk) + 1) / 2
        right += credit
        pairs += later
        right[first] += credit.sum()
        pairs[first] += later.sum()
    if not pairs.any():
        return np.full(len(risk), 0.5)
    index = right.sum() / pairs.sum()
    return index + 2 * (right - index * pairs) / pairs.mean()  # twice, as every pair has two samples


def _two_sided(z: Floats) -> Floats:
    return 2 * ndtr(-np.abs(z))
