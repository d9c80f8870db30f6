"""Every gene in order of how closely it is tied to the target, and how each differs on its own."""

from typing import Any

import streamlit as st

from mbcore.association import Differential, differential
from mbcore.blankets import blanket
from mbcore.blankets.recovery import SAMPLES_FOR_EXCCD
from mbcore.core.methods.differential import FDR
from mbcore.core.methods.rankers import EPSILON, INCD, RANKERS
from mbcore.evaluation import mean_rank
from mbcore.export.answer import TOP, Answer, known_blanket
from mbcore.export.answers.differential import differential_answer, signed_files
from mbcore.export.answers.ranking import ranking_answer, with_epsilons, with_heat_map
from mbcore.rankers import Ranking, epsilon_path, rank
from mbcore.ui.card.dialog import show_card
from mbcore.ui.frame import study_sidebar
from mbcore.ui.runtime.session import session
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart, id_notes, notes
from mbcore.ui.widgets.controls import (
    control,
    parameter_control,
    set_control,
    settled_control,
    switch,
    view_control,
)
from mbcore.ui.widgets.downloads import lead_with
from mbcore.ui.widgets.pathways import pathways
from mbcore.ui.widgets.tables import searchable_table

SHOWN = ["rank", "gene", "gain", "highest", "effect", "p_value", "fdr", "score", "estimated"]
TOP_GENES, VOLCANO, HEAT_MAP, ACROSS_EPSILON = "Top genes", "Volcano plot", "Heat map", "Ranks across ε"


def show() -> None:
    study = study_sidebar()
    alone = study.require("differential", differential, doing="Testing each gene")
    has_effects = bool(alone.table["effect"].notna().any())
    views = [TOP_GENES, VOLCANO, HEAT_MAP] if has_effects else [TOP_GENES, HEAT_MAP]
    if alone.few and has_effects:
        views.remove(TOP_GENES)
    elif _ranker(alone) == "exccd" and not alone.few:
        views.append(ACROSS_EPSILON)
    heading, view = st.container(), view_control("ranking_view", views)
    (_differences if VOLCANO in (view, views[0]) else _ranking)(study, alone, view, heading)


def _differences(study: Study, alone: Differential, view: str, heading: Any) -> None:
    with st.sidebar:
        alone = alone.at(parameter_control(FDR))
    found = None if alone.few else study.require("usual-blanket", blanket, doing="Finding the direct genes")
    answer = differential_answer(alone, study.data, found)
    if view == HEAT_MAP:
        answer = with_heat_map(answer)
    lines: list[str] = [*alone.notes]
    if alone.few:
        lines.append(f"{alone.samples} samples show which genes differ, but not which are directly tied.")
    if len(alone.classes) > 2:
        lines.append("For up and down, set some groups against others, under Target.")
    with heading:
        lead_with(answer, "ranking", signed_files(alone) if alone.is_signed else {})
    _draw(answer, lines)
    lists = dict(zip(alone.ways, map(alone.genes, ("up", "down")), strict=True)) if alone.is_signed else {}
    pathways(study, "ranking", lists | {"All that differ": alone.genes()})
    show_card(study, found)


def _ranking(study: Study, alone: Differential, view: str, heading: Any) -> None:
    options, slider = ({}, st.sidebar) if alone.few else _options(alone)
    ranking = study.require("rank", rank, doing="Ranking the genes", **options)
    if options.get("epsilon") == "cv":
        with slider:
            settled_control(EPSILON, ranking.parameters["epsilon"], "Chosen by cross-validation.")
    answer, lines = ranking_answer(ranking, study.data, alone), _remarks(study, ranking)
    if view == HEAT_MAP:
        answer = with_heat_map(answer)
    elif view == ACROSS_EPSILON:
        kernel = ranking.parameters["kernel"]
        path = study.require("epsilons", epsilon_path, doing="Ranking at each ε", kernel=kernel)
        answer = with_epsilons(answer, path)
        lines.append("A flat line is a gene whose rank does not depend on the smoothing.")
    with heading:
        lead_with(answer, "ranking")
    _draw(answer, lines)
    pathways(study, "ranking", {"The top 100": answer.genes or []})
    show_card(study, ranking)
    study.look_ahead("rank", rank, EPSILON, **options)


def _draw(answer: Answer, lines: list[str]) -> None:
    chart(answer.figure(), "ranking", clickable=True)
    notes(["Click a gene to see its data.", *lines, *id_notes(answer.table["gene"].head(TOP).tolist())])
    shown = answer.table.filter(SHOWN)
    if "estimated" in shown and not shown["estimated"].any():
        shown = shown.drop(columns="estimated")
    if "gain" in shown and shown["gain"].equals(shown.get("score")):
        shown = shown.drop(columns="score")
    searchable_table(shown, "ranking", data=answer.data, columns=answer.columns)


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


def _remarks(study: Study, ranking: Ranking) -> list[str]:
    lines = []
    if truth := known_blanket(study.data, study.target_name):
        place = mean_rank(ranking.table["gene"], truth)
        lines.append(f"Mean rank of the true blanket: {place:.2f}; 1 is perfect.")
    lines += ranking.notes
    samples = ranking.effective_samples
    if EPSILON.name in ranking.parameters and samples < SAMPLES_FOR_EXCCD:
        lines.append(f"ExcCD needs several hundred samples to beat IncD. With {samples}, look at both.")
    return lines
