"""A graph, and the effects that it implies, as answers."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from mbcore.core.methods.graphs import GRAPHS, IDA, PC
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.evaluation.stable_effects import Influence
from mbcore.export.answer import TOP, Answer, present
from mbcore.export.columns import SHARE, Column
from mbcore.figures.graph import SMALL_GRAPH, alpha_figure, graph_figure, influence_figure, visible
from mbcore.graphs import Graph

_PATH_COLUMNS = {
    "alpha": Column("Significance level α", form="%g"),
    "edges": Column("Links found"),
    "shd": Column("Errors (SHD)", "Wrong, missing or misdirected links."),
    "tpr": Column("True links found", form=SHARE),
    "fpr": Column("Unlinked pairs linked", form=SHARE),
    "complete": Column("Search finished"),
}


class Part(NamedTuple):
    genes: list[str]
    where: str  # such as "within 2 links of lacZ"


def neighbourhood(graph: Graph, centre: str, hops: int) -> Part:
    return Part(sorted(visible([], graph.edges, centre, hops)), f"within {count(hops, 'link')} of {centre}")


@present.register
def _graph(result: Graph, data: Dataset) -> Answer:
    return graph_answer(result, data, result.target)


def graph_answer(
    graph: Graph, data: Dataset, centre: str | None, part: Part | None = None, least: float | None = None
) -> Answer:
    """The graph, or that `part` of it. `least` is the frequency at which it was cut, if it was resampled."""
    nodes, edges = graph.nodes, graph.edges
    if part:
        nodes, edges = part.genes, edges[edges[["source", "target"]].isin(part.genes).all(axis=1)]
    hops = None if part or len(nodes) <= SMALL_GRAPH else 2
    centre = centre if centre in nodes else None
    return Answer(
        data,
        graph,
        "pc" if graph.method == PC.name else "graph",
        GRAPHS[graph.method],
        _sentence(graph, nodes, edges, centre, part, least),
        edges,
        [gene for gene in nodes if gene != centre] if part else linked_genes(edges, centre),
        lambda: graph_figure(visible(nodes, edges, centre, hops), edges, centre),
        nodes,
        edges,
        least_frequency=least,
        only={"source": nodes, "target": nodes} if part else {},
    )


def with_modules(answer: Answer, modules: dict[str, list[str]]) -> Answer:
    rows = [(name, gene) for name, genes in modules.items() for gene in genes]
    edges = "result.edges" if answer.least_frequency is None else "edges"
    return replace(
        answer,
        more={"Modules": pd.DataFrame(rows, columns=["module", "gene"])},
        more_code=[f"print(mbcore.graphs.modules({edges}))"],
        columns={"module": Column("Module", "Named after its most linked gene.")},
    )


def with_alpha_path(answer: Answer, path: pd.DataFrame) -> Answer:
    """A PC graph's answer, pictured by its `alpha_path`."""
    return replace(
        answer,
        figure=partial(alpha_figure, path, answer.result.parameters["alpha"]),
        more={"Links at each α": path},
        more_code=[
            "settings = {name: value for name, value in result.parameters.items() if name != 'alpha'}",
            f"print(mbcore.alpha_path(data, {path['alpha'].tolist()}, target=result.outcome, **settings))",
        ],
        columns=_PATH_COLUMNS,
    )


def _sentence(
    graph: Graph,
    nodes: list[str],
    edges: pd.DataFrame,
    centre: str | None,
    part: Part | None,
    least: float | None,
) -> str:
    where = f"{count(len(nodes), 'variable')} {part.where}" if part else count(len(nodes), "variable")
    if graph.few:
        pairs = count(len(edges), "pair")
        kept = f"Among {where}, {GRAPHS[graph.method].label} keeps {pairs} for varying together."
        return f"{count(graph.samples, 'sample')} cannot show direct links. {kept}"
    if centre and nodes == [centre]:
        steady = f" in at least {least:.0%} of resamples" if least else ""
        beyond = " once hidden factors are removed" if graph.factors else ""
        return f"{GRAPHS[graph.method].label} finds no direct link of {centre}{steady}{beyond}."
    sentence = f"{GRAPHS[graph.method].label} finds {count(len(edges), 'direct link')} among {where}"
    if least:
        sentence += f" in at least {least:.0%} of resamples"
    arrows = (edges["kind"] == "directed").sum()
    sentence += f", {f'{arrows:,}' if arrows else 'none'} with a direction." if len(edges) else "."
    if centre:
        sentence += f" {centre} is linked to {listing(linked_genes(edges, centre)) or 'none of them'}."
    if not graph.complete:
        sentence += " The search was cut short, so some links may be indirect."
    return sentence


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
