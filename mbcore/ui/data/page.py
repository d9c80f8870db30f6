"""Get data in, check how it was read and prepared, and choose the target."""

import streamlit as st

from mbcore.ui.data.corrections import corrections
from mbcore.ui.data.far_samples import propose_leaving_out
from mbcore.ui.data.groups import groups_editor, propose_groups
from mbcore.ui.data.individuals import propose_individual
from mbcore.ui.data.loading import current_request, load
from mbcore.ui.data.overview import first_look, preview, summary, target_and_next_step
from mbcore.ui.data.preparation import preparation
from mbcore.ui.data.sources import example_picker, paste_box, upload_boxes
from mbcore.ui.frame import refusals
from mbcore.ui.runtime.session import session
from mbcore.ui.runtime.study import current_study
from mbcore.ui.widgets.answers import notes
from mbcore.ui.widgets.controls import view_control

SOURCES = {"Upload": upload_boxes, "Paste": paste_box, "Examples": example_picker}


def show() -> None:
    SOURCES[view_control("data_from", list(SOURCES))]()
    load()
    if session().gone:
        return

    source, study = session().source.data, None
    summary(source)
    notes(session().remarks)
    propose_groups(source)
    propose_individual(source)
    with st.container(), refusals():
        study = current_study()
    with refusals():
        target_and_next_step(source, study)
    with st.container(), refusals():
        propose_leaving_out(source, study)
    notes(source.notes)

    views = ["Overview", "Check the reading", "Preparation"]
    view = view_control("data_view", [*views, "Groups"] if session().is_own else views)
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
