"""Cutting a large sparse table down to the genes and cells that can be analysed in full.

Library sizes and the choice of genes rest on the whole table, which stays sparse.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
import scipy

from mbcore.core.compute import Floats, Ints
from mbcore.core.errors import DataError
from mbcore.core.progress import Progress
from mbcore.core.text import count, listing
from mbcore.data import sparse
from mbcore.data.dataset import Dataset, Step
from mbcore.data.design import Design, indicators
from mbcore.data.encoding import FEWEST_SAMPLES
from mbcore.data.numeric import ranks_in_turns
from mbcore.data.preparation import choosing, depth, single_cells
from mbcore.data.preparation.naming import SpareRow
from mbcore.data.scale import UNLOGGED
from mbcore.data.targets import is_class

FEWEST_GENES = 2500  # about the number that is customary for single cells
_HELD_OUT = 0.2  # the least share of the cells that only serves to choose genes for a target
_MOST_CLASSES = 100


@dataclass(frozen=True, eq=False)
class Reduction:
    dataset: Dataset  # with no sparse column
    sizes: Floats | None  # of its cells' libraries, if they should be normalised
    step: Step


@dataclass(frozen=True, eq=False)
class _SparseGenes:
    frame: pd.DataFrame
    names: list[str]  # sorted
    progress: Progress
    is_logged: bool
    sizes: Floats | None = None

    def blocks(self) -> Iterator[Any]:
        """Cells × genes, as given, but with zero for a gap."""
        for block in sparse.sparse_blocks(self.frame, self.names):
            self.progress.check()
            block.data = np.where(np.isfinite(block.data), block.data, 0).astype(float)
            yield block

    def logs(self) -> Iterator[Any]:
        """The blocks as `prepare` will normalise and log them, which leaves zeros as they are."""
        for block in self.blocks():
            if self.sizes is not None:
                block.data /= self.sizes[block.indices]
            if not self.is_logged:
                block.data = np.log2(block.data.clip(0) + 1)
            yield block

    def libraries(self) -> tuple[Floats, Ints]:
        """Each cell's weighted total, and in how many cells each gene is detected."""
        totals, detected = np.zeros(len(self.frame)), []
        for block in self.blocks():
            block.data = np.abs(block.data)
            totals += block @ depth.gene_weights(block.sum(axis=0) / len(totals))
            detected.append(block.count_nonzero(axis=0))
        return totals, np.concatenate(detected)

    def variances(self, cells: int) -> Floats:
        """Among so many cells, the others being empty."""
        return np.concatenate(
            [block.power(2).sum(axis=0) / cells - (block.sum(axis=0) / cells) ** 2 for block in self.logs()]
        )

    def along(self, rows: Floats) -> Floats:
        """Genes × rows: their products."""
        columns = np.ascontiguousarray(rows.T)
        return np.vstack([block.T @ columns for block in self.logs()])


def reduce(
    dataset: Dataset,
    outcome: list[str],
    scale: str,
    spare: list[SpareRow],
    options: dict[str, Any],
    progress: Progress,
) -> Reduction | None:
    """None unless the table is large and sparse. `options` are those that `prepare` was given."""
    names = sorted(set(sparse.sparse_names(dataset.frame)).intersection(dataset.genes).difference(outcome))
    if not names:
        return None
    progress.report(0.02, "choosing genes and cells")
    table = _SparseGenes(dataset.frame, names, progress, is_logged=scale not in UNLOGGED)
    totals, detected = table.libraries()
    cells = _in_random_order(dataset.frame.index, totals > 0)
    if len(cells) < FEWEST_SAMPLES:
        raise DataError("Nearly all of its cells are empty. Check that it is the right matrix.")
    sizes = np.where(totals > 0, totals / np.exp(np.log(totals[cells]).mean()), 1)
    if options.get("normalise", True) and depth.are_uneven(sizes[cells], scale):
        if options.get("steady", True) and single_cells.are_many(len(cells), scale):
            counts = (block[cells].T.toarray() for block in table.blocks())
            sizes[cells] = single_cells.plausible_sizes(counts, sizes[cells], len(names))
        table = replace(table, sizes=sizes)

    fewest = choosing.fewest_expressing(len(cells)) if options.get("filter", True) else 0
    if "genes" in options:
        listed = set(choosing.match_listed(dataset, names, set(names), options["genes"]).values())
        usable, which = [name for name in names if name in listed], "listed"
    else:
        usable, which = list(compress(names, detected >= fewest)), f"detected in {fewest:,} cells or more"
    table = replace(table, names=sorted(set(usable).difference(row.name for row in spare)))
    genes, kept, how = _choose(table, dataset, outcome, cells, options.get("top"))
    wanted = {*genes, *(row.name for row in spare if row.gene in genes or row.gene in outcome)}
    # Without a gene `prepare` would give a reason that hides the true one, such as a misspelt list.
    reduced = _dense(dataset, set(names) - (wanted or set(names[:1])), np.sort(cells[:kept]))

    text = (
        f"The table is too large to analyse whole. Kept {len(genes):,} of its {count(len(names), 'gene')}: "
    )
    text += f"{how} the {len(table.names):,} that are {which}."
    if empty := len(totals) - len(cells):
        text += f" Left out {count(empty, 'empty cell')}."
    if kept < len(cells):
        text += f" Kept {kept:,} of the {len(cells):,} cells, at random. With fewer genes, more cells fit."
    step = Step({"genes": len(genes), "cells": kept}, text)
    return Reduction(reduced, None if table.sizes is None else sizes[np.sort(cells[:kept])], step)


def _in_random_order(names: pd.Index, usable: np.ndarray) -> Ints:
    """By a hash of their names, so that the order of the file does not matter."""
    order = np.argsort(pd.util.hash_array(names.astype(str).to_numpy(object)), kind="stable")
    return order[usable[order]]


def _choose(
    table: _SparseGenes, dataset: Dataset, outcome: list[str], cells: Ints, top: int | None
) -> tuple[set[str], int, str]:
    """The genes, how many of the first `cells` fit beside them, and how the genes were chosen."""
    width = min(top or max(FEWEST_GENES, sparse.MOST_DENSE // len(cells)), len(table.names))
    kept = min(len(cells), sparse.MOST_DENSE // max(width, 1))
    if width == len(table.names):
        return set(table.names), kept, "all of"
    variances = table.variances(len(cells))
    ranks, how = ranks_in_turns(variances[:, None]), "the most variable of"
    # Other cells of the same individuals are no independent evidence, so they must not choose the genes.
    if outcome and not top and not dataset.individual:
        analysed = min(kept, round((1 - _HELD_OUT) * len(cells)))
        if len(terms := _terms(dataset, outcome, cells[analysed:])):
            ties = np.abs(table.along(terms)) / np.sqrt(variances.clip(1e-12))[:, None]
            closest = ranks_in_turns(ties)
            ranks, kept = np.minimum(ranks, closest), analysed
            how = (
                f"those most tied to {listing(outcome)} in {len(cells) - kept:,} cells that are not used "
                "again, and the most variable, of"
            )
    return {table.names[gene] for gene in np.argsort(ranks, kind="stable")[:width]}, kept, how


def _terms(dataset: Dataset, outcome: list[str], cells: Ints) -> Floats:
    """The outcome in these cells alone, as a row for each class or number, free of what is adjusted for."""
    design, terms = dataset.design or Design.independent(len(dataset.frame)), []
    for name in outcome:
        column = pd.Series(np.asarray(dataset.frame[name])[cells]).replace([np.inf, -np.inf], np.nan).dropna()
        classes = is_class(column)
        if column.nunique() < 2 or (classes and column.nunique() > _MOST_CLASSES):
            continue
        rows = indicators(pd.factorize(column)[0]) if classes else scipy.stats.rankdata(column)[None]
        known = cells[column.index]
        terms.append(np.zeros((len(rows), design.samples)))
        terms[-1][:, known] = design.take(known).residuals(rows)
    return np.vstack([np.empty((0, design.samples)), *terms])


def _dense(dataset: Dataset, gone: set[str], cells: Ints) -> Dataset:
    frame = dataset.frame
    names = [name for name in sparse.sparse_names(frame) if name not in gone]
    values = np.empty((len(names), len(cells)))
    done = 0
    for block in sparse.sparse_blocks(frame, names):
        values[done : done + block.shape[1]] = block[cells].T.toarray()
        done += block.shape[1]
    others = frame[frame.columns.difference([*gone, *names], sort=False)].iloc[cells]
    return replace(
        dataset,
        frame=pd.concat([others, pd.DataFrame(values.T, others.index, names, copy=False)], axis=1),
        genes=[gene for gene in dataset.genes if gene not in gone],
        design=dataset.design and dataset.design.take(cells),
    )
