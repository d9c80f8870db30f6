"""Removing the effect of library size, and taking logs."""

import numpy as np

from mbcore.core.compute import Floats
from mbcore.core.progress import Progress
from mbcore.core.text import count
from mbcore.data.dataset import Step
from mbcore.data.preparation.table import WorkingTable, means
from mbcore.data.reading.orientation import GENES_IN_ROWS
from mbcore.data.scale import COUNTS, INTENSITIES, PANEL, UNLOGGED, shared_level
from mbcore.data.targets import MOST_CLASSES

_REFERENCE_GENES = 3000


def library_sizes(table: WorkingTable) -> Floats | None:
    """Each sample's size relative to the typical one, or None if the values should not be rescaled.

    Genome-wide counts always are. Anything else must show that its genes rise and fall together: among few
    genes, or values that are normalised already, rescaling without need would invent links.
    """
    if table.scale not in UNLOGGED or "normalise" in table.dataset.steps:
        return None
    average = means(table.others)
    rows = np.flatnonzero(average > 0)
    reference = table.others[np.sort(rows[np.argsort(-average[rows], kind="stable")[:_REFERENCE_GENES]])]
    if table.scale != COUNTS or len(rows) < PANEL:
        least = 0.02 if table.scale == COUNTS else 0.5 if len(rows) < 20 else 0.15
        if len(rows) < 4 or shared_level(reference) <= least:
            return None
    sizes = size_factors(reference)
    if len(rows) < PANEL:
        # A size taken from few genes holds their own noise, and dividing by all of it makes them look
        # opposed. So divide only until the typical pair is uncorrelated.
        powers = np.linspace(0.02, 1, 50)
        sizes **= next((power for power in powers if shared_level(reference / sizes**power, 0.5) <= 0), 1)
    return sizes


def size_factors(values: Floats) -> Floats:
    """The median of each sample's ratios to the genes' geometric means, which dominant genes cannot sway."""
    detected = values[np.fmin.reduce(values, axis=1) > 0]
    if len(detected) >= min(200, len(values) / 2):
        logs = np.log(detected)
        logs -= means(logs)[:, None]
        logs[:, np.isnan(logs).all(axis=0)] = 0
        median = np.nanmedian if np.isnan(logs).any() else np.median
        sizes = np.exp(median(logs.T.copy(), axis=1))
    else:  # too many zeros for ratios: a total in which no gene weighs more than a few reads
        average = means(values)
        weights = 1 / (average + 5)
        sizes = (
            weights @ np.nan_to_num(values).clip(0) / ((weights * average) @ np.isfinite(values)).clip(1e-9)
        )
        sizes = sizes.clip(sizes[sizes > 0].min() / 2)
    return sizes / np.exp(np.log(sizes).mean())


def release_outcome(table: WorkingTable, sizes: Floats | None, is_frame: bool) -> None:
    """Leave the target exactly as given if it is an outcome that merely stands among the genes.

    A gene's values grow in proportion to library size and an outcome's do not. Where the data cannot tell,
    a plain DataFrame's target is an outcome, and a Dataset's is a gene unless it holds class codes.
    """
    if len(table.names) == len(table.kept) or table.scale not in UNLOGGED:
        return
    if table.dataset.reading.get("orientation") == GENES_IN_ROWS:
        return
    known = np.isfinite(table.values[-1])
    target = table.values[-1, known]
    is_gene = not is_frame and not np.isin(target, range(MOST_CLASSES)).all()
    if table.scale != INTENSITIES and (target < 0).any():
        is_gene = False
    elif sizes is not None and len(target) > 3 and target.mean() > 0 and np.ptp(sizes[known]) > 0:
        size = sizes[known] / sizes[known].mean() - 1
        change = target / target.mean() - 1
        slope = size @ change / (size @ size)
        margin = 3 * (change - slope * size).std(ddof=2) / np.linalg.norm(size)
        if (slope - margin > 0) if slope > 0.5 else (slope + margin < 1):
            is_gene = slope > 0.5
    if not is_gene:
        table.names, table.values = table.names[:-1], table.others


def normalise(table: WorkingTable, sizes: Floats) -> Step:
    table.values /= sizes
    table.changed = True
    what = "overall brightness" if table.scale == INTENSITIES else "library size"
    return Step(
        {"samples": len(sizes)},
        f"Normalised {count(len(sizes), 'sample')} for {what}, which varied "
        f"{sizes.max() / sizes.min():,.1f}-fold.",
    )


def steady(table: WorkingTable, sizes: Floats, progress: Progress) -> Step | None:
    """Give each normalised count the variance it would have in the deepest library.

    Counting noise adds mean / size to a gene's own variance. Left in, it makes shallow samples stand out in
    all genes at once, and lowers their logs, so that independent genes look linked. Genes that are mostly
    zero stay as they are: their zeros would become a copy of the library size.
    """
    noise = 1 / sizes

    def shrink(block: Floats) -> np.ndarray:
        detected = 2 * np.count_nonzero(block > 0, axis=1) > len(sizes)
        values = block[detected]
        mean = means(values)[:, None].clip(1e-9)
        values -= mean
        own = (means(values**2)[:, None] / mean - noise.mean()).clip(0)
        values *= np.sqrt((own + noise.min()) / (own + noise))
        block[detected] = values + mean
        return detected

    genes = int((np.concatenate(table.change(shrink, progress)) & table.in_use).sum())
    text = f"Evened out the counting noise of shallow libraries in {count(genes, 'gene')}."
    return Step({"genes": genes}, text) if genes else None


def take_logs(table: WorkingTable, progress: Progress) -> Step:
    """log2(x + 1), or where background was subtracted, a log that is straight in the noise around zero."""
    signed = np.flatnonzero(np.fmin.reduce(table.others, axis=1) < 0)
    if table.scale == INTENSITIES and len(signed) > 0.01 * len(table.kept):
        below = table.values[signed[:: 1 + len(signed) // _REFERENCE_GENES]]
        noise = -float(np.median(below[below < 0]))
        how = f"a log2 that also takes negative values and flattens the background below about {noise:.3g}"

        def log(block: Floats) -> None:
            block[:] = np.arcsinh(block / (2 * noise)) / np.log(2) + np.log2(noise)
    else:
        how = "log2(x + 1)"

        def log(block: Floats) -> None:
            np.copysign(np.log2(np.abs(block) + 1), block, out=block)  # a stray negative keeps its order

    table.change(log, progress)
    genes = int(table.in_use.sum())
    return Step({"genes": genes}, f"Logged {count(genes, 'gene')} with {how}.")
