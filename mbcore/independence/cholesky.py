"""The set of a partial correlation, as a Cholesky factor to which each member adds its rows."""

import math
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from mbcore.core.compute import Floats, Ints
from mbcore.independence.columns import SINGULAR, Columns, correlation
from mbcore.independence.walk import Plan, inner

_CACHED = 2**22  # correlations that one query keeps


class State(NamedTuple):
    source: Columns
    plan: Plan
    columns: Ints  # x's, then each member's; the arrays below are in this order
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
def begin(source: Columns, x: int, members: Ints, candidates: int, plan: Plan) -> State:
    extra, start = source.extra, np.empty(len(members) + 1, np.int64)
    total = widest = 1 + extra[x + 1] - extra[x]
    for slot in range(len(members)):
        width = 1 + extra[members[slot] + 1] - extra[members[slot]]
        start[slot], total, widest = total, total + width, max(widest, width)
    start[-1] = total
    levels = min(plan.fixed + plan.largest, candidates) + 1
    reach = start[candidates]
    kept = max(start[0], min(total if plan.largest > 1 else 0, _CACHED // total))
    state = State(
        source,
        plan,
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
    state.holder[:], state.bound_rank[:], state.rank[0] = -1, -1, 0
    of_x = fetch(state, np.int64(0))
    for column in range(total):
        state.variance[0, column], state.covariance[0, column] = 1.0, state.rows[of_x, column]
    return state


@inner
def fetch(state: State, column: int) -> int:
    """The row with a column's correlations: with all if it can be in a set, else with those that can."""
    row = column if column < state.kept else state.kept + column % (len(state.rows) - state.kept)
    if state.holder[row] != column:
        state.holder[row] = column
        for other in range(len(state.columns) if column < state.reach else state.reach):
            if other < min(state.reach, state.kept) and other != column and state.holder[other] == other:
                state.rows[row, other] = state.rows[other, column]
            else:
                state.rows[row, other] = correlation(
                    state.source, state.columns[column], state.columns[other]
                )
    return row


@inner
def residual(state: State, rank: int, column: int, low: int, out: Floats) -> None:
    """A column's covariances with those from `low` on, given the set."""
    row = state.rows[fetch(state, column), low:]
    for other in range(len(out)):
        out[other] = row[other]
    for earlier in range(rank):
        weight, row = state.factor[earlier, column], state.factor[earlier, low:]
        for other in range(len(out)):
            out[other] -= weight * row[other]


@inner
def push(state: State, level: int, slot: int) -> bool:
    rank, before = state.rank[level], level
    for column in range(state.start[slot], state.start[slot + 1]):
        variance, covariance = state.variance[before], state.covariance[before]
        if variance[column] <= SINGULAR or state.source.samples - (rank + 1) - 3 < 1:
            return False
        row, scale = state.factor[rank], 1 / math.sqrt(variance[column])
        residual(state, rank, column, np.int64(0), row)
        new_variance, new_covariance = state.variance[level + 1], state.covariance[level + 1]
        of_x = row[0] * scale
        for other in range(len(row)):
            row[other] *= scale
            new_variance[other] = variance[other] - row[other] * row[other]
            new_covariance[other] = covariance[other] - of_x * row[other]
        rank, before = rank + 1, level + 1
    state.rank[level + 1] = rank
    return state.variance[level + 1, 0] > SINGULAR
