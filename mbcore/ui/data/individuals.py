"""Asking whether samples are repeats of one patient, donor or animal."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from mbcore.core.text import count
from mbcore.data.dataset import Dataset
from mbcore.data.design import likely_individuals
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import data_state, session, set_preparation
from mbcore.ui.widgets.binding import bound

QUESTION = "Do several samples come from the same patient, donor or animal?"
_WHY = "Such samples are alike. Allowing for that finds more real changes and fewer false ones."


@dataclass
class _Proposal:
    declined: bool = False

    def decline(self) -> None:
        self.declined = True


def propose_individual(source: Dataset) -> None:
    """Offer a column that looks like a patient id, or say which one is in use."""
    current, proposal = session(), data_state(_Proposal)
    if chosen := current.preparation.individual:
        with st.container(horizontal=True, vertical_alignment="center"):
            said = f"Samples with the same **{plain(chosen)}** count as coming from one individual."
            st.markdown(f":green[:material/check_circle:] {said}", width="content")
            st.button("Undo", type="tertiary", on_click=set_preparation, args=("individual", None))
        return
    in_use = {current.target_name, *current.preparation.adjust}
    likely = [name for name in likely_individuals(source) if name not in in_use]
    if proposal.declined or not likely:
        return
    name = likely[0]
    sizes = (
        f"{count(int(source.frame[name].count()), 'sample')} share {source.frame[name].nunique():,} values"
    )
    with st.container(border=True, horizontal=True, vertical_alignment="center", key="proposal"):
        st.markdown(f"**{QUESTION}**  \nIt looks so: {sizes} of **{plain(name)}**. {_WHY}", width="stretch")
        st.button(
            f"Yes, group by {plain(name)}",
            type="primary",
            on_click=set_preparation,
            args=("individual", name),
        )
        st.button("No", on_click=proposal.decline)


def individual_control(source: Dataset) -> None:
    """Any annotation with a repeated value can name the individuals."""
    current, annotations = session(), source.frame[source.annotations]
    chosen, distinct = current.preparation.individual, annotations.nunique()
    repeats = distinct.index[(distinct > 1) & (distinct < annotations.count())]
    usable = [name for name in repeats if name != current.target_name]
    if chosen and chosen not in usable:
        usable.append(chosen)
    if usable:
        looks: dict[str, Any] = {"placeholder": "No. If so, choose the column that names them", "help": _WHY}
        change = partial(set_preparation, "individual")
        bound(st.selectbox, "individual", QUESTION, chosen, change, clearable=True, options=usable, **looks)
