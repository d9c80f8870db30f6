"""Many queries at once: building them from pairs, and answering them on every core."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from mbcore.core.compute import Ints, in_threads
from mbcore.core.progress import Progress
from mbcore.independence.base import IndependenceTest
from mbcore.independence.walk import NOBODY, Findings, Plan, Queries, blank_findings

_TESTS_PER_TASK = 200_000
_MOST_TASKS = 200


def group(x: Ints, members: Ints, is_candidate: NDArray[np.bool_]) -> tuple[Queries, Ints]:
    """One query for each distinct x, and each pair's place among the members.

    Candidates are tried in the order given. No member is tested until its `twin` is set.
    """
    by_query = np.argsort((2 * x + ~is_candidate) << 32 | np.arange(len(x)))
    places = np.empty(len(x), np.int64)
    places[by_query] = np.arange(len(x))
    sizes = np.bincount(x)
    asked = np.flatnonzero(sizes)
    start = np.concatenate([[0], np.cumsum(sizes[asked])])
    candidates = np.bincount(x[is_candidate], minlength=len(sizes))[asked]
    return Queries(asked, start, candidates, members[by_query], np.full(len(x), NOBODY)), places


def answer(
    test: IndependenceTest, queries: Queries, plan: Plan, progress: Progress, report: Callable[[float], None]
) -> Findings:
    """`report` is told what share of the queries has been taken up."""
    out = blank_findings(queries, plan)
    work = np.diff(queries.start) * queries.candidates.astype(float) ** min(plan.largest, 3)
    tasks = int(min(1 + work.sum() / _TESTS_PER_TASK, _MOST_TASKS, len(work)))

    def run(span: tuple[int, int]) -> None:
        report(span[0] / len(work))
        test.search(queries, *span, plan, out, progress)

    in_threads(run, pairwise(len(work) * task // max(tasks, 1) for task in range(tasks + 1)))
    return out
