"""Moving each variable in turn to a better place in the order.

A place is a number, so a move shifts nobody else. Only the variables in contact with the one that moves
can gain or lose a parent, so a move costs the same however many variables there are.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbcore.core.compute import Floats, Ints, jit
from mbcore.core.internals import allocation_free
from mbcore.graphs.orders.linear import Grams, linear_toggles
from mbcore.graphs.orders.pools import NOBODY, Pools
from mbcore.graphs.orders.tables import Tables, table_toggles

_WORTHWHILE = 1e-3  # a gain below this may be rounding error, and following it could go round in circles
_SCRAMBLE = 0x1E3779B97F4A7C15  # multiplying by an odd number mixes a mask's bits into the high ones


class Memory(NamedTuple):
    """The families scored lately. Each variable has a power of two of cells, and a mask has one cell."""

    masks: Ints  # variables × cells
    scores: Floats
    gains: NDArray[np.float32]  # variables × cells × slots
    useful: Ints  # the mask of the slots whose gain is positive


class Order(NamedTuple):
    places: Floats
    earlier: Ints  # for each variable, the mask of the members of its pool that come before it
    parents: Ints
    scores: Floats


def blank_memory(size: int, slots: int, cells: int) -> Memory:
    shape = (size, cells)
    gains = np.empty((*shape, slots), np.float32)
    return Memory(np.full(shape, NOBODY), np.empty(shape), gains, np.empty(shape, np.int64))


@jit
def settled(
    grams: Grams | None, tables: Tables | None, pools: Pools, memory: Memory, places: Floats, parents: Ints
) -> Order:
    """The order with these places, each variable climbing from these parents."""
    size = len(places)
    order = Order(places, np.zeros(size, np.int64), parents | pools.required, np.empty(size))
    for child in range(size):
        for slot in range(pools.sizes[child]):
            if places[pools.members[child, slot]] < places[child]:
                order.earlier[child] |= 1 << slot
        order.parents[child], order.scores[child] = _climb(
            grams, tables, pools, memory, child, order.parents[child], order.earlier[child]
        )
    return order


@jit
def sweep(
    grams: Grams | None,
    tables: Tables | None,
    pools: Pools,
    memory: Memory,
    order: Order,
    movers: Ints,
    heat: float,
    draws: Floats,
    hopeless: float,
) -> None:
    """Give each mover a new place, drawn with chance in proportion to exp(score / heat)."""
    most = np.diff(pools.starts).max() + 2
    totals, bounds, others_scores, own_scores = np.empty((4, most))
    others_parents, own_parents = np.empty((2, most), np.int64)
    places, earlier, parents, scores = order
    for turn in range(len(movers)):
        mover = movers[turn]
        contacts = pools.contacts[pools.starts[mover] : pools.starts[mover + 1]]
        _sort(contacts, places)
        # Gap g lies between contacts g - 1 and g.
        here, count = 0, len(contacts)
        bounds[0], bounds[count + 1] = 0.0, len(places)
        for place in range(count):
            bounds[place + 1] = places[contacts[place, 0]]
            here += bounds[place + 1] < places[mover]
        totals[: count + 1] = -math.inf
        totals[here], own_parents[here], own_scores[here] = 0.0, parents[mover], scores[mover]

        for step in (1, -1):
            gap, allowed = here, earlier[mover]
            while 0 <= gap + step <= count and totals[gap] > -hopeless:
                passed = min(gap, gap + step)
                other, slot, slot_back = contacts[passed, 0], contacts[passed, 1], contacts[passed, 2]
                bit, bit_back = _bit(slot), _bit(slot_back)
                if pools.required[mover] & bit or pools.required[other] & bit_back:
                    break
                allowed ^= bit
                mine, my_score = own_parents[gap], own_scores[gap]
                if _unsettled(memory, mover, mine, allowed, bit):
                    mine, my_score = _climb(grams, tables, pools, memory, mover, mine, allowed)
                theirs, their_score, their_allowed = parents[other], scores[other], earlier[other] ^ bit_back
                if _unsettled(memory, other, theirs, their_allowed, bit_back):
                    theirs, their_score = _climb(grams, tables, pools, memory, other, theirs, their_allowed)
                totals[gap + step] = totals[gap] + my_score - own_scores[gap] + their_score - scores[other]
                gap += step
                own_parents[gap], own_scores[gap] = mine, my_score
                others_parents[passed], others_scores[passed] = theirs, their_score

        gap, places[mover] = _draw(totals[: count + 1], bounds, heat, draws[turn])
        parents[mover], scores[mover] = own_parents[gap], own_scores[gap]
        for passed in range(min(here, gap), max(here, gap)):
            other = contacts[passed, 0]
            earlier[mover] ^= _bit(contacts[passed, 1])
            earlier[other] ^= _bit(contacts[passed, 2])
            parents[other], scores[other] = others_parents[passed], others_scores[passed]


@allocation_free()
def _bit(slot: int) -> int:
    return 0 if slot == NOBODY else 1 << slot


@allocation_free()
def _cell(memory: Memory, mask: int) -> int:
    return (mask ^ mask >> 31) * _SCRAMBLE >> 40 & memory.masks.shape[1] - 1


@allocation_free()
def _unsettled(memory: Memory, child: int, parents: int, allowed: int, bit: int) -> bool:
    """Whether the parents may change, now that this member has come before the child or gone after it."""
    if not bit & allowed:
        return bool(bit & parents)
    cell = _cell(memory, parents)
    return memory.masks[child, cell] != parents or bool(memory.useful[child, cell] & bit)


@allocation_free()
def _sort(contacts: Ints, places: Floats) -> None:
    """By place, in place. Shell's method is quick on the nearly sorted rows that the last sweep left."""
    stride = len(contacts)
    while stride > 1:
        stride = max(stride // 5, 1)
        for start in range(stride, len(contacts)):
            row, other, slot, slot_back = start, contacts[start, 0], contacts[start, 1], contacts[start, 2]
            while row >= stride and places[contacts[row - stride, 0]] > places[other]:
                for field in range(3):
                    contacts[row, field] = contacts[row - stride, field]
                row -= stride
            contacts[row, 0], contacts[row, 1], contacts[row, 2] = other, slot, slot_back


@allocation_free()
def _draw(totals: Floats, bounds: Floats, heat: float, draw: float) -> tuple[int, float]:
    """A gap, and a place within it. Overwrites `totals`."""
    best, mass = -math.inf, 0.0
    for total in totals:
        best = max(best, total)
    for gap in range(len(totals)):
        behind = (best - totals[gap]) / heat
        totals[gap] = math.exp(-behind) * (bounds[gap + 1] - bounds[gap]) if behind < 30 else 0.0
        mass += totals[gap]
    gap, left = 0, draw * mass
    while left >= totals[gap] and gap + 1 < len(totals):
        left -= totals[gap]
        gap += 1
    inside = 0.05 + 0.9 * left / totals[gap]  # clear of both ends, so that no two places are equal
    return gap, bounds[gap] + inside * (bounds[gap + 1] - bounds[gap])


@jit
def _climb(
    grams: Grams | None,
    tables: Tables | None,
    pools: Pools,
    memory: Memory,
    child: int,
    parents: int,
    allowed: int,
) -> tuple[int, float]:
    """Add or remove the parent that gains most, until none gains."""
    parents &= allowed
    size = pools.sizes[child]
    for _ in range(4 * size + 1):
        cell = _cell(memory, parents)
        if memory.masks[child, cell] != parents:
            gains = memory.gains[child, cell]
            if grams is not None:
                memory.scores[child, cell] = linear_toggles(grams, child, size, parents, gains)
            if tables is not None:
                memory.scores[child, cell] = table_toggles(
                    tables, child, pools.members[child, :size], parents, gains
                )
            useful = 0
            for slot in range(size):
                useful |= (gains[slot] > _WORTHWHILE) << slot
            memory.masks[child, cell], memory.useful[child, cell] = parents, useful & ~pools.required[child]
        best, gain, choices = NOBODY, 0.0, memory.useful[child, cell] & allowed
        if not choices:
            break
        for slot in range(size):
            if choices >> slot & 1 and memory.gains[child, cell, slot] > gain:
                best, gain = slot, memory.gains[child, cell, slot]
        parents ^= 1 << best
    return parents, memory.scores[child, cell]
