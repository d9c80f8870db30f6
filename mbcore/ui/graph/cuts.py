"""From the learned graph to the one that is shown. Everything on the page is drawn from that one."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import streamlit as st

from mbcore.evaluation import edge_stability
from mbcore.evaluation.steady_graph import steady_graph
from mbcore.export.answer import Answer
from mbcore.export.answers.graph import Part, graph_answer, neighbourhood
from mbcore.figures.graph import SMALL_GRAPH
from mbcore.graphs import Graph, modules
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.job_board import job_board
from mbcore.ui.runtime.session import session, show_in_url
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.controls import control, gene_control, switch

_WHOLE, _MODULES = 0, -1
_SHOW = {
    _WHOLE: "The whole graph",
    _MODULES: "Modules",
    1: "Direct neighbours",
    2: "Within 2 links",
    3: "Within 3 links",
}
_FREQUENCIES = [step / 10 for step in range(11)]
_STABILITY = "graph/stability"


class Shown(NamedTuple):
    graph: Graph  # after the threshold; it says why
    answer: Answer  # after centring too
    centre: str | None
    modules: dict[str, list[str]]  # empty unless they were asked for
    module: str | None  # the open one


@dataclass(frozen=True)
class Cuts:
    picked: str | None  # the gene that the visitor chose to centre on
    centre: str | None
    show: int
    scored: bool  # colour the edges against the known graph
    least_frequency: float | None  # None: no resampling

    @property
    def hops(self) -> int:
        """How many links out from the centre are shown; 0 for all."""
        return max(self.show, 0) if self.centre else 0

    @classmethod
    def from_controls(cls, study: Study, more: Any) -> "Cuts":
        """The rarer controls go in the container `more`."""
        data = study.data
        above = st.container()
        with more if len(data.genes) <= SMALL_GRAPH else st.container():
            picked = gene_control("centre", "Centre on a gene", study.variables, "The target", data)
        centre = picked or study.target_name
        offered = [each for each in _SHOW if centre or each in (_WHOLE, _MODULES)]
        usual = _WHOLE if len(data.genes) <= SMALL_GRAPH else 2 if centre else _MODULES
        with above:
            show = control(st.selectbox, "hops", "Show", offered, usual, format_func=_SHOW.get)
        with more:
            scored = data.truth is not None and switch(
                "score", "Colour by the known graph", not data.truth.graph.get("partial")
            )
            return cls(picked, centre, show, scored, _least_frequency())

    def apply(self, study: Study, graph: Graph, options: dict[str, Any]) -> Shown:
        least = None
        if self.least_frequency is None:
            job_board().drop(_STABILITY)
        elif stability := study.run(_STABILITY, edge_stability, doing="Resampling", long=True, **options):
            least = self.least_frequency
            graph = steady_graph(graph, stability, least)
        centre, part, groups, module = self.centre if self.centre in graph.nodes else None, None, {}, None
        if self.centre and not centre:
            st.info(f"{plain(self.centre)} was set aside, so the whole graph is shown.")
        if self.show == _MODULES and len(graph.edges):
            groups = _modules(study, graph, options | {"least": least})
            if module := self._open_module(groups):
                part = Part(sorted(groups[module]), f"in the module of {module}")
        elif centre and self.hops:
            part = neighbourhood(graph, centre, self.hops)
        show_in_url("module", module)
        answer = graph_answer(graph, study.data, centre, part, least)
        return Shown(graph, answer, centre if centre in answer.nodes else None, groups, module)

    def _open_module(self, groups: dict[str, list[str]]) -> str | None:
        """It is remembered by a gene, which outlasts a change of the graph."""
        gene = self.picked or session().controls.get("module")
        return next((name for name, genes in groups.items() if gene in genes), None)


def _least_frequency() -> float | None:
    if not switch("stable", "Check stability", help="Learns the graph again on 100 subsets of the samples."):
        return None
    meaning = "Hides links that were found in a smaller share of the subsets."
    looks = {"format_func": "{:.0%}".format, "help": meaning}
    return control(st.select_slider, "frequency", "Least frequency", _FREQUENCIES, 0.0, **looks)


def _modules(study: Study, graph: Graph, settings: dict[str, Any]) -> dict[str, list[str]]:
    found = study.work_out("graph/modules", settings, lambda _: modules(graph.edges), doing="Finding modules")
    if found is None:
        st.stop()
    return {str(name): rows["gene"].tolist() for name, rows in found.groupby("module", sort=False)}
