"""Symbols in place of ids, and one row for each gene."""

import re
from collections import defaultdict
from dataclasses import replace

import networkx as nx
import numpy as np

from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset, Step, unique_names
from mbcore.data.encoding import MOST_MISSING
from mbcore.data.numeric import as_rows
from mbcore.data.preparation.table import WorkingTable, means
from mbcore.data.scale import CODES, PROPORTIONS, SIMULATED

# A repeat that `unique_names` numbered. Not "1-Mar (2)": Excel turns two different genes into that date.
_REPEAT = re.compile(r"(?!\d+-)(.+) \(\d+\)")


def by_symbol(dataset: Dataset, target: str | None) -> tuple[Dataset, list[str]]:
    """The dataset renamed, and its spare rows: all but the most highly expressed one of each gene.

    A row that was asked for as the target stands for its gene, however weak it is.
    """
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
    spare = []
    for symbol, rows in rows_of.items():
        best, *others = sorted(rows, key=lambda name: (name != target, -strength.get(name, 0), name))
        spare += others
        if symbol not in others:  # a name in the file never passes to another row
            wishes[best] = symbol
    wishes = {name: name for name in dataset.annotations} | wishes
    new = dict(zip(wishes, unique_names(wishes.values()), strict=True))
    return _renamed(dataset, new), [new[name] for name in spare]


def set_aside_spare(table: WorkingTable, spare: list[str], old_names: list[str]) -> Step | None:
    """Several sites or variants of a gene are not repeats of one measurement, and all stay."""
    if table.scale in (CODES, PROPORTIONS, SIMULATED):
        spare = []
    spare = table.set_aside(table.named(spare))
    renamed = len(set(old_names).difference(table.dataset.frame.columns))
    sentences = [f"Replaced {count(renamed, 'id')} by gene symbols."] if renamed else []
    if spare:
        sentences.append(
            f"Kept the most highly expressed row of each gene, and set aside {count(len(spare), 'other')}: "
            f"{listing(spare, 3)}."
        )
    return Step({"renamed": renamed, "set aside": len(spare)}, " ".join(sentences)) if sentences else None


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
