"""The picture on the Causal graph page: how it is coloured, and where its nodes stay."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import networkx as nx
import pandas as pd
import streamlit as st

from mbcore.association.card import closest_genes
from mbcore.core.methods.graphs import ALPHA
from mbcore.core.text import count
from mbcore.evaluation import GraphScore, compare_graphs
from mbcore.export.answer import Answer
from mbcore.export.answers.graph import with_modules
from mbcore.figures import theme
from mbcore.figures.graph import MOST_MODULES, SMALL_GRAPH, graph_figure, modules_figure, visible
from mbcore.figures.layout import Places, arrange
from mbcore.ui.graph.cuts import Cuts, Shown
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import data_state, session
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart, notes
from mbcore.ui.widgets.controls import set_control
from mbcore.ui.widgets.pathways import pathways

_MOST_EDGES = 20_000
_ZOOM_LABELS = Path(__file__).with_name("zoom_labels.html")


@dataclass
class _Layout:
    """Where the genes were last drawn, and for which part of which graph."""

    view: object = None
    places: Places = field(default_factory=dict)

    def forget(self) -> None:
        self.places = {}


def draw(study: Study, shown: Shown, cuts: Cuts) -> Answer:
    """Draw what is shown, and return its answer with that picture, so that downloads match the screen."""
    answer, centre = shown.answer, shown.centre
    if shown.modules and not shown.module:
        return _draw_modules(answer, shown.modules)
    drawn, remarks = _against_truth(answer, cuts.scored)
    if centre and cuts.hops and answer.table.empty:
        drawn = _with_explained(study, drawn, centre, answer.result.parameters.get("alpha", ALPHA.default))
    network = visible(answer.nodes, drawn, centre, None)
    if network.number_of_edges() > _MOST_EDGES:
        st.info("There are too many links to draw. Show the modules, or the links around one gene.")
        return answer
    view = (study.key, centre, cuts.hops, shown.module) if answer.only else study.data.genes
    figure = partial(graph_figure, network, drawn, centre, _places(network, view))
    large = len(network) > SMALL_GRAPH
    if shown.module:
        st.button("All modules", icon=":material/arrow_back:", on_click=_close_module)
    chart(figure(), "graph", clickable=True, wheel=large)
    if large:
        st.html(_ZOOM_LABELS, unsafe_allow_javascript=True)
    _key_to_the_picture(answer, large)
    notes(remarks)
    if answer.only and len(answer.table):
        pathways(study, "graph", {"The genes shown": answer.nodes})
    return replace(answer, figure=figure)


def _draw_modules(answer: Answer, modules: dict[str, list[str]]) -> Answer:
    def open_module(names: list[str]) -> None:
        set_control("module", names[0])
        session().cards_opened += 1  # clears the chart's selection

    figure = partial(modules_figure, modules, answer.table)
    chart(figure(), "graph", clickable=True, on_click=open_module)
    largest = f", of which the {MOST_MODULES} largest are drawn" if len(modules) > MOST_MODULES else ""
    st.caption(
        f"The linked genes fall into {count(len(modules), 'module')}{largest}. Each is named after its most "
        "linked gene. Click one to open it, or centre on a gene to open its module."
    )
    return replace(with_modules(answer, modules), figure=figure)


def _close_module() -> None:
    for name in ("module", "centre"):
        set_control(name, "")


def _against_truth(answer: Answer, scored: bool) -> tuple[pd.DataFrame, list[str]]:
    """The edges to draw, and notes."""
    truth = answer.data.truth
    partial_truth = truth is not None and truth.graph.get("partial")
    if truth is None or (partial_truth and not scored):
        return answer.table, []
    score = compare_graphs(answer.table, truth, answer.nodes)
    _say_score(score, bool(answer.only))
    if not scored:
        return answer.table, score.notes
    drawn = score.edges.merge(answer.table, "left", ["source", "target", "kind"])
    # A regulator's hundreds of known genes would fill the view.
    return drawn[drawn["status"] != "missing"] if partial_truth else drawn, score.notes


def _with_explained(study: Study, drawn: pd.DataFrame, centre: str, alpha: float) -> pd.DataFrame:
    """For a gene left without links: those that it had before other genes were allowed for."""
    near = study.run("closest", closest_genes, doing="Looking around", gene=centre, alpha=alpha)
    if not near:
        return drawn
    st.markdown(
        f"These genes are the most correlated with {plain(centre)}. "
        "Click the dot on a line to see why it did not hold up."
    )
    return pd.concat([drawn, pd.DataFrame({"source": centre, "target": near, "kind": "explained"})])


def _places(network: nx.Graph, view: object) -> Places:
    layout = data_state(_Layout)
    if view != layout.view:
        layout.forget()
    layout.view, layout.places = view, arrange(network, layout.places)
    return layout.places


def _key_to_the_picture(answer: Answer, large: bool) -> None:
    lines = ["An arrow runs from a likely cause to its effect; a plain line has no known direction."]
    if answer.least_frequency is not None:
        lines.append("Thicker lines are more stable.")
    lines.append("Click a gene for its data, or the dot on a link for the reason.")
    if large and not theme.is_narrow():
        lines.append("Drag to pan, and zoom with the mouse wheel to see more names.")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(" ".join(lines))
        tidy = "Genes keep their places while you move a slider. This lays them out afresh."
        st.button("Tidy the layout", type="tertiary", help=tidy, on_click=data_state(_Layout).forget)


def _say_score(score: GraphScore, in_part: bool) -> None:
    tally: pd.Series = score.edges["status"].value_counts()
    words = {
        "right": "right",
        "unoriented": "right with an unproven direction",
        "reversed": "reversed",
        "extra": "extra",
        "missing": "missing",
    }
    counts = ", ".join(f"{tally.get(status, 0):,} {word}" for status, word in words.items())
    meaning = (
        f"SHD, the number of errors, is {score.shd:,}. {score.tpr:.0%} of the true links were found (TPR), "
        f"and {score.fpr:.2%} of the unlinked pairs were linked (FPR). An unproven direction is that of "
        "a true link with no arrow, or with a true one that no such data could settle."
    )
    among = ", among these genes" if in_part else ""
    st.markdown(f"**Against the known graph{among}:** {counts}.", help=meaning)
