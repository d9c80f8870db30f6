"""Get data in, check how it was read and prepared, and choose the target."""

import streamlit as st

from mbcore.data.dataset import Dataset
from mbcore.ui.data.corrections import corrections
from mbcore.ui.data.far_samples import propose_leaving_out
from mbcore.ui.data.groups import groups_editor, propose_groups
from mbcore.ui.data.in_force import choices_in_force
from mbcore.ui.data.individuals import propose_individual
from mbcore.ui.data.loading import current_request, load
from mbcore.ui.data.overview import first_look, preview, summary, target_and_next_step
from mbcore.ui.data.preparation import preparation
from mbcore.ui.data.saved_result import show_saved
from mbcore.ui.data.sources import sources
from mbcore.ui.frame import refusals
from mbcore.ui.runtime.session import session
from mbcore.ui.runtime.study import Study, current_study
from mbcore.ui.widgets.answers import notes
from mbcore.ui.widgets.controls import view_control

_SAVED = "Saved result"


def show() -> None:
    sources()
    load()
    current = session()
    if current.gone:
        return
    views = ["Overview", "Check the reading", "Preparation"]
    if current.is_own:
        views.append("Groups")
    if current.saved_result:
        views.insert(0, _SAVED)
    heading, view = st.container(), view_control("data_view", views)
    if view == _SAVED and current.saved_result:
        show_saved(current.saved_result, heading)
        return

    source = current.source.data
    with heading:
        study = _introduce(source)
    if view == "Groups":
        groups_editor(source)
    elif view == "Check the reading":
        if "source" in current_request().files:  # an example or a saved study has none to read again
            corrections(source)
        preview(source)
    elif view == "Preparation":
        preparation(source, study.data if study else None)
    elif study:
        first_look(study)


def _introduce(source: Dataset) -> Study | None:
    """What was read, what the page would like to know, and the target."""
    study = None
    summary(source)
    notes([*session().remarks, *source.notes])
    with st.container(gap=None):
        choices_in_force()
    propose_groups(source)
    propose_individual(source)
    with st.container(), refusals():
        study = current_study()
    with refusals():
        target_and_next_step(source, study)
    with st.container(), refusals():
        propose_leaving_out(source, study)
    return study
