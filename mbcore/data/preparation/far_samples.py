"""Samples that lie far from the rest, which the user may want to leave out."""

import numpy as np
from sklearn.metrics import euclidean_distances

from mbcore.core.compute import Floats
from mbcore.data.dataset import Dataset
from mbcore.data.numeric import as_rows
from mbcore.data.preparation.depth import NEARLY_EMPTY
from mbcore.data.preparation.table import means
from mbcore.data.scale import CODES, COUNTS, PANEL, SIMULATED, UNLOGGED, guess_scale

_MOST_GENES, _MOST_VALUES = 2000, 2_000_000
_FEWEST_GENES, _FEWEST_SAMPLES = 15, 5  # with fewer, chance alone sets a sample apart
_MOST_NEIGHBOURS = 500
_FEW_DETECTED = 0.25  # of the genes that a typical sample detects
_FAR = 2  # times the typical distance to the nearest sample
_FENCE = 3  # interquartile ranges above the upper quartile: Tukey's "far out"


def far_samples(source: Dataset, prepared: Dataset) -> dict[str, str]:
    """The samples of `prepared` that look failed or foreign, each with the reason. No target is used."""
    scale = guess_scale(source)
    if scale in (CODES, SIMULATED) or len(source.genes) < _FEWEST_GENES:
        return {}
    if len(prepared.frame) < _FEWEST_SAMPLES:
        return {}
    names, left = source.frame.index.astype(str), prepared.frame.index.astype(str)
    empty = {names[place]: why for place, why in _nearly_empty(_some_genes(source), scale).items()}
    found = {name: why for name, why in empty.items() if name in left}
    for place, why in _isolated(_some_genes(prepared)).items():
        found.setdefault(left[place], why)
    return found


def _some_genes(data: Dataset) -> Floats:
    most = np.clip(_MOST_VALUES // len(data.frame), 2 * PANEL, _MOST_GENES)
    values, is_text = as_rows(data.frame, sorted(data.genes)[:: 1 + len(data.genes) // most], skip=None)
    return np.where(np.isfinite(values), values, np.nan)[~is_text]


def _nearly_empty(values: Floats, scale: str) -> dict[int, str]:
    detected = np.count_nonzero(np.abs(values) > 0, axis=0)
    if np.median(detected) < _FEWEST_GENES:
        return {}
    shares = detected / np.median(detected)
    found = {
        place: f"detects only {_per_cent(shares[place])} as many genes as a typical sample"
        for place in np.flatnonzero(shares < _FEW_DETECTED).tolist()
    }
    totals = np.fmax(values, 0).sum(axis=0)
    if scale in UNLOGGED and np.median(totals) > 0:
        shares, what = totals / np.median(totals), "reads" if scale == COUNTS else "signal"
        for place in np.flatnonzero(shares < NEARLY_EMPTY).tolist():
            found[place] = f"has only {_per_cent(shares[place])} of a typical sample's {what}"
    return found


def _isolated(values: Floats) -> dict[int, str]:
    """Distance is to the nearest sample, not to the centre, so that a small true group is not named."""
    if len(values) < _FEWEST_GENES:
        return {}
    centred = np.nan_to_num(values - means(values)[:, None]).T
    centred /= np.abs(centred).max() or 1
    others = np.arange(0, len(centred), 1 + len(centred) // _MOST_NEIGHBOURS)
    distances = euclidean_distances(centred, centred[others])
    distances[others, np.arange(len(others))] = np.inf
    nearest = distances.min(axis=1)
    lower, typical, upper = np.quantile(nearest, [0.25, 0.5, 0.75])
    if typical < 1e-6:  # most samples stand in the table twice
        return {}
    far = np.flatnonzero(nearest > max(_FAR * typical, upper + _FENCE * (upper - lower)))
    return {
        place: f"is {nearest[place] / typical:.1f} times as far from its nearest sample as is typical"
        for place in far[np.argsort(-nearest[far])].tolist()
    }


def _per_cent(share: float) -> str:
    return f"{100 * share:.2g}%"
