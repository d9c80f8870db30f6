"""The few genes that, once known, leave the rest with nothing to add about the target."""

import streamlit as st

from mbcore.blankets import advice, blanket
from mbcore.core.methods.blankets import BLANKETS
from mbcore.export.answer import CAUTION, present
from mbcore.ui.blanket import views
from mbcore.ui.card.dialog import show_card
from mbcore.ui.frame import study_sidebar
from mbcore.ui.widgets.answers import id_notes, notes
from mbcore.ui.widgets.controls import method_control, parameter_control, view_control
from mbcore.ui.widgets.downloads import lead_with


def show() -> None:
    study = study_sidebar()
    with st.sidebar:
        method = method_control("method", BLANKETS)
        options = {each.name: parameter_control(each) for each in method.parameters if each.steps}
        if folded := [each for each in method.parameters if not each.steps]:
            with st.expander("More settings"):
                options |= {each.name: parameter_control(each) for each in folded}

    found = study.require("blanket", blanket, doing="Finding the blanket", method=method.name, **options)
    answer = present(found, study.data)
    lead_with(answer, "blanket")
    view = view_control("blanket_view", ["Blanket", "Methods side by side", "Stability"])
    if view == "Blanket":
        views.against_truth(study, found)
        views.picture(study, answer)
    elif view == "Stability":
        views.stability(study, method.name, options)
    else:
        views.side_by_side(study, found)
    notes([*found.notes, *id_notes(found.members), advice(found.effective_samples), CAUTION])
    views.tables(found, answer.table)
    show_card(study, found)
