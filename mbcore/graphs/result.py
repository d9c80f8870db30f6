"""A learned graph, which can be questioned."""

from dataclasses import dataclass, field
from typing import Protocol

import networkx as nx
import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.result import Result


class Grounds(Protocol):
    """What a search remembers of how it decided."""

    def separating_set(self, a: str, b: str) -> list[str] | None: ...

    def why(self, a: str, b: str) -> str: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class Graph(Result):
    """A causal graph, from `graph` or `pc`.

    Attributes
    ----------
    nodes : list of str
    edges : DataFrame
        source, target, kind ("directed", "undirected" or "conflict"), and p_value; the surest come first.
        PC's is the largest that the link survived. Auto's allows for the child's other parents; it
        orders the links, but takes no account of the search. NaN if the link could not be tested.
    complete : bool
        False if the search was cut short.
    test : str
        The independence test behind the p-values.
    depth : int
        The largest number of variables allowed for in one test of a link.
    skipped : int
        How many tests could not be run, being singular or short of samples.
    factors : int
        How many hidden factors were removed.
    """

    nodes: list[str]
    edges: pd.DataFrame
    complete: bool
    test: str
    depth: int
    skipped: int
    factors: int
    _grounds: Grounds = field(repr=False)
    _symbols: dict[str, str] = field(repr=False)  # for the ids that `prepare` replaced

    def separating_set(self, a: str, b: str) -> list[str] | None:
        """The variables that explain any tie between a and b.

        PC gives, of the smallest sets that passed its test, that with the largest p-value. Auto gives a
        minimal set that separates them in its graph. None if the two are linked, or prior knowledge kept
        them apart.
        """
        return self._grounds.separating_set(*self._pair(a, b))

    def why(self, a: str, b: str) -> str:
        """Why two variables are linked or not, and what gave their link its direction."""
        return self._grounds.why(*self._pair(a, b))

    def to_networkx(self) -> nx.DiGraph:
        """With `kind` and `p_value` on each edge. A link without a direction is an edge each way."""
        graph = nx.DiGraph()
        graph.add_nodes_from(self.nodes)
        for source, target, kind, p_value in self.edges[["source", "target", "kind", "p_value"]].to_numpy():
            ways = [(source, target)] if kind == "directed" else [(source, target), (target, source)]
            graph.add_edges_from(ways, kind=kind, p_value=p_value)
        return graph

    def _pair(self, a: str, b: str) -> tuple[str, str]:
        a, b = (name if name in self.nodes else self._symbols.get(name, name) for name in (a, b))
        for name in (a, b):
            if name not in self.nodes:
                raise DataError(f"{name!r} is not in this graph. Choose one of its nodes.")
        if a == b:
            raise DataError(f"Both names are {a}. Choose two different variables.")
        return a, b
