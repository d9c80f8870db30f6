"""A few genes that predict the target, scored on samples that they were not chosen from."""

from typing import Any

import pandas as pd
import streamlit as st

from mbcore.core.methods.panels import PANEL_SIZE
from mbcore.core.notes import Caveat
from mbcore.export.answer import Answer, present
from mbcore.export.answers.panel import with_validation
from mbcore.figures.panel import size_figure
from mbcore.genes import describe
from mbcore.prediction import panel
from mbcore.prediction.outcomes import AUC, C_INDEX, R2
from mbcore.ui.card.dialog import show_card
from mbcore.ui.frame import refusals
from mbcore.ui.panel.cohort import second_cohort
from mbcore.ui.panel.samples import sample_rows
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart, id_notes, notes
from mbcore.ui.widgets.controls import control
from mbcore.ui.widgets.downloads import lead_with
from mbcore.ui.widgets.tables import table

_AUTOMATIC = "auto"
_MEANINGS = {
    AUC: "AUC is how often two samples of different groups are put in the right order; guessing gives 0.5.",
    C_INDEX: "The C-index is how often the earlier of two events has the higher risk; guessing gives 0.5.",
    R2: "R² is the share of the target's variation that is predicted; guessing gives 0.",
}


def show_panel(study: Study, heading: Any) -> None:
    with st.sidebar:
        stops = [_AUTOMATIC, *PANEL_SIZE.steps]
        size = control(
            st.select_slider, "panel_size", PANEL_SIZE.label, stops, _AUTOMATIC, help=PANEL_SIZE.help
        )
    found = study.require(
        "panel", panel, doing="Building the panel", size=None if size == _AUTOMATIC else size
    )
    answer, picture = present(found, study.data), st.container()
    simple = f"A panel of simply the most correlated genes scores {found.top_correlated:.2f} when held out."
    notes([f"{_MEANINGS[found.measure]} {simple}", *found.notes, *id_notes(found.genes)])
    _genes(answer)
    with st.expander("Test it in a second cohort"), refusals():
        if tested := second_cohort(study, found):
            answer = with_validation(answer, *tested)
    with st.expander("Would fewer or more genes do better?"):
        chart(size_figure(found), "sizes")
    with st.expander("Each sample's held-out prediction"):
        sample_rows(found.predictions, found, "held-out")
    with heading:
        lead_with(answer, "panel")
    with picture:
        chart(answer.figure(), "panel")
        notes(note for note in answer.result.notes if isinstance(note, Caveat) and note not in found.notes)
    show_card(study)


def _genes(answer: Answer) -> None:
    rows = answer.table.copy()
    descriptions = pd.Series([describe(gene, answer.data).description for gene in rows["gene"]])
    if (descriptions != "").any():
        rows.insert(1, "description", descriptions)
    table(rows, "panel", columns=answer.columns)
