"""Which genes stay in the analysis."""

import re
from itertools import compress

import numpy as np

from mbcore.core.compute import Ints
from mbcore.core.errors import DataError
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset, Step
from mbcore.data.encoding import MOST_MISSING
from mbcore.data.numeric import survey
from mbcore.data.preparation.table import WorkingTable, means
from mbcore.data.scale import ABUNDANCES, COUNTS, LOGGED, PANEL, SIMULATED, UNLOGGED

_EXPRESSED = {COUNTS: 10, ABUNDANCES: 1}


def drop_empty_samples(table: WorkingTable) -> Step | None:
    """Leave out failed samples, which would otherwise be filled in or scaled up from nothing."""
    if len(table.kept) < PANEL:
        return None
    highest = np.fmax.reduce(table.others, axis=0)
    empty = ~(highest > 0) if table.scale in UNLOGGED else ~np.isfinite(highest)
    empty[highest == np.inf] = ~np.isfinite(table.others[:, highest == np.inf]).any(axis=0)
    if not empty.any() or empty.all():
        return None
    names = table.dataset.frame.index[empty]
    table.dataset, table.values = table.dataset.take(np.flatnonzero(~empty)), table.values.compress(~empty, 1)
    text = f"Left out {count(len(names), 'sample')} in which nothing was measured: {listing(names)}."
    return Step({"samples": len(names)}, text)


def drop_uninformative(table: WorkingTable, allow_gaps: bool, undetected: Ints) -> Step | None:
    """`undetected` is the number of each gene's values that only stand in for too little to detect."""
    if table.scale == SIMULATED or not table.kept.any():
        return None
    gaps, varies = survey(table.others, np.zeros(len(table.kept), bool))
    samples = table.values.shape[1]
    reasons = {
        "mostly missing": gaps > MOST_MISSING * samples,
        "with gaps": (gaps > 0) & (not allow_gaps),
        "constant": ~varies,
    }
    fewest, level = fewest_expressing(samples), _expression_level(table)
    if level is not None:
        reasons["barely expressed"] = np.count_nonzero(table.others >= level, axis=1) < fewest
    undetected = undetected[: len(gaps)]
    reasons["hardly ever detected"] = (undetected > 0) & (samples - gaps - undetected < fewest)
    found = {reason: names for reason, rows in reasons.items() if (names := table.set_aside(rows))}
    if not found:
        return None
    counts = {reason: len(names) for reason, names in found.items()}
    parts = "; ".join(f"{len(names):,} {reason} ({listing(names, 3)})" for reason, names in found.items())
    text = f"Set aside {count(sum(counts.values()), 'gene')}: {parts}."
    if level and "barely expressed" in found:
        reach = "above zero" if table.scale == LOGGED else f"at {level:.3g} or more"
        text += f" Barely expressed means {reach} in fewer than {fewest:,} samples."
    return Step(counts, text)


def fewest_expressing(samples: int) -> int:
    """In fewer samples than this, a gene is barely expressed."""
    return max(2, samples // 50)


def _expression_level(table: WorkingTable) -> float | None:
    """The value at which a gene counts as expressed. It is lower in shallow data, such as single cells."""
    if table.scale == LOGGED:
        return None if np.fmin.reduce(table.others, axis=None) < 0 else 1e-12
    if table.scale not in _EXPRESSED:
        return None
    some = table.others[:: 1 + table.others.size // 1_000_000]
    present = some[some > 0]
    return min(_EXPRESSED[table.scale], float(np.quantile(present, 0.25))) if present.size else None


def match_listed(
    dataset: Dataset, names: list[str], in_use: set[str], listed: str | list[str]
) -> dict[str, str | None]:
    """The gene that each listed name means, as a symbol or an id, in any case."""
    genes = [*dataset.genes, *names]
    spellings = {gene: gene for gene in genes} | {
        name: gene for name, gene in dataset.symbols.items() if gene in dataset.frame.columns
    }
    spellings |= {dataset.symbols[gene]: gene for gene in genes if gene in dataset.symbols}
    # "A" also means "A (2)", where that is the row that stands for the gene.
    spellings |= {gene.rpartition(" (")[0]: gene for gene in sorted(in_use) if gene.endswith(")")}
    spellings |= {gene: gene for gene in in_use}
    lookup = {name.casefold(): gene for name, gene in spellings.items()} | spellings

    def find(name: str) -> str | None:
        return lookup.get(name) or lookup.get(name.casefold())

    if isinstance(listed, str):  # spaces separate names too, unless they are part of one
        pieces = (piece.strip(" \"'") for piece in re.split(r"[\n\r\t,;]", listed))
        listed = [name for piece in pieces for name in ([piece] if find(piece) else piece.split())]
    return {name: find(name) for name in listed}


def keep_listed(table: WorkingTable, listed: str | list[str]) -> Step:
    dataset = table.dataset
    found = match_listed(dataset, table.names, set(compress(table.names, table.in_use)), listed)
    wanted = set(found.values())
    rows = table.named(filter(None, wanted))
    unusable = list(compress(table.names, rows & ~table.kept))
    table.set_aside(~rows)
    table.dropped = set(dataset.genes) - {*table.names, *wanted, table.target}
    kept = len(wanted - {None, *unusable})
    if not kept:
        raise DataError(
            f"None of the listed genes ({listing(found)}) is among the usable genes, which are named like "
            f"{listing(dataset.genes, 3)}. Use names of that kind, or add a gene annotation table."
        )
    unknown = [name for name, gene in found.items() if not gene]
    text = f"Kept {count(kept, 'listed gene')}."
    if unknown:
        text += f" Not in the data: {listing(unknown)}."
    if unusable:
        text += f" Already set aside: {listing(unusable)}."
    return Step({"kept": kept, "not found": len(unknown), "set aside": len(unusable)}, text)


def keep_most_variable(table: WorkingTable, top: int) -> Step | None:
    """Ties break by name. Categories have no variance to compare, and all stay."""
    rows = np.flatnonzero(table.kept)
    if len(rows) <= top:
        return None
    blocks = (table.values[some] for some in np.array_split(rows, 1 + table.values.size // 2**18))
    variances = np.concatenate([means((block - means(block)[:, None]) ** 2) for block in blocks])
    table.kept[rows[np.argsort(-variances, kind="stable")[top:]]] = False
    text = f"Kept the {count(top, 'most variable gene')} of {len(rows):,}."
    return Step({"kept": top, "set aside": len(rows) - top}, text)
