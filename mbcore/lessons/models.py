"""The small networks of the Learn page, and what the real methods make of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import cast

import networkx as nx
import numpy as np
import pandas as pd

from mbcore.association.card import Association, association
from mbcore.blankets import Blanket, blanket, true_blanket
from mbcore.core.methods.graphs import ALPHA
from mbcore.data.dataset import Dataset
from mbcore.data.examples import simulate
from mbcore.data.networks import LinearNetwork
from mbcore.evaluation.metrics import compare_graphs
from mbcore.graphs import TraceStep, pc, trace
from mbcore.rankers import rank

SEED = 0


def wired(links: Mapping[str, float], alone: Iterable[str] = ()) -> nx.DiGraph:
    """A graph from weights such as {"A B": 0.8}, for A → B."""
    graph = nx.DiGraph()
    graph.add_weighted_edges_from((*pair.split(), weight) for pair, weight in links.items() if weight)
    graph.add_nodes_from(alone)
    return graph


def sampled(graph: nx.DiGraph, n: int) -> Dataset:
    return simulate(LinearNetwork(graph), n, SEED)


# Three genes

SHAPES = {
    "chain": wired({"A B": 1.2, "B C": 1, "B D": 0.7}),
    "fork": wired({"B A": 1.5, "B C": 1.5, "B D": 1}),
    "collider": wired({"A B": 1.5, "C B": 1.5, "B D": 0.6}),
}


@dataclass(frozen=True, eq=False)
class Relation:
    first: pd.Series  # what is left of each after regression on the genes held fixed
    second: pd.Series
    correlation: float
    p_value: float
    linked: bool
    samples: pd.DataFrame


def relation(graph: nx.DiGraph, first: str, second: str, given: Sequence[str], n: int) -> Relation:
    """Two genes in n simulated samples, with others held fixed."""
    data = sampled(graph, n)
    found = cast(Association, association(data, first, second, given))  # simulated genes always vary
    correlation, linked = found.gene.corr(found.target), found.p_value < ALPHA.default
    return Relation(found.gene, found.target, correlation, found.p_value, linked, data.frame)


# d-separation

PATHWAY = wired({"A C": 0.9, "B C": 0.9, "B D": 0.9, "C E": 0.9, "D F": 0.9, "E G": 1, "F G": 0.4})


@dataclass(frozen=True, eq=False)
class PathVerdict:
    ancestral: nx.DiGraph  # the genes asked about, and their ancestors
    marriages: list[tuple[str, str]]  # links added between the parents of a child
    moral: nx.Graph
    path: list[str]  # one that avoids the genes held fixed; empty if the pair is d-separated


def separation(graph: nx.DiGraph, first: str, second: str, given: Sequence[str]) -> PathVerdict:
    asked = {first, second, *given}
    ancestral = graph.subgraph(asked.union(*(nx.ancestors(graph, gene) for gene in asked))).copy()
    moral = nx.moral_graph(ancestral)
    marriages = sorted(nx.difference(moral, ancestral.to_undirected()).edges)
    paths = nx.shortest_path(nx.restricted_view(moral, given, []), first)
    return PathVerdict(ancestral, marriages, moral, paths.get(second, []))


# The Markov blanket

FAMILY = wired(
    {
        "Grandparent Parent": 1,
        "Parent Target": 0.7,
        "Parent Sibling": 0.8,
        "Target Child": 1,
        "Spouse Child": 1.5,
        "Child Grandchild": 0.7,
    },
    alone=[f"Stranger {number}" for number in range(1, 5)],
)


BLANKET = true_blanket(FAMILY, "Target")


def family_ranking(method: str, n: int, epsilon: float | None = None) -> pd.DataFrame:
    return rank(sampled(FAMILY, n), "Target", method, epsilon=epsilon).table


# PC, step by step

CASCADE = wired({"A B": 0.8, "B D": 0.9, "C D": 0.9, "D E": 0.5, "B E": 0.4})


def cascade_steps() -> list[TraceStep]:
    return trace(sampled(CASCADE, 1000))


# What breaks the methods

NETWORK = wired(
    {"A B": 0.8, "B C": 0.3, "C D": 0.7, "E F": 0.4, "F G": 0.9, "G H": 0.25, "I J": 0.6, "J K": 0.35}
    | {"K L": 0.5, "B F": 0.5, "G K": 0.3}
)
CONFOUNDED = wired({"A B": 0.8, "H B": 1, "H C": 1})
CANCELLING = -0.64  # the direct effect that undoes 0.8 × 0.8


def two_routes(direct: float) -> nx.DiGraph:
    return wired({"A B": 0.8, "B C": 0.8, "A C": direct})


def learned(
    graph: nx.DiGraph, n: int, alpha: float = ALPHA.default, hidden: Sequence[str] = ()
) -> pd.DataFrame:
    """PC's edges on n simulated samples, in which the `hidden` genes were not measured."""
    return pc(sampled(graph, n).frame.drop(columns=list(hidden)), alpha).edges


def judged_links(settings: Iterable[tuple[int, float]]) -> list[pd.DataFrame]:
    """At each n and α, the links of `NETWORK` and of PC, without arrows: "right", "extra" or "missing"."""
    compared = (compare_graphs(learned(NETWORK, n, alpha), NETWORK).edges for n, alpha in settings)
    return [
        edges.assign(kind="undirected", status=edges["status"].replace(["unoriented", "reversed"], "right"))
        for edges in compared
    ]


# Real tissue

TISSUE_CAUSES = ["A", "B"]


def tissue_blankets(pull: float) -> tuple[Blanket, Blanket]:
    """IAMB's and Auto's, where an unmeasured cell mix moves every gene, and the target by `pull`."""
    random, samples, genes = np.random.default_rng(SEED), 200, 300
    mix = random.standard_normal(samples)
    values = np.outer(mix, random.uniform(0.4, 1, genes)) + random.standard_normal((samples, genes))
    names = [*TISSUE_CAUSES, *(f"G{number}" for number in range(3, genes + 1))]
    frame = pd.DataFrame(values, columns=names)
    frame["Target"] = frame["A"] + frame["B"] + pull * mix + 0.7 * random.standard_normal(samples)
    # At this α, chance alone would admit one false member in thirty such tables.
    return blanket(frame, "Target", "iamb", alpha=1e-4), blanket(frame, "Target")
