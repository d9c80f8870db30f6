"""What is known of a table's genes: the user's own annotation first, then the bundled one."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from mbcore.core.errors import DataError
from mbcore.genes.catalogue import UNKNOWN, catalogue, unmarked
from mbcore.genes.organisms import Organism, by_ids, by_symbols, unversioned

if TYPE_CHECKING:
    from mbcore.data.dataset import Dataset


@dataclass(frozen=True)
class GeneFacts:
    """What a gene is. Whatever is not known is empty."""

    symbol: str
    description: str
    ids: list[str]  # those in the user's files first
    synonyms: list[str]


class Annotation:
    """The genes of one table, including those that `prepare` set aside."""

    def __init__(
        self, genes: list[str], set_aside: list[str], symbols: dict[str, str], descriptions: dict[str, str]
    ) -> None:
        self.genes, self.names = genes, list(dict.fromkeys([*genes, *set_aside]))
        self.position = {name: place for place, name in enumerate(self.names)}
        self._symbols, self._descriptions = symbols, descriptions
        self._former_ids: defaultdict[str, list[str]] = defaultdict(list)
        for gene_id, name in symbols.items():
            if gene_id not in self.position:
                self._former_ids[name].append(gene_id)
        self.labels = [symbols.get(name, name) for name in self.names]
        self.ids = [self._former_ids.get(name, [name])[0] for name in self.names]

    @cached_property
    def _organism_of_ids(self) -> Organism | None:
        return by_ids(self.ids)

    @cached_property
    def organism(self) -> Organism | None:
        return self._organism_of_ids or by_symbols(self.labels)

    @cached_property
    def rows(self) -> np.ndarray:
        """Each name's row in the organism's catalogue."""
        if not self.organism:
            return np.full(len(self.names), UNKNOWN)
        known = catalogue(self.organism)
        rows = known.rows_of_symbols(self.labels)
        # A number is an Entrez id only in a table of them.
        ids = self.ids if self._organism_of_ids else ["" if each.isdigit() else each for each in self.ids]
        return np.where(rows == UNKNOWN, known.rows_of_ids(ids), rows)

    def bundled(self, column: str) -> list:
        """A column of the catalogue, with an entry or None for each name."""
        return (
            catalogue(self.organism).column(column, self.rows) if self.organism else [None] * len(self.names)
        )

    @cached_property
    def table(self) -> pd.DataFrame:
        """By name: symbol, description, and the ids and synonyms joined by bars."""
        rows = []
        columns = map(self.bundled, ("symbol", "description", "ids", "synonyms"))
        for name, label, symbol, described, ids, synonyms in zip(
            self.names, self.labels, *columns, strict=True
        ):
            own_ids = self._former_ids.get(name, [])
            own = (self._descriptions.get(key) for key in (name, *own_ids, label, unmarked(label)))
            symbol = label if label != name else symbol or ""
            every_id = "|".join(filter(None, [*own_ids, ids]))
            rows.append((symbol, next(filter(None, own), described or ""), every_id, synonyms or ""))
        return pd.DataFrame(rows, self.names, ["symbol", "description", "ids", "synonyms"], dtype=str)

    def find(self, names: list[str]) -> np.ndarray:
        """The position of the gene that each name means: its own name, an id, a symbol or a synonym."""
        places = np.array([self._spellings.get(name, UNKNOWN) for name in names], np.int64)
        if self.organism and (rest := np.flatnonzero(places == UNKNOWN)).size:
            place_of_row = np.full(len(catalogue(self.organism)) + 1, UNKNOWN)
            place_of_row[self.rows[::-1]] = np.arange(len(self.names))[::-1]
            place_of_row[UNKNOWN] = UNKNOWN
            places[rest] = place_of_row[catalogue(self.organism).rows([names[place] for place in rest])]
        for place in np.flatnonzero(places == UNKNOWN):
            places[place] = self._folded_spellings.get(unversioned(names[place]).casefold(), UNKNOWN)
        return places

    @cached_property
    def _spellings(self) -> dict[str, int]:
        labels = {label: place for place, label in reversed(list(enumerate(self.labels)))}
        ids = {key: self.position[name] for key, name in self._symbols.items() if name in self.position}
        return labels | ids | self.position

    @cached_property
    def _folded_spellings(self) -> dict[str, int]:
        return {unversioned(name).casefold(): place for name, place in self._spellings.items()}


_ANNOTATIONS: "WeakKeyDictionary[Dataset, Annotation]" = WeakKeyDictionary()


def annotation(data: "Dataset | pd.DataFrame") -> Annotation:
    """Worked out once for a dataset, and forgotten with it."""
    if isinstance(data, pd.DataFrame):
        return Annotation(list(dict.fromkeys(map(str, data.columns))), [], {}, {})
    if not hasattr(data, "genes"):
        raise DataError(f"Expected a Dataset or a pandas DataFrame, not {type(data).__name__}.")
    if data not in _ANNOTATIONS:
        _ANNOTATIONS[data] = Annotation(
            data.genes, data.untouched.columns.tolist(), data.symbols, data.descriptions
        )
    return _ANNOTATIONS[data]


def bundled_symbols(data: "Dataset") -> dict[str, str]:
    """A name for each Ensembl, Entrez or locus id that the user's own annotation leaves without one.

    Two ids are never taken for one measurement: where a symbol is wanted twice, the later ids keep their
    own in brackets.
    """
    ids = sorted(gene for gene in data.genes if gene not in data.symbols)
    organism = by_ids(data.genes) if ids else None
    if not organism:
        return {}
    known = catalogue(organism)
    rows = known.rows_of_ids(ids)
    taken, names = {*data.frame.columns.tolist(), *data.symbols.values()}, {}
    found = zip(ids, known.column("symbol", rows), known.column("ids", rows), strict=True)
    # A gene's first id is the one on the reference chromosomes.
    for gene_id, symbol, _ in sorted(found, key=lambda gene: (gene[2] or "").find(unversioned(gene[0]))):
        if symbol and symbol != gene_id:
            names[gene_id] = f"{symbol} ({gene_id})" if symbol in taken else symbol
            taken.add(symbol)
    return names


def describe(gene: str, data: "Dataset | pd.DataFrame") -> GeneFacts:
    """What one of a table's genes is.

    Parameters
    ----------
    gene : str
        Its name, id, symbol or synonym.
    data : Dataset or DataFrame
        Its own symbols and descriptions win over the bundled ones.

    Returns
    -------
    GeneFacts
        With `symbol`, `description`, `ids` and `synonyms`, which are empty where nothing is known.

    Examples
    --------
    >>> describe("ENSG00000141510", pd.DataFrame(columns=["TP53", "MYC"])).description
    'tumor protein p53'
    """
    known = annotation(data)
    [place] = known.find([gene])
    is_annotation = gene not in known.position and gene in (
        data if isinstance(data, pd.DataFrame) else data.frame
    )
    if place == UNKNOWN or is_annotation:
        return GeneFacts("", "", [], [])
    symbol, description, ids, synonyms = known.table.iloc[place]
    distinct = {unversioned(each): each for each in filter(None, ids.split("|"))}
    return GeneFacts(symbol, description, list(distinct.values()), list(filter(None, synonyms.split("|"))))


def known_regulators(data: "Dataset | pd.DataFrame") -> list[str]:
    """The transcription regulators among a table's genes.

    Parameters
    ----------
    data : Dataset or DataFrame

    Returns
    -------
    list of str
        In the table's order and spelling. Empty if the organism is not recognised.

    Examples
    --------
    >>> known_regulators(pd.DataFrame(columns=["Actb", "Sox2", "Gapdh"]))
    ['Sox2']
    """
    known = annotation(data)
    return [
        gene for gene, regulates in zip(known.genes, known.bundled("regulator"), strict=False) if regulates
    ]
