"""The interface that every conditional independence test offers."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from mbcore.core.compute import Floats, Ints
from mbcore.core.errors import DataError
from mbcore.core.memory import require_memory
from mbcore.core.progress import Progress
from mbcore.independence.walk import NOBODY, Findings, Plan, Queries, blank_findings, make_walk

Numbers = Sequence[int] | Ints
_BYTES_PER_LINK = 400  # while it is searched, and as a row of the result
_ALTERNATIVES = (
    "You can search only the target's neighbourhood (around=1), keep fewer genes, such as the most "
    "variable, or rank the genes or ask for a Markov blanket instead."
)
MOST_LINKS = 5_000_000
NEVER = 1.0  # a log α that no test reaches


class Separation(NamedTuple):
    """The weakest of the tests of a pair."""

    log_p: float  # NaN if no test could be run
    given: tuple[int, ...]
    skipped: int  # how many tests were not run


class Links(NamedTuple):
    """What the first depths of PC leave."""

    test: "IndependenceTest"  # to go on with: it may hold what was worked out on the way
    pairs: Ints  # a row for each link, the smaller number first
    log_p: Floats  # the largest so far
    skipped: int  # how many tests of these links were not run
    depth: int  # the last that is done


class IndependenceTest(ABC):
    """Tests between variables, which are numbered as in `Variables.names`.

    A new test needs only `size` and `log_p`; the searches then work, at the speed of Python.
    """

    size: int  # how many variables
    name = ""  # its declaration in `mbcore.core.methods.graphs.TESTS`

    @abstractmethod
    def log_p(self, x: int, others: Numbers, given: Numbers = ()) -> Floats:
        """The natural log of the p-value of x against each of `others`, given a set.

        Logs keep strong links apart where p-values would all round to zero. NaN marks a test that was
        not run, being singular or short of samples; it is never evidence of independence.
        """

    def separate(
        self,
        x: int,
        y: int,
        candidates: Numbers,
        max_size: int | None = None,
        *,
        alpha: float | None = None,
        always: Numbers = (),
        min_size: int = 0,
        progress: Progress | None = None,
    ) -> Separation:
        """The largest p-value of x against y given `always` and a subset of `candidates`, and that set.

        The sizes count the subset alone. Small subsets come first; with `alpha`, the search ends as soon
        as it has found a p-value of at least that.
        """
        largest = len(candidates) if max_size is None else min(max_size, len(candidates))
        plan = Plan(min_size, max(largest, 0), NEVER if alpha is None else math.log(alpha), len(always))
        found = self.ask(x, [*always, *candidates], [y], plan, progress)
        given = [*map(int, always), *(each for each in found.given[-1].tolist() if each != NOBODY)]
        return Separation(float(found.log_p[-1]), tuple(given), int(found.skipped[-1]))

    def weakest(
        self,
        x: int,
        others: Ints,
        candidates: Ints,
        size: int,
        alpha: float,
        progress: Progress | None = None,
    ) -> tuple[Floats, Floats]:
        """For each of `others`, the largest log p-value against x over the subsets of `candidates` of this
        size that do not hold it, and how many tests were not run. Its search ends once p ≥ α.

        Put the candidates most strongly linked to x first: they separate the most.
        """
        log_p, skipped = np.full(len(others), np.nan), np.zeros(len(others))
        plan = Plan(size, size, math.log(alpha))
        # Single candidates go in growing batches, so that few of `others` ever meet the long tail.
        cuts = [cut for cut in (4, 32, 256, 2048) if size == 1 and cut < len(candidates)]
        for batch in np.split(candidates, cuts):
            left = np.flatnonzero(~(log_p >= plan.log_alpha))
            members = np.concatenate([batch, np.setdiff1d(others[left], batch, assume_unique=True)])
            order = np.argsort(members)
            slots = order[np.searchsorted(members, others[left], sorter=order)]
            twin = np.full(len(members), NOBODY)
            twin[slots] = slots
            found = self._answer(_query(x, len(batch), members, twin), plan, progress)
            log_p[left] = np.fmax(log_p[left], found.log_p[slots])
            skipped[left] += found.skipped[slots]
        return log_p, skipped

    def screen(self, alpha: float, banned: Ints, required: Ints, deeper: bool, progress: Progress) -> Links:
        """Depth 0 of PC, and depth 1 too if `deeper` allows it and the test has a quicker way than the walk.

        `banned` pairs start unlinked and `required` ones linked. The caller puts back the required.
        """
        size, log_alpha, found, total = self.size, math.log(alpha), [], 0
        for x, others in enumerate(self._suspects(alpha)):
            progress.report(0.2 * (1 - (1 - x / size) ** 2), f"Depth 0: {total:,} links so far")
            if len(banned):
                others = np.setdiff1d(others, banned[banned[:, 0] == x, 1])
            log_p = self.log_p(x, others)
            kept = ~(log_p >= log_alpha)
            found.append((others[kept], log_p[kept]))
            total += len(found[-1][0])
            if total > MOST_LINKS and not deeper:
                raise DataError(
                    f"Over {MOST_LINKS:,} pairs vary together, and a search that stops at depth 0, as it "
                    f"must with very few samples, cannot thin them out. Use a smaller α. {_ALTERNATIVES}"
                )
            if x % 64 == 63:
                require_graph_memory(total * _BYTES_PER_LINK, size)
        ends, values = zip(*found, strict=True)
        pairs = np.column_stack([np.repeat(np.arange(size - 1), list(map(len, ends))), np.concatenate(ends)])
        log_p = np.concatenate(values)
        return Links(self, pairs, log_p, int(np.isnan(log_p).sum()), depth=0)

    def ask(
        self, x: int, candidates: Numbers, others: Numbers, plan: Plan, progress: Progress | None = None
    ) -> Findings:
        """One query, whose members are the candidates and then the others, which alone are tested."""
        members = np.empty(len(candidates) + len(others), np.int64)
        members[: len(candidates)], members[len(candidates) :] = candidates, others
        twin = np.arange(len(members))
        twin[: len(candidates)] = NOBODY
        return self._answer(_query(x, len(candidates), members, twin), plan, progress)

    def search(
        self, queries: Queries, low: int, high: int, plan: Plan, out: Findings, progress: Progress
    ) -> None:
        """Answer the queries from `low` to before `high` into `out`."""
        stop = np.frombuffer(progress.stop, np.uint8)
        self._walk(self._source(plan), queries, low, high, plan, out, stop)
        progress.check()

    def _suspects(self, alpha: float) -> Iterator[Ints]:
        """For each variable but the last, the later ones that depth 0 might leave linked to it."""
        return (np.arange(x + 1, self.size) for x in range(self.size - 1))

    def _answer(self, queries: Queries, plan: Plan, progress: Progress | None) -> Findings:
        out = blank_findings(queries, plan)
        self.search(queries, 0, 1, plan, out, progress or Progress())
        return out

    def _source(self, plan: Plan) -> Any:
        """What `_walk` reads the data from."""
        return self

    @staticmethod
    def _walk(*arguments: Any) -> None:
        make_walk(_PlainSearch, _PlainSearch.push, _PlainSearch.score)(*arguments)


class CompiledTest(IndependenceTest):
    """A test whose `_walk` is compiled, and gives single p-values too."""

    def log_p(self, x: int, others: Numbers, given: Numbers = ()) -> Floats:
        return self.ask(x, given, others, Plan(0, 0, NEVER, len(given))).log_p[len(given) :]


def require_graph_memory(needed: float, variables: int) -> None:
    require_memory(needed, f"A graph of {variables:,} variables", _ALTERNATIVES)


def _query(x: int, candidates: int, members: Ints, twin: Ints) -> Queries:
    numbers = np.array([x, 0, len(members), candidates], np.int64)
    return Queries(numbers[:1], numbers[1:3], numbers[3:], members, twin)


class _PlainSearch:
    """The steps of the walk for a test that has only `log_p`."""

    def __init__(self, test: IndependenceTest, x: int, members: Ints, candidates: int, plan: Plan) -> None:
        self.test, self.x, self.members, self.plan = test, int(x), members.tolist(), plan
        self.given: list[int] = []

    def push(self, level: int, slot: int) -> bool:
        self.given[level:] = [self.members[slot]]
        return True

    def score(self, level: int, y: int, first: int, last: int, found: Ints) -> tuple[float, int, int, int]:
        best, final, skipped, separating = math.nan, NOBODY, 0, 0
        for slot in range(first, last):
            if slot == y:
                continue
            given = self.given[:level] + ([] if slot == NOBODY else [self.members[slot]])
            log_p = self.test.log_p(self.x, [self.members[y]], given)[0]
            if math.isnan(log_p):
                skipped += 1
            elif not log_p <= best:
                best, final = log_p, slot
            if log_p >= self.plan.log_alpha:
                found[separating], separating = slot, separating + 1
                if not self.plan.voting:
                    break
        return best, final, skipped, separating
