"""Removing the effect of library size, and taking logs."""

import numpy as np

from mbcore.core.compute import Floats
from mbcore.core.progress import Progress
from mbcore.core.text import count, listing
from mbcore.data.dataset import Step
from mbcore.data.preparation.single_cells import are_shallow
from mbcore.data.preparation.table import WorkingTable, means
from mbcore.data.profile import shared_level
from mbcore.data.scale import COUNTS, INTENSITIES, PANEL, UNLOGGED
from mbcore.data.targets import MOST_CLASSES

_REFERENCE_GENES = 3000
_REFERENCE_VALUES = 200_000  # few samples can afford more genes, and many samples need fewer
_MANY_GENES = 500  # enough to spare half, and for a size to hold none of their own noise
_UNEVEN = 0.1  # the standard deviation of log sizes above which a large table is normalised
_ROUNDS = 5  # of choosing the steadiest genes, by which the choice has settled
_FEW_READS = 5
NEARLY_EMPTY = 0.1  # of the typical library


def library_sizes(table: WorkingTable) -> Floats | None:
    """Each sample's size relative to the typical one, or None if the values should not be rescaled.

    Genome-wide counts always are, and other large tables if their sizes are uneven. The rest must show that
    their genes rise and fall together: among few genes, rescaling without need would invent links.
    """
    if table.scale not in UNLOGGED or "normalise" in table.dataset.steps:
        return None
    values = table.others
    values = values[:: 1 + len(values) // (4 * _reference_genes(values))]
    if np.isinf(values).any():
        values = np.where(np.isinf(values), np.nan, values)
    if not (expressed := means(values) > 0).all():
        values = values[expressed]
    if len(values) < 4:
        return None
    sizes = size_factors(values)
    if len(values) < PANEL:
        if not _panel_needs_sizes(values, table.scale):
            return None
        return sizes if are_shallow(table) else _weakened(values, sizes)
    if table.scale == COUNTS or (len(values) >= _MANY_GENES and are_uneven(sizes, table.scale)):
        return sizes
    return sizes if shared_level(_strongest(values)) > 0.15 else None


def are_uneven(sizes: Floats, scale: str) -> bool:
    """Whether sizes that were taken from many genes call for rescaling."""
    return scale == COUNTS or (scale in UNLOGGED and np.log(sizes).std() > _UNEVEN)


def _panel_needs_sizes(values: Floats, scale: str) -> bool:
    if scale == COUNTS:
        return shared_level(values, 0.5) > 0.02
    return shared_level(values) > (0.5 if len(values) < 20 else 0.15)


def _weakened(values: Floats, sizes: Floats) -> Floats:
    """A size taken from few genes holds their own noise, and dividing by all of it makes them look opposed.

    So it is weakened until it just leaves the typical pair uncorrelated.
    """
    powers = np.linspace(0.02, 1, 50)
    return sizes ** next((power for power in powers if shared_level(values / sizes**power, 0.5) <= 0), 1)


def size_factors(values: Floats) -> Floats:
    """Each sample's size, from genes × samples, with a geometric mean of 1.

    Ratios need genes without zeros. So that one failed library does not leave too few, it is sized apart.
    """
    found = np.count_nonzero(values > 0, axis=0)
    is_full = found >= np.median(found) / 2
    full = values if is_full.all() else values[:, is_full]
    enough = min(200, len(values) / 2)
    detected = np.flatnonzero(full.min(axis=1) > 0)
    if len(detected) < enough:
        detected = np.flatnonzero(np.fmin.reduce(full, axis=1) > 0)  # with gaps, then
    if len(detected) < enough:
        sizes = _weighted_totals(_strongest(values))
    else:
        sizes = np.ones(len(found)) if is_full.all() else _weighted_totals(_strongest(values))
        ratios = _median_ratios(full[detected[:: 1 + len(detected) // _reference_genes(values)]])
        sizes[is_full] = ratios * np.median(sizes[is_full] / ratios)
    return sizes / np.exp(np.log(sizes).mean())


def _median_ratios(values: Floats) -> Floats:
    """The median of each sample's ratios to the genes' geometric means, which dominant genes cannot sway.

    Many genes that change one way do sway it. They vary more than the rest, so the steadier half is used.
    """
    logs = np.log(values)
    logs -= means(logs)[:, None]
    logs[:, np.isnan(logs).all(axis=0)] = 0
    if np.isnan(logs).any():
        return np.exp(np.nanmedian(logs.T.copy(), axis=1))
    if len(logs) >= _MANY_GENES:
        squares, sizes = np.einsum("ij,ij->i", logs, logs), np.median(logs.T.copy(), axis=1)
        for _ in range(_ROUNDS):
            variances = squares - 2 * np.einsum("ij,j->i", logs, sizes)  # less a constant
            is_steady = variances <= np.median(variances)
            sizes = np.einsum("i,ij->j", is_steady / is_steady.sum(), logs)
        logs = logs[is_steady]
    return np.exp(np.median(logs.T.copy(), axis=1))


def gene_weights(averages: Floats) -> Floats:
    """For a total in which no gene weighs more than a few reads."""
    return 1 / (averages + _FEW_READS)


def _weighted_totals(values: Floats) -> Floats:
    """For tables with too many zeros."""
    average = means(values)
    weights = gene_weights(average)
    totals = weights @ np.fmax(values, 0) / ((weights * average) @ np.isfinite(values)).clip(1e-9)
    return totals.clip(totals[totals > 0].min() / 2)


def _strongest(values: Floats) -> Floats:
    if len(values) <= _REFERENCE_GENES:
        return values
    return values[np.sort(np.argsort(-means(values), kind="stable")[:_REFERENCE_GENES])]


def _reference_genes(values: Floats) -> int:
    return max(_REFERENCE_GENES // 2, _REFERENCE_VALUES // values.shape[1])


def release_outcome(table: WorkingTable, sizes: Floats | None, is_frame: bool) -> None:
    """Leave the target exactly as given if it is an outcome that merely stands among the genes.

    A gene's values grow in proportion to library size and an outcome's do not. Where the data cannot tell,
    a plain DataFrame's target is an outcome, and a Dataset's is a gene unless it holds class codes.
    """
    if len(table.names) == len(table.kept) or table.scale not in UNLOGGED or table.rows_are_genes:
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
    fold = sizes.max() / sizes.min()
    text = f"Normalised {count(len(sizes), 'sample')} for {what}, which varied {fold:,.1f}-fold."
    if len(small := table.dataset.frame.index[sizes < NEARLY_EMPTY * np.median(sizes)]):
        text += f" Under a tenth of the usual, so perhaps failed: {listing(small)}."
    return Step({"samples": len(sizes)}, text)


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
