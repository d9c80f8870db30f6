"""The search through conditioning sets, written once for every test.

A test supplies three steps, and `make_walk` builds the search around them:

`begin(source, x, members, candidates, plan)`
    makes the working state of one query. Members are then known by their slot, 0, 1, 2...
`push(state, level, slot)`
    adds a member to the first `level` of the set; False if no test given that set can be run.
`score(state, level, y, first, last, found)`
    tests x against slot y, given the first `level` of the set and, in turn, each slot from `first` to
    before `last` other than y. Slot `NOBODY` adds nothing. It returns the largest log p-value, that
    test's slot, how many tests were not run, and how many separating slots it listed in `found`.
    It may leave out a test that is no weaker than one it returned earlier. When voting it must list every
    separating slot, and its p-value is not read; otherwise it may stop at the first.

Sets are visited depth-first, so that a test does the work on their common beginning only once.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbcore.core.compute import Floats, Ints
from mbcore.core.internals import allocation_free

NOBODY = -1

# For the inner steps, which allocate nothing. Counting references and handing over the state would cost
# more than their work.
inner: Any = allocation_free(error_model="numpy", forceinline=True)


class Queries(NamedTuple):
    """Each query tests a variable x against some of its members, given subsets of the first few."""

    x: Ints
    start: Ints  # query q has members[start[q]:start[q + 1]]
    candidates: Ints  # how many of its members may be in a set
    members: Ints
    # For each member: NOBODY if it is not to be tested, else a place in `members` that asks about the
    # same pair, or its own place. A pair that was separated there is not tested again.
    twin: Ints


class Plan(NamedTuple):
    smallest: int  # the sizes of the sets, not counting the fixed members
    largest: int
    log_alpha: float  # a pair is separated, and its search ends, at a log p-value of at least this
    fixed: int = 0  # so many of the first members are in every set
    voting: bool = False  # go on after a separation, and count the separating sets


class Findings(NamedTuple):
    """For each member of each query."""

    log_p: Floats  # the largest; NaN if no test was run
    given: Ints  # that test's set without the fixed members, padded with NOBODY
    skipped: Floats  # how many tests were not run
    # When voting, a row of `candidates + 1` counts: the separating sets with each candidate, then all.
    votes: Ints
    vote_start: Ints  # where each query's rows begin


def blank_findings(queries: Queries, plan: Plan) -> Findings:
    slots = len(queries.members)
    vote_start = np.zeros(len(queries.start), np.int64)
    if plan.voting:
        vote_start[1:] = np.cumsum(np.diff(queries.start) * (queries.candidates + 1))
    given = np.full((slots, 0 if plan.voting else plan.largest), NOBODY)
    votes = np.zeros(vote_start[-1], np.int64)
    return Findings(np.full(slots, np.nan), given, np.zeros(slots), votes, vote_start)


def make_walk(begin: Callable[..., Any], push: Callable[..., Any], score: Callable[..., Any]) -> Any:
    """The search as a function that runs as it is, or compiles if the three steps do."""

    def walk(
        source: Any, queries: Queries, low: int, high: int, plan: Plan, out: Findings, stop: NDArray[np.uint8]
    ) -> None:
        for query in range(low, high):
            base, candidates = queries.start[query], queries.candidates[query]
            members = queries.members[base : queries.start[query + 1]]
            live, alive = np.empty(len(members), np.int64), 0
            for y in range(len(members)):
                twin = queries.twin[base + y]
                if twin != NOBODY and not out.log_p[twin] >= plan.log_alpha:
                    live[alive], alive = y, alive + 1
            if alive == 0 or candidates < plan.fixed + plan.smallest:
                continue
            state = begin(source, queries.x[query], members, candidates, plan)
            chosen, found = np.empty(candidates + 1, np.int64), np.empty(candidates + 1, np.int64)

            for size in range(plan.smallest, min(plan.largest, candidates - plan.fixed) + 1):
                depth = plan.fixed + max(size - 1, 0)  # `score` tries the last member of the set itself
                level = slot = 0
                while level >= 0 and alive > 0:
                    limit = level + 1 if level < plan.fixed else candidates - (depth - level)
                    if level < depth and slot < limit:
                        chosen[level] = slot
                        if push(state, level, slot):
                            level += 1
                        else:
                            _skip(
                                out.skipped[base:], live[:alive], chosen[: level + 1], candidates, plan, size
                            )
                        slot += 1
                        continue
                    first, last = (slot, candidates) if size else (NOBODY, 0)
                    place = 0
                    while level == depth and place < alive:
                        if stop[0]:
                            return
                        y, place = live[place], place + 1
                        if y < slot and _holds(chosen[:level], y):
                            continue
                        log_p, final, skipped, separating = score(state, level, y, first, last, found)
                        out.skipped[base + y] += skipped
                        if plan.voting:
                            row = out.vote_start[query] + y * (candidates + 1)
                            _vote(out.votes[row : row + candidates + 1], chosen[:level], found[:separating])
                        elif log_p == log_p and not log_p <= out.log_p[base + y]:
                            out.log_p[base + y], chosen[level] = log_p, final
                            for position in range(size):
                                out.given[base + y, position] = members[chosen[plan.fixed + position]]
                            if log_p >= plan.log_alpha:
                                place, alive = place - 1, alive - 1
                                live[place] = live[alive]
                    if stop[0]:
                        return
                    level -= 1
                    slot = chosen[max(level, 0)] + 1

    return walk


@inner
def _holds(chosen: Ints, slot: int) -> bool:
    held = False
    for each in chosen:
        held |= each == slot
    return held


@inner
def _skip(skipped: Floats, live: Ints, chosen: Ints, candidates: int, plan: Plan, size: int) -> None:
    """Count, without visiting them, the tests whose sets begin with `chosen`."""
    rest, missing = max(chosen[-1] + 1, plan.fixed), size - max(len(chosen) - plan.fixed, 0)
    for y in live:
        if not _holds(chosen, y):
            ways, left = 1.0, candidates - rest - int(rest <= y < candidates)
            for step in range(missing):
                ways = ways * (left - step) / (step + 1)
            skipped[y] += ways


@inner
def _vote(votes: Ints, chosen: Ints, found: Ints) -> None:
    votes[-1] += len(found)
    for slot in chosen:
        votes[slot] += len(found)
    for slot in found:
        if slot != NOBODY:
            votes[slot] += 1
