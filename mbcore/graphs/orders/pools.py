"""Each variable's pool: the few others that may be its parents. A set of them is a bit mask over the pool."""

from typing import NamedTuple

import numpy as np

from mbcore.core.compute import Ints, jit

MOST_SLOTS = 62  # the bits of a signed integer, less one to shift into
NOBODY = -1


class Pools(NamedTuple):
    members: Ints  # variables × slots, filled from the left and padded with NOBODY
    sizes: Ints
    required: Ints  # for each variable, the mask of the parents that it must keep
    starts: Ints  # where each variable's rows of `contacts` begin
    contacts: Ints  # rows (other, its slot in this one's pool, this one's slot in its pool)


@jit
def make_pools(members: Ints, required: Ints) -> Pools:
    size = len(members)
    sizes, counts = (members != NOBODY).sum(axis=1), np.zeros(size, np.int64)
    slots_back = np.full(members.shape, NOBODY)
    for child in range(size):
        for slot in range(sizes[child]):
            other = members[child, slot]
            for back in range(sizes[other]):
                if members[other, back] == child:
                    slots_back[child, slot] = back
            counts[other] += slots_back[child, slot] == NOBODY
    starts = np.zeros(size + 1, np.int64)
    starts[1:] = np.cumsum(sizes + counts)
    contacts, free = np.empty((starts[-1], 3), np.int64), starts[:-1] + sizes
    for child in range(size):
        for slot in range(sizes[child]):
            other = members[child, slot]
            _fill(contacts[starts[child] + slot], other, slot, slots_back[child, slot])
            if slots_back[child, slot] == NOBODY:
                _fill(contacts[free[other]], child, NOBODY, slot)
                free[other] += 1
    return Pools(members, sizes, required, starts, contacts)


@jit
def _fill(contact: Ints, other: int, slot: int, slot_back: int) -> None:
    contact[0], contact[1], contact[2] = other, slot, slot_back


@jit
def as_masks(members: Ints, arrows: Ints) -> Ints:
    """For each variable, the mask of the sources of the arrows into it."""
    masks = np.zeros(len(members), np.int64)
    for row in range(len(arrows)):
        source, child = arrows[row, 0], arrows[row, 1]
        for slot in range(members.shape[1]):
            if members[child, slot] == source:
                masks[child] |= 1 << slot
    return masks


def as_arrows(members: Ints, masks: Ints) -> Ints:
    """Rows (source, child), in order of child."""
    children, slots = np.nonzero(masks[:, None] >> np.arange(members.shape[1]) & 1)
    return np.column_stack([members[children, slots], children])
