"""The walk for partial correlations. Two single columns meet in Fisher's z, anything wider in Wilks' Λ."""

import math

from mbcore.core.compute import Ints, jit
from mbcore.independence.cholesky import State, begin, fetch, push, residual
from mbcore.independence.columns import SINGULAR
from mbcore.independence.tails import fisher_log_p, wilks_log_p
from mbcore.independence.walk import NOBODY, inner, make_walk

_TINY = 1e-16


@inner
def _score(
    state: State, level: int, y: int, first: int, last: int, found: Ints
) -> tuple[float, int, int, int]:
    start, plan, rank = state.start, state.plan, state.rank[level] + 1
    spare = state.source.samples - rank - 3
    narrow = first != NOBODY and start[0] == 1 and start[y + 1] - start[y] == 1
    if narrow:
        if state.bound_rank[y] != rank:
            bound = math.tanh(state.source.z / math.sqrt(max(spare, 1))) ** 2 if plan.voting else math.inf
            state.bound[y], state.bound_rank[y] = bound, rank
        notable = _squares(state, level, y, start[first], start[last])
        if notable == int(first <= y < last) and start[last] - start[first] == last - first and spare >= 1:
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
def _squares(state: State, level: int, y: int, low: int, high: int) -> int:
    """Put in `scratch` the squared partial correlation of x and y given the set and each further column,
    or −1 if that is singular, as it is for y's own. Count those, the perfect, and those within y's bound."""
    column, out, bound = state.start[y], state.scratch[low:high], state.bound[y]
    residual(state, state.rank[level], column, low, out)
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
def _block_log_p(state: State, level: int, y: int, slot: int) -> float:
    """One test of any widths, given the set and one more slot."""
    start, block, rank = state.start, state.block, state.rank[level]
    wide_x, wide_y = start[0], start[y + 1] - start[y]
    more = 0 if slot == NOBODY else start[slot + 1] - start[slot]
    spare = state.source.samples - 1 - rank - more - wide_x - wide_y
    if spare < 1:
        return math.nan
    # Λ = det(y | set, x) / det(y | set): eliminate the columns of slot, x and y; then of slot and y alone.
    wilks = 1.0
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
                    value = state.rows[fetch(state, owner), other]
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
    if wilks <= state.weakest_block[y, 0] and rank + more == state.weakest_block[y, 1]:
        return -math.inf
    log_p = wilks_log_p(wilks, wide_x, wide_y, spare)
    if log_p < state.plan.log_alpha:
        state.weakest_block[y, 0], state.weakest_block[y, 1] = wilks, rank + more
    return log_p


walk = jit(make_walk(begin, push, _score))
