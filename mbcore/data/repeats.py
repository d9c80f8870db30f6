"""Several samples of one individual, which are not independent.

A target is compared either within individuals, as in a paired test, or between their averages, whichever
holds more of its variation. Both tests are exact however alike an individual's samples are.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from mbcore.core.compute import Floats, Ints
from mbcore.data.design import group_means, indicators

_WITHIN_IS_WORTH = 2  # a comparison within individuals is spared their differences, about half of the noise
_MOST_GENES = 200  # that stand in for a missing target


class Repeats(NamedTuple):
    within: bool
    kept: np.ndarray  # a mask of the samples
    observations: Ints  # kept samples that share a number are averaged


def arrange(individuals: Ints, rows: Floats, is_class: bool, is_measured: bool) -> Repeats:
    """`rows` holds the target alone or, without one, the genes.

    A target that was set or recorded, not `is_measured` in each sample, may be the same in many of an
    individual's samples, such as its treated cells. Those count once.
    """
    everyone = np.ones(len(individuals), bool)
    if _lies_within(indicators(rows[0]) if is_class else rows, individuals):
        if is_measured:
            return Repeats(True, everyone, np.arange(len(individuals)))
        values = pd.factorize(rows[0])[0]
        return Repeats(True, everyone, pd.factorize(individuals * len(values) + values)[0])
    kept = _in_rarest_class(rows[0].astype(int), individuals) if is_class else everyone
    return Repeats(False, kept, pd.factorize(individuals[kept])[0])


def _lies_within(rows: Floats, individuals: Ints) -> bool:
    rows = rows[:: 1 + len(rows) // _MOST_GENES]
    means = group_means(rows, individuals)
    within = np.square(rows - means[:, individuals]).sum(axis=1)
    between = means.var(axis=1) * means.shape[1]
    shares = within / (within + between).clip(1e-300)
    return bool(shares.mean() * (1 + _WITHIN_IS_WORTH) >= 1)


def _in_rarest_class(codes: Ints, individuals: Ints) -> np.ndarray:
    """Classes cannot be averaged, so the few individuals that have several keep only their rarest."""
    rarity = pd.Series(np.bincount(codes)[codes] * (codes.max() + 1) + codes)
    return (rarity == rarity.groupby(individuals).transform("min")).to_numpy()
