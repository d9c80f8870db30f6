"""A result as people meet it, on a page or in a file: a sentence, a picture and a table."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial, singledispatch

import pandas as pd
import plotly.graph_objects as go

from mbcore.association.card import with_direction
from mbcore.blankets import Blanket, true_blanket
from mbcore.core.errors import DataError
from mbcore.core.methods.blankets import BLANKETS
from mbcore.core.methods.declaration import Method
from mbcore.core.methods.graphs import IDA, PC
from mbcore.core.methods.rankers import MODERATED, RANKERS
from mbcore.core.result import Result
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.evaluation.stable_effects import Influence
from mbcore.figures.blanket import blanket_edges, blanket_figure
from mbcore.figures.graph import SMALL_GRAPH, graph_figure, influence_figure, visible
from mbcore.figures.ranking import bars
from mbcore.graphs import Graph
from mbcore.rankers import Ranking

TOP = 20  # genes in a ranking's chart
_SAMPLES_FOR_SIGNAL = 30  # below this its test misses even plain effects
CAUTION = (
    "Observational data can suggest causes but not prove them: something unmeasured can mimic a direct link, "
    "so confirm with an experiment."
)


@dataclass(frozen=True, eq=False)
class Answer:
    data: Dataset
    result: Result
    function: str  # the public function that gave the result
    method: Method
    sentence: str
    table: pd.DataFrame
    genes: list[str]  # to paste into an enrichment tool
    figure: Callable[[], go.Figure]  # drawn only when wanted
    nodes: list[str] = field(default_factory=list)
    edges: pd.DataFrame | None = None
    more: dict[str, pd.DataFrame] = field(default_factory=dict)  # further tables, by title
    least_support: float | None = None  # set if a graph was resampled, and cut at this support


@singledispatch
def present(result: object, data: Dataset) -> Answer:
    raise DataError(
        f"Only results of rank, blanket, pc and influence can be saved, not a {type(result).__name__}."
    )


@present.register
def _ranking(result: Ranking, data: Dataset) -> Answer:
    method, truth = RANKERS.get(result.method, MODERATED), known_blanket(data, result.target)
    table = _directed(result, data)
    sentence = f"{method.label} ranks {listing(table['gene'].head(3))} highest for {result.target}."
    if result.signal >= 0.05 and result.effective_samples < _SAMPLES_FOR_SIGNAL:
        sentence += " With so few samples, this order may be partly chance."
    elif result.signal >= 0.05:
        sentence += " No single gene is linked to it beyond chance, so this order may be noise."
    title = "Moderated F statistic" if method is MODERATED else f"{method.label} importance for the target"
    return Answer(
        data,
        result,
        "rank",
        method,
        sentence,
        table,
        table["gene"].head(100).tolist(),
        lambda: bars(table.head(TOP), "gain", title, truth),
    )


@present.register
def _blanket(result: Blanket, data: Dataset) -> Answer:
    method, members, target = BLANKETS[result.method], result.members, str(result.target)
    if not members:
        sentence = f"No gene could be tied directly to {target} in {count(result.samples, 'sample')}."
    elif method.wraps in RANKERS.values():
        sentence = f"The top {len(members)} for {target} by {method.label}: {listing(members, 8)}."
    else:
        sentence = (
            f"The Markov blanket of {target} has {count(len(members), 'member')}: {listing(members, 8)}."
        )
    more = {"Near misses": result.near_misses, "Stand-ins": result.stand_ins}
    return Answer(
        data,
        result,
        "blanket",
        method,
        sentence,
        _directed(result, data),
        members,
        lambda: blanket_figure(result, known_blanket(data, target)),
        [target, *members],
        blanket_edges(result),
        {title: table for title, table in more.items() if len(table)},
    )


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


def _directed(result: Ranking | Blanket, data: Dataset) -> pd.DataFrame:
    return with_direction(result.table, data, result.outcome or str(result.target))


def linked_genes(edges: pd.DataFrame, target: str | None) -> list[str]:
    """The target's neighbours or, without a target, every gene that has a link."""
    if target:
        edges = edges[(edges["source"] == target) | (edges["target"] == target)]
    return sorted({*edges["source"], *edges["target"]} - {target})


def known_blanket(data: Dataset, target: str | None) -> list[str] | None:
    """The true blanket among the genes analysed, where the true graph is known in full."""
    if data.truth is None or data.truth.graph.get("partial") or target is None or target not in data.truth:
        return None
    return [gene for gene in true_blanket(data.truth, target) if gene in data.frame.columns]
