"""How often genes or links come back, as an answer."""

import numpy as np

from mbcore.core.methods.graphs import GRAPHS
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.evaluation.resampling import Stability
from mbcore.evaluation.selection import CONTENDERS
from mbcore.evaluation.stable_effects import STABLE
from mbcore.export.answer import TOP, Answer, known_blanket, present
from mbcore.export.answers.graph import linked_genes
from mbcore.figures.graph import SMALL_GRAPH, graph_figure, visible
from mbcore.figures.ranking import bars


@present.register
def _stability(result: Stability, data: Dataset) -> Answer:
    return _of_genes(result, data) if "gene" in result.table else _of_links(result, data)


def _of_genes(result: Stability, data: Dataset) -> Answer:
    table, truth = result.table, known_blanket(data, result.target)
    genes = table["gene"][table["frequency"] >= STABLE].tolist()
    who = f"{listing(genes, 8)} {'is' if len(genes) == 1 else 'are'}" if genes else "No gene is"
    sentence = f"{who} chosen for {result.target} {_how_often(result)}."
    return Answer(
        data,
        result,
        "gene_stability",
        CONTENDERS[result.method],
        sentence,
        table,
        genes,
        lambda: bars(
            table.head(TOP), "frequency", "Share of resamples that chose the gene", truth
        ).update_xaxes(range=[0, 1.03], tickformat=".0%"),
    )


def _of_links(result: Stability, data: Dataset) -> Answer:
    """A link is an arrow if it pointed that way in most of the resamples that found it."""
    table, target = result.table, result.target
    edges = table.assign(kind=np.where(table["forward"] > table["frequency"] / 2, "directed", "undirected"))
    stable = edges[edges["frequency"] >= STABLE]
    nodes = linked_genes(edges, None)
    hops = None if len(nodes) <= SMALL_GRAPH else 2
    return Answer(
        data,
        result,
        "edge_stability",
        GRAPHS[result.method],
        f"Found {_how_often(result)}: {count(len(stable), 'link')}, of {len(edges):,} that were ever found.",
        table,
        linked_genes(stable, target),
        lambda: graph_figure(visible(nodes, stable, target, hops), stable, target),
        nodes,
        edges,
    )


def _how_often(result: Stability) -> str:
    return f"in at least {STABLE:.0%} of {count(result.parameters['resamples'], 'resample')}"
