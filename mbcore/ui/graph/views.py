"""The sections around the picture on the Causal graph page."""

from typing import Any

import streamlit as st

from mbcore.core.methods.graphs import ALPHA
from mbcore.evaluation import alpha_path, influence
from mbcore.export.answer import Answer, present
from mbcore.figures.graph import alpha_figure
from mbcore.graphs import Graph
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart
from mbcore.ui.widgets.controls import gene_control
from mbcore.ui.widgets.tables import searchable_table

_MANY_GENES = 1000  # beyond this the loosest α takes longer than all the others together


def rows(answer: Answer) -> None:
    if answer.edges is None:
        searchable_table(answer.table.drop(columns="strength"), "effects")
    elif len(answer.edges):
        st.markdown("**Priority list:** the links with the strongest evidence come first.")
        searchable_table(
            answer.edges.sort_values("p_value", kind="stable"), "links", opens=("source", "target")
        )


def alphas(study: Study, options: dict[str, Any]) -> None:
    steps = [step for step in ALPHA.steps if len(study.data.genes) <= _MANY_GENES or step <= 0.01]
    others = {name: value for name, value in options.items() if name != "alpha"}
    path = study.run(
        "pc/alphas", alpha_path, doing="Learning the graph at each α", long=True, alphas=steps, **others
    )
    if path is not None:
        chart(alpha_figure(path, options["alpha"]), "graph")
        st.caption("Each point is a full run of PC. The dotted line is your α.")


def effects(study: Study, options: dict[str, Any]) -> Answer | None:
    whole = options | {"around": None}
    found = study.run("pc/influence", influence, doing="Estimating effects", long=True, **whole)
    if found is None:
        return None
    answer = present(found, study.data)
    chart(answer.figure(), "graph", clickable=True)
    st.caption(
        "Each line spans what raising the gene by one unit could do to the target, over all the ways that "
        "the undirected links could point; one that touches zero may be no effect. "
        "The most stable come first."
    )
    return answer


def why(graph: Graph) -> None:
    left, right = st.columns(2)
    with left:
        first = gene_control("why_a", "One gene", graph.nodes)
    with right:
        second = gene_control("why_b", "Another gene", graph.nodes)
    if first and second and first != second:
        st.markdown(plain(graph.why(first, second)))
