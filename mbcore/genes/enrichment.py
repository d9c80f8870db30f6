"""Which pathways a list of genes holds more of than chance would give it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import gammaln

from mbcore.core.errors import DataError
from mbcore.core.methods.pathways import OVER_REPRESENTATION
from mbcore.core.notes import Caveat, DataNote, Note
from mbcore.core.result import Result
from mbcore.core.text import count, listing
from mbcore.genes.catalogue import UNKNOWN
from mbcore.genes.gene_sets import GivenSets, bundled_processes, own_sets
from mbcore.genes.names import annotation

if TYPE_CHECKING:
    from mbcore.data.dataset import Dataset

FDR = 0.05
FEWEST_GENES = 3
_REPEATED = 0.6  # a term with this share of its hits in a better term's says the same thing again


@dataclass(frozen=True, kw_only=True, eq=False)
class Enrichment(Result):
    """The result of `enrich`.

    Attributes
    ----------
    table : DataFrame
        A row for each term that holds a listed gene, best first: `term`, its listed `genes`, their number
        (`hits`), the number `expected` by chance, its `size` among the measured genes, `p_value`, `fdr`,
        and the `similar` terms that were folded into it.
    unfolded : DataFrame
        The same, with a row for those terms too.
    genes : list of str
        The listed genes that could be tested.
    background : int
        How many measured genes they were compared with.
    """

    table: pd.DataFrame
    unfolded: pd.DataFrame
    genes: list[str]
    background: int

    @property
    def too_short(self) -> bool:
        return len(self.genes) < FEWEST_GENES

    @property
    def significant(self) -> pd.DataFrame:
        return self.table[self.table["fdr"] < FDR]

    @property
    def label(self) -> str:
        """The best term, as in "cell cycle: 41 genes". Empty if none passes."""
        best = self.significant.head(1).itertuples()
        return "".join(f"{row.term}: {count(row.hits, 'gene')}" for row in best)


def enrich(genes: Iterable[str], data: "Dataset | pd.DataFrame", sets: GivenSets | None = None) -> Enrichment:
    """Test which pathways are over-represented in a list of genes, against the genes that were measured.

    Parameters
    ----------
    genes : list of str
        Names, ids or symbols.
    data : Dataset or DataFrame
        Its genes are the background.
    sets : path or mapping, optional
        A GMT file, or each set's genes by its name. The default is the bundled GO biological processes.

    Returns
    -------
    Enrichment
        Its table is empty, and a note says why, if the list is too short to test.

    Raises
    ------
    DataError
        If none of the genes was measured, the sets cannot be read, or there are none for the organism.

    Examples
    --------
    >>> import mbcore
    >>> enrich(["hisA", "hisB", "hisC", "hisD", "hisG"], mbcore.example("ecoli-precise")).label
    'histidine biosynthetic process: 4 genes'

    References
    ----------
    Benjamini and Hochberg (1995), Controlling the false discovery rate. J R Stat Soc B 57:289.
    """
    given = list(dict.fromkeys([genes] if isinstance(genes, str) else map(str, genes)))
    known = annotation(data)
    collection = bundled_processes(known) if sets is None else own_sets(known, sets)
    places = known.find(given)
    measured = (places != UNKNOWN) & (places < len(known.genes))
    if given and not measured.any():
        raise DataError(
            f"None of the listed genes ({listing(given)}) is among the measured genes, "
            f"which are named like {listing(known.genes[:3])}."
        )
    listed: dict[int, str] = {}
    for place in places[measured]:
        listed.setdefault(collection.gene_of[place], known.names[place])
    listed.pop(UNKNOWN, None)
    background, notes = collection.members.shape[1], list(collection.notes)
    if absent := [name for name, found in zip(given, measured, strict=True) if not found]:
        notes.append(DataNote(f"Left out, as they are not among the measured genes: {listing(absent)}."))
    notes.append(_scope(len(listed), background, sets is None))

    hits = collection.members[:, np.array(list(listed), np.int64)].tocsr()
    hits.sort_indices()
    table = _tested(collection.terms, hits, np.diff(collection.members.indptr), background)
    table = table[(table["hits"] > 0) & (len(listed) >= FEWEST_GENES)]
    names = np.array(list(listed.values()), object)
    rows = (hits.indices[hits.indptr[term] : hits.indptr[term + 1]] for term in table.index)
    table.insert(1, "genes", pd.Series([names[row].tolist() for row in rows], table.index, object))
    hits, table = hits[table.index.to_numpy()], table.reset_index(drop=True)
    if isinstance(sets, Mapping):
        sets = dict(sets)
    return Enrichment(
        method=OVER_REPRESENTATION.name,
        parameters={"genes": given, "sets": sets if sets is None or isinstance(sets, dict) else str(sets)},
        samples=len(data if isinstance(data, pd.DataFrame) else data.frame),
        notes=notes,
        table=_folded(table, hits),
        unfolded=table,
        genes=names.tolist(),
        background=background,
    )


def leading_process(genes: list[str], data: "Dataset") -> str:
    """A few words for a list of measured genes, such as "cell cycle: 41 genes". Empty if there are none."""
    return enrich(genes, data).label if annotation(data).organism else ""


def _scope(listed: int, background: int, bundled: bool) -> Note:
    which = " with a known process" if bundled else ""
    if listed < FEWEST_GENES:
        return Caveat(
            f"The list is too short to test: it has {count(listed, 'gene')}{which}, "
            f"and at least {FEWEST_GENES} are needed."
        )
    return Note(f"Compared {count(listed, 'gene')} with the {count(background, 'measured gene')}{which}.")


def _tested(terms: list[str], hits: sparse.csr_array, sizes: np.ndarray, background: int) -> pd.DataFrame:
    """Every term, best first. Those without a hit count towards the FDR too."""
    found, listed = np.diff(hits.indptr).astype(np.int64), hits.shape[1]
    p_values = np.ones(len(terms))
    p_values[found > 0] = _upper_tail(found[found > 0], sizes[found > 0], listed, background)
    columns = {"term": terms, "hits": found, "expected": sizes * listed / max(background, 1), "size": sizes}
    table = pd.DataFrame(columns | {"p_value": p_values}).sort_values(["p_value", "size", "term"])
    adjusted = table["p_value"].to_numpy() * len(table) / np.arange(1, len(table) + 1)
    return table.assign(fdr=np.minimum.accumulate(adjusted[::-1])[::-1].clip(max=1))


def _upper_tail(hits: np.ndarray, sizes: np.ndarray, listed: int, background: int) -> np.ndarray:
    """The hypergeometric chance of so many hits or more. SciPy's own takes seconds for GO's terms."""
    log_factorial = gammaln(np.arange(background + 1) + 1)

    def log_choose(whole: np.ndarray | int, part: np.ndarray | int) -> np.ndarray:
        return log_factorial[whole] - log_factorial[part] - log_factorial[whole - part]

    lengths = np.minimum(sizes, listed) - hits + 1
    starts = lengths.cumsum() - lengths
    size, drawn = np.repeat(sizes, lengths), np.arange(lengths.sum()) + np.repeat(hits - starts, lengths)
    ways = log_choose(size, drawn) + log_choose(background - size, listed - drawn)
    return np.add.reduceat(np.exp(ways - log_choose(background, listed)), starts).clip(max=1)


def _folded(table: pd.DataFrame, hits: sparse.csr_array) -> pd.DataFrame:
    """Each significant term takes in the weaker ones that mostly repeat its genes."""
    kept, terms, found = np.ones(len(table), bool), table["term"].to_numpy(), table["hits"].to_numpy()
    similar: list[list[str]] = [[] for _ in terms]
    for leader in np.flatnonzero(table["fdr"] < FDR):
        if kept[leader]:
            repeats = kept & (hits @ hits[[leader]].toarray()[0] >= _REPEATED * found)
            repeats[: leader + 1] = False
            similar[leader] = terms[repeats].tolist()
            kept &= ~repeats
    return table.assign(similar=pd.Series(similar, dtype=object))[kept].reset_index(drop=True)
