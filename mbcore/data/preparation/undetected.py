"""Telling values that were too low to detect from values that are missing at random.

Once found, an undetected value is -inf, or +inf where more means less, as for PCR cycles.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from mbcore.core.compute import Floats, Ints
from mbcore.core.text import count, listing
from mbcore.data.dataset import Step
from mbcore.data.preparation.table import WorkingTable, means
from mbcore.data.scale import (
    ABUNDANCES,
    CODES,
    COUNTS,
    HIGHEST_LOG,
    INTENSITIES,
    LAST_CYCLE,
    LOGGED,
    OTHER,
    SIMULATED,
)

# How far an undetected value lies beyond its gene's last detected one, in doublings: far enough to tell on
# from off, and not so far that one dropout outweighs all of the gene's other values.
_NEAREST, _FARTHEST = 1, 3
_LIMIT_QUANTILE = 0.001  # of the detected values: the table's limit of detection
_FAR_FROM_ZERO = 10  # in logs
_RANK_GAP, _LEAST_Z = 0.2, 2.5  # how clearly gaps must concentrate in the weak genes
_LONE_GAPS = 0.1  # of the samples


@dataclass(frozen=True)
class Undetected:
    signs: list[str]  # what marks them in this table
    blanks: tuple[Ints, Ints]  # the cells that were only gaps in the file


def find(table: WorkingTable, wanted: bool) -> Undetected:
    """Mark the undetected values, in place. If that is not `wanted`, infinities become gaps."""
    signs: list[str] = []
    blanks = np.zeros(0, int), np.zeros(0, int)
    if not wanted or table.scale in (CODES, SIMULATED):
        table.forget_infinities()
        return Undetected(signs, blanks)
    rows = table.gappy_rows()
    block = table.values[rows]
    if np.isinf(block).any():
        signs.append("cells marked as not detected")
    if table.scale not in (COUNTS, ABUNDANCES) and _mark_zeros(table):
        signs.append("zeros")
    if np.isnan(block).any() and (side := _side_of_gaps(table)):
        gappy, samples = np.nonzero(_at_the_limit(table, rows, side))
        blanks = rows[gappy], samples
        table.values[blanks] = side * np.inf
        signs.append("gaps that concentrate in the weak genes")
    return Undetected(signs, blanks)


def _mark_zeros(table: WorkingTable) -> bool:
    """Zero is a value like any other among negative intensities, and in logs that come close to it."""
    some = _detected(table.some_genes())
    some, floor = some[some != 0], 0 if table.scale == INTENSITIES else _FAR_FROM_ZERO
    if not some.size or np.mean(some < floor) > _LIMIT_QUANTILE:
        return False
    if table.scale == OTHER and some.max() > LAST_CYCLE:
        return False
    genes = table.values if table.rows_are_genes or table.scale == INTENSITIES else table.others
    rows = np.flatnonzero((genes == 0).any(axis=1))
    block = genes[rows]
    zeros = (block == 0) & (block.min(axis=1, where=block > 0, initial=np.inf, keepdims=True) > floor)
    genes[rows] = np.where(zeros, -np.inf, block)
    return bool(zeros.any())


def _side_of_gaps(table: WorkingTable) -> int:
    """-1 if gaps concentrate in the genes with low values, 1 if in late PCR cycles, and otherwise 0."""
    some = table.others[:: 1 + len(table.others) // 3000]
    some = some[np.isfinite(some).any(axis=1)]
    gaps, seen = np.isnan(some).sum(axis=1), np.isfinite(some).sum(axis=1)
    levels = means(np.where(np.isfinite(some), some, np.nan))
    if not len(some) or np.ptp(gaps) == 0 or np.ptp(levels) == 0:
        return 0
    ranks = scipy.stats.rankdata(levels) / len(levels)
    lead = np.average(ranks, weights=gaps) - np.average(ranks, weights=seen)
    if abs(lead) < _RANK_GAP or abs(np.corrcoef(gaps, ranks)[0, 1]) * np.sqrt(len(ranks)) < _LEAST_Z:
        return 0
    if lead < 0:
        return -1
    return int(table.scale in (LOGGED, OTHER) and HIGHEST_LOG < _detected(some).max() <= LAST_CYCLE)


def _at_the_limit(table: WorkingTable, rows: Ints, side: int) -> np.ndarray:
    """The gaps of these rows, apart from lone ones in genes that never come near the limit."""
    middle = np.median(_detected(side * table.some_genes()))
    block = side * table.values[rows]
    gaps = np.isnan(block)
    is_strong = block.max(axis=1, where=np.isfinite(block), initial=-np.inf) < middle
    gaps[is_strong & (gaps.mean(axis=1) < _LONE_GAPS)] = False
    return gaps


def replace(table: WorkingTable, found: Undetected, sizes: Floats | None) -> tuple[np.ndarray, Step | None]:
    """Give each marked value a number, which is the same in all samples once divided by their `sizes`.

    Also returns how many of each gene's values were marked.
    """
    marked = np.zeros(len(table.values), int)
    if not found.signs:
        return marked, None
    sizes = np.ones(table.values.shape[1]) if sizes is None else sizes
    some = _detected(table.some_genes() / sizes)
    rows = table.gappy_rows()
    block = table.values[rows]
    marked[rows] = np.isinf(block).sum(axis=1)
    for side in (-1, 1):
        if (cells := block == side * np.inf).any():
            stand_ins = _stand_ins(block / sizes, some, side, table.scale)
            np.copyto(block, stand_ins[:, None] * sizes, where=cells)
    table.values[rows], table.changed = block, True
    if not table.rows_are_genes:  # the column may be an outcome, which is never filled
        table.blanks = found.blanks
    counts = {"values": int(marked.sum()), "genes": int(np.count_nonzero(marked))}
    text = (
        f"Counted {count(counts['values'], 'undetected value')} in {count(counts['genes'], 'gene')} as "
        f"weaker than the gene's weakest. They were {listing(found.signs)}."
    )
    return marked, Step(counts, text) if marked.any() else None


def _stand_ins(block: Floats, detected: Floats, side: int, scale: str) -> Floats:
    """For each gene, the table's limit on this side, kept within reach of the gene's own last value."""
    if not detected.size:
        return np.full(len(block), np.nan)
    if side < 0 and scale in (COUNTS, ABUNDANCES):
        return np.zeros(len(block))
    limit = np.quantile(side * detected, 1 - _LIMIT_QUANTILE)
    last = np.max(side * block, axis=1, where=np.isfinite(block), initial=-np.inf)
    last[np.isinf(last)] = limit  # of a gene that was never detected
    if scale == LOGGED or (scale == OTHER and detected.max() <= LAST_CYCLE):
        near, far = last + _NEAREST, last + _FARTHEST
    else:
        near, far = (last + np.abs(last) * abs(2.0 ** (side * step) - 1) for step in (_NEAREST, _FARTHEST))
    stand_ins = side * np.minimum(np.maximum(near, limit), far)
    return stand_ins.clip(0) if detected.min() >= 0 else stand_ins


def _detected(values: Floats) -> Floats:
    return values[np.isfinite(values)]
