"""The sections around the picture on the Causal graph page."""

from typing import Any

import streamlit as st

from mbcore.core.methods.graphs import ALPHA
from mbcore.data.dataset import Dataset
from mbcore.evaluation import alpha_path, influence
from mbcore.export.answer import CAUTION, Answer, present
from mbcore.export.answers.graph import with_alpha_path
from mbcore.graphs import Graph
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart, notes
from mbcore.ui.widgets.controls import gene_control
from mbcore.ui.widgets.tables import searchable_table

_MANY_GENES = 1000  # beyond this the loosest α takes longer than all the others together


def links(answer: Answer) -> None:
    if len(answer.table):
        st.markdown("**Priority list:** the links with the strongest evidence come first.")
        searchable_table(answer.table, "links", opens=("source", "target"), data=answer.data)


def alphas(study: Study, answer: Answer, options: dict[str, Any]) -> Answer:
    steps = [step for step in ALPHA.steps if len(study.data.genes) <= _MANY_GENES or step <= 0.01]
    others = {name: value for name, value in options.items() if name not in ("alpha", "method")}
    path = study.run(
        "pc/alphas", alpha_path, doing="Learning the graph at each α", long=True, alphas=steps, **others
    )
    if path is None:
        return answer
    answer = with_alpha_path(answer, path)
    chart(answer.figure(), "graph")
    st.caption("Each point is a full run of PC, and counts all its links. The dotted line is your α.")
    return answer


def effects(study: Study, options: dict[str, Any]) -> Answer | None:
    found = study.run("graph/influence", influence, doing="Estimating effects", long=True, **options)
    if found is None:
        return None
    answer = present(found, study.data)
    chart(answer.figure(), "graph", clickable=True)
    st.caption(
        "Each line spans what raising the gene by one unit could do to the target, over all the ways that "
        "the undirected links could point; one that touches zero may be no effect. "
        "The most stable come first."
    )
    notes([*found.notes, CAUTION])
    searchable_table(answer.table.drop(columns="strength"), "effects", data=study.data)
    return answer


def why(graph: Graph, data: Dataset) -> None:
    left, right = st.columns(2)
    with left:
        first = gene_control("why_a", "One gene", graph.nodes, data=data)
    with right:
        second = gene_control("why_b", "Another gene", graph.nodes, data=data)
    if first and second and first != second:
        st.markdown(plain(graph.why(first, second)))
