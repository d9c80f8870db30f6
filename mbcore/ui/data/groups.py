"""Typing or correcting the samples' groups on screen."""

import pandas as pd
import streamlit as st

from mbcore.core.text import listing
from mbcore.data.annotating import annotate, suggested_groups
from mbcore.data.dataset import Dataset, unique_names
from mbcore.data.targets import is_class
from mbcore.data.targets.labels import labelled
from mbcore.ui.data.loading import use_annotated
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import session, set_target
from mbcore.ui.widgets.controls import set_control

NEW = "group"


def propose_groups(source: Dataset) -> None:
    """Offer the groups that the names suggest, to a visitor who has given none."""
    if not session().is_own or source.annotations or session().target:
        return
    if not (groups := suggested_groups(source.frame.index)):
        return
    sizes = listing(f"{group} ({size})" for group, size in pd.Series(groups).value_counts(sort=False).items())
    with st.container(border=True, horizontal=True, vertical_alignment="center", key="suggested-groups"):
        st.markdown(f"**The sample names suggest groups:** {plain(sizes)}.", width="content")
        if st.button("Use these groups", type="primary"):
            _use(source, _new_name(source), dict(zip(source.frame.index, groups, strict=True)))
        st.button("Change them", type="tertiary", on_click=set_control, args=("data_view", "Groups"))


def groups_editor(source: Dataset) -> None:
    """Edits the target if that is an annotation of groups, and otherwise adds one."""
    name = session().target_name
    if name not in source.annotations or not is_class(source.frame[name]):
        name = NEW if NEW in source.annotations else _new_name(source)
    exists = name in source.annotations
    before = labelled(source.frame[name]).fillna("").tolist() if exists else [""] * len(source.frame)
    start = before if exists else suggested_groups(source.frame.index) or before
    st.caption(
        f"Type each sample's **{plain(name)}**, or paste a column of them. A sample without one is left out."
    )
    with st.form("groups", border=False):
        table = pd.DataFrame({"Sample": source.frame.index, "Group": start})
        edited = st.data_editor(
            table,
            key=f"groups-{session().source.key}-{name}",
            disabled=["Sample"],
            hide_index=True,
            width=520,
        )
        if not st.form_submit_button("Save the groups", type="primary"):
            return
    rows = zip(table["Sample"], before, edited["Group"].fillna(""), strict=True)
    if changed := {sample: new for sample, old, new in rows if new != old}:
        _use(source, name, changed)
    st.info("No group was typed or changed.")


def _new_name(source: Dataset) -> str:
    return unique_names([*source.frame.columns, NEW])[-1]


def _use(source: Dataset, name: str, labels: dict[str, str]) -> None:
    use_annotated(annotate(source, name, labels))
    if session().target_name != name:
        set_target(name)
    st.rerun()
