"""Hundreds of libraries, as of single cells, in which tests detect what division leaves of library size."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
import scipy
from scipy.special import ndtri

from mbcore.core.compute import Floats, Ints
from mbcore.core.text import count
from mbcore.data.dataset import Dataset, Step
from mbcore.data.design import Design, group_means, indicators
from mbcore.data.preparation.table import WorkingTable
from mbcore.data.scale import COUNTS

_MANY_CELLS = 500  # fewer cannot detect what is left of library size
_CELLS_A_GROUP, _MOST_GROUPS = 30, 30
_ENOUGH_GENES = 2000  # for a size to hold no detectable share of any one's noise
_SHALLOW = 10  # reads of the average gene in the average cell
_PROBES = 150  # genes
_HALVINGS = 10
_GOLDEN = (5**0.5 - 1) / 2  # the fractions of its multiples spread evenly, in no order


def are_many(cells: int, scale: str) -> bool:
    return scale == COUNTS and cells >= _MANY_CELLS


def are_shallow(table: WorkingTable) -> bool:
    """Whether its sizes are limited by counting noise. Those of a large bulk study are not."""
    return are_many(table.values.shape[1], table.scale) and bool(np.nanmean(table.some_genes()) < _SHALLOW)


def plausible_sizes(blocks: Iterable[Floats], sizes: Floats, genes: int) -> Floats:
    """Each size moved within its margin of error, if it rests on few genes. `blocks` hold their counts.

    Among cells of one measured size, more of one gene means less of the others. Given a draw from the sizes
    that a cell might truly have, they are independent. The margin is the one that leaves the mean pair so.
    """
    if genes >= _ENOUGH_GENES:
        return sizes
    totals, probes, done, step = np.zeros(len(sizes)), [], 0, 1 + genes // _PROBES
    for block in blocks:
        block = np.nan_to_num(block).clip(0)
        totals += _totals_by_precision(block[block.any(axis=1)], sizes)
        probes.append(block[-done % step :: step].copy())
        done += len(block)
    counts, totals = np.vstack(probes), totals.clip(totals[totals > 0].min() / 2)
    sizes = totals / np.exp(np.log(totals).mean())
    roots = np.sqrt(sizes)  # in which counting noise is the same at every depth
    # These stand in for random numbers, and do not depend on the order of the cells.
    draws = roots.std() * ndtri(scipy.stats.rankdata(sizes.round(9), "dense") * _GOLDEN % 1)

    def drawn(trust: float) -> Floats:
        moved = trust * roots + (1 - trust) * roots.mean() + np.sqrt(trust * (1 - trust)) * draws
        return moved.clip(roots.min()) ** 2

    def are_opposed(trust: float) -> bool:
        logs, groups = np.log1p(counts / drawn(trust)), _groups(drawn(trust))
        logs -= group_means(logs, groups)[:, groups]
        logs /= np.linalg.norm(logs, axis=1, keepdims=True).clip(1e-9)
        # The mean pair, since by chance alone most pairs of rare genes are slightly opposed.
        return bool(np.square(logs.sum(axis=0)).sum() < np.square(logs).sum())

    low, high = 0.0, 1.0
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (low, middle) if are_opposed(middle) else (middle, high)
    return drawn(high)


def _totals_by_precision(counts: Floats, sizes: Floats) -> Floats:
    """Each gene weighs by how closely it follows the sizes, so that one margin suits all."""
    levels = counts.sum(axis=1) / sizes.sum()
    noise = np.square(counts - np.outer(levels, sizes)).mean(axis=1)
    return levels / np.maximum(noise, levels * sizes.mean()) @ counts  # none is steadier than counting is


def compare_alike(table: WorkingTable, sizes: Floats) -> Step | None:
    """Add groups of like library size to the design, where a deeper cell detects more of every gene."""
    if len(sizes) < _MANY_CELLS:
        return None
    some = table.some_genes()
    if 2 * np.count_nonzero(some) > some.size and not are_shallow(table):
        return None
    dataset, groups = table.dataset, _groups(sizes)
    number = int(groups.max()) + 1
    text = (
        f"Cells are compared within {count(number, 'group')} of like library size, "
        "since a deeper cell detects more of every gene."
    )
    step = Step({"groups": number}, text)
    design = by_depth(dataset.design or Design.independent(len(sizes)), groups, dataset)
    table.dataset = replace(dataset, design=design, steps=dataset.steps | {"depth": step})
    return step


def by_depth(design: Design, groups: Ints, dataset: Dataset) -> Design:
    """The groups are the blocks, unless individuals may need to be."""
    if not dataset.individual:
        return design.blocked_by(groups)
    terms = indicators(groups)[1:]
    return replace(design, covariates=np.vstack([terms, design.covariates]), depth_terms=len(terms))


def groups_in(design: Design) -> Ints:
    """The groups that `by_depth` was given."""
    if not design.depth_terms:
        return design.blocks
    return (np.arange(1, design.depth_terms + 1) @ design.covariates[: design.depth_terms]).astype(int)


def _groups(sizes: Floats) -> Ints:
    number = min(len(sizes) // _CELLS_A_GROUP, _MOST_GROUPS)
    return pd.factorize(np.searchsorted(np.quantile(sizes, np.arange(1, number) / number), sizes))[0]
