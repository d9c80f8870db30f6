"""The score of a family among categories: its Dirichlet evidence, less the cost of its links."""

from typing import NamedTuple

import numpy as np

from mbcore.core.compute import Floats, Ints, jit
from mbcore.graphs.orders.pools import NOBODY
from mbcore.independence.dirichlet import Codes, extended, flagged

MOST_PARENTS = 6  # with more, nearly every sample has a combination of parents to itself


class Tables(NamedTuple):
    codes: Codes  # variables × samples
    levels: Ints
    gammas: Floats  # every variable's `gamma_table`, one after another
    gamma_starts: Ints  # variables × (levels + 1), padded
    link_cost: float


@jit
def table_toggles(tables: Tables, child: int, pool: Ints, parents: int, gains: Floats) -> float:
    """The family's score. `gains` gets what adding or removing each member of the pool would add to it."""
    slots = np.flatnonzero(parents >> np.arange(len(pool)) & 1)
    links = len(slots)
    added = _evidence(tables, child, pool, slots.reshape(1, links))[0]
    gains[: len(pool)] = added[:-1] - added[-1] - (tables.link_cost if links < MOST_PARENTS else np.inf)
    all_but_one = np.full((links, links), NOBODY)
    for gone in range(links):
        for place in range(links - 1):
            all_but_one[gone, place] = place + (place >= gone)
    removed = _evidence(tables, child, pool[slots], all_but_one)
    for gone in range(links):
        gains[slots[gone]] = removed[gone, -1] - added[-1] + tables.link_cost
    return added[-1] - links * tables.link_cost


@jit
def _evidence(tables: Tables, child: int, others: Ints, families: Ints) -> Floats:
    codes, flags, starts = flagged(tables.codes[others], tables.levels[others])
    gamma_starts = tables.gamma_starts[child, : tables.levels[child] + 1]
    return extended(tables.codes[child], tables.gammas, gamma_starts, families, codes, flags, starts)
