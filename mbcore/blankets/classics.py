"""The published constraint-based methods, each on any independence test.

HITON-MB and MMMB follow the generalised local learning scheme: a forward and a backward pass find each
variable's neighbours, a link needs both its ends to agree, and a spouse is a neighbour's neighbour that
becomes dependent on the target once the shared child is known.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from mbcore.blankets.copies import search_without_copies
from mbcore.blankets.result import Finding, Member
from mbcore.core.compute import Floats, Ints
from mbcore.core.notes import Caveat, Note
from mbcore.core.progress import Progress
from mbcore.core.text import count
from mbcore.data.variables import Variables
from mbcore.independence import IndependenceTest, Separation, make_test
from mbcore.independence.walk import NOBODY, Plan

MOST_SETS = 20_000  # of one size, for one pair: a hub with 40 neighbours has 10¹² subsets
FIRST_TRY = 8  # the strongest few candidates separate most pairs, without a look at the others


class Neighbourhood(NamedTuple):
    members: list[int]
    separators: dict[int, tuple[int, ...]]  # for the others; those left out are independent outright


@dataclass
class LocalSearch:
    """One run's test and settings, and what it has learned so far."""

    test: IndependenceTest
    names: list[str]
    alpha: float
    max_given: int = 3
    progress: Progress = field(default_factory=Progress)
    cut_short: bool = False
    skipped: float = 0

    def notes(self) -> list[Note]:
        notes = []
        if self.skipped:
            notes.append(
                Note(
                    f"{count(int(self.skipped), 'test')} could not be run, for lack of samples or because "
                    "some genes fix others exactly. Such a test neither adds a gene nor removes one."
                )
            )
        if self.cut_short:
            notes.append(
                Caveat(
                    "Too many genes stayed linked to try every combination of them, so only the most "
                    "strongly linked were held fixed. Some members may be indirect; a smaller α keeps fewer."
                )
            )
        return notes

    def candidates(self, x: int) -> Ints:
        return np.delete(np.arange(self.test.size), x)

    def log_p(self, x: int, others: Ints, given: list[int]) -> Floats:
        self.progress.check()
        log_p = self.test.log_p(x, others, given)
        self.skipped += np.isnan(log_p).sum()
        return log_p.round(9)  # ties must stay ties, in whatever order the samples were summed

    def associated(self, x: int) -> tuple[Ints, Floats]:
        """The variables that depend on x outright, strongest first, and their log p-values."""
        others = self.candidates(x)
        log_p = self.log_p(x, others, [])
        linked = np.flatnonzero(log_p < math.log(self.alpha))
        linked = linked[np.argsort(log_p[linked], kind="stable")]
        return others[linked], log_p[linked]

    def affordable(self, candidates: list[int], size: int) -> list[int]:
        """The first so many candidates that their subsets can all be tried."""
        most = len(candidates)
        while math.comb(most, size) > MOST_SETS:
            most, self.cut_short = most - 1, True
        return candidates[:most]

    def separate(self, x: int, y: int, candidates: list[int], smallest: int, largest: int) -> Separation:
        """Search the subsets of the candidates, which come strongest first and may include y."""
        tries = [candidates[:FIRST_TRY], candidates] if len(candidates) > 4 * FIRST_TRY else [candidates]
        for part in tries:
            rest = self.affordable([each for each in part if each != y], largest)
            found = self.test.separate(
                x, y, rest, largest, alpha=self.alpha, min_size=smallest, progress=self.progress
            )
            if found.log_p >= math.log(self.alpha):
                break
        self.skipped += found.skipped
        return found

    def neighbourhood(self, x: int, max_min: bool) -> Neighbourhood:
        """MMPC if `max_min`, else semi-interleaved HITON-PC, before the check from the other end."""
        log_alpha, found = math.log(self.alpha), Neighbourhood([], {})
        waiting, weakest = self.associated(x)
        while waiting.size:
            best = weakest.argmin() if max_min else 0
            newest, stay = int(waiting[best]), np.arange(len(waiting)) != best
            waiting, weakest = waiting[stay], weakest[stay]
            # Sets without the newest member have been tried on everything that still waits.
            given = [newest, *self.affordable(found.members, self.max_given - 1)]
            tried = self.test.ask(x, given, waiting, Plan(0, self.max_given - 1, log_alpha, 1), self.progress)
            self.skipped += tried.skipped.sum()
            weakest = np.fmax(weakest, tried.log_p[len(given) :].round(9))
            apart = weakest >= log_alpha
            sets = tried.given[len(given) :][apart].tolist()
            for gene, rest in zip(waiting[apart].tolist(), sets, strict=True):
                found.separators[gene] = (newest, *(each for each in rest if each != NOBODY))
            waiting, weakest = waiting[~apart], weakest[~apart]
            found.members.append(newest)
        for gene in found.members[-2::-1]:
            log_p, separator, _ = self.separate(x, gene, found.members, 1, self.max_given)
            if log_p >= log_alpha:
                found.members.remove(gene)
                found.separators[gene] = separator
        return found

    def iamb(self, target: int) -> list[Member]:
        members: list[int] = []
        others, log_alpha = self.candidates(target), math.log(self.alpha)
        while others.size:
            self.progress.report(len(members) / (len(members) + 10), "Adding genes")
            log_p = np.fmin(self.log_p(target, others, members), 0)  # a test that was not run admits nothing
            if log_p.min() >= log_alpha:
                break
            members.append(int(others[log_p.argmin()]))
            others = others[others != members[-1]]
        for gene in members[-2::-1]:
            rest = [each for each in members if each != gene]
            if self.log_p(target, np.array([gene]), rest)[0] >= log_alpha:
                members = rest
        return [Member(self.names[gene]) for gene in members]

    def hiton_mb(self, target: int) -> list[Member]:
        return self._with_spouses(target, max_min=False)

    def mmmb(self, target: int) -> list[Member]:
        return self._with_spouses(target, max_min=True)

    def pc_simple(self, target: int) -> list[Member]:
        """As in pcalg, a removed gene at once stops explaining others. Genes take their turns by name."""
        active, size, tested = self.associated(target)[0].tolist(), 1, True
        while size < len(active) and tested:
            self.progress.report(size / (size + 2), f"Testing {count(len(active), 'gene')} given {size}")
            tested = False
            for gene in sorted(active):
                log_p = self.separate(target, gene, active, size, size).log_p
                tested |= not math.isnan(log_p)
                if log_p >= math.log(self.alpha):
                    active.remove(gene)
            size += 1
        return [Member(self.names[gene], "neighbour") for gene in active]

    def _with_spouses(self, target: int, max_min: bool) -> list[Member]:
        around = cache(partial(self.neighbourhood, max_min=max_min))
        proposed, separators = around(target)
        neighbours = []
        for done, gene in enumerate(proposed):
            self.progress.report(0.5 * done / len(proposed), "Checking neighbours")
            if target in around(gene).members:
                neighbours.append(gene)
            else:
                separators[gene] = around(gene).separators.get(target, ())
        spouses: dict[int, int] = {}
        for done, child in enumerate(neighbours):
            self.progress.report(0.5 + 0.5 * done / len(neighbours), "Looking for spouses")
            for gene in around(child).members:
                given = separators.get(gene, ())
                if gene == target or gene in neighbours or gene in spouses or child in given:
                    continue
                log_p = self.log_p(target, np.array([gene]), [*given, child])[0]
                if log_p < math.log(self.alpha) and child in around(gene).members:
                    spouses[gene] = child
        names, children = self.names, spouses.values()
        linked = [Member(names[gene], "child" if gene in children else "neighbour") for gene in neighbours]
        return linked + [Member(names[gene], "spouse", names[child]) for gene, child in spouses.items()]


def _recover(
    run: Callable[[LocalSearch, int], list[Member]],
    variables: Variables,
    progress: Progress,
    alpha: float,
    test: str,
    max_given: int = 3,
) -> Finding:
    def find(distinct: Variables) -> Finding:
        search = LocalSearch(make_test(distinct, test), distinct.names, alpha, max_given, progress)
        return Finding(run(search, distinct.target_row), notes=search.notes())

    return search_without_copies(find, variables)


iamb = partial(_recover, LocalSearch.iamb)
hiton_mb = partial(_recover, LocalSearch.hiton_mb)
mmmb = partial(_recover, LocalSearch.mmmb)
pc_simple = partial(_recover, LocalSearch.pc_simple)
