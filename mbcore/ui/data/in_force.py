"""The visitor's choices about their samples, each beside the way to take it back."""

import streamlit as st

from mbcore.core.text import listing
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import session, set_preparation


def choices_in_force() -> None:
    choices = session().preparation
    if choices.individual:
        said = f"Samples with the same **{plain(choices.individual)}** count as coming from one individual."
        _line(said, "Undo", "individual", None)
    if choices.subset:
        kept = (f"{plain(name)}: **{plain(listing(each, 3))}**" for name, each in choices.subset.items())
        _line(f"Kept by {' and by '.join(kept)}.", "Use all", "subset", {})
    if choices.leave_out:
        _line(f"Left out **{plain(listing(choices.leave_out))}**.", "Put back", "leave_out", [])


def _line(said: str, way_back: str, option: str, usual: object) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":green[:material/check_circle:] {said}", width="content")
        st.button(way_back, type="tertiary", on_click=set_preparation, args=(option, usual))
