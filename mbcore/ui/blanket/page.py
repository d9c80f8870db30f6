"""The few genes that, once known, leave the rest with nothing to add about the target."""

from typing import Any

import streamlit as st

from mbcore.core.methods.blankets import BLANKETS
from mbcore.ui.blanket import views
from mbcore.ui.blanket.candidates import candidates_control
from mbcore.ui.frame import study_sidebar
from mbcore.ui.panel.view import show_panel
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.controls import method_control, parameter_control, view_control

_PANEL = "Panel"
_VIEWS = {"Blanket": views.members, "Methods side by side": views.side_by_side, "Stability": views.stability}


def show() -> None:
    study = study_sidebar()
    heading, view = st.container(), view_control("blanket_view", [*_VIEWS, _PANEL])
    if view == _PANEL:
        show_panel(study, heading)
    else:
        _VIEWS[view](study, _options(study), heading)


def _options(study: Study) -> dict[str, Any]:
    """The keyword arguments of `blanket`, from the sidebar."""
    with st.sidebar:
        method = method_control("method", BLANKETS)
        options = {each.name: parameter_control(each) for each in method.parameters if each.steps}
        with st.expander("More settings"):
            options |= {each.name: parameter_control(each) for each in method.parameters if not each.steps}
            options["among"] = candidates_control(study)
    return {"method": method.name, **options}
