"""Direct links among all the genes, learned by PC."""

import streamlit as st

from mbcore.core.methods.graphs import ALPHA, MAX_DEPTH, TEST
from mbcore.export.answer import CAUTION, present
from mbcore.graphs import pc
from mbcore.ui.card.dialog import show_card
from mbcore.ui.frame import refusals, study_sidebar
from mbcore.ui.graph import views
from mbcore.ui.graph.knowledge import knowledge_editor, knowledge_notes
from mbcore.ui.graph.network import NetworkView
from mbcore.ui.graph.search import confirm_long_search, narrowed, reach_control
from mbcore.ui.widgets.answers import notes
from mbcore.ui.widgets.controls import parameter_control, view_control
from mbcore.ui.widgets.downloads import lead_with


def show() -> None:
    study, remarks = narrowed(study_sidebar(needs_target=False))
    with st.sidebar:
        options = {"alpha": parameter_control(ALPHA)}
        network = NetworkView.from_controls(study)
        with st.expander("More settings"):
            options |= {each.name: parameter_control(each) for each in (TEST, MAX_DEPTH)}
            options["around"] = reach_control(study)
    results, questions = st.container(), st.container()
    with st.expander("What you already know: required and forbidden arrows"):
        options |= knowledge_editor(study)
    rows = st.container()

    with results, refusals():
        confirm_long_search(study, options)
        graph = study.require("pc", pc, doing="Learning the graph", **options)
        heading, answer = st.container(), present(graph, study.data)
        offered = ["Graph", "Links and α"]
        if study.target and graph.test != "g2":
            offered.append("Influence on the target")
        view = view_control("graph_view", offered)
        with refusals():
            if view == "Graph":
                answer = network.draw(answer, options)
            elif view == "Links and α":
                views.alphas(study, options)
            else:
                answer = views.effects(study, options) or answer
        with heading:
            lead_with(answer, "graph")
        notes([*remarks, *knowledge_notes(options), *answer.result.notes, CAUTION])
        with questions.expander("Why are two genes linked, or not?"):
            views.why(graph)
        with rows:
            views.rows(answer)
        show_card(study, graph)
        study.look_ahead("pc", pc, ALPHA, **options)
