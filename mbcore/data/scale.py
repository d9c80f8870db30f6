"""Telling from a table's values what kind of measurement it holds.

Each rule looks for one sign, and returns the scale that it shows with the evidence, or None.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mbcore.core.compute import Floats
from mbcore.data.dataset import Dataset
from mbcore.data.profile import Profile, shared_level

COUNTS, ABUNDANCES, INTENSITIES = UNLOGGED = ("raw counts", "TPM or FPKM", "unlogged intensities")
LOGGED, PROPORTIONS, CODES, SIMULATED, OTHER = READY = (
    "logged values",
    "proportions",
    "categories",
    "simulated values",
    "other measurements",
)
SCALES = (*UNLOGGED, *READY)

PANEL = 50  # a table with fewer columns may well hold something other than gene expression
HIGHEST_LOG = 30  # 2³⁰ is a billion
_SELDOM_A_LOG = 20
_FEW_SAMPLES = 20
LAST_CYCLE = 45  # of a PCR run
_HIGHEST_CODE = 100
_FAR_FROM_ZERO = 100  # counts and TPM reach zero by way of smaller values than this
_HIGHEST_TYPICAL_COUNT = 1e6
_MANY_GAPS = 0.2
_STEADY = 0.15  # logs vary by less than this share of their mean
_NARROW = 0.3  # values that vary by less than this share of their mean are much the same in logs


class ScaleSign(NamedTuple):
    scale: str
    evidence: str


class ScaleVerdict(NamedTuple):
    scale: str
    rule: str
    evidence: str


def guess_scale(dataset: Dataset) -> str:
    """One of `SCALES`: the dataset's own if it has one, else the one its genes' values suggest."""
    return judge_scale(dataset).scale


def judge_scale(dataset: Dataset) -> ScaleVerdict:
    """The scale, with the first of `RULES` that applies and what it saw.

    >>> import mbcore
    >>> judge_scale(mbcore.example("sachs-cytometry"))[:2]
    ('unlogged intensities', 'Large values')
    """
    if dataset.scale:
        return ScaleVerdict(dataset.scale, "Stated", "The data says what it holds.")
    profile = Profile.of(dataset)
    for name, rule in RULES.items():
        if sign := rule(profile):
            return ScaleVerdict(sign.scale, name, sign.evidence)
    return ScaleVerdict(OTHER, "No rule applies", "The values are like no usual measure of expression.")


def _labels(table: Profile) -> ScaleSign | None:
    return None if table.genes else ScaleSign(CODES, "No column holds numbers that vary.")


def _codes(table: Profile) -> ScaleSign | None:
    """Codes stop at a top value that they use freely. Counts thin out towards theirs."""
    if not table.is_whole:
        return None
    genes = np.argsort(table.highs)
    if table.genes > 10 and table.means[genes[-1]] > table.highs[genes[-2]] + 1:
        genes = genes[:-1]  # a stray column, such as an age
    top = table.highs[genes[-1]]
    if top > _HIGHEST_CODE:
        return None
    if top <= 1 or (top <= 2 and table.zero_share < 0.9) or (top <= 4 and table.zero_share < 0.5):
        return ScaleSign(CODES, f"The values are whole numbers no higher than {top:.0f}.")
    pooled = _expected_beyond(table.values[genes].reshape(1, -1), np.array([top]))[0]
    if pooled >= 5 or np.median(_expected_beyond(table.values, table.highs)) >= 2:
        return ScaleSign(
            CODES, f"Whole numbers stop short at {top:.0f} or less, where counts would thin out."
        )
    return None


def _expected_beyond(values: Floats, tops: Floats) -> Floats:
    """How often each row would pass its top value, if it went on thinning out as counts do."""
    at_top, below = (np.count_nonzero(values == tops[:, None] - step, axis=1) for step in (0, 1))
    return at_top * np.minimum(at_top / below.clip(1), 1) / 2


def _bounded(table: Profile) -> ScaleSign | None:
    if table.several(table.lows < 0) or table.is_whole:
        return None
    if np.count_nonzero(table.highs > 1) <= 1 + table.genes // 100 and np.mean(table.highs <= 1) > 0.8:
        return ScaleSign(PROPORTIONS, "The values lie between 0 and 1.")
    if table.highs.max() <= 100 and np.mean(table.highs > 90) > 0.3:
        return ScaleSign(PROPORTIONS, "Many genes come close to 100 and none passes it, as per cents do.")
    return None


def _background(table: Profile) -> ScaleSign | None:
    """Subtracting an array's background leaves a short negative tail under large values."""
    large = table.highs - table.lows > HIGHEST_LOG
    if not table.several(large) or not (table.several(table.lows < 0) or any(large & (table.lows < -1))):
        return None
    low, high = np.nanquantile(table.values, [0.01, 0.99])
    is_centred = table.variation > 3
    if not is_centred and (high > -2 * low or table.is_whole):
        return ScaleSign(
            INTENSITIES, f"Values reach {high:,.0f}, with a tail below zero from the background."
        )
    return ScaleSign(OTHER, f"Large values lie on both sides of zero, from {low:,.0f} to {high:,.0f}.")


def _signed(table: Profile) -> ScaleSign | None:
    if not table.several(table.lows < 0):
        return None
    return ScaleSign(LOGGED, "The values are small and some are negative, as log ratios and z-scores are.")


def _per_million(table: Profile) -> ScaleSign | None:
    if table.is_whole or not np.allclose(np.nansum(table.values, axis=0), 1e6, rtol=0.01):
        return None
    return ScaleSign(ABUNDANCES, "Every sample adds up to a million.")


def _detection_limit(table: Profile) -> ScaleSign | None:
    """A mass spectrometer writes zero for what it did not see, and nothing between that and its limit."""
    zeroed = table.lows == 0
    if table.several(zeroed) and np.median(table.least_present[zeroed]) > _FAR_FROM_ZERO:
        least = np.quantile(table.values[table.present], 0.1)
        if least > _FAR_FROM_ZERO:
            return ScaleSign(INTENSITIES, f"Zeros stand beside values that nearly all pass {least:,.0f}.")
    if (typical := np.median(table.means)) > _HIGHEST_TYPICAL_COUNT:
        return ScaleSign(INTENSITIES, f"The typical value, {typical:,.0f}, is too large for a count.")
    return None


def _high_logs(table: Profile) -> ScaleSign | None:
    """Logged protein intensities and PCR cycles pass the usual ceiling of logs, but keep far from zero."""
    passing = table.highs > HIGHEST_LOG
    if table.is_whole or not passing.any() or table.several(table.highs > LAST_CYCLE):
        return None
    if np.quantile(table.least_present, 0.1) < 8 or np.median(table.highs / table.least_present) > 3:
        return None
    scale = OTHER if passing.mean() > 0.25 else LOGGED
    return ScaleSign(scale, f"Values keep far from zero and under {LAST_CYCLE}, as PCR cycles and logs do.")


def _narrow(table: Profile) -> ScaleSign | None:
    """Genes differ from one another by orders of magnitude. Ages and blood pressures do not."""
    if table.genes >= PANEL or table.variation > _NARROW or np.median(table.highs) <= HIGHEST_LOG:
        return None
    if table.means.max() > min(5 * table.means.min(), 300):
        return None
    return ScaleSign(OTHER, f"The columns are of like size, and vary by only {table.variation:.0%}.")


def _whole(table: Profile) -> ScaleSign | None:
    """Estimated counts, as from salmon, are whole only where every read is unique."""
    share = float(table.whole_shares.mean())
    if table.is_whole:
        return ScaleSign(COUNTS, "The values are whole numbers from zero up.")
    if share < 0.15 or not table.several((table.whole_shares > 0.15) & (table.highs > HIGHEST_LOG)):
        return None
    if table.zero_share > 0.005 or shared_level(table.values) > 0.3:
        return ScaleSign(COUNTS, f"{share:.0%} of the values are whole numbers, as in estimated counts.")
    return None


def _large(table: Profile) -> ScaleSign | None:
    """One large column among steady small ones is an outcome. Among widely varying ones it is a gene."""
    large = table.highs > HIGHEST_LOG
    if not table.several(large):
        if table.genes >= PANEL or not any(large & (table.whole_shares < 0.9)):
            return None
        if table.spreads[~large].sum() < _STEADY * table.means[~large].sum():
            return None
        if _growth_of_spread(table, table.means > 1) < 0.5:
            return None
    return _unlogged(table, f"{large.mean():.0%} of the genes pass {HIGHEST_LOG}, which logs do not.")


def _wide_range(table: Profile) -> ScaleSign | None:
    """Few samples show little of how genes vary. But logs seldom run from nothing to over a million-fold."""
    if table.values.shape[1] >= _FEW_SAMPLES or table.genes >= PANEL:
        return None
    top = table.highs[table.whole_shares < 0.9].max(initial=0)
    if top <= _SELDOM_A_LOG or table.least_present.min() >= 1:
        return None
    return _unlogged(
        table, f"Among so few genes, values from under 1 to {top:,.0f} are too far apart for logs."
    )


def _growing_spread(table: Profile) -> ScaleSign | None:
    """Unlogged, a gene's spread grows with its level. So it does in logs below 1, which are left out."""
    genes = (table.means > 1) & (table.highs <= HIGHEST_LOG)
    if _growth_of_spread(table, genes, doubt=2) < 0.5:
        return None
    strong = genes & (table.means >= np.quantile(table.means[genes], 0.75))
    if np.median(table.spreads[strong] / table.means[strong]) < _STEADY:
        return None  # an array's background steadies its weak genes
    return _unlogged(table, "The stronger a gene, the more it varies.")


def _growth_of_spread(table: Profile, genes: np.ndarray, doubt: float = 0) -> float:
    """The slope of log spread on log mean, less `doubt` standard errors: 1 if unlogged, at most 0 in logs."""
    if genes.sum() < 3 + doubt or table.means[genes].max() < 5 * table.means[genes].min():
        return 0
    (slope, _), covariance = np.polyfit(np.log(table.means[genes]), np.log(table.spreads[genes]), 1, cov=True)
    return float(slope - doubt * np.sqrt(covariance[0, 0]))


def _fold_changes(table: Profile) -> ScaleSign | None:
    """Unlogged, even the strongest genes vary widely, with long right tails. In logs only weak genes do.

    Zeros are left out, as they pile up on either scale. Where gaps stand in their place, logs made them.
    """
    if not table.zero_share and np.isnan(table.values).mean() > _MANY_GAPS:
        return None
    strongest = table.values[np.argsort(-table.means)[: max(5, table.genes // 20)]]
    strongest = strongest[(strongest > 0).sum(axis=1) > 2]
    if table.values.shape[1] < 5 or not len(strongest):
        return None
    present = np.where(strongest > 0, strongest, np.nan)
    changes = present / np.nanmean(present, axis=1, keepdims=True) - 1
    spread = np.sqrt(np.nanmean(changes**2, axis=1)).clip(1e-9)
    skew = np.nanmean(changes**3, axis=1) / spread**3
    least = _NARROW if np.median(np.nanmax(present, axis=1)) > 6 else 0.6  # small logs are nearly linear
    shortfall = 3 / np.median(np.isfinite(present).sum(axis=1))  # few values show less skew than there is
    typical = min(np.median(spread), np.average(spread, weights=np.nanmean(present, axis=1) ** 2))
    if typical > least and np.median(skew / spread) > 1 - min(shortfall, 0.5):
        return _unlogged(table, f"Even strong genes vary by {typical:.0%}, with long right tails.")
    return None


def _small(table: Profile) -> ScaleSign | None:
    if table.several(table.highs > HIGHEST_LOG):
        return None
    return ScaleSign(LOGGED, f"The values stay under {HIGHEST_LOG}, and the strong genes vary little.")


def _unlogged(table: Profile, evidence: str) -> ScaleSign:
    if table.zero_share > 0.005:
        return ScaleSign(ABUNDANCES, f"{evidence} {table.zero_share:.0%} of the values are zero.")
    return ScaleSign(INTENSITIES, f"{evidence} Almost none is zero.")


RULES: dict[str, Callable[[Profile], ScaleSign | None]] = {
    "Labels": _labels,
    "Codes": _codes,
    "Bounded values": _bounded,
    "Large values of both signs": _background,
    "Small values of both signs": _signed,
    "Parts per million": _per_million,
    "Detection limit": _detection_limit,
    "High logs": _high_logs,
    "Narrow range": _narrow,
    "Whole numbers": _whole,
    "Large values": _large,
    "Wide range": _wide_range,
    "Spread grows with level": _growing_spread,
    "Fold changes": _fold_changes,
    "Small values": _small,
}
