"""Annealing over orders, in rounds. Each takes its pools and its cost of a link from the last graph."""

import math
from collections.abc import Sequence
from itertools import count

import networkx as nx
import numpy as np

from mbcore.core.compute import Floats, Ints
from mbcore.core.errors import DataError
from mbcore.core.progress import Progress
from mbcore.graphs.knowledge import Knowledge
from mbcore.graphs.orders.evidence import Evidence
from mbcore.graphs.orders.pools import MOST_SLOTS, NOBODY, as_arrows, as_masks, make_pools
from mbcore.graphs.orders.screen import Lists, Ties
from mbcore.graphs.orders.sweep import blank_memory, settled, sweep
from mbcore.graphs.orders.turning import parents_first, turn_arrows

# The heat of each sweep, in units of log evidence. When hot, a move may lose about one link's worth.
HOT, COOLING = (8.0,) * 4, (4.0, 2.5, 1.5, 1.0, 0.6, 0.1)
SLOTS, SLOTS_PER_NEIGHBOUR = 10, 5
ENOUGH = 0.1  # a round that gains less log evidence than this for each variable is the last hot one
MOST_ROUNDS = 12
_LEAST_ODDS = 20  # against a link; a small graph's own density would let in links that are mere luck
_MOST_REMEMBERED = 2**26  # gains, of 4 bytes each
_MOST_SLOTS_IN_ALL = 600_000  # bounds the pools' correlations at genome size, to about 150 MB
_FEWEST_MOVES, _MOVES_AT_ONCE = 150, 500  # at one heat, so that a small graph is swept several times
_TURNS = 10  # tries for each variable, before a hot sweep


class OrderSearch:
    """The graph so far is `arrows`: rows (source, child), which agree with the order of `places`."""

    def __init__(self, size: int, knowledge: Knowledge, rivals: int) -> None:
        """`rivals` is how many variables these were picked from, which sets the prior chance of a link."""
        self.size, self.knowledge, self.pairs = size, knowledge, size * (rivals - 1) / 2
        self.random = np.random.default_rng(0)
        self.required = self.arrows = _as_rows(knowledge.required)
        self.links = min(size, self.pairs / 2)  # expected; a guess until the first round
        self.places, self.score = self.random.permutation(size) + 0.5, -math.inf
        self.fewest_slots = np.bincount(self.required[:, 1], minlength=1).max()
        if self.fewest_slots > MOST_SLOTS:
            raise DataError(f"At most {MOST_SLOTS} required arrows can point at one variable. Remove some.")
        if knowledge.required:
            bound = list(nx.topological_sort(nx.DiGraph(self.required.tolist())))
            self.places[bound] = np.sort(self.places[bound])

    def run(self, evidence: Evidence, progress: Progress) -> "OrderSearch":
        evidence.prepare(progress.stage(0, 0.2))
        for done in count():
            before = self.score
            self.round(evidence, HOT, round_stage(progress, done))
            if self.score < before + ENOUGH * self.size or done == MOST_ROUNDS:
                break
        self.round(evidence, COOLING, round_stage(progress, done + 1))
        return self

    def round(self, evidence: Evidence, heats: Sequence[float], progress: Progress) -> None:
        size, message = self.size, f"Ordering the variables: {len(self.arrows):,} links so far"
        progress.report(0, message)
        members = evidence.all_pools(ties_of(self.arrows, size, self.knowledge), self._slots(), progress)
        self.pools = make_pools(members, as_masks(members, self.required))
        link_cost = math.log(max((self.pairs - self.links + 1) / (self.links + 1), _LEAST_ODDS))
        cells = min(evidence.cells, 2 ** int(math.log2(max(_MOST_REMEMBERED / members.size, 1))))
        memory = blank_memory(size, members.shape[1], cells)
        problem = (*evidence.scorer(self.pools, link_cost), self.pools, memory)
        order = settled(*problem, self.places, as_masks(members, self.arrows))
        heats = np.repeat(heats, max(1, _FEWEST_MOVES // size)).tolist()
        for done, heat in enumerate(heats):
            if heat > 1:
                turn_arrows(self.pools, order.parents, self.random.integers(size, size=_TURNS * size))
            places = parents_first(self.pools, order.parents, np.argsort(order.places))
            order = settled(*problem, places, order.parents)
            for movers in np.array_split(self.random.permutation(size), 1 + size // _MOVES_AT_ONCE):
                progress.report(done / len(heats), message)
                sweep(*problem, order, movers, heat, self.random.random(len(movers)), evidence.hopeless)
        self.places, self.parents, self.arrows = (
            order.places,
            order.parents,
            as_arrows(members, order.parents),
        )
        links = self.links = len(self.arrows)
        # Every number of links is as likely as any other, and so is every choice of that many.
        prior = math.lgamma(links + 1) + math.lgamma(self.pairs - links + 1)
        self.score = order.scores.sum() + links * link_cost + prior

    def p_values(self, evidence: Evidence) -> Floats:
        return evidence.p_values(self.pools, self.parents)

    def _slots(self) -> int:
        wanted = int(SLOTS + SLOTS_PER_NEIGHBOUR * 2 * self.links / self.size)
        affordable = min(MOST_SLOTS, max(_MOST_SLOTS_IN_ALL // self.size, 2 * SLOTS))
        return min(max(min(wanted, affordable), self.fewest_slots), MOST_SLOTS)


def round_stage(progress: Progress, done: int) -> Progress:
    """The number of rounds is not known beforehand, so each fills a quarter of what is left of the bar."""
    return progress.stage(1 - 0.8 * 0.75**done, 1 - 0.8 * 0.75 ** (done + 1))


def ties_of(arrows: Ints, size: int, knowledge: Knowledge) -> Ties:
    required, forbidden = _as_rows(knowledge.required), _as_rows(knowledge.forbidden)
    parents, tiers = np.concatenate([required, arrows]), np.full(size, NOBODY)
    tiers[list(knowledge.tier)] = list(knowledge.tier.values())
    return Ties(
        Lists.of(parents[:, 1], parents[:, 0], size),
        Lists.of(arrows[:, 0], arrows[:, 1], size),
        Lists.of(forbidden[:, 1], forbidden[:, 0], size),
        tiers,
    )


def _as_rows(arrows: frozenset[tuple[int, int]]) -> Ints:
    return np.array(sorted(arrows), np.int64).reshape(-1, 2)
