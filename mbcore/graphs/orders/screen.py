"""Choosing each variable's pool from all the others.

A pool holds the present parents and children, and then the strongest of the rest: on their own, given the
parents, and given both. Those are the ones that it may need once an arrow turns round.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbcore.core.compute import Floats, Ints, jit
from mbcore.core.internals import allocation_free
from mbcore.graphs.orders.pools import NOBODY

_BARRED = -1  # a strength below any other
_SINGULAR = 1e-5  # screening is done in single precision
_MOST_GIVEN = 24  # columns; the work grows with their square


class Lists(NamedTuple):
    """A list of variables for each variable, one after another."""

    values: Ints
    starts: Ints

    @classmethod
    def of(cls, owners: Ints, values: Ints, size: int) -> "Lists":
        starts = np.append(0, np.bincount(owners, minlength=size).cumsum())
        return cls(values[np.argsort(owners, kind="stable")], starts)


class Ties(NamedTuple):
    """What the present graph and prior knowledge say of each variable's pool."""

    parents: Lists
    children: Lists
    forbidden: Lists  # as its parents
    tiers: Ints  # NOBODY for a variable in none


@jit
def listed(lists: Lists, owner: int) -> Ints:
    return lists.values[lists.starts[owner] : lists.starts[owner + 1]]


@jit
def linear_pools(table: Floats, place: Ints, starts: Ints, ties: Ties, owners: Ints, slots: int) -> Ints:
    """Row place[c] of `table` holds column c's correlations. Variable v's columns begin at starts[v]."""
    pools, size = np.empty((len(owners), slots), np.int64), len(starts) - 1
    factor = np.empty((_MOST_GIVEN, table.shape[1]), np.float32)
    for row, owner in enumerate(owners):
        parents = columns_of(listed(ties.parents, owner), starts)
        given = np.concatenate((parents, columns_of(listed(ties.children, owner), starts)))[:_MOST_GIVEN]
        stages = np.unique(np.array([0, min(len(parents), len(given)), len(given)]))
        strengths = _partials(table, place, starts[owner], given, stages, factor)
        for column in range(starts[owner] + 1, starts[owner + 1]):
            strengths += _partials(table, place, column, given, stages, factor)
        for variable in range(size if size < table.shape[1] else 0):
            for stage in range(len(stages)):
                strengths[stage, variable] = strengths[stage, starts[variable] : starts[variable + 1]].sum()
        fill_pool(pools[row], owner, ties, strengths)
    return pools


@jit
def columns_of(variables: Ints, starts: Ints) -> Ints:
    return np.array([column for each in variables for column in range(starts[each], starts[each + 1])])


@jit(fastmath=True)
def _partials(
    table: Floats, place: Ints, column: int, given: Ints, stages: Ints, factor: Floats
) -> NDArray[np.float32]:
    """For each stage, every column's squared partial correlation with this one, up to a common factor.

    A stage allows for that many of the `given` columns.
    """
    width, floor = table.shape[1], np.float32(_SINGULAR)
    strengths = np.empty((len(stages), width), np.float32)
    left, shared, done = np.ones(width, np.float32), table[place[column]].copy(), 0
    for stage in range(len(stages)):
        for step in range(done, stages[stage]):
            pivot, row, source = given[step], factor[step], table[place[given[step]]]
            scale = np.float32(1 / math.sqrt(left[pivot]) if left[pivot] > floor else 0)
            for each in range(width):
                row[each] = source[each] * scale
            for earlier in range(step):
                weight, before = factor[earlier, pivot] * scale, factor[earlier]
                for each in range(width):
                    row[each] -= weight * before[each]
            weight = row[column]
            for each in range(width):
                left[each] -= row[each] * row[each]
                shared[each] -= weight * row[each]
        done, out = stages[stage], strengths[stage]
        for each in range(width):
            out[each] = shared[each] * shared[each] / max(left[each], floor)
    return strengths


@jit
def fill_pool(pool: Ints, owner: int, ties: Ties, strengths: Floats) -> None:
    """Parents, children, then the strongest of each row of `strengths` in turn, which is overwritten."""
    size, tier = len(ties.tiers), ties.tiers[owner]
    strengths[:, owner] = _BARRED
    for variable in listed(ties.forbidden, owner):
        strengths[:, variable] = _BARRED
    for variable in range(size if tier != NOBODY else 0):
        if ties.tiers[variable] > tier:
            strengths[:, variable] = _BARRED
    pool[:] = NOBODY
    taken = _take(pool, 0, listed(ties.parents, owner), strengths)
    taken = _take(pool[: max(taken, len(pool) * 3 // 4)], taken, listed(ties.children, owner), strengths)
    leaders = np.empty((len(pool) - taken, len(strengths)), np.int64)
    for row in range(len(strengths) if len(leaders) else 0):
        leaders[:, row] = _strongest(strengths[row, :size], len(leaders))
    _take(pool, taken, leaders.ravel(), strengths)


@allocation_free()
def _take(pool: Ints, taken: int, variables: Ints, strengths: Floats) -> int:
    for variable in variables:
        if taken < len(pool) and variable != NOBODY and strengths[0, variable] != _BARRED:
            pool[taken], taken = variable, taken + 1
            for row in range(len(strengths)):
                strengths[row, variable] = _BARRED
    return taken


@jit
def _strongest(strengths: Floats, count: int) -> Ints:
    leaders, values = np.full(count, NOBODY), np.full(count, _BARRED, np.float32)
    bar = values[-1]
    for variable in range(len(strengths)):
        if strengths[variable] > bar:
            rank = count - 1
            while rank and values[rank - 1] < strengths[variable]:
                leaders[rank], values[rank] = leaders[rank - 1], values[rank - 1]
                rank -= 1
            leaders[rank], values[rank] = variable, strengths[variable]
            bar = values[-1]
    return leaders
