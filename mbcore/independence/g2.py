"""The G² test for categories.

Each stratum of the set that holds samples adds (rows − 1)(columns − 1) degrees of freedom, counting only
rows and columns that are not empty. Small tables are counted by popcount over sets of samples held as
bits; large ones sample by sample.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

from mbcore.core.compute import Floats, Ints, jit
from mbcore.core.errors import DataError
from mbcore.core.text import listing
from mbcore.data.targets import MOST_CLASSES
from mbcore.data.variables import Variables
from mbcore.independence.base import CompiledTest
from mbcore.independence.tails import log_chi_square_tail
from mbcore.independence.walk import NOBODY, Plan, inner, make_walk

SAMPLES_PER_DEGREE = 5
# Empty rows lower the degrees of freedom, but only in strata this large are they empty for a reason other
# than chance. With smaller strata, the samples must suffice for the full table.
SAMPLES_PER_STRATUM = 20
_MOST_MASKS = 128  # beyond this many cells, counting sample by sample is quicker
_MOST_BIT_SETS = 32  # a variable with more classes has none: they would outgrow its codes

Bits = NDArray[np.uint64]
Codes = NDArray[np.uint32]


class _Table(NamedTuple):
    codes: Codes
    levels: Ints
    bits: Bits  # row first[v] + k marks the samples in which variable v has class k
    first: Ints
    entropy: Floats  # c · log c for every count c


class _State(NamedTuple):
    """Cells are numbered with x's class changing fastest, then each member's in the order they came."""

    table: _Table
    plan: Plan
    members: Ints
    cells: Ints  # by level: how many
    masked: NDArray[np.bool_]  # by level: whether `masks` is filled in
    masks: Bits  # by level and cell: its samples
    sizes: Ints  # by level and cell: how many they are
    cell: Codes  # by level and sample
    counts: NDArray[np.int32]
    weakest: Floats  # by member: the statistic and degrees of freedom of the last test that got a p-value


@intrinsic
def _count_bits(_context: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


_popcount: Any = _count_bits  # numba supplies the first argument


@register_jitable
def _begin(table: _Table, x: int, members: Ints, candidates: int, plan: Plan) -> _State:
    levels, samples = min(plan.fixed + plan.largest, candidates) + 2, table.codes.shape[1]
    state = _State(
        table,
        plan,
        members,
        np.empty(levels, np.int64),
        np.empty(levels, np.bool_),
        np.empty((levels, _MOST_MASKS, table.bits.shape[1]), np.uint64),
        np.empty((levels, _MOST_MASKS), np.int64),
        np.empty((levels, samples), np.uint32),
        np.empty(samples, np.int32),  # a table that passes the sample rule has no more cells than this
        np.zeros((len(members), 2)),
    )
    state.cells[0], state.masked[0] = table.levels[x], table.levels[x] <= _MOST_BIT_SETS
    for sample in range(samples):
        state.cell[0, sample] = table.codes[x, sample]
    for code in range(table.first[x + 1] - table.first[x]):
        state.sizes[0, code] = samples  # only needs to be above zero
        for word in range(table.bits.shape[1]):
            state.masks[0, code, word] = table.bits[table.first[x] + code, word]
    return state


@inner
def _enough(state: _State, level: int, more_strata: int, classes_of_y: int) -> bool:
    """The part of the sample rule that needs no counting. It also keeps a table smaller than a column."""
    samples, cells, classes_of_x = state.cell.shape[1], state.cells[level] * more_strata, state.cells[0]
    each = min(SAMPLES_PER_DEGREE * (classes_of_x - 1) * (classes_of_y - 1), SAMPLES_PER_STRATUM)
    return cells * each <= samples * classes_of_x and cells * classes_of_y <= samples


@inner
def _split(state: _State, level: int, variable: int) -> None:
    """Divide the cells of a level by a variable's classes, to make the next level."""
    table, cells, classes = state.table, state.cells[level], state.table.levels[variable]
    state.cells[level + 1] = cells * classes
    masked = state.masked[level] and cells * classes <= _MOST_MASKS and classes <= _MOST_BIT_SETS
    state.masked[level + 1] = masked
    for code in range(classes if masked else 0):
        bits = table.bits[table.first[variable] + code]
        for cell in range(cells):
            old, new, size = (
                state.masks[level, cell],
                state.masks[level + 1, code * cells + cell],
                np.uint64(0),
            )
            for word in range(len(bits) if state.sizes[level, cell] else 0):
                both = old[word] & bits[word]
                new[word] = both
                size += _popcount(both)
            state.sizes[level + 1, code * cells + cell] = size


@inner
def _push(state: _State, level: int, slot: int) -> bool:
    variable = state.members[slot]
    if not _enough(state, level, state.table.levels[variable], np.int64(2)):
        return False
    _split(state, level, variable)
    old, new, codes = state.cell[level], state.cell[level + 1], state.table.codes[variable]
    cells = np.uint32(state.cells[level])
    for sample in range(len(codes)):
        new[sample] = old[sample] + cells * codes[sample]
    return True


@inner
def _count(state: _State, level: int, y: int, last: int) -> None:
    """Fill `counts`, by the classes of the last variable of the set, then of y, then by cell."""
    table, counts, cells = state.table, state.counts, state.cells[level + 1]
    classes = 1 if last == NOBODY else table.levels[last]
    if state.masked[level + 1] and classes <= _MOST_BIT_SETS:
        for cell in range(cells):
            mask, left = state.masks[level + 1, cell], state.sizes[level + 1, cell]
            for code in range(classes - 1):
                bits, size = table.bits[table.first[last] + code], np.uint64(0)
                for word in range(len(bits) if left else 0):
                    size += _popcount(mask[word] & bits[word])
                counts[code * cells + cell] = size
                left -= np.int64(size)
            counts[(classes - 1) * cells + cell] = left
        return
    counts[: cells * classes] = 0
    cell_of, of_y, y_step = state.cell[level], table.codes[y], np.uint32(state.cells[level])
    if last == NOBODY:
        for sample in range(len(of_y)):
            counts[cell_of[sample] + y_step * of_y[sample]] += 1
    else:
        of_last, last_step = table.codes[last], np.uint32(cells)
        for sample in range(len(of_y)):
            counts[cell_of[sample] + y_step * of_y[sample] + last_step * of_last[sample]] += 1


@inner
def _statistic(state: _State, level: int, classes_of_y: int, more_strata: int) -> tuple[float, int]:
    counts, entropy, classes_of_x, cells = (
        state.counts,
        state.table.entropy,
        state.cells[0],
        state.cells[level],
    )
    half, degrees = 0.0, 0
    for outer in range(more_strata):
        for corner in range(outer * classes_of_y * cells, (outer * classes_of_y + 1) * cells, classes_of_x):
            total = rows = columns = 0
            for row in range(classes_of_y):
                margin = 0
                for column in range(classes_of_x):
                    count = counts[np.uint64(corner + row * cells + column)]
                    margin += count
                    half += entropy[np.uint64(count)]
                total, rows, half = total + margin, rows + (margin > 0), half - entropy[np.uint64(margin)]
            if total == 0:
                continue
            for column in range(classes_of_x):
                margin = 0
                for row in range(classes_of_y):
                    margin += counts[np.uint64(corner + row * cells + column)]
                columns, half = columns + (margin > 0), half - entropy[np.uint64(margin)]
            half, degrees = half + entropy[total], degrees + (rows - 1) * (columns - 1)
    return 2 * half, degrees


@inner
def _score(
    state: _State, level: int, y: int, first: int, last: int, found: Ints
) -> tuple[float, int, int, int]:
    levels, plan, variable = state.table.levels, state.plan, state.members[y]
    best, final, skipped, separating, split = math.nan, NOBODY, 0, 0, False
    for slot in range(first, last):
        if slot == y:
            continue
        extra = NOBODY if slot == NOBODY else state.members[slot]
        more_strata, statistic, degrees = 1 if slot == NOBODY else levels[extra], 0.0, 0
        if _enough(state, level, more_strata, levels[variable]):
            if not split:
                _split(state, level, variable)
                split = True
            _count(state, level, variable, extra)
            statistic, degrees = _statistic(state, level, levels[variable], more_strata)
        # With no degrees of freedom, the set leaves x and y no room to vary together: that is singular.
        if not 0 < SAMPLES_PER_DEGREE * degrees <= len(state.counts):
            skipped += 1
            continue
        if statistic >= state.weakest[y, 0] and degrees <= state.weakest[y, 1]:
            continue
        log_p = log_chi_square_tail(statistic, degrees)
        if not log_p <= best:
            best, final = log_p, slot
        if log_p < plan.log_alpha:
            state.weakest[y, 0], state.weakest[y, 1] = statistic, degrees
        else:
            found[separating], separating = slot, separating + 1
            if not plan.voting:
                break
    return best, final, skipped, separating


@jit
def _pack(codes: Codes, first: Ints) -> Bits:
    bits = np.zeros((first[-1], (codes.shape[1] + 63) // 64), np.uint64)
    for variable in range(len(codes)):
        for code in range(first[variable + 1] - first[variable]):
            for word in range(bits.shape[1]):
                part, marks = codes[variable, 64 * word : 64 * word + 64], np.uint64(0)
                for bit in range(len(part)):
                    marks |= np.uint64(part[bit] == code) << np.uint64(bit)
                bits[first[variable] + code, word] = marks
    return bits


class GSquare(CompiledTest):
    _walk = staticmethod(jit(make_walk(_begin, _push, _score)))

    def __init__(self, variables: Variables) -> None:
        if not variables.design.is_plain:
            raise DataError("G² cannot allow for covariates or pairs. Leave the choice of test automatic.")
        categories = variables.as_categories()
        numbers = np.flatnonzero(variables.levels == 0)
        values, most = variables.values[numbers], max(MOST_CLASSES, variables.samples // 2)
        measured = (values != np.floor(values)).any(axis=1) | (categories.levels[numbers] > most)
        if measured.any():
            names = listing(variables.names[row] for row in numbers[measured])
            raise DataError(
                f"G² needs categories, but these columns hold measurements: {names}. "
                "Use Fisher's z or the mixed test, or leave the choice of test automatic."
            )
        self.size = len(variables.names)
        codes, levels = categories.values.astype(np.uint32, order="C"), categories.levels
        first = np.concatenate([[0], np.cumsum(np.where(levels <= _MOST_BIT_SETS, levels, 0))])
        counts = np.arange(variables.samples + 1.0)
        self._table = _Table(
            codes, levels, _pack(codes, first), first, counts * np.log(np.maximum(counts, 1))
        )

    def _source(self, plan: Plan) -> _Table:
        return self._table
