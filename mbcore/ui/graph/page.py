"""Direct links among all the genes, and the links from regulators."""

from typing import Any

import streamlit as st

from mbcore.core.methods.declaration import Method
from mbcore.core.methods.graphs import ALPHA, PC
from mbcore.export.answer import CAUTION, Answer
from mbcore.graphs import graph
from mbcore.graphs.regulation import FEWEST_GENES
from mbcore.ui.card.dialog import show_card
from mbcore.ui.frame import link_button, refusals, study_sidebar
from mbcore.ui.graph import network, regulation, views
from mbcore.ui.graph.cuts import Cuts
from mbcore.ui.graph.knowledge import knowledge_editor, knowledge_notes
from mbcore.ui.graph.search import (
    further_options,
    learned_graph,
    method_choice,
    ranked_methods,
    reach_options,
    wanted_method,
)
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import headline, notes
from mbcore.ui.widgets.controls import parameter_control, view_control
from mbcore.ui.widgets.downloads import lead_with

_GRAPH, _ALPHAS, _INFLUENCE, _REGULATORS = "Graph", "Links and α", "Influence on the target", "Regulators"
_MOST_FOR_FEW_SAMPLES = 36  # genes


def show() -> None:
    study = study_sidebar(needs_target=False)
    with refusals():
        measured = study.is_measured()
        heading, offered = st.container(), [_GRAPH]
        methods = ranked_methods(study, measured)
        if wanted_method(methods) is PC:
            offered.append(_ALPHAS)
        if measured and study.target:
            offered.append(_INFLUENCE)
        if measured and len(study.data.genes) >= FEWEST_GENES:
            offered.append(_REGULATORS)
        view = view_control("graph_view", offered) if len(offered) > 1 else _GRAPH
        if view == _REGULATORS:
            _lead(heading, regulation.show(study))
            show_card(study)
        else:
            _graph_views(study, methods, view, heading)


def _graph_views(study: Study, methods: dict[str, Method], view: str, heading: Any) -> None:
    if len(study.data.genes) > _MOST_FOR_FEW_SAMPLES and study.has_few_samples():
        with heading:
            headline("There are too few samples for a graph of so many genes.")
        notes(["Many pairs would vary together by chance. For a few genes, use Data → Preparation."])
        link_button("Rank the genes instead", "Ranked genes")
        return
    with st.sidebar:
        method = method_choice(methods)
        options = {"method": method.name} | ({"alpha": parameter_control(ALPHA)} if method is PC else {})
        cuts_place, more = st.container(), st.expander("More settings")
        with cuts_place:
            cuts = None if view == _INFLUENCE else Cuts.from_controls(study, more)
        with more:
            options |= further_options(method)
            options |= reach_options(study, cuts.centre, cuts.hops) if cuts else {}
    results, questions = st.container(), st.container()
    with st.expander("What you already know: required and forbidden arrows"):
        options |= knowledge_editor(study)
    rows = st.container()

    with results, refusals():
        if cuts is None:
            _lead(heading, views.effects(study, options))
            show_card(study)
            return
        shown = cuts.apply(study, learned_graph(study, options), options)
        answer = (
            network.draw(study, shown, cuts) if view == _GRAPH else views.alphas(study, shown.answer, options)
        )
        _lead(heading, answer)
        notes([*knowledge_notes(options), *answer.result.notes, CAUTION])
        with questions.expander("Why are two genes linked, or not?"):
            views.why(shown.graph, study.data)
        with rows:
            views.links(answer)
        show_card(study, shown.graph)
        study.look_ahead("graph", graph, ALPHA, **options)


def _lead(heading: Any, answer: Answer | None) -> None:
    if answer:
        with heading:
            lead_with(answer, "graph")
