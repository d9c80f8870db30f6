"""Symbols in place of ids, and one row for each gene."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import networkx as nx
import numpy as np

from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset, Step, unique_names
from mbcore.data.encoding import MOST_MISSING
from mbcore.data.numeric import as_rows
from mbcore.data.preparation.table import WorkingTable, means
from mbcore.data.scale import ABUNDANCES, CODES, COUNTS, LOGGED, PROPORTIONS, SIMULATED, UNLOGGED
from mbcore.genes.names import bundled_symbols

# A repeat that `unique_names` numbered. Not "1-Mar (2)": Excel turns two different genes into that date.
_REPEAT = re.compile(r"(?!\d+-)(.+) \(\d+\)")
_TRANSCRIPT = re.compile(r"ENS[A-Z]*T\d|[NX][MR]_\d+(\.\d+)?$|FBtr\d")  # Ensembl, RefSeq and FlyBase


class SpareRow(NamedTuple):
    """A row of a gene for which another row stands."""

    name: str
    gene: str
    is_part: bool  # whether it measures a part of the gene, and not the whole gene again


def by_symbol(dataset: Dataset, target: str | None, scale: str) -> tuple[Dataset, list[SpareRow]]:
    """The dataset renamed, and its spare rows: all but the most highly expressed one of each gene.

    A row that was asked for as the target stands for its gene, alone and however weak it is.
    """
    if bundled := bundled_symbols(dataset):
        dataset = replace(dataset, symbols=bundled | dataset.symbols)
    if not dataset.symbols and not any(name.endswith(")") for name in dataset.genes):
        return dataset, []
    genes, wishes = set(dataset.genes), {}
    rows_of: defaultdict[str, list[str]] = defaultdict(list)
    for name in dataset.genes:
        repeat = _REPEAT.fullmatch(name)
        original = repeat[1] if repeat and repeat[1] in genes else name
        symbol = dataset.symbols.get(name) or dataset.symbols.get(original)
        rows_of[symbol or original].append(name)
        wishes[name] = f"{symbol} ({name})" if symbol else name
    strength = _strengths(dataset, [name for rows in rows_of.values() if len(rows) > 1 for name in rows])
    spare: list[SpareRow] = []
    for symbol, rows in rows_of.items():
        best, *others = sorted(rows, key=lambda name: (name != target, -strength.get(name, 0), name))
        spare += [SpareRow(name, best, best != target and _is_part(dataset, name, scale)) for name in others]
        if symbol not in others:  # a name in the file never passes to another row
            wishes[best] = symbol
    wishes = {name: name for name in dataset.annotations} | wishes
    new = dict(zip(wishes, unique_names(wishes.values()), strict=True))
    return _renamed(dataset, new), [SpareRow(new[name], new[gene], part) for name, gene, part in spare]


def _is_part(dataset: Dataset, name: str, scale: str) -> bool:
    """Reads are shared out among a gene's ids, so those add up. Each probe of an array sees them all."""
    if name not in dataset.symbols:
        return False
    return scale in (COUNTS, ABUNDANCES) or (scale in (*UNLOGGED, LOGGED) and bool(_TRANSCRIPT.match(name)))


def merge_spare(table: WorkingTable, spare: list[SpareRow], renamed: int) -> Step | None:
    """Several sites or variants of a gene are not repeats of one measurement, and all stay."""
    if table.scale in (CODES, PROPORTIONS, SIMULATED):
        spare = []
    aside = set(table.set_aside(table.named(row.name for row in spare)))
    parts = [row for row in spare if row.is_part and row.name in aside]
    repeats = sorted(aside.difference(row.name for row in parts))
    sentences = [f"Replaced {count(renamed, 'id')} by gene symbols."] if renamed else []
    if summed := _add_up(table, parts):
        sentences.append(f"Summed the transcripts of {count(len(summed), 'gene')}: {listing(summed, 3)}.")
    if repeats:
        sentences.append(
            f"Kept the most highly expressed row of each gene, and set aside {count(len(repeats), 'other')}: "
            f"{listing(repeats, 3)}."
        )
    counts = {"renamed": renamed, "summed": len(summed), "set aside": len(repeats)}
    return Step(counts, " ".join(sentences)) if sentences else None


def _add_up(table: WorkingTable, parts: list[SpareRow]) -> list[str]:
    """Add each part to its gene's row, and name those genes. A gap adds nothing."""
    if not parts:
        return []
    place = {name: row for row, name in enumerate(table.names)}
    rows_of: defaultdict[str, list[int]] = defaultdict(list)
    for part in parts:
        if part.gene in place:
            rows_of[part.gene].append(place[part.name])
    offset = float(np.fmin.reduce(table.values, axis=None) >= 0)  # logs are of x + 1 unless some are negative
    for gene, rows in rows_of.items():
        block = table.values[[place[gene], *rows]]
        known = np.isfinite(block)
        if table.scale == LOGGED:
            total = (np.exp2(block) - offset).sum(axis=0, where=known) + offset
            total = np.log2(total, where=total > 0, out=total)
        else:
            total = block.sum(axis=0, where=known)
        np.copyto(table.values[place[gene]], total, where=known.any(axis=0))
    table.changed = True
    return sorted(rows_of)


def _strengths(dataset: Dataset, names: list[str]) -> dict[str, float]:
    strengths: list[float] = []
    for start in range(0, len(names), 5000):
        values, _ = as_rows(dataset.frame, names[start : start + 5000], skip=None)
        values[np.isinf(values)] = np.nan
        strengths.extend(np.where(np.isnan(values).mean(axis=1) > MOST_MISSING, -np.inf, means(values)))
    return dict(zip(names, strengths, strict=True))


def _renamed(dataset: Dataset, new: dict[str, str]) -> Dataset:
    frame, untouched = dataset.frame.copy(deep=False), dataset.untouched.copy(deep=False)
    frame.columns = [new[name] for name in frame.columns]
    untouched.columns = [new.get(name, name) for name in untouched.columns]
    taken = set(new.values())
    return replace(
        dataset,
        frame=frame,
        untouched=untouched,
        genes=[new[name] for name in dataset.genes],
        target=new.get(dataset.target or "", dataset.target),
        truth=None if dataset.truth is None else nx.relabel_nodes(dataset.truth, new),
        symbols={name: symbol for name, symbol in (dataset.symbols | new).items() if name not in taken},
    )
