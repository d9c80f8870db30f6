"""Telling from a table's values what kind of measurement it holds."""

import numpy as np

from mbcore.core.compute import Floats
from mbcore.data.dataset import Dataset
from mbcore.data.targets import MOST_CLASSES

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
_HIGHEST_LOG = 30


def guess_scale(dataset: Dataset) -> str:
    """One of `SCALES`: the dataset's own if it has one, else the one its genes' values suggest.

    Most tests count columns, so that a stray outcome or age among the genes does not decide.
    """
    if dataset.scale:
        return dataset.scale
    values = _spread_of_genes(dataset)
    if not values.size:
        return CODES
    lows, highs = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
    several = max(0.01 * len(values), min(len(values) / 2, 5))
    signed = (lows < 0).sum() >= several
    known = values[np.isfinite(values)]
    present = known[known != 0]
    has_zeros = present.size < 0.995 * known.size
    whole = (present == np.round(present)).mean() if present.size else 1
    if whole > 0.9 and _are_codes(values, highs):
        return CODES
    if not signed and (highs > 1).sum() < several:
        return PROPORTIONS
    if not signed and highs.max() <= 100 and (highs > 90).mean() > 0.3 and whole < 0.9:
        return PROPORTIONS  # in per cent
    large = highs > _HIGHEST_LOG
    if large.sum() < several and (signed or whole < 0.9) and not _lead_the_rest(values, large):
        return LOGGED if signed or not _vary_by_fold(values) else ABUNDANCES if has_zeros else INTENSITIES
    low, middle, high = np.quantile(known, [0.01, 0.5, 0.99])
    if signed:  # an array's background is subtracted, which leaves a short negative tail
        return INTENSITIES if len(values) >= PANEL and high > 3 * max(-low, middle) else OTHER
    if len(values) < PANEL and np.median(np.nanstd(values, axis=1) / np.nanmean(values, axis=1)) < 0.3:
        return OTHER  # such as age and blood pressure, which vary too little for logs to matter
    # Estimated counts are whole only where every read is unique. Rounded intensities are never zero.
    if whole > 0.9 or (whole > 0.15 and (has_zeros or shared_level(values) > 0.3)):
        return COUNTS
    if high < 3 * middle:
        return OTHER
    return ABUNDANCES if has_zeros else INTENSITIES


def shared_level(values: Floats, share: float = 0.75) -> float:
    """The correlation that this share of gene pairs reach. Library size raises it; one module does not."""
    logs = np.log1p(values[:: 1 + len(values) // 300].clip(0))
    logs = logs[np.fmax.reduce(logs, axis=1) > np.fmin.reduce(logs, axis=1)]
    if len(logs) < 2:
        return 0.0
    correlations = np.corrcoef(np.nan_to_num(logs - np.nanmean(logs, axis=1, keepdims=True)))
    return float(np.quantile(correlations[np.triu_indices(len(logs), 1)], 1 - share))


def _spread_of_genes(dataset: Dataset) -> Floats:
    """Up to a million values of numeric genes that vary, picked evenly by name, with NaN for gaps."""
    names = sorted(dataset.genes)
    step = 1 + len(names) // min(3000, max(200, 1_000_000 // max(1, len(dataset.frame))))
    numbers = dataset.frame[names[::step]].infer_objects().select_dtypes("number", "timedelta")
    values = numbers.to_numpy(float, na_value=np.nan).T
    values = np.where(np.isfinite(values), values, np.nan)
    return values[
        np.fmax.reduce(values, axis=1, initial=-np.inf) > np.fmin.reduce(values, axis=1, initial=np.inf)
    ]


def _are_codes(values: Floats, highs: Floats) -> bool:
    """Codes use their top value freely. Small counts thin out towards theirs, and rise and fall together."""
    top = np.sort(highs)[-1 - (len(highs) > 10)]  # the very highest may be a stray column
    if top <= 4:
        return True
    overdispersed = np.median(np.nanvar(values, axis=1) - np.nanmean(values, axis=1)) > 0
    if top > 100 or (overdispersed and shared_level(values) > 0.05):
        return False
    uses_of_top = (values[highs == top] == top).sum(axis=1).mean()
    return top < MOST_CLASSES or uses_of_top >= max(2, values.shape[1] / 200)


def _vary_by_fold(values: Floats) -> bool:
    """Whether even the strongest genes vary widely, with long right tails. In logs only weak genes do.

    Zeros are left out, as they pile up on either scale.
    """
    strongest = values[np.argsort(-np.nanmean(values, axis=1))[: max(5, len(values) // 20)]]
    strongest = strongest[(strongest > 0).sum(axis=1) > 2]
    if values.shape[1] < 5 or not len(strongest):
        return False
    present = np.where(strongest > 0, strongest, np.nan)
    changes = present / np.nanmean(present, axis=1, keepdims=True) - 1
    spread = np.sqrt(np.nanmean(changes**2, axis=1)).clip(1e-9)
    skew = np.nanmean(changes**3, axis=1) / spread**3
    least = 0.3 if np.median(np.nanmax(present, axis=1)) > 6 else 0.6  # small logs are nearly linear
    shortfall = 3 / np.median(np.isfinite(present).sum(axis=1))  # few values show less skew than there is
    return bool(np.median(spread) > least and np.median(skew / spread) > 1 - min(shortfall, 0.5))


def _lead_the_rest(values: Floats, large: np.ndarray) -> bool:
    """Whether a few large columns are the strongest genes of a shallow panel, and so share its depth."""
    return len(values) < PANEL and large.sum() > 1 and shared_level(values, 1) > 0.15
