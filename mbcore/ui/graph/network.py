"""The picture on the Causal graph page: which part is shown, how it is coloured, and where nodes stay."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd
import streamlit as st

from mbcore.association.card import closest_genes
from mbcore.evaluation import GraphScore, compare_graphs, edge_stability
from mbcore.evaluation.resampling import with_support
from mbcore.export.answer import Answer
from mbcore.export.answers.graph import linked_genes
from mbcore.figures.graph import SMALL_GRAPH, graph_figure, visible
from mbcore.figures.layout import Places, arrange
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.job_board import job_board
from mbcore.ui.runtime.session import data_state
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart, notes
from mbcore.ui.widgets.controls import control, gene_control, switch
from mbcore.ui.widgets.pathways import pathways

_HOPS = {0: "The whole graph", 1: "Direct neighbours", 2: "Within 2 links", 3: "Within 3 links"}
_FREQUENCIES = [step / 10 for step in range(11)]
_STABILITY = "pc/stability"
_MOST_EDGES = 20_000
_ZOOM_LABELS = Path(__file__).with_name("zoom_labels.html")


@dataclass
class _Layout:
    """Where the genes were last drawn, and for which part of which graph."""

    view: object = None
    places: Places = field(default_factory=dict)

    def forget(self) -> None:
        self.places = {}


@dataclass(frozen=True)
class NetworkView:
    study: Study
    centre: str | None
    hops: int
    scored: bool  # colour the edges against the known graph
    least_frequency: float | None  # None: no resampling

    @classmethod
    def from_controls(cls, study: Study) -> "NetworkView":
        data, small = study.data, len(study.data.genes) <= SMALL_GRAPH
        hops = control(st.selectbox, "hops", "Show", list(_HOPS), 0 if small else 2, format_func=_HOPS.get)
        centre = (
            gene_control("centre", "Centre on a gene", study.variables, "The target", data)
            or study.target_name
        )
        scored = data.truth is not None and switch(
            "score", "Colour by the known graph", not data.truth.graph.get("partial")
        )
        least_frequency = None
        if switch("stable", "Check stability", help="Learns the graph again on 100 subsets of the samples."):
            meaning = "Hides links that were found in a smaller share of the subsets."
            looks = {"format_func": "{:.0%}".format, "help": meaning}
            least_frequency = control(
                st.select_slider, "frequency", "Least frequency", _FREQUENCIES, 0.0, **looks
            )
        return cls(study, centre, hops, scored, least_frequency)

    def draw(self, answer: Answer, options: dict[str, Any]) -> Answer:
        """Draw the graph, and return the answer as drawn, so that downloads match the screen."""
        answer = self._resampled(answer, options)
        drawn, remarks = self._against_truth(answer)
        centre = self.centre if self.centre in answer.nodes else None
        if centre and self.hops and centre not in answer.table[["source", "target"]].to_numpy():
            drawn = self._with_explained(drawn, centre, options["alpha"])
        shown = visible(answer.nodes, drawn, centre, self.hops)
        if shown.number_of_edges() > _MOST_EDGES:
            st.info("There are too many links to draw. Show fewer steps around one gene, or lower α.")
            return answer
        figure, large = graph_figure(shown, drawn, centre, self._places(shown)), len(shown) > SMALL_GRAPH
        chart(figure, "graph", clickable=True, wheel=large)
        if large:
            st.html(_ZOOM_LABELS, unsafe_allow_javascript=True)
        _key_to_the_picture(answer, large)
        notes(remarks)
        if centre and self.hops:
            pathways(self.study, "graph", {f"The genes around {centre}": list(shown)})
        return replace(answer, figure=lambda: figure)

    def _resampled(self, answer: Answer, options: dict[str, Any]) -> Answer:
        if (least := self.least_frequency) is None:
            job_board().drop(_STABILITY)
            return answer
        stable = self.study.run(_STABILITY, edge_stability, doing="Resampling", long=True, **options)
        if stable is None:
            return answer
        edges = with_support(answer.table, stable)
        edges = edges[edges["frequency"] >= least]
        kept = f" Shown are the {len(edges):,} found in at least {least:.0%} of resamples." if least else ""
        genes = linked_genes(edges, answer.result.target)
        return replace(
            answer,
            sentence=answer.sentence + kept,
            table=edges,
            edges=edges,
            genes=genes,
            least_frequency=least,
        )

    def _against_truth(self, answer: Answer) -> tuple[pd.DataFrame, list[str]]:
        """The edges to draw, and notes."""
        truth = self.study.data.truth
        partial_truth = truth is not None and truth.graph.get("partial")
        if truth is None or (partial_truth and not self.scored):
            return answer.table, []
        score = compare_graphs(answer.table, truth, answer.nodes)
        _say_score(score)
        if not self.scored:
            return answer.table, score.notes
        drawn = score.edges.merge(answer.table, "left", ["source", "target", "kind"])
        # A regulator's hundreds of known genes would fill the view.
        return drawn[drawn["status"] != "missing"] if partial_truth else drawn, score.notes

    def _with_explained(self, drawn: pd.DataFrame, centre: str, alpha: float) -> pd.DataFrame:
        """For a gene left without links: those that it had before other genes were allowed for."""
        near = self.study.run("closest", closest_genes, doing="Looking around", gene=centre, alpha=alpha)
        already = visible([], drawn, centre, 1)
        if not (near := [gene for gene in near or () if gene not in already]):
            return drawn
        st.markdown(
            f"No link of {plain(centre)} held up. These genes are the most correlated with it: "
            "click the dot on a line to see why, or raise α."
        )
        return pd.concat([drawn, pd.DataFrame({"source": centre, "target": near, "kind": "explained"})])

    def _places(self, shown: nx.Graph) -> Places:
        layout = data_state(_Layout)
        view: object = self.study.data.genes
        if self.hops and self.centre:
            view = self.study.key, self.centre, self.hops
        if view != layout.view:
            layout.forget()
        layout.view, layout.places = view, arrange(shown, layout.places)
        return layout.places


def _key_to_the_picture(answer: Answer, large: bool) -> None:
    lines = ["An arrow runs from a likely cause to its effect; a plain line has no known direction."]
    if answer.least_frequency is not None:
        lines.append("Thicker lines are more stable.")
    lines.append("Click a gene for its data, or the dot on a link for the reason.")
    zoom = "the mouse wheel to see more names" if large else "the buttons at the top right"
    lines.append(f"Drag to pan, and zoom with {zoom}.")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(" ".join(lines))
        tidy = "Genes keep their places while you move a slider. This lays them out afresh."
        st.button("Tidy the layout", type="tertiary", help=tidy, on_click=data_state(_Layout).forget)


def _say_score(score: GraphScore) -> None:
    tally: pd.Series = score.edges["status"].value_counts()
    words = {
        "right": "right",
        "unoriented": "right but for the arrow",
        "reversed": "reversed",
        "extra": "extra",
        "missing": "missing",
    }
    counts = ", ".join(f"{tally.get(status, 0):,} {word}" for status, word in words.items())
    meaning = (
        f"SHD, the number of errors, is {score.shd:,}. {score.tpr:.0%} of the true links were found (TPR), "
        f"and {score.fpr:.2%} of the unlinked pairs were linked (FPR)."
    )
    st.markdown(f"**Against the known graph:** {counts}.", help=meaning)
