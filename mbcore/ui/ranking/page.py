"""Every gene in order of how closely it is tied to the target."""

import streamlit as st

from mbcore.association.card import levels_by_target
from mbcore.blankets.recovery import SAMPLES_FOR_EXCCD
from mbcore.core.methods.rankers import EPSILON, RANKERS
from mbcore.data.variables import FEW_SAMPLES
from mbcore.evaluation import mean_rank
from mbcore.export.answer import TOP, known_blanket, present
from mbcore.figures.ranking import heat_map, rank_paths
from mbcore.rankers import epsilon_path, rank
from mbcore.ui.card.dialog import show_card
from mbcore.ui.frame import study_sidebar
from mbcore.ui.widgets.answers import chart, id_notes, notes
from mbcore.ui.widgets.controls import method_control, parameter_control, switch, view_control
from mbcore.ui.widgets.downloads import lead_with
from mbcore.ui.widgets.tables import searchable_table

SHOWN = ["rank", "gene", "gain", "highest", "difference", "correlation", "score", "estimated"]


def show() -> None:
    study = study_sidebar()
    with st.sidebar:
        few = len(study.data.frame) <= FEW_SAMPLES
        method = RANKERS["exccd"] if few else method_control("ranker", RANKERS)
        smooths = EPSILON in method.parameters and not few
        epsilon = parameter_control(EPSILON, disabled=not smooths)
        if few:
            st.caption("With so few samples each gene is ranked alone, so there is no method or ε to choose.")
        elif not smooths:
            st.caption(f"ε steadies the prediction that ExcCD makes. {method.label} makes none, so ε is off.")
        with st.expander("More settings"):
            if switch("cv", "Choose ε by cross-validation", disabled=not smooths):
                epsilon = "cv"
            options = {each.name: parameter_control(each) for each in method.parameters if each != EPSILON}
            exact = switch(
                "exact",
                "Score every gene exactly",
                help="Slower. Large tables otherwise have some scores estimated.",
            )

    options |= {"method": method.name, "epsilon": epsilon if smooths else None, "exact": exact}
    ranking = study.require("rank", rank, doing="Ranking the genes", **options)
    answer, leaders = present(ranking, study.data), ranking.table["gene"].head(TOP).tolist()
    lead_with(answer, "ranking")
    view = view_control(
        "ranking_view", ["Top genes", "Heat map", *["Ranks across ε"] * (ranking.method == "exccd")]
    )
    if view == "Top genes":
        chart(answer.figure(), "ranking", clickable=True)
    elif view == "Heat map":
        levels = levels_by_target(study.data, leaders, str(study.target), study.target_type)
        chart(heat_map(*levels), "ranking", clickable=True)
    elif (
        path := study.run("epsilons", epsilon_path, doing="Ranking at each ε", kernel=options["kernel"])
    ) is not None:
        chart(rank_paths(path, leaders[:8], ranking.parameters["epsilon"]), "ranking", clickable=True)
        st.caption("A flat line is a gene whose rank does not depend on the smoothing.")

    lines = ["Click a gene to see its data.", *ranking.notes, *id_notes(leaders)]
    if smooths and ranking.samples < SAMPLES_FOR_EXCCD:
        lines.append(
            f"ExcCD needs several hundred samples to beat IncD. With {ranking.samples}, look at both."
        )
    if truth := known_blanket(study.data, study.target):
        lines.insert(
            1, f"Mean rank of the true blanket: {mean_rank(ranking.table['gene'], truth):.2f}; 1 is perfect."
        )
    notes(lines)
    shown = answer.table.filter(SHOWN)
    searchable_table(shown if shown["estimated"].any() else shown.drop(columns="estimated"), "ranking")
    show_card(study)
    study.look_ahead("rank", rank, EPSILON, **options)
