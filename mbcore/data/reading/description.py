"""The reading in a sentence."""

from mbcore.core.text import count
from mbcore.data.dataset import Dataset
from mbcore.data.reading.orientation import GENES_IN_ROWS, SAMPLES_IN_ROWS
from mbcore.data.scale import CODES, SIMULATED, guess_scale


def describe(dataset: Dataset) -> str:
    """Say in one sentence what a dataset holds, so that a wrong reading is noticed.

    Parameters
    ----------
    dataset : Dataset
        As `read`, `example` or `prepare` returns it.

    Returns
    -------
    str
        Such as "96 samples, 7,989 genes in rows, raw counts, 14 annotations."

    Examples
    --------
    >>> import mbcore
    >>> describe(mbcore.example("asia", n=100))
    '100 samples, 8 variables, ..., 8 known links.'
    """
    where = {GENES_IN_ROWS: " in rows", SAMPLES_IN_ROWS: " in columns"}
    scale = guess_scale(dataset)
    noun = "variable" if scale in (CODES, SIMULATED) else "gene"
    parts = [
        count(len(dataset.frame), "sample"),
        count(len(dataset.genes), noun) + where.get(dataset.reading.get("orientation", ""), ""),
        scale,
    ]
    if dataset.annotations:
        parts.append(count(len(dataset.annotations), "annotation"))
    if dataset.truth is not None:
        parts.append(count(dataset.truth.number_of_edges(), "known link"))
    return ", ".join(parts) + "."
