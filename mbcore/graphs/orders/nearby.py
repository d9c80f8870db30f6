"""The variables that matter near a target, found without correlating every pair."""

from typing import Any

import numpy as np

from mbcore.core.compute import Ints
from mbcore.core.progress import Progress
from mbcore.data.variables import Variables
from mbcore.graphs.knowledge import knowledge_in
from mbcore.graphs.orders.evidence import evidence_of
from mbcore.graphs.orders.pools import MOST_SLOTS, NOBODY
from mbcore.graphs.orders.search import COOLING, SLOTS, OrderSearch, ties_of
from mbcore.graphs.orders.worth import Worth

_FEW = 300  # variables, which are as quick to search in full
_SPARE_ROUNDS = 3  # beyond one for each step outwards


def surroundings(
    variables: Variables, worth: Worth, settings: dict[str, Any], progress: Progress
) -> Variables:
    """Each round adds the pools of the variables that a search of those so far puts within reach."""
    size, target, hops = len(variables.names), variables.target_row, settings["around"]
    if size <= _FEW:
        return variables
    everyone, knowledge = evidence_of(variables, worth), knowledge_in(settings, variables)[0]
    arrows, chosen = np.empty((0, 2), np.int64), np.zeros(size, bool)
    chosen[target], chosen[knowledge.linked.ravel()] = True, True
    for _, stage in progress.staged(range(hops + _SPARE_ROUNDS)):
        ties, before = ties_of(arrows, size, knowledge), chosen.sum()
        for owners, slots in ((np.array([target]), MOST_SLOTS), (within(arrows, target, hops), 2 * SLOTS)):
            pools = everyone.pools(owners, ties, slots)
            chosen[pools[pools != NOBODY]] = True
        if chosen.sum() == before:
            break
        some = variables.only(chosen)
        evidence, search = (
            evidence_of(some, worth),
            OrderSearch(len(some.names), knowledge_in(settings, some)[0], size),
        )
        evidence.prepare(stage.quiet())
        search.round(evidence, COOLING, stage)
        arrows = np.flatnonzero(chosen)[search.arrows]
    return variables.only(chosen)


def within(arrows: Ints, centre: int, hops: int) -> Ints:
    near = np.array([centre])
    for _ in range(hops):
        near = np.union1d(near, arrows[np.isin(arrows, near).any(axis=1)])
    return near
