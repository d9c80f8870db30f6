"""Wandering among the graphs that imply the same independences.

A better graph is often one move from only a few of them, and single moves are slow to reach those. An arrow
can turn round within that class if its two ends have the same other parents (Chickering 1995).
"""

import numpy as np

from mbcore.core.compute import Floats, Ints, jit
from mbcore.graphs.orders.pools import NOBODY, Pools


@jit
def turn_arrows(pools: Pools, parents: Ints, children: Ints) -> None:
    """For each of `children` in turn, reverse the arrow into it that can be reversed, if there is one."""
    size = len(parents)
    counts, marks = np.zeros(size, np.int64), np.full(size, NOBODY)
    listed = np.empty(pools.members.shape, np.int64)
    for child in range(size):
        for slot in range(pools.sizes[child]):
            if parents[child] >> slot & 1:
                listed[child, counts[child]] = pools.members[child, slot]
                counts[child] += 1
    for turn, child in enumerate(children):
        for place in range(counts[child]):
            marks[listed[child, place]] = turn
        for place in range(counts[child]):
            source, shared = listed[child, place], 0
            if counts[source] + 1 != counts[child]:
                continue
            for other in range(counts[source]):
                shared += marks[listed[source, other]] == turn
            if shared == counts[source] and _reverse(pools.members, pools.required, parents, source, child):
                listed[child, place], listed[source, shared] = listed[child, shared], child
                counts[child], counts[source] = shared, shared + 1
                break


@jit
def _reverse(members: Ints, required: Ints, parents: Ints, source: int, child: int) -> bool:
    """Unless the arrow is required, or the child is not in the source's pool."""
    bit = bit_back = 0
    for slot in range(members.shape[1]):
        bit |= (members[child, slot] == source) << slot
        bit_back |= (members[source, slot] == child) << slot
    if not bit_back or required[child] & bit:
        return False
    parents[child] ^= bit
    parents[source] ^= bit_back
    return True


@jit
def parents_first(pools: Pools, parents: Ints, preferred: Ints) -> Floats:
    """Places 0.5, 1.5... in the preferred order, but with each variable's ancestors pulled in front of it."""
    size, placed = len(parents), 0
    places, stack, next_slot = np.zeros(size), np.empty(size, np.int64), np.zeros(size, np.int64)
    for first in preferred:
        stack[0], depth = first, 0 if places[first] else 1
        while depth:
            top = stack[depth - 1]
            slot = next_slot[top]
            if not parents[top] >> slot:
                places[top], placed, depth = placed + 0.5, placed + 1, depth - 1
            elif parents[top] >> slot & 1 and not places[pools.members[top, slot]]:
                stack[depth], depth = pools.members[top, slot], depth + 1
            next_slot[top] += 1
    return places
