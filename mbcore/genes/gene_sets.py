"""Sets of genes, bundled or the user's own, laid over a table's measured genes."""

import codecs
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy import sparse

from mbcore.core.errors import DataError
from mbcore.core.notes import Caveat, Note
from mbcore.core.text import listing
from mbcore.genes.catalogue import UNKNOWN, catalogue
from mbcore.genes.names import Annotation
from mbcore.genes.organisms import HUMAN, ORGANISMS, Organism, read_table

GivenSets = Mapping[str, Iterable[str]] | str | Path
_SMALLEST_PROCESS = 5  # measured genes; the thousands of smaller terms would only raise everyone's FDR


@dataclass(frozen=True, eq=False)
class MeasuredSets:
    """Several rows of the table that measure one gene, such as its probes, are one gene here."""

    terms: list[str]
    members: sparse.csr_array  # terms × the genes of the background, 1 for a member
    gene_of: np.ndarray  # for each measured name: its column, or UNKNOWN if it is not in the background
    notes: list[Note]


def bundled_processes(known: Annotation) -> MeasuredSets:
    """GO's biological processes. The background is the measured genes that take part in any."""
    organism = known.organism
    if not organism:
        raise DataError(
            f"These genes, named like {listing(known.genes[:3])}, are not recognised as "
            f"{listing(ORGANISMS, 9).replace(' and ', ' or ')}. "
            "Add their symbols, or give gene sets of your own as a GMT file."
        )
    rows, gene_of = np.unique(known.rows[: len(known.genes)], return_inverse=True)
    notes: list[Note] = []
    if organism.borrows:
        orthologs = catalogue(organism).column("ortholog", rows)
        rows = catalogue(HUMAN).rows_of_symbols([symbol or "" for symbol in orthologs])
        notes.append(Caveat(f"Each {organism} gene is given the processes of its human ortholog."))
    terms, members = _processes(HUMAN if organism.borrows else organism)
    annotated = (rows != UNKNOWN) & (np.diff(members.indptr)[rows] > 0)
    members = members[:, rows[annotated]].tocsr()
    tested = np.flatnonzero(np.diff(members.indptr) >= _SMALLEST_PROCESS)
    columns = np.where(annotated, annotated.cumsum() - 1, UNKNOWN)
    return MeasuredSets([terms[row] for row in tested], members[tested], columns[gene_of], notes)


def own_sets(known: Annotation, given: GivenSets) -> MeasuredSets:
    """The background is every measured gene."""
    sets = given if isinstance(given, Mapping) else read_gmt(_contents(Path(given)))
    lists = [[genes] if isinstance(genes, str) else list(map(str, genes)) for genes in sets.values()]
    codes, spellings = pd.factorize(np.array([gene for genes in lists for gene in genes], object))
    measured = len(known.genes)
    gene_of = pd.factorize(np.array(known.labels[:measured], object))[0]
    places = known.find(spellings.tolist())[codes]
    found = (places != UNKNOWN) & (places < measured)
    if not found.any():
        raise DataError(
            f"No gene of these sets ({listing(spellings[:3]) or 'they are empty'}) is among the measured "
            f"genes, which are named like {listing(known.genes[:3])}."
        )
    terms = np.repeat(np.arange(len(lists)), [len(genes) for genes in lists])
    pairs = terms[found], gene_of[places[found]]
    members = sparse.csr_array((np.ones(found.sum()), pairs), (len(lists), gene_of.max() + 1)).sign()
    tested, names = np.flatnonzero(np.diff(members.indptr)), list(map(str, sets))
    return MeasuredSets([names[row] for row in tested], members[tested], gene_of, [])


def read_gmt(contents: bytes) -> dict[str, list[str]]:
    r"""The sets of a GMT file: on each line a name, a description and the genes, with tabs between them.

    Lines of one name are joined.

    >>> read_gmt(b"arrest\t\tTP53\tCDKN1A\n")
    {'arrest': ['TP53', 'CDKN1A']}
    """
    sets: dict[str, list[str]] = {}
    encoding = "utf-16" if contents.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"
    for line in contents.decode(encoding, "replace").splitlines():
        name, *cells = (cell.strip(' "\ufeff\xa0') for cell in line.split("\t"))
        if name and (genes := list(filter(None, cells[1:]))):
            sets.setdefault(name, []).extend(genes)
    if not sets:
        raise DataError(
            "This is not a GMT file. Each line needs a set's name, a description and its genes, "
            "with tabs between them."
        )
    return sets


def _contents(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise DataError(f"The gene sets in {path} cannot be read: {error.strerror}.") from None


@cache
def _processes(organism: Organism) -> tuple[list[str], sparse.csc_array]:
    table = read_table(f"{organism.key}-processes", ["term", "genes"])
    genes = table["genes"].combine_chunks()
    rows = pc.list_flatten(genes).to_numpy()
    entries = np.ones(len(rows), np.float32), rows, genes.offsets.to_numpy()
    return table["term"].to_pylist(), sparse.csr_array(
        entries, (len(table), len(catalogue(organism)))
    ).tocsc()
