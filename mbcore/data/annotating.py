"""Giving samples their groups without a sample sheet."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.text import listing
from mbcore.data.dataset import Call, Dataset, as_dataset
from mbcore.data.targets.labels import labelled

_PIECES = re.compile(r"[^\W\d_]+|\d+")
_REPLICATE = re.compile(r"[\W_]+(r|rep|replicate|s|sample)$", re.IGNORECASE)


def annotate(data: Dataset | pd.DataFrame, name: str, labels: Mapping[str, str]) -> Dataset:
    """Add an annotation of labels, such as each sample's group, or correct one.

    Parameters
    ----------
    data : Dataset or DataFrame
    name : str
        The annotation. If it exists, the samples that `labels` does not name keep their value.
    labels : mapping
        Sample names to labels. An empty label is a gap.

    Returns
    -------
    Dataset

    Raises
    ------
    DataError
        If a sample is unknown, or `name` is a gene or is adjusted for.

    Examples
    --------
    >>> frame = pd.DataFrame({"TP53": [1.0, 2.0, 3.0]}, ["s1", "s2", "s3"])
    >>> annotate(frame, "group", {"s1": "WT", "s2": "KO"}).frame["group"].tolist()
    ['WT', 'KO', nan]
    """
    dataset = as_dataset(data)
    given = {str(sample): str(label).strip() for sample, label in labels.items()}
    samples = dataset.frame.index.astype(str)
    if name in dataset.genes or name in dataset.untouched:
        raise DataError(f"{name} is a gene. Give the annotation another name.")
    if name in (*dataset.adjusted, dataset.individual):
        raise DataError(f"The data was prepared with {name} as it is. Change it before preparing.")
    if unknown := sorted(given.keys() - set(samples)):
        raise DataError(f"There is no sample {listing(unknown)}. The samples are {listing(samples)}.")
    frame = dataset.frame.copy(deep=False)
    before = labelled(frame[name]) if name in frame else [""] * len(frame)
    column = pd.Series(
        [given.get(sample, old) for sample, old in zip(samples, before, strict=True)], dtype=object
    )
    frame[name] = column.where(column != "").to_numpy()
    return replace(dataset, frame=frame, recipe=[*dataset.recipe, Call("annotate", (name, given), {})])


def suggested_groups(samples: Iterable[str]) -> list[str]:
    """Each sample's name without the part that numbers it. Empty if the names show no groups.

    >>> suggested_groups(["WT_rep1", "WT_rep2", "KO_rep1", "KO_rep2"]), suggested_groups(["s1", "s2", "s3"])
    (['WT', 'WT', 'KO', 'KO'], [])
    """
    names = list(map(str, samples))
    pieces = _without_shared([list(_PIECES.finditer(name)) for name in names])
    for kept in _shortenings(max(map(len, pieces), default=0)):
        groups = [_spanned(each[kept]) for each in pieces]
        sizes = Counter(groups)
        if all(groups) and len(sizes) > 1 and min(sizes.values()) > 1:
            bare = [_REPLICATE.sub("", group) for group in groups]
            return bare if len(set(bare)) == len(sizes) else groups
    return []


def _without_shared(pieces: list[list[re.Match[str]]]) -> list[list[re.Match[str]]]:
    """An ending that all names share, such as .bam, says nothing."""
    while pieces and all(pieces) and len({each[-1][0] for each in pieces}) == 1:
        pieces = [each[:-1] for each in pieces]
    return pieces


def _shortenings(most: int) -> Iterator[slice]:
    """The least first. Replicates are usually numbered at the end, and otherwise at the start."""
    for dropped in range(1, most):
        yield slice(-dropped)
    for dropped in range(1, most):
        yield slice(dropped, None)
        yield slice(dropped, -1)


def _spanned(pieces: list[re.Match[str]]) -> str:
    return pieces[0].string[pieces[0].start() : pieces[-1].end()] if pieces else ""
