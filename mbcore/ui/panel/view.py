"""A few genes that predict the target, scored on samples that they were not chosen from."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from mbcore.core.methods.panels import PANEL_SIZE
from mbcore.export.answer import present
from mbcore.export.answers.panel import with_validation
from mbcore.figures.panel import size_figure
from mbcore.genes import describe
from mbcore.prediction import Panel, panel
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

PANEL_VIEW = "Panel"
_AUTOMATIC = "auto"
_MEANINGS = {
    AUC: "AUC is how often two samples of different groups are put in the right order; guessing gives 0.5.",
    C_INDEX: "The C-index is how often the earlier of two events has the higher risk; guessing gives 0.5.",
    R2: "R² is the share of the target's variation that is predicted; guessing gives 0.",
}
_COLUMNS = {
    "gene": "Gene",
    "level": "When it is",
    "description": "Description",
    "frequency": st.column_config.ProgressColumn(
        "Frequency",
        help="The share of the five training splits whose own panel had this gene.",
        min_value=0,
        max_value=1,
        step=0.01,
        format="percent",
    ),
    "mean": st.column_config.NumberColumn("Mean", format="%.3g"),
    "sd": st.column_config.NumberColumn("SD", format="%.3g"),
}


def show_panel(study: Study, draw_views: Callable[[], object]) -> None:
    """`draw_views` draws the page's tabs, which must stay in reach whatever becomes of the panel."""
    with st.sidebar:
        stops = [_AUTOMATIC, *PANEL_SIZE.steps]
        size = control(
            st.select_slider, "panel_size", PANEL_SIZE.label, stops, _AUTOMATIC, help=PANEL_SIZE.help
        )
    heading = st.container()
    draw_views()
    found = study.require(
        "panel", panel, doing="Building the panel", size=None if size == _AUTOMATIC else size
    )
    answer = present(found, study.data)
    for column, name, figure in zip(
        st.columns(2), ("panel", "panel-sizes"), (answer.figure(), size_figure(found)), strict=True
    ):
        with column:
            chart(figure, name)
    simple = f"As many genes taken simply by their correlation score {found.top_correlated:.2f}."
    splits = (
        "The upright line is this panel's size; each training split chose its own."
        if size == _AUTOMATIC
        else ""
    )
    st.caption(f"{_MEANINGS[found.measure]} {simple} {splits}")
    _genes(study, found)
    notes([*found.notes, *id_notes(found.genes)])
    with st.expander("Each sample's held-out prediction"):
        sample_rows(found.predictions, found, "held-out")
    with st.expander("Test it in a second cohort"), refusals():
        if tested := second_cohort(study, found):
            answer = with_validation(answer, tested)
    with heading:
        lead_with(answer, "panel")
    show_card(study)


def _genes(study: Study, found: Panel) -> None:
    rows = found.table.copy()
    descriptions = pd.Series([describe(gene, study.data).description for gene in rows["gene"]])
    if (descriptions != "").any():
        rows.insert(1, "description", descriptions)
    meaning = "For one standard deviation of the gene. Positive raises the prediction."
    coefficients = {
        name: st.column_config.NumberColumn(name[0].upper() + name[1:], format="%+.3g", help=meaning)
        for name in rows.filter(like="coefficient")
    }
    table(rows, "panel", column_config=_COLUMNS | coefficients)
