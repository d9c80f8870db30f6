"""The majority rule for a – b – c with no link between a and c.

Every subset of a's neighbours, and of c's, that separates a from c has a vote. If fewer than half hold b,
then a → b ← c. On a tie, or with no separating set, the triple is left undecided.
"""

import math
from typing import NamedTuple

import numpy as np

from mbcore.core.compute import Ints
from mbcore.core.progress import Progress
from mbcore.graphs.skeleton import Skeleton, is_among, keys
from mbcore.independence.base import require_graph_memory
from mbcore.independence.batches import answer, group
from mbcore.independence.walk import Plan

_MOST_BYTES = 2e9


class Votes(NamedTuple):
    triples: Ints  # rows (a, b, c) with a < c
    holding: Ints  # how many separating sets hold b
    total: Ints  # how many there are
    fitted: bool = False  # whether they were read off a DAG, with one vote a triple


def too_dense(pairs: Ints) -> bool:
    """Whether the votes are too many to take, as after a search that was cut short.

    The limit is fixed, so that a result does not depend on the machine.
    """
    return _vote_bytes(pairs) > _MOST_BYTES


def _vote_bytes(pairs: Ints) -> float:
    degrees = np.bincount(pairs.ravel()).astype(float)
    return float(200 * (degrees**2).sum() + 16 * degrees[pairs].prod(axis=1).sum())


def unshielded(pairs: Ints) -> Ints:
    """The rows (a, b, c), a < c, of the paths whose ends are not linked."""
    sides = np.concatenate([pairs, pairs[:, ::-1]])
    middles, ends = sides[np.argsort(keys(*sides.T))].T
    later = np.searchsorted(middles, middles, side="right") - np.arange(len(sides)) - 1
    first = np.repeat(np.arange(len(sides)), later)
    second = first + 1 + np.arange(len(first)) - np.repeat(np.cumsum(later) - later, later)
    paths = np.column_stack([ends[first], middles[first], ends[second]])
    return paths[~is_among(paths[:, ::2], pairs)]


def votes_of(arrows: Ints) -> Votes:
    """The votes that these rows (source, target) of a DAG imply."""
    triples = unshielded(np.sort(arrows, axis=1))
    colliders = is_among(triples[:, :2], arrows) & is_among(triples[:, :0:-1], arrows)
    return Votes(triples, 1 - colliders, np.ones(len(triples), np.int64), fitted=True)


def vote(skeleton: Skeleton, progress: Progress) -> Votes:
    require_graph_memory(_vote_bytes(skeleton.pairs), skeleton.search.test.size)
    search, triples = skeleton.search, unshielded(skeleton.pairs)
    if not len(triples):
        return Votes(triples, triples[:, 0], triples[:, 0])
    progress.check()
    near, middle, far = np.concatenate([triples, triples[:, ::-1]]).T
    x, neighbours = np.concatenate([skeleton.pairs, skeleton.pairs[:, ::-1]]).T
    pool, first = np.unique(keys(x, search.leaders[neighbours]), return_index=True)
    _, asked, asked_by_triple = np.unique(keys(near, far), return_index=True, return_inverse=True)
    members = np.concatenate([neighbours[first], far[asked]])
    is_candidate = np.arange(len(members)) < len(pool)
    progress.check()
    queries, places = group(np.concatenate([x[first], near[asked]]), members, is_candidate)
    queries.twin[places[len(pool) :]] = places[len(pool) :]

    # The skeleton's sets leave out the link's other end, so these can be larger by one.
    largest = skeleton.depth + search.allows(skeleton.depth + 1)
    plan = Plan(0, largest, math.log(search.alpha), voting=True)
    message = f"Finding the arrows of {len(skeleton.pairs):,} links"
    found = answer(
        search.test, queries, plan, progress, lambda share: progress.report(0.9 + share / 10, message)
    )

    query = np.searchsorted(queries.x, near)
    start, candidates = queries.start[query], queries.candidates[query]
    row = found.vote_start[query] + (places[len(pool) + asked_by_triple] - start) * (candidates + 1)
    slot = places[np.searchsorted(pool, keys(near, search.leaders[middle]))] - start
    holding, total = (found.votes[row + column].reshape(2, -1).sum(axis=0) for column in (slot, candidates))
    return Votes(triples, holding, total)
