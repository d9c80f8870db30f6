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
_MOST_KINDS = 5  # of sample, such as tumour and normal; a column with more is no such label


@dataclass
class _Proposal:
    declined: bool = False

    def decline(self) -> None:
        self.declined = True


def propose_individual(source: Dataset) -> None:
    """Offer a column that looks like a patient id."""
    current, proposal = session(), data_state(_Proposal)
    if chosen := current.preparation.individual:
        _propose_one_kind(source, chosen)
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


def _propose_one_kind(source: Dataset, individual: str) -> None:
    """A target such as survival is the same for a patient's tumour and normal tissue, so averages them."""
    current = session()
    target, choices = current.target_name, current.preparation
    if choices.subset or target not in source.annotations:
        return
    sheet = source.frame[source.annotations]
    mixed = (sheet.groupby(individual, observed=True).nunique() > 1).sum()
    kinds = mixed[sheet.select_dtypes(exclude="number").columns.intersection(mixed.index)]
    kinds = kinds[(kinds > 0) & (sheet[kinds.index].nunique() <= _MOST_KINDS)]
    if mixed.get(target, 1) or kinds.empty or kinds.index.isin(choices.adjust).any():
        return
    name = str(kinds.idxmax())
    commonest = str(sheet[name].mode()[0])
    with st.container(border=True, horizontal=True, vertical_alignment="center", key="proposal"):
        st.markdown(
            f"**Should samples that differ in {plain(name)} be averaged?**  \n"
            f"For this target each individual counts once, and {kinds[name]:,} have more than one kind.",
            width="stretch",
        )
        only = "subset", {name: [commonest]}
        st.button(f"Keep only {plain(commonest)}", type="primary", on_click=set_preparation, args=only)
        st.button("Adjust and average", on_click=set_preparation, args=("adjust", [*choices.adjust, name]))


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
