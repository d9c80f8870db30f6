"""Every gene in order of how closely it is tied to the target."""

from typing import Any

import streamlit as st

from mbcore.association.card import levels_by_target
from mbcore.blankets.recovery import SAMPLES_FOR_EXCCD
from mbcore.core.methods.rankers import EPSILON, RANKERS
from mbcore.evaluation import mean_rank
from mbcore.export.answer import TOP, known_blanket, present
from mbcore.figures.ranking import heat_map, rank_paths
from mbcore.rankers import Ranking, epsilon_path, rank
from mbcore.ui.card.dialog import show_card
from mbcore.ui.frame import study_sidebar
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart, id_notes, notes
from mbcore.ui.widgets.controls import method_control, parameter_control, switch, view_control
from mbcore.ui.widgets.downloads import lead_with
from mbcore.ui.widgets.tables import searchable_table

SHOWN = ["rank", "gene", "gain", "highest", "difference", "correlation", "score", "estimated"]
_MOST_PATHS = 8


def show() -> None:
    study = study_sidebar()
    options = _options(study)
    ranking = study.require("rank", rank, doing="Ranking the genes", **options)
    answer, leaders = present(ranking, study.data), ranking.table["gene"].head(TOP).tolist()
    lead_with(answer, "ranking")

    offered = ["Top genes", "Heat map"]
    if ranking.method == "exccd":
        offered.append("Ranks across ε")
    view = view_control("ranking_view", offered)
    if view == "Top genes":
        chart(answer.figure(), "ranking", clickable=True)
    elif view == "Ranks across ε":
        _across_epsilon(study, ranking, leaders)
    elif study.target:
        chart(heat_map(*levels_by_target(study.data, leaders, study.target)), "ranking", clickable=True)

    notes(_remarks(study, ranking, leaders))
    shown = answer.table.filter(SHOWN)
    searchable_table(shown if shown["estimated"].any() else shown.drop(columns="estimated"), "ranking")
    show_card(study)
    study.look_ahead("rank", rank, EPSILON, **options)


def _options(study: Study) -> dict[str, Any]:
    """The keyword arguments of `rank`, from the sidebar."""
    if study.has_few_samples():
        st.sidebar.caption("With so few samples each gene is ranked alone, so there is no method to choose.")
        return {}
    with st.sidebar:
        method = method_control("ranker", RANKERS)
        smooths = EPSILON in method.parameters
        epsilon = parameter_control(EPSILON, disabled=not smooths)
        if not smooths:
            st.caption(f"ε steadies the prediction that ExcCD makes. {method.label} makes none, so ε is off.")
        with st.expander("More settings"):
            if switch("cv", "Choose ε by cross-validation", disabled=not smooths):
                epsilon = "cv"
            options = {each.name: parameter_control(each) for each in method.parameters if each != EPSILON}
    if smooths:
        options["epsilon"] = epsilon
    return {"method": method.name, **options}


def _across_epsilon(study: Study, ranking: Ranking, leaders: list[str]) -> None:
    kernel, epsilon = ranking.parameters["kernel"], ranking.parameters["epsilon"]
    path = study.run("epsilons", epsilon_path, doing="Ranking at each ε", kernel=kernel)
    if path is not None:
        chart(rank_paths(path, leaders[:_MOST_PATHS], epsilon), "ranking", clickable=True)
        st.caption("A flat line is a gene whose rank does not depend on the smoothing.")


def _remarks(study: Study, ranking: Ranking, leaders: list[str]) -> list[str]:
    lines = ["Click a gene to see its data."]
    if truth := known_blanket(study.data, study.target_name):
        place = mean_rank(ranking.table["gene"], truth)
        lines.append(f"Mean rank of the true blanket: {place:.2f}; 1 is perfect.")
    lines += [*ranking.notes, *id_notes(leaders)]
    samples = ranking.effective_samples
    if EPSILON.name in ranking.parameters and samples < SAMPLES_FOR_EXCCD:
        lines.append(f"ExcCD needs several hundred samples to beat IncD. With {samples}, look at both.")
    return lines
