"""Finding a gene by part of its name, id, synonym or description."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from mbcore.genes.names import annotation

if TYPE_CHECKING:
    from mbcore.data.dataset import Dataset


def search(text: str, data: "Dataset | pd.DataFrame", names: Iterable[str] | None = None) -> list[str]:
    """The genes that match some text, closest first.

    Parameters
    ----------
    text : str
        In any case. A whole name comes first, then a whole id or synonym, then part of any of these,
        then part of a description.
    data : Dataset or DataFrame
    names : list of str, optional
        The columns to search, in place of all the genes.

    Returns
    -------
    list of str

    Examples
    --------
    >>> table = pd.DataFrame(columns=["ERBB2", "ESR1", "TP53"])
    >>> search("her2", table), search("estrogen", table), search("7157", table)
    (['ERBB2'], ['ESR1'], ['TP53'])
    """
    known, text = annotation(data), text.strip()
    table = known.table if names is None else known.table.reindex(pd.Index(names, dtype=str), fill_value="")
    name = table.index.to_series().astype(str)
    aliases = "|" + table["symbol"] + "|" + table["ids"] + "|" + table["synonyms"] + "|"

    def has(column: pd.Series, part: str) -> np.ndarray:
        return column.str.upper().str.contains(part.upper(), regex=False).to_numpy(bool)

    tests = [
        has("|" + name + "|", f"|{text}|"),
        has(aliases, f"|{text}|"),
        has("|" + name, f"|{text}"),
        has(name, text),
        has(aliases, text),
        has(table["description"], text),
    ]
    closeness = np.select(tests, range(len(tests)), len(tests))
    order = np.lexsort([name.str.len(), closeness])
    return table.index[order[closeness[order] < len(tests)]].tolist()
