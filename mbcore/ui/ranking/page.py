"""Every gene in order of how closely it is tied to the target, and how each differs on its own."""

from typing import Any

import streamlit as st

from mbcore.association import Differential, differential
from mbcore.association.card import levels_by_target
from mbcore.blankets import blanket
from mbcore.blankets.recovery import SAMPLES_FOR_EXCCD
from mbcore.core.methods.differential import FDR
from mbcore.core.methods.rankers import EPSILON, INCD, RANKERS
from mbcore.evaluation import mean_rank
from mbcore.export.answer import TOP, Answer, known_blanket
from mbcore.export.answers.differential import differential_answer, signed_files
from mbcore.export.answers.ranking import ranking_answer
from mbcore.figures.ranking import heat_map, rank_paths
from mbcore.rankers import Ranking, epsilon_path, rank
from mbcore.ui.card.dialog import show_card
from mbcore.ui.frame import study_sidebar
from mbcore.ui.runtime.session import session
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart, id_notes, notes
from mbcore.ui.widgets.controls import control, parameter_control, set_control, switch, view_control
from mbcore.ui.widgets.downloads import lead_with
from mbcore.ui.widgets.pathways import pathways
from mbcore.ui.widgets.tables import searchable_table

SHOWN = ["rank", "gene", "gain", "highest", "effect", "p_value", "fdr", "score", "estimated"]
TOP_GENES, VOLCANO, HEAT_MAP, ACROSS_EPSILON = "Top genes", "Volcano plot", "Heat map", "Ranks across ε"
_MOST_PATHS = 8


def show() -> None:
    study = study_sidebar()
    alone = study.require("differential", differential, doing="Testing each gene")
    has_effects = bool(alone.table["effect"].notna().any())
    if alone.few and has_effects:
        _differences(study, alone, [VOLCANO, HEAT_MAP])
    else:
        views = [TOP_GENES, VOLCANO, HEAT_MAP] if has_effects else [TOP_GENES, HEAT_MAP]
        if _ranker(alone) == "exccd" and not alone.few:
            views.append(ACROSS_EPSILON)
        if VOLCANO in views and session().controls.get("ranking_view") == VOLCANO:
            _differences(study, alone, views)
        else:
            _ranking(study, alone, views)


def _differences(study: Study, alone: Differential, views: list[str]) -> None:
    with st.sidebar:
        alone = alone.at(parameter_control(FDR))
    found = None if alone.few else study.require("blanket", blanket, doing="Finding the direct genes")
    answer, leaders = differential_answer(alone, study.data, found), alone.table["gene"].head(TOP).tolist()
    lead_with(answer, "ranking", signed_files(alone) if alone.is_signed else {})
    if view_control("ranking_view", views) == VOLCANO:
        chart(answer.figure(), "ranking", clickable=True)
    else:
        _heat_map(study, leaders)
    lines = ["Click a gene to see its data.", *alone.notes, *id_notes(leaders)]
    if alone.few:
        lines.append(f"{alone.samples} samples show which genes differ, but not which are directly tied.")
    if len(alone.classes) > 2:
        lines.append("For up and down, set some groups against others, under Target.")
    notes(lines)
    _table(study, answer, alone)
    lists = dict(zip(alone.ways, map(alone.genes, ("up", "down")), strict=True)) if alone.is_signed else {}
    pathways(study, "ranking", lists | {"All that differ": alone.genes()})
    show_card(study, found)


def _ranking(study: Study, alone: Differential, views: list[str]) -> None:
    options, under_slider = ({}, st.sidebar) if alone.few else _options(alone)
    ranking = study.require("rank", rank, doing="Ranking the genes", **options)
    if options.get("epsilon") == "cv":
        under_slider.caption(f"Cross-validation chose ε = {ranking.parameters['epsilon']:g}.")
    answer, leaders = ranking_answer(ranking, study.data, alone), ranking.table["gene"].head(TOP).tolist()
    lead_with(answer, "ranking")
    view = view_control("ranking_view", views)
    if view == ACROSS_EPSILON:
        _across_epsilon(study, ranking, leaders)
    elif view == HEAT_MAP:
        _heat_map(study, leaders)
    else:
        chart(answer.figure(), "ranking", clickable=True)
    notes(_remarks(study, ranking, leaders))
    _table(study, answer, alone)
    pathways(study, "ranking", {"The top 100": answer.genes or []})
    show_card(study, ranking)
    study.look_ahead("rank", rank, EPSILON, **options)


def _suited(alone: Differential) -> str:
    return "exccd" if alone.effective_samples >= SAMPLES_FOR_EXCCD else INCD.name


def _ranker(alone: Differential) -> str:
    """The one that was chosen, else ExcCD if a link names its ε, else the one that suits the samples."""
    controls = session().controls
    if "ranker" not in controls and ("epsilon" in controls or "cv" in controls):
        set_control("ranker", "exccd")
    return controls["ranker"] if controls.get("ranker") in RANKERS else _suited(alone)


def _options(alone: Differential) -> tuple[dict[str, Any], Any]:
    """The keyword arguments of `rank`, from the sidebar, and the place of the ε slider."""
    labels = {name: method.label for name, method in RANKERS.items()}
    with st.sidebar:
        name = control(st.radio, "ranker", "Method", list(labels), _suited(alone), format_func=labels.get)
        method = RANKERS[name]
        st.caption(method.summary)
        slider = st.container()
        with st.expander("More settings"):
            by_cv = EPSILON in method.parameters and switch("cv", "Choose ε by cross-validation")
            options = {each.name: parameter_control(each) for each in method.parameters if each != EPSILON}
    if EPSILON in method.parameters:
        with slider:
            options["epsilon"] = "cv" if by_cv else parameter_control(EPSILON)
    return {"method": name, **options}, slider


def _heat_map(study: Study, genes: list[str]) -> None:
    if study.target:
        levels, target = levels_by_target(study.data, genes, study.target)
        chart(heat_map(levels, target, study.target), "ranking", clickable=True)


def _across_epsilon(study: Study, ranking: Ranking, leaders: list[str]) -> None:
    kernel, epsilon = ranking.parameters["kernel"], ranking.parameters["epsilon"]
    path = study.run("epsilons", epsilon_path, doing="Ranking at each ε", kernel=kernel)
    if path is not None:
        chart(rank_paths(path, leaders[:_MOST_PATHS], epsilon), "ranking", clickable=True)
        st.caption("A flat line is a gene whose rank does not depend on the smoothing.")


def _table(study: Study, answer: Answer, alone: Differential) -> None:
    shown = answer.table.filter(SHOWN)
    if "estimated" in shown and not shown["estimated"].any():
        shown = shown.drop(columns="estimated")
    searchable_table(shown, "ranking", data=study.data)
    if "effect" in shown:
        notes([f"Effect: {alone.measure}. Effect, p-value and FDR are of each gene on its own."])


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
