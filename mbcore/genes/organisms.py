"""The organisms whose genes are bundled, and how a table's organism is recognised from its names."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

BUNDLED = Path(__file__).with_name("bundled")
_VERSION = re.compile(r"^(ENS[A-Z]+\d+)\.\d+(_\w+)?$")
_ENTREZ = re.compile(r"[1-9][0-9]{0,9}")
_PROBE = re.compile(r"\d+$|.*_(at|st)$|ILMN_|A_\d\d_P")
_MOST_CHECKED = 2000  # names, spread over the table
_LEAST_SHARE = 0.4  # of symbols that are known; an old or whole-genome table has many that are not
_NEARBY = 50  # numbers on each side of an id, which show how likely any number there is to be an id
_LEAST_EVIDENCE = math.log(1e6)


@dataclass(frozen=True)
class Organism:
    key: str  # names its files
    label: str
    species: str
    taxon: int
    prefix: str  # of its gene ids
    borrows: bool = True  # whether its genes' functions are those of their human orthologs

    def __str__(self) -> str:
        return self.label


HUMAN = Organism("human", "human", "Homo sapiens", 9606, "ENSG", borrows=False)
E_COLI = Organism("e-coli", "E. coli", "Escherichia coli", 511145, "b", borrows=False)
ORGANISMS = (  # the first wins a tie
    HUMAN,
    Organism("mouse", "mouse", "Mus musculus", 10090, "ENSMUSG"),
    Organism("rat", "rat", "Rattus norvegicus", 10116, "ENSRNOG"),
    Organism("zebrafish", "zebrafish", "Danio rerio", 7955, "ENSDARG"),
    Organism("fly", "fly", "Drosophila melanogaster", 7227, "FBgn"),
    Organism("worm", "worm", "Caenorhabditis elegans", 6239, "WBGene"),
    E_COLI,
)


def read_table(name: str, columns: list[str] | None = None) -> pa.Table:
    return pq.ParquetFile(BUNDLED / f"{name}.parquet").read(columns, use_threads=False)


def unversioned(name: str) -> str:
    """
    >>> unversioned("ENSG00000141510.18"), unversioned("AC004556.1")
    ('ENSG00000141510', 'AC004556.1')
    """
    return _VERSION.sub(r"\1", name) if name.startswith("ENS") else name


def by_ids(names: Sequence[str]) -> Organism | None:
    """The organism whose Ensembl, Entrez or locus ids most of these names are."""
    names = _spread(names)
    numbers = np.array([int(name) for name in names if _ENTREZ.fullmatch(name)], np.int64)
    if 2 * len(numbers) > len(names):
        return next((organism for organism in ORGANISMS if _are_entrez_ids(numbers, organism)), None)
    for organism in ORGANISMS:
        # Four digits, so that columns b1, b2 and b3 are not taken for E. coli's b0001.
        pattern = re.compile(organism.prefix + (r"\d{4}$" if organism is E_COLI else r"\d{7}"))
        if 2 * sum(bool(pattern.match(name)) for name in names) > len(names):
            return organism
    return None


def by_symbols(names: Sequence[str]) -> Organism | None:
    """The organism with the most of these symbols. Case tells human TP53 from rat Tp53."""
    given = pa.array([name for name in _spread(names) if not _PROBE.match(name)], pa.string())
    exact, any_case = np.zeros((2, len(ORGANISMS)), int)
    for place, symbols in enumerate(map(_symbols, ORGANISMS)):
        exact[place] = pc.is_in(symbols, given).true_count
        any_case[place] = pc.is_in(pc.utf8_upper(symbols), pc.utf8_upper(given)).true_count
    best = np.argmax(exact + any_case)
    return ORGANISMS[best] if any_case[best] >= max(1, _LEAST_SHARE * len(given)) else None


def _spread(names: Sequence[str]) -> Sequence[str]:
    """The same few names whatever the order of the columns."""
    return sorted(names)[:: 1 + len(names) // _MOST_CHECKED]


def _are_entrez_ids(numbers: np.ndarray, organism: Organism) -> bool:
    """Seven in ten row numbers are also human Entrez ids, so ids must match more often than their neighbours.

    The evidence is Chernoff's bound on the chance of so many matches.
    """
    known = _entrez_ids(organism)
    share = np.isin(numbers, known).mean()
    nearby = np.searchsorted(known, numbers + _NEARBY, "right") - np.searchsorted(known, numbers - _NEARBY)
    chance = np.mean(nearby / (np.minimum(numbers, _NEARBY + 1) + _NEARBY))
    if share <= max(chance, 0.5):
        return False
    surprise = share * math.log(share / chance)
    if share < 1:
        surprise += (1 - share) * math.log((1 - share) / (1 - chance))
    return bool(len(numbers) * surprise > _LEAST_EVIDENCE)


@cache
def _symbols(organism: Organism) -> pa.Array:
    return read_table(organism.key, ["symbol"])["symbol"].combine_chunks().cast(pa.string())


@cache
def _entrez_ids(organism: Organism) -> np.ndarray:
    ids = pc.list_flatten(pc.split_pattern(read_table(organism.key, ["ids"])["ids"], "|"))
    return np.sort(ids.filter(pc.utf8_is_digit(ids)).cast(pa.int64()).to_numpy())
