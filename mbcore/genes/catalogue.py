"""One organism's bundled genes, found by symbol, id or synonym."""

import re
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mbcore.genes.organisms import Organism, read_table, unversioned

UNKNOWN = -1
_MARK = re.compile(r" \([^()]*\)$")  # as in "TP53 (2)" or "TP53 (7157)"


def unmarked(name: str) -> str:
    return _MARK.sub("", name) if name.endswith(")") else name


class Catalogue:
    """A row for each gene: symbol, description, ids, synonyms, regulator and, if it borrows, ortholog."""

    def __init__(self, organism: Organism) -> None:
        self.table = read_table(organism.key).combine_chunks()

    def __len__(self) -> int:
        return len(self.table)

    def column(self, name: str, rows: np.ndarray) -> list:
        """The entries of these rows, with None for an unknown gene."""
        return self.table[name].take(pa.array(rows, mask=rows == UNKNOWN)).to_pylist()

    def rows_of_ids(self, ids: list[str]) -> np.ndarray:
        return _look_up([unversioned(each) for each in ids], *self._ids)

    def rows_of_symbols(self, names: list[str]) -> np.ndarray:
        """The exact symbol wins, then one in another case, then a synonym that only one gene has."""
        symbols, every_row = self.table["symbol"], np.arange(len(self))
        rows = _look_up(names, symbols, every_row)
        if (rest := np.flatnonzero(rows == UNKNOWN)).size:
            bare = [unmarked(names[place]).split("///")[0].strip() for place in rest]
            recased = _look_up([name.upper() for name in bare], pc.utf8_upper(symbols), every_row)
            # A synonym must match in case too, or a column named "age" would be RENBP.
            rows[rest] = np.where(recased == UNKNOWN, _look_up(bare, *self._sole_synonyms), recased)
        return rows

    def rows(self, names: list[str]) -> np.ndarray:
        """Of ids or symbols."""
        rows = self.rows_of_ids(names)
        return np.where(rows == UNKNOWN, self.rows_of_symbols(names), rows)

    @cached_property
    def _ids(self) -> tuple[pa.Array, np.ndarray]:
        return self._split("ids")

    @cached_property
    def _sole_synonyms(self) -> tuple[pa.Array, np.ndarray]:
        synonyms, rows = self._split("synonyms")
        codes = synonyms.dictionary_encode().indices.to_numpy()
        sole = np.bincount(codes)[codes] == 1
        return synonyms.filter(sole), rows[sole]

    def _split(self, column: str) -> tuple[pa.Array, np.ndarray]:
        lists = pc.split_pattern(self.table[column].chunk(0), "|")
        entries, rows = pc.list_flatten(lists), pc.list_parent_indices(lists)
        filled = pc.not_equal(entries, "")
        return entries.filter(filled), rows.filter(filled).to_numpy()


@cache
def catalogue(organism: Organism) -> Catalogue:
    return Catalogue(organism)


def _look_up(names: list[str], spellings: pa.Array, rows: np.ndarray) -> np.ndarray:
    """The row of each name's first spelling."""
    places = pc.index_in(pa.array(names, spellings.type), spellings).fill_null(UNKNOWN).to_numpy()
    return np.where(places == UNKNOWN, UNKNOWN, rows[places])
