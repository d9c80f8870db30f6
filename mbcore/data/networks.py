"""Networks with a known graph, and samples drawn from them."""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.text import count, listing

MOST_VALUES = 200_000_000  # in one simulated table
MOST_LINKS = 1_000_000
MOST_LOOPED_GENES = 2000  # their equilibrium takes a dense solve


@dataclass(frozen=True, eq=False)
class Network(ABC):
    graph: nx.DiGraph

    def sample(self, n: int, seed: int = 0) -> pd.DataFrame:
        """n independent samples. With the same seed, a larger n only adds rows."""
        check_whole("n", n, 1, MOST_VALUES // len(self.graph))
        check_whole("seed", seed, 0, 2**64)
        return self._draw(n, np.random.default_rng(seed))

    @abstractmethod
    def _draw(self, n: int, random: np.random.Generator) -> pd.DataFrame: ...


@dataclass(frozen=True, eq=False)
class DiscreteNetwork(Network):
    """Each node has `states`, `parents` and a `table` of chances: an axis a parent, then its own."""

    def _draw(self, n: int, random: np.random.Generator) -> pd.DataFrame:
        nodes = self.graph.nodes
        draws = dict(zip(nodes, random.random((n, len(nodes)), np.float32).T, strict=True))
        codes: dict[str, np.ndarray] = {}
        for name in nx.topological_sort(self.graph):
            table, draw = nodes[name]["table"], draws[name].copy()
            row = np.ravel_multi_index([codes[each] for each in nodes[name]["parents"]], table.shape[:-1])
            bounds = table.reshape(-1, table.shape[-1]).cumsum(axis=1)
            codes[name] = np.zeros(n, np.min_scalar_type(-table.shape[-1]))
            for bound in (bounds / bounds[:, -1:]).T[:-1]:
                codes[name] += draw >= bound[row]
        states = dict(nodes(data="states"))
        dtypes = {each: pd.CategoricalDtype(each) for each in set(states.values())}
        columns = {name: pd.Categorical.from_codes(codes[name], dtype=dtypes[states[name]]) for name in nodes}
        return pd.DataFrame(columns, copy=False)


@dataclass(frozen=True, eq=False)
class LinearNetwork(Network):
    """Each node is its `intercept`, plus its parents times each edge's `weight`, plus noise of `variance`.

    A graph with loops is sampled at its equilibrium.
    """

    def _draw(self, n: int, random: np.random.Generator) -> pd.DataFrame:
        graph = self.graph
        values = random.standard_normal((n, len(graph))).T.copy()
        rows = dict(zip(graph, values, strict=True))
        for name, node in graph.nodes.items():
            rows[name] *= np.sqrt(node.get("variance", 1.0))
            rows[name] += node.get("intercept", 0.0)
        with np.errstate(over="ignore", invalid="ignore"):
            if nx.is_directed_acyclic_graph(graph):
                for name in nx.topological_sort(graph):
                    for parent, edge in graph.pred[name].items():
                        rows[name] += edge["weight"] * rows[parent]
            else:
                values = np.linalg.solve(np.eye(len(graph)) - nx.to_numpy_array(graph).T, values)
        if not np.isfinite(values).all():
            raise DataError("The network's values grow without bound. Use fewer or weaker links.")
        return pd.DataFrame(values.T, columns=list(graph), copy=False)


def parse_gaussian(text: str) -> Network:
    """A linear Gaussian network in pgmpy's JSON layout."""
    graph = nx.DiGraph()
    try:
        content = json.loads(text)
        graph.add_nodes_from(map(str, content["nodes"]))
        for name in list(graph):
            node = content["cpds"][name]
            weights = {parent: _number(value) for parent, value in node["coefficients"].items()}
            graph.add_node(name, intercept=weights.pop("(Intercept)"), variance=_number(node["variance"]))
            graph.add_weighted_edges_from((parent, name, weight) for parent, weight in weights.items())
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        raise DataError(
            "This is not a Gaussian network. It must be JSON with 'nodes' and, under 'cpds', each node's "
            "'coefficients' and 'variance'."
        ) from None
    if faulty := [name for name, variance in graph.nodes(data="variance", default=-1) if not variance >= 0]:
        raise DataError(f"Every node needs a variance of zero or more. Correct it for {listing(faulty)}.")
    check_dag(graph)
    return LinearNetwork(graph)


def check_dag(graph: nx.DiGraph) -> None:
    if not graph:
        raise DataError("The network has no variables. Check that the file is a complete network.")
    if not nx.is_directed_acyclic_graph(graph):
        loop = listing(parent for parent, _ in nx.find_cycle(graph))
        raise DataError(f"The network's arrows form a loop through {loop}. Remove one of them.")


def random_dag(p: int, neighbours: float, seed: int = 0) -> Network:
    """Kalisch and Bühlmann's Gaussian DAG on the genes G1 to Gp.

    Each gene drives each later one with chance neighbours / (p − 1) and a weight between 0.1 and 1.
    """
    check_whole("p", p, 2, MOST_LINKS)
    check_whole("seed", seed, 0, 2**64)
    most = min(p - 1, 2 * MOST_LINKS / p)
    if not isinstance(neighbours, Real) or not 0 <= float(neighbours) <= most:
        raise DataError(f"neighbours cannot be {neighbours!r}. With {count(p, 'gene')}, use 0 to {most:g}.")
    random = np.random.default_rng([seed, 1])  # apart from the stream of `sample`
    pairs = p * (p - 1) // 2
    chosen = np.sort(random.choice(pairs, random.binomial(pairs, neighbours / (p - 1)), replace=False))
    earlier_pairs = np.arange(p).cumsum() - np.arange(p)
    children = np.searchsorted(earlier_pairs, chosen, side="right") - 1
    names = np.array([f"G{number + 1}" for number in range(p)], object)
    weights = random.uniform(0.1, 1, len(chosen)).tolist()
    graph = nx.DiGraph()
    graph.add_nodes_from(names)
    graph.add_weighted_edges_from(
        zip(names[chosen - earlier_pairs[children]], names[children], weights, strict=True)
    )
    return LinearNetwork(graph)


def random_feedback(p: int, neighbours: float, seed: int = 0) -> Network:
    """`random_dag`, in which up to a fifth of the genes are also repressed by a gene two steps downstream."""
    check_whole("p", p, 3, MOST_LOOPED_GENES)
    graph = random_dag(p, neighbours, seed).graph
    random = np.random.default_rng([seed, 2])
    downstream = {name: sorted(nx.descendants_at_distance(graph, name, 2)) for name in graph}
    repressed = [name for name in graph if downstream[name]]
    if not repressed:
        raise DataError(
            "This network has no chain to close into a loop. Raise neighbours or change the seed."
        )
    for name in random.permutation(repressed)[: max(1, p // 5)].tolist():
        graph.add_edge(str(random.choice(downstream[name])), name, weight=-random.uniform(0.4, 0.8))
    gain = np.abs(np.linalg.eigvals(nx.to_numpy_array(graph))).max()
    for edge in graph.edges.values():
        edge["weight"] *= 0.9 / max(float(gain), 0.9)  # loops with a gain of 1 or more never settle
    return LinearNetwork(graph)


def _number(value: Any) -> float:
    return np.asarray(value, float).item()


def check_whole(name: str, value: Any, low: int, high: int) -> None:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise DataError(f"{name} cannot be {value!r}. Use a whole number from {low} to {high:,}.")
