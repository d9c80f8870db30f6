"""The few genes that, once known, leave the rest with nothing to add about the target."""

from functools import partial

import streamlit as st

from mbcore.blankets import blanket
from mbcore.core.methods.blankets import BLANKETS
from mbcore.export.answer import CAUTION, present
from mbcore.ui.blanket import views
from mbcore.ui.blanket.candidates import candidates_control
from mbcore.ui.card.dialog import show_card
from mbcore.ui.frame import study_sidebar
from mbcore.ui.panel.view import PANEL_VIEW, show_panel
from mbcore.ui.runtime.session import session
from mbcore.ui.widgets.answers import id_notes, notes
from mbcore.ui.widgets.controls import method_control, parameter_control, view_control
from mbcore.ui.widgets.downloads import lead_with
from mbcore.ui.widgets.pathways import pathways


def show() -> None:
    study = study_sidebar()
    draw_views = partial(
        view_control, "blanket_view", ["Blanket", "Methods side by side", "Stability", PANEL_VIEW]
    )
    if session().controls.get("blanket_view") == PANEL_VIEW:
        show_panel(study, draw_views)
        return
    with st.sidebar:
        method = method_control("method", BLANKETS)
        options = {each.name: parameter_control(each) for each in method.parameters if each.steps}
        with st.expander("More settings"):
            options |= {each.name: parameter_control(each) for each in method.parameters if not each.steps}
            options["among"] = candidates_control(study)

    found = study.require("blanket", blanket, doing="Finding the blanket", method=method.name, **options)
    answer = present(found, study.data)
    lead_with(answer, "blanket")
    view = draw_views()
    if view == "Blanket":
        views.against_truth(study, found)
        views.picture(study, found, answer)
    elif view == "Stability":
        views.stability(study, method.name, options)
    else:
        views.side_by_side(study, found, options["among"])
    notes([*found.notes, *id_notes(found.genes), views.method_advice(study, found), CAUTION])
    views.tables(answer)
    programmes = dict(zip(found.programmes["programme"], found.programmes["genes"], strict=True))
    pathways(study, "blanket", programmes or {"The blanket": found.members})
    show_card(study, found)
