"""How close an answer is to a known truth."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import comb, nan
from statistics import fmean

import networkx as nx
import pandas as pd

from mbcore.core.text import count, listing

Pair = frozenset[str]


def mean_rank(ranked_names: Iterable[str], true_blanket: Iterable[str]) -> float:
    """The mean rank of the true genes in a ranking.

    An unbroken run of true genes shares one rank, so blankets of different sizes can be compared.

    Parameters
    ----------
    ranked_names : iterable of str
        Best first. True genes that are absent from it come last.
    true_blanket : iterable of str
        The genes that should lead.

    Returns
    -------
    float
        1 is perfect. NaN for an empty blanket.

    Examples
    --------
    >>> round(mean_rank([1, 2, 4, 5, 3, 6], {2, 3, 4}), 3)  # ranks 2, 2 and 4
    2.667

    References
    ----------
    Strobl and Visweswaran (2014), "Dependence versus conditional dependence in local causal discovery from
    gene expression data", arXiv:1407.7566.
    """
    true = dict.fromkeys(true_blanket)
    ranks, rank, in_run = [], 0, False
    for name in dict.fromkeys(ranked_names) | true:
        if not (in_run and name in true):
            rank += 1
        in_run = name in true
        if in_run:
            ranks.append(rank)
    return fmean(ranks) if ranks else nan


def accuracy(found: Iterable[str], true_blanket: Iterable[str]) -> float:
    """The genes in both sets, as a percentage of those in either.

    Parameters
    ----------
    found : iterable of str
        The chosen genes. Cut a ranking to the size of the true blanket first.
    true_blanket : iterable of str
        The genes that should have been chosen.

    Returns
    -------
    float
        From 0 to 100, which is an exact match, even of two empty sets.

    Examples
    --------
    >>> accuracy([1, 2, 4], {2, 3, 4})
    50.0

    References
    ----------
    Strobl and Visweswaran (2014), "Dependence versus conditional dependence in local causal discovery from
    gene expression data", arXiv:1407.7566.
    """
    chosen, true = set(found), set(true_blanket)
    return 100 * len(chosen & true) / len(chosen | true) if chosen or true else 100.0


@dataclass(frozen=True, eq=False)
class GraphScore:
    """A learned graph against the known one, as `compare_graphs` returns it.

    Attributes
    ----------
    shd : int
        The structural Hamming distance: how many edges have a status other than "right".
    tpr : float
        The share of true links that were found, whatever their direction.
    fpr : float
        The share of unlinked pairs that were linked. Either share is NaN if it is a share of none.
    edges : DataFrame
        source, target, kind and status; the found edges first, then the missing ones.
    notes : list of str
        What limits the comparison.
    """

    shd: int
    tpr: float
    fpr: float
    edges: pd.DataFrame
    notes: list[str]


def compare_graphs(edges: pd.DataFrame, truth: nx.DiGraph, nodes: Iterable[str] | None = None) -> GraphScore:
    """Score a learned graph against the best that data could show of the known one: its CPDAG.

    Parameters
    ----------
    edges : DataFrame
        source, target and kind, as in a graph's `edges`.
    truth : networkx.DiGraph
        The known graph. A partial or cyclic one has no CPDAG, so its arrows are taken as they stand.
    nodes : iterable of str, optional
        Only links among these count.

    Returns
    -------
    GraphScore
        Each edge is "right", "reversed" (against the true arrow), "unoriented" (a true link that only one
        of the two graphs directs), "extra" or "missing".

    Examples
    --------
    >>> edges = pd.DataFrame([("a", "c", "directed")], columns=["source", "target", "kind"])
    >>> score = compare_graphs(edges, nx.DiGraph([("a", "c"), ("b", "c")]))
    >>> score.shd, score.tpr, score.edges["status"].tolist()
    (1, 0.5, ['right', 'missing'])

    References
    ----------
    Tsamardinos, Brown and Aliferis (2006), "The max-min hill-climbing Bayesian network structure learning
    algorithm", Machine Learning 65, 31–78.
    """
    truth = nx.relabel_nodes(truth, str)
    truth.remove_edges_from(list(nx.selfloop_edges(truth)))
    scored = {*truth, *edges["source"], *edges["target"]} if nodes is None else set(nodes)
    notes = []
    if absent := sorted(set(truth) - scored):
        notes.append(
            f"Links of {count(len(absent), 'known node')} outside this graph do not count: {listing(absent)}."
        )
    expected = {pair: edge for pair, edge in _best_possible(truth, notes).items() if pair <= scored}
    found = {pair: edge for pair, edge in _by_pair(edges).items() if pair <= scored}

    rows = [(*edge, _status(edge, expected.get(pair), truth)) for pair, edge in found.items()]
    rows += sorted((*edge, "missing") for pair, edge in expected.items() if pair not in found)
    hits, unlinked = len(found.keys() & expected.keys()), comb(len(scored), 2) - len(expected)
    return GraphScore(
        shd=sum(row[-1] != "right" for row in rows),
        tpr=hits / len(expected) if expected else nan,
        fpr=(len(found) - hits) / unlinked if unlinked else nan,
        edges=pd.DataFrame(rows, columns=["source", "target", "kind", "status"]),
        notes=notes,
    )


def _by_pair(edges: pd.DataFrame) -> dict[Pair, tuple[str, str, str]]:
    triples = zip(edges["source"], edges["target"], edges["kind"], strict=True)
    return {frozenset((source, target)): (source, target, kind) for source, target, kind in triples}


def _best_possible(truth: nx.DiGraph, notes: list[str]) -> dict[Pair, tuple[str, str, str]]:
    if truth.graph.get("partial"):
        notes.append(
            "The known graph is incomplete, so an extra link may be real: SHD and FPR are upper limits."
        )
    elif not nx.is_directed_acyclic_graph(truth):
        notes.append("The known graph has feedback loops, so arrows are compared with it as it stands.")
    else:
        from mbcore.graphs import cpdag  # loads the compiler, which the two blanket measures do not need

        return _by_pair(cpdag(truth))
    return {
        frozenset((a, b)): (min(a, b), max(a, b), "undirected")
        if truth.has_edge(b, a)
        else (a, b, "directed")
        for a, b in truth.edges
    }


def _status(edge: tuple[str, str, str], expected: tuple[str, str, str] | None, truth: nx.DiGraph) -> str:
    source, target, kind = edge
    if expected is None:
        return "extra"
    if kind == "directed" and not truth.has_edge(source, target):
        return "reversed"
    mutual = truth.has_edge(source, target) and truth.has_edge(target, source)
    return "right" if kind == expected[2] or mutual else "unoriented"
