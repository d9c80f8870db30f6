"""A graph, and the effects that it implies, as answers."""

from functools import partial

import pandas as pd

from mbcore.core.methods.graphs import IDA, PC
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.evaluation.stable_effects import Influence
from mbcore.export.answer import TOP, Answer, present
from mbcore.figures.graph import SMALL_GRAPH, graph_figure, influence_figure, visible
from mbcore.graphs import Graph


@present.register
def _graph(result: Graph, data: Dataset) -> Answer:
    nodes, edges, target = list(result.nodes), result.edges, result.target
    arrows = int((edges["kind"] == "directed").sum())
    sentence = f"PC finds {count(len(edges), 'direct link')} among {count(len(nodes), 'variable')}"
    sentence += f", {arrows:,} with a direction." if len(edges) else "."
    genes = linked_genes(edges, target)
    if target:
        sentence += f" {target} is linked to {listing(genes) or 'none of them'}."
    if result.few:
        sentence = (
            f"{count(result.samples, 'sample')} cannot show direct links. "
            f"Among {len(nodes):,} variables, {count(len(edges), 'pair varies', 'pairs vary')} together."
        )
    elif not result.complete:
        sentence += " The search was cut short, so some links may be indirect."
    hops = None if len(nodes) <= SMALL_GRAPH else 2
    return Answer(
        data,
        result,
        "pc",
        PC,
        sentence,
        edges,
        genes,
        lambda: graph_figure(visible(nodes, edges, target, hops), edges, target),
        nodes,
        edges,
    )


@present.register
def _influence(result: Influence, data: Dataset) -> Answer:
    target, genes = str(result.target), result.candidates
    sentence = f"The stable candidates for changing {target}: {listing(genes, 8)}."
    sentence = sentence if genes else f"No gene has a stable effect on {target}."
    figure = partial(influence_figure, result.table.head(TOP), target)
    return Answer(data, result, "influence", IDA, sentence, result.table, genes, figure)


def linked_genes(edges: pd.DataFrame, target: str | None) -> list[str]:
    """The target's neighbours or, without a target, every gene that has a link."""
    if target:
        edges = edges[(edges["source"] == target) | (edges["target"] == target)]
    return sorted({*edges["source"], *edges["target"]} - {target})
