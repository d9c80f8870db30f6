"""The walk for partial correlations. Two single columns meet in Fisher's z, anything wider in Wilks' Λ.

The set is kept as a Cholesky factor, to which each member adds its rows.
"""

import math
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from mbcore.core.compute import Floats, Ints, jit
from mbcore.core.internals import allocation_free
from mbcore.independence.columns import SINGULAR, Columns, correlation
from mbcore.independence.tails import fisher_log_p, wilks_log_p
from mbcore.independence.walk import NOBODY, Plan, inner, make_walk

_CACHED = 2**22  # correlations that one query keeps
_TINY = 1e-16
_FEW = 16  # further columns, which are quicker to test than to rule out


class _Factor(NamedTuple):
    source: Columns
    plan: Plan
    columns: Ints  # x's, then each member's; the arrays below are in this order
    places: Ints  # where they are in `source.known`
    start: Ints  # where each member's columns begin
    reach: int  # where the candidates' columns end
    kept: int  # columns before this have a row of `rows` to themselves; the others take turns
    rows: Floats  # correlations, fetched when first needed
    holder: Ints  # the column whose correlations each row holds
    factor: Floats
    rank: Ints  # by level: the rows of `factor` in use
    variance: Floats  # by level: what the set leaves of each column's variance
    covariance: Floats  # by level: and of its covariance with x
    bound: Floats  # by member: the smallest squared partial correlation so far
    bound_rank: Ints  # with a set of this rank
    weakest_block: Floats  # by member: the same for tests with a wide variable, as Λ and the rank
    scratch: Floats
    block: Floats


@register_jitable
def _begin(source: Columns, x: int, members: Ints, candidates: int, plan: Plan) -> _Factor:
    extra, start = source.extra, np.empty(len(members) + 1, np.int64)
    total = widest = 1 + extra[x + 1] - extra[x]
    for slot in range(len(members)):
        width = 1 + extra[members[slot] + 1] - extra[members[slot]]
        start[slot], total, widest = total, total + width, max(widest, width)
    start[-1] = total
    levels = min(plan.fixed + plan.largest, candidates) + 1
    reach = start[candidates]
    kept = max(start[0], min(total if plan.largest > 1 else 0, _CACHED // total))
    state = _Factor(
        source,
        plan,
        np.empty(total, np.int64),
        np.empty(total, np.int64),
        start,
        reach,
        kept,
        np.empty((kept + widest, total)),
        np.empty(kept + widest, np.int64),
        np.empty((min(levels * widest, reach), total)),
        np.empty(levels, np.int64),
        np.empty((levels, total)),
        np.empty((levels, total)),
        np.empty(len(members)),
        np.empty(len(members), np.int64),
        np.zeros((len(members), 2)),
        np.empty(total),
        np.empty((3 * widest, 3 * widest)),
    )
    column = 0
    for slot in range(-1, len(members)):
        variable = x if slot < 0 else members[slot]
        state.columns[column], column = variable, column + 1
        for row in range(extra[variable], extra[variable + 1]):
            state.columns[column], column = row, column + 1
    for column in range(total):
        state.places[column] = source.place[state.columns[column]]
    state.holder[:], state.bound_rank[:], state.rank[0] = -1, -1, 0
    of_x = _fetch(state, np.int64(0))
    for column in range(total):
        state.variance[0, column], state.covariance[0, column] = 1.0, state.rows[of_x, column]
    return state


@inner
def _fetch(state: _Factor, column: int) -> int:
    """The row with a column's correlations: with all if it can be in a set, else with those that can."""
    row = column if column < state.kept else state.kept + column % (len(state.rows) - state.kept)
    if state.holder[row] == column:
        return row
    state.holder[row] = column
    source, out = state.source, state.rows[row, : len(state.columns) if column < state.reach else state.reach]
    if state.places[column] < len(source.known):
        # In a loop this plain, the processor waits for many scattered values at once.
        known, places = source.known[state.places[column]], state.places
        for other in range(len(out)):
            out[other] = known[np.uint64(places[other])]
        return row
    for other in range(len(out)):
        if other < min(state.reach, state.kept) and other != column and state.holder[other] == other:
            out[other] = state.rows[other, column]
        else:
            out[other] = correlation(source, state.columns[column], state.columns[other])
    return row


@inner
def _residual(state: _Factor, rank: int, column: int, low: int, out: Floats) -> None:
    """A column's covariances with those from `low` on, given the set."""
    row = state.rows[_fetch(state, column), low:]
    for other in range(len(out)):
        out[other] = row[other]
    for earlier in range(rank):
        weight, row = state.factor[earlier, column], state.factor[earlier, low:]
        for other in range(len(out)):
            out[other] -= weight * row[other]


@inner
def _push(state: _Factor, level: int, slot: int) -> bool:
    rank, before = state.rank[level], level
    for column in range(state.start[slot], state.start[slot + 1]):
        variance, covariance = state.variance[before], state.covariance[before]
        if variance[column] <= SINGULAR or state.source.samples - (rank + 1) - 3 < 1:
            return False
        row, scale = state.factor[rank], 1 / math.sqrt(variance[column])
        _residual(state, rank, column, np.int64(0), row)
        new_variance, new_covariance = state.variance[level + 1], state.covariance[level + 1]
        of_x = row[0] * scale
        for other in range(len(row)):
            row[other] *= scale
            new_variance[other] = variance[other] - row[other] * row[other]
            new_covariance[other] = covariance[other] - of_x * row[other]
        rank, before = rank + 1, level + 1
    state.rank[level + 1] = rank
    return state.variance[level + 1, 0] > SINGULAR


@inner
def _score(
    state: _Factor, level: int, y: int, first: int, last: int, found: Ints
) -> tuple[float, int, int, int]:
    start, plan, rank = state.start, state.plan, state.rank[level] + 1
    spare = state.source.samples - rank - 3
    narrow = first != NOBODY and start[0] == 1 and start[y + 1] - start[y] == 1
    if narrow:
        if state.bound_rank[y] != rank:
            bound = math.tanh(state.source.z / math.sqrt(max(spare, 1))) ** 2 if plan.voting else math.inf
            state.bound[y], state.bound_rank[y] = bound, rank
        low, high, itself = start[first], start[last], int(first <= y < last)
        plain = high - low == last - first and spare >= 1
        if plain and rank == 2 and high - low > _FEW and _contenders(state, level, y, low, high) == itself:
            return math.nan, NOBODY, 0, 0
        if _squares(state, level, y, low, high) == itself and plain:
            return math.nan, NOBODY, 0, 0

    best, final, weakest, skipped, separating = math.nan, NOBODY, NOBODY, 0, 0
    for slot in range(first, last):
        if slot == y:
            continue
        if narrow and start[slot + 1] - start[slot] == 1:
            square = state.scratch[start[slot]]
            # A perfect fit is singular too, and counted so. But it does show that x and y are dependent.
            skipped += square < 0 or spare < 1 or square > 1 - SINGULAR
            if square < 0 or spare < 1:
                continue
            if plan.voting:
                found[separating] = slot
                separating += square <= state.bound[y]
            elif square < state.bound[y]:
                state.bound[y], weakest = square, slot
            continue
        log_p = _block_log_p(state, level, y, slot)
        if log_p != log_p:
            skipped += 1
        elif not log_p <= best:
            best, final = log_p, slot
        if log_p >= plan.log_alpha:
            found[separating], separating = slot, separating + 1
            if not plan.voting:
                break
    if weakest != NOBODY:
        log_p = fisher_log_p(state.bound[y], spare)
        if not log_p <= best:
            best, final = log_p, weakest
    return best, final, skipped, separating


@inner
def _contenders(state: _Factor, level: int, y: int, low: int, high: int) -> int:
    """With one column in the set: how many further ones might reach y's bound, by the rule in `scan`."""
    column, reached = state.start[y], math.sqrt(state.bound[y])
    if reached >= 1:
        return high - low
    shared = state.covariance[level, column]
    most = math.sqrt(state.variance[level, 0] * state.variance[level, column])
    needed, sign = (abs(shared) - reached * most) / (1 - reached), math.copysign(1.0, shared)
    of_y, weight = state.rows[_fetch(state, column), low:high], state.factor[0, column]
    variance, covariance = state.variance[level, low:high], state.covariance[level, low:high]
    of_set, contenders = state.factor[0, low:high], 0
    for other in range(len(of_y)):
        product = sign * covariance[other] * (of_y[other] - weight * of_set[other])
        contenders += product >= needed * variance[other] - 2 * SINGULAR
    return contenders


@inner
def _squares(state: _Factor, level: int, y: int, low: int, high: int) -> int:
    """Put in `scratch` the squared partial correlation of x and y given the set and each further column,
    or −1 if that is singular, as it is for y's own. Count those, the perfect, and those within y's bound."""
    column, out, bound = state.start[y], state.scratch[low:high], state.bound[y]
    _residual(state, state.rank[level], column, low, out)
    variance, covariance = state.variance[level, low:high], state.covariance[level, low:high]
    of_x, of_y = state.variance[level, 0], state.variance[level, column]
    of_both = state.covariance[level, column]
    notable = 0
    for other in range(len(out)):
        own, with_x, with_y = variance[other], covariance[other], out[other]
        left_x, left_y = of_x * own - with_x * with_x, of_y * own - with_y * with_y
        shared = of_both * own - with_x * with_y
        regular = (own > SINGULAR) & (left_x > SINGULAR * own) & (left_y > SINGULAR * own)
        square = shared * shared / (left_x * left_y) if regular else -1.0
        out[other] = square
        notable += (square <= bound) | (square > 1 - SINGULAR)
    return notable


@inner
def _block_log_p(state: _Factor, level: int, y: int, slot: int) -> float:
    """One test of any widths, given the set and one more slot."""
    start, rank = state.start, state.rank[level]
    wide_x, wide_y = start[0], start[y + 1] - start[y]
    more = 0 if slot == NOBODY else start[slot + 1] - start[slot]
    spare = state.source.samples - 1 - rank - more - wide_x - wide_y
    if spare < 1:
        return math.nan
    widest = max(more, wide_x, wide_y)
    if more + wide_x + wide_y - widest == 1 + (more > 0) and rank + 2 < widest:
        wilks = _wilks_with_one_wide(state, rank, y, slot, widest)
    else:
        wilks = _wilks(state, rank, y, slot, more)
    if wilks != wilks:
        return math.nan
    if wilks <= state.weakest_block[y, 0] and rank + more == state.weakest_block[y, 1]:
        return -math.inf
    log_p = wilks_log_p(wilks, wide_x, wide_y, spare)
    if log_p < state.plan.log_alpha:
        state.weakest_block[y, 0], state.weakest_block[y, 1] = wilks, rank + more
    return log_p


@inner
def _wilks(state: _Factor, rank: int, y: int, slot: int, more: int) -> float:
    """Λ = det(y | set, x) / det(y | set): eliminate the columns of slot, x and y; then of slot and y."""
    start, block = state.start, state.block
    wide_x, wide_y, wilks = start[0], start[y + 1] - start[y], 1.0
    for with_x in range(2):
        middle = more + wide_x * with_x
        for i in range(middle + wide_y):
            a = start[slot] + i if i < more else i - more if i < middle else start[y] + i - middle
            for j in range(i + 1):
                b = start[slot] + j if j < more else j - more if j < middle else start[y] + j - middle
                if i < more or j >= middle or (j >= more and i < middle):
                    value = 1.0 if i == j else 0.0  # within one variable
                else:
                    owner, other = (b, a) if b < wide_x else (a, b)
                    value = state.rows[_fetch(state, owner), other]
                for earlier in range(rank):
                    value -= state.factor[earlier, a] * state.factor[earlier, b]
                for earlier in range(j):
                    value -= block[i, earlier] * block[j, earlier]
                if j < i:
                    block[i, j] = value / block[j, j]
            if value <= SINGULAR and not (with_x and i >= middle):
                return math.nan
            block[i, i] = math.sqrt(max(value, _TINY))
            if i >= middle:
                wilks = max(wilks * max(value, _TINY), 1e-300) if with_x else wilks / value
    return wilks


@inner
def _wilks_with_one_wide(state: _Factor, rank: int, y: int, slot: int, width: int) -> float:
    """Λ where one of x, y and slot is a category of many classes, and the others are single columns.

    The category's columns are uncorrelated, so it is cheap to remove them from the few others. Those become
    orthonormal directions, with loadings L on the category; I − LLᵀ is what the category leaves of them.
    """
    start, factor, loadings, left = state.start, state.factor, state.block, state.block[width:]
    if start[0] == width:
        wide, first, last = 0, NOBODY if slot == NOBODY else start[slot], start[y]
    elif start[y + 1] - start[y] == width:
        wide, first, last = start[y], NOBODY if slot == NOBODY else start[slot], 0
    else:
        wide, first, last = start[slot], 0, start[y]
    for row in range(rank):
        for each in range(width):
            loadings[row, each] = factor[row, wide + each]
    size, before, shared, own = rank, 1.0, 0.0, 1.0  # the last three make the single columns' Cholesky factor
    for column in (first, last):
        if column == NOBODY:
            continue
        variance = 1.0
        for row in range(rank):
            variance -= factor[row, column] ** 2
        if size > rank:
            before, shared = own, state.rows[_fetch(state, first), last]
            for row in range(rank):
                shared -= factor[row, first] * factor[row, last]
            shared /= before
        if variance - shared * shared <= SINGULAR and (
            column == first or wide != start[slot] or slot == NOBODY
        ):
            return math.nan
        own = math.sqrt(max(variance - shared * shared, _TINY))
        correlations, out = state.rows[_fetch(state, column), wide:], loadings[size]
        for each in range(width):
            out[each] = correlations[each]
        for row in range(size):
            weight = factor[row, column] if row < rank else shared
            for each in range(width):
                out[each] -= weight * loadings[row, each]
        for each in range(width):
            out[each] /= own
        size += 1
    for i in range(size):
        for j in range(i + 1):
            value = (
                (1.0 if i == j else 0.0) - _dot(loadings[i], loadings[j], width) - _dot(left[i], left[j], j)
            )
            left[i, j] = value / left[j, j] if j < i else math.sqrt(max(value, _TINY))
        if value <= SINGULAR and i < size - 1:
            return math.nan
    apart = left[size - 1, size - 1]
    if slot == NOBODY or wide != start[slot]:
        return apart * apart
    of_x, along = left[size - 2, size - 2], shared * left[size - 2, size - 2] + own * left[size - 1, size - 2]
    of_y = along * along + (own * apart) ** 2
    return (own * apart) ** 2 / of_y if min((before * of_x) ** 2, of_y) > SINGULAR else math.nan


@allocation_free(fastmath=True)
def _dot(first: Floats, second: Floats, length: int) -> float:
    total = 0.0
    for each in range(length):
        total += first[each] * second[each]
    return total


walk = jit(make_walk(_begin, _push, _score))
