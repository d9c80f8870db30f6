"""AUC, C-index and R², with intervals in which the samples of one patient count once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mbcore.association.survival import concordance_by_sample
from mbcore.core.compute import Floats, Ints
from mbcore.data.targets.survival import FollowUp

_Z = 1.96
_WORTH_OF_A_RARE_SAMPLE = 4  # with n of a rare class, an AUC is at best as sure as a share of 4n coin tosses


@dataclass(frozen=True)
class Score:
    value: float
    variance: float  # of a share; for R², of the log of the share that is left unexplained
    worth: float | None = None  # for a share: the most coin tosses that its samples can be worth

    def interval(self, inflation: float = 1) -> tuple[float, float]:
        """95%. For a share it is Wilson's, which keeps a width when every pair was ordered rightly."""
        value, variance = self.value, self.variance * inflation
        if self.worth is None:
            low, high = 1 - (1 - value) * np.exp(np.array([1, -1]) * _Z * np.sqrt(variance))
            return float(low), float(high)
        tosses = self.worth / inflation
        if variance > 0 and 0 < value < 1:
            tosses = min(tosses, value * (1 - value) / variance)
        pull = _Z**2 / tosses
        reach = np.sqrt(pull * value * (1 - value) + pull**2 / 4)
        low, high = ((value + pull / 2 + np.array([-reach, reach])) / (1 + pull)).clip(0, 1)
        return float(low), float(high)


def concordance_score(risks: Floats, orders: list[FollowUp], folds: Ints, units: Ints) -> Score:
    """The share of rightly ordered pairs within each fold, averaged over the folds and then the outputs."""
    values, influences, rare = [], [], 0
    for risk, order in zip(risks, orders, strict=True):
        shares, deviations = np.full(len(risk), np.nan), np.zeros(len(risk))
        for rows in (np.flatnonzero(folds == fold) for fold in np.unique(folds)):
            if _has_pairs(order.take(rows)):
                shares[rows] = concordance_by_sample(risk[rows], order.take(rows))
                deviations[rows] = shares[rows] - shares[rows].mean()
        if scored := np.isfinite(shares).sum():
            values.append(np.nanmean(shares))
            influences.append(deviations / scored)
            events = order.event.sum()
            rare += events if np.ptp(order.time) else min(events, len(risk) - events)
    if not values:
        return Score(0.5, 0, 1)
    worth = min(len(np.unique(units)), _WORTH_OF_A_RARE_SAMPLE * rare)
    return Score(float(np.mean(values).clip(0, 1)), _variance(np.mean(influences, axis=0), units), worth)


def explained_score(predicted: Floats, observed: Floats, units: Ints) -> Score:
    errors, spread = (observed - predicted) ** 2, (observed - observed.mean()) ** 2
    influences = errors / (errors.sum() or 1) - spread / spread.sum()
    return Score(float(1 - errors.sum() / spread.sum()), _variance(influences, units))


def _has_pairs(order: FollowUp) -> bool:
    if not order.event.any():
        return False
    first = order.time[order.event].min()
    return bool(((order.time > first) | ((order.time == first) & ~order.event)).any())


def _variance(influences: Floats, units: Ints) -> float:
    totals = np.bincount(pd.factorize(units)[0], influences)
    return float(totals @ totals * len(totals) / max(len(totals) - 1, 1))
