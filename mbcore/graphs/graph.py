"""The result of PC, which can be questioned."""

from collections.abc import Callable
from dataclasses import dataclass, field

import networkx as nx
import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.result import Result
from mbcore.graphs.explanation import direction_text, link_text
from mbcore.graphs.orientation import Orientation
from mbcore.graphs.skeleton import Skeleton, partners


@dataclass(frozen=True, kw_only=True, eq=False)
class Graph(Result):
    """A causal graph, from `pc`.

    Attributes
    ----------
    nodes : list of str
    edges : DataFrame
        source, target, kind ("directed", "undirected" or "conflict"), and p_value: the largest that the link
        survived, or NaN if it could not be tested. The surest come first.
    complete : bool
        False if the search was cut short.
    test : str
        The independence test that was used.
    depth : int
        The largest number of variables allowed for in one test.
    skipped : int
        How many tests could not be run, being singular or short of samples.
    """

    nodes: list[str]
    edges: pd.DataFrame
    complete: bool
    test: str
    depth: int
    skipped: int
    _names: list[str] = field(repr=False)
    _skeleton: Callable[[], Skeleton] = field(repr=False)
    _orientation: Orientation = field(repr=False)

    def separating_set(self, a: str, b: str) -> list[str] | None:
        """The variables given which a and b were found independent: of the smallest such sets, that with
        the largest p-value. None if the two are linked, or were kept apart by prior knowledge."""
        (x, y), skeleton = self._pair(a, b), self._skeleton()
        if y in partners(skeleton.pairs, x) or y in partners(skeleton.search.knowledge.banned, x):
            return None
        return sorted(self._names[each] for each in skeleton.weakest_test(x, y).given)

    def why(self, a: str, b: str) -> str:
        """Why two variables are linked or not, and what gave their link its direction."""
        (x, y), skeleton = self._pair(a, b), self._skeleton()
        if y in partners(skeleton.search.knowledge.banned, x):
            return f"{a} and {b} are not linked, because your prior knowledge rules out both directions."
        linked, alpha = y in partners(skeleton.pairs, x), skeleton.search.alpha
        text = link_text(x, y, skeleton.weakest_test(x, y), alpha, linked, self._names)
        return f"{text} {direction_text(x, y, self._orientation, self._names)}" if linked else text

    def to_networkx(self) -> nx.DiGraph:
        """With `kind` and `p_value` on each edge. A link without a direction is an edge each way."""
        graph = nx.DiGraph()
        graph.add_nodes_from(self.nodes)
        for source, target, kind, p_value in self.edges.itertuples(index=False):
            ways = [(source, target)] if kind == "directed" else [(source, target), (target, source)]
            graph.add_edges_from(ways, kind=kind, p_value=p_value)
        return graph

    def _pair(self, a: str, b: str) -> tuple[int, int]:
        for name in (a, b):
            if name not in self.nodes:
                raise DataError(f"{name!r} is not in this graph. Choose one of its nodes.")
        if a == b:
            raise DataError(f"Both names are {a}. Choose two different variables.")
        return self._names.index(a), self._names.index(b)
