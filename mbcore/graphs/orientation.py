"""From links to arrows: prior knowledge, then colliders, then Meek's four rules.

Each stage proposes all its arrows before any is drawn, so the order of the variables plays no part.
Arrows that oppose each other, or would close a cycle, leave their link marked as a conflict.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, compress
from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from mbcore.core.compute import Ints
from mbcore.core.errors import DataError
from mbcore.graphs.colliders import Votes, votes_of
from mbcore.graphs.knowledge import Arrow, Knowledge
from mbcore.graphs.skeleton import is_among, keys

_PEELS = 8
_KINDS = np.array(["undirected", "directed", "conflict"], object)


class Reason(NamedTuple):
    rule: str  # "required", "forbidden", "tiers", "collider", "fitted collider", or "meek 1" to "meek 4"
    arrow: Arrow
    through: tuple[int, ...] = ()  # the other variables that the rule looked at
    votes: tuple[int, ...] = ()  # for a collider: the separating sets without its middle, and all of them


class Orientation:
    def __init__(self, pairs: Ints, votes: Votes | None, knowledge: Knowledge) -> None:
        """Without `votes`, only the knowledge gives arrows."""
        self.arrows: dict[Arrow, Reason] = {}  # in the order in which they were drawn
        self.conflicts: dict[Arrow, list[Reason]] = {}  # two opposed reasons, or one that closed a cycle
        self.overruled: list[tuple[int, int, int]] = []  # triples on which knowledge and data disagree
        self._adjacent: dict[int, set[int]] = defaultdict(set)
        for a, b in pairs.tolist() if knowledge or votes is not None else ():
            self._adjacent[a].add(b)
            self._adjacent[b].add(a)
        self._undirected = {a: set(neighbours) for a, neighbours in self._adjacent.items()}
        self._parents: dict[int, set[int]] = defaultdict(set)
        self._drawn = pairs[:0]  # the arrows again, as an array
        self._unsure: set[tuple[int, ...]] = set()  # triples that may or may not be colliders
        if knowledge:
            known = [Reason(knowledge.against(b, a), (a, b)) for a, b in self._undirected_at(self._adjacent)]
            self._draw(reason for reason in known if reason.rule == "required")
            self._draw(reason for reason in known if reason.rule not in ("", "required"))
        if votes is not None:
            self._infer(votes)

    def _infer(self, votes: Votes) -> None:
        by_knowledge = set(self.arrows)
        self._unsure.update(map(tuple, votes.triples[2 * votes.holding == votes.total].tolist()))
        self._draw(self._colliders(votes))
        fresh = list(self.arrows)
        while fresh:
            # Each arrow that a rule rests on points at the tail of the one it gives, or at a neighbour.
            heads = {b for _, b in fresh}
            tails = heads.union(*(self._adjacent[b] for b in heads))
            fresh = self._draw(filter(None, map(self._meek, self._undirected_at(tails))))
        for a, b, c in votes.triples[2 * votes.holding > votes.total].tolist() if by_knowledge else ():
            if {(a, b), (c, b)} <= self.arrows.keys() and {(a, b), (c, b)} & by_knowledge:
                self.overruled.append((a, b, c))

    def columns(self, pairs: Ints, names: Sequence[str]) -> dict[str, NDArray[np.object_]]:
        """The source, target and kind of each of these links."""
        backward = is_among(pairs[:, ::-1], self._drawn)
        conflict = is_among(pairs, np.array(list(self.conflicts), np.int64))
        ends = np.array(names, object)[np.where(backward[:, None], pairs[:, ::-1], pairs)]
        kinds = _KINDS[(backward | is_among(pairs, self._drawn)) + 2 * conflict]
        return {"source": ends[:, 0], "target": ends[:, 1], "kind": kinds}

    def _undirected_at(self, tails: Iterable[int]) -> list[Arrow]:
        return sorted((a, b) for a in tails for b in self._undirected[a])

    def _colliders(self, votes: Votes) -> list[Reason]:
        """One reason for each arrow: the collider with the clearest majority."""
        rows = np.column_stack([votes.triples, votes.total - votes.holding, votes.total])
        rows = rows[2 * votes.holding < votes.total]
        if self.arrows:
            against = [(b, a) in self.arrows or (b, c) in self.arrows for a, b, c in rows[:, :3].tolist()]
            self.overruled += map(tuple, rows[against, :3].tolist())
            self._unsure.update(self.overruled)
            rows = np.delete(rows, np.flatnonzero(against), axis=0)
        rows = np.concatenate([rows, rows[:, [2, 1, 0, 3, 4]]])
        rows = rows[np.argsort(rows[:, 4] - 2 * rows[:, 3], kind="stable")]
        _, first = np.unique(keys(rows[:, 1], rows[:, 0]), return_index=True)
        rule = "fitted collider" if votes.fitted else "collider"
        return [Reason(rule, (a, b), (c,), (won, cast)) for a, b, c, won, cast in rows[first].tolist()]

    def _meek(self, arrow: Arrow) -> Reason | None:
        a, b = arrow
        for c in sorted(self._parents[a]):
            if self._no_collider(c, a, b):
                return Reason("meek 1", arrow, (c,))
        if not (into_b := sorted(self._parents[b] & self._adjacent[a])):
            return None
        for c in into_b:
            if (a, c) in self.arrows:
                return Reason("meek 2", arrow, (c,))
        for c, d in combinations([c for c in into_b if c in self._undirected[a]], 2):
            if self._no_collider(c, a, d):
                return Reason("meek 3", arrow, (c, d))
        for d in into_b:
            for c in sorted(self._parents[d] - {b}):
                if c in self._undirected[a] and self._no_collider(c, a, b):
                    return Reason("meek 4", arrow, (c, d))
        return None

    def _no_collider(self, a: int, b: int, c: int) -> bool:
        return c not in self._adjacent[a] and (min(a, c), b, max(a, c)) not in self._unsure

    def _draw(self, reasons: Iterable[Reason]) -> list[Arrow]:
        """Draw one stage's arrows on the links that are still undirected, and list those that stand."""
        proposed = {each.arrow: each for each in reasons if each.arrow[1] in self._undirected[each.arrow[0]]}
        drawn = [(a, b) for a, b in proposed if (b, a) not in proposed]
        if drawn:
            new = np.array(drawn)
            stands = ~_on_cycles(self._drawn, new)
            self._drawn, drawn = np.concatenate([self._drawn, new[stands]]), list(compress(drawn, stands))
        for a, b in proposed:
            self._undirected[a].discard(b)
            self._undirected[b].discard(a)
        for a, b in drawn:
            self.arrows[a, b] = proposed.pop((a, b))
            self._parents[b].add(a)
        for arrow, reason in proposed.items():
            self.conflicts.setdefault(_link(*arrow), []).append(reason)
        return drawn


def cpdag(dag: nx.DiGraph) -> pd.DataFrame:
    """The most that data can tell of a DAG: its links, with the arrows that all equivalent DAGs share.

    Parameters
    ----------
    dag : networkx.DiGraph
        A graph without directed cycles.

    Returns
    -------
    DataFrame
        source, target and kind, which is "directed" or "undirected".

    Raises
    ------
    DataError
        If the graph has a directed cycle.

    Examples
    --------
    >>> cpdag(nx.DiGraph([("a", "c"), ("b", "c"), ("a", "d")]))
      source target        kind
    0      a      c    directed
    1      a      d  undirected
    2      b      c    directed

    References
    ----------
    Meek (1995), "Causal inference and causal explanation with background knowledge", UAI 11, 403–410.
    """
    if not nx.is_directed_acyclic_graph(dag):
        raise DataError("The graph has a directed cycle, so it has no equivalence class. Remove an arrow.")
    names = sorted(dag, key=str)
    position = {name: row for row, name in enumerate(names)}
    arrows = np.array([(position[a], position[b]) for a, b in dag.edges], np.int64).reshape(-1, 2)
    pairs = np.unique(np.sort(arrows, axis=1), axis=0)
    orientation = Orientation(pairs, votes_of(arrows), Knowledge())
    return pd.DataFrame(orientation.columns(pairs, names))


def _link(a: int, b: int) -> Arrow:
    return (a, b) if a < b else (b, a)


def _on_cycles(arrows: Ints, new: Ints) -> NDArray[np.bool_]:
    """Which of the new arrows lie on a cycle once they join the others."""
    tails, heads = np.concatenate([arrows, new]).T
    size, inner = max(tails.max(), heads.max()) + 1, np.ones(len(tails), np.bool_)
    for _ in range(_PEELS):  # dropping arrows that lead nowhere usually settles it, and costs far less
        inner &= np.bincount(tails, inner, size)[heads] * np.bincount(heads, inner, size)[tails] > 0
        if not inner[len(arrows) :].any():
            return inner[len(arrows) :]
    graph = csr_array((np.ones(inner.sum()), (tails[inner], heads[inner])), (size, size))
    part = connected_components(graph, connection="strong")[1]
    return part[new[:, 0]] == part[new[:, 1]]
