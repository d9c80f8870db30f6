"""Picking one name among many. A browser stalls on a list of 50,000, so those are searched here."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from mbcore.data.dataset import Dataset
from mbcore.genes import search
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import session
from mbcore.ui.widgets.binding import bound

LONGEST_LIST = 2000  # options in a drop-down
_FIRST = 300  # listed of a longer one
_MOST_MATCHES = 6


def name_picker(
    key: str,
    label: str,
    names: list[str],
    chosen: str | None,
    change: Callable[[str | None], object],
    data: Dataset | None = None,
    **looks: Any,
) -> None:
    """A drop-down of `names`, with a search of their ids, synonyms and descriptions in `data`.

    The search box shows if the names are many, or once something that is no name was typed.
    """
    many, search_key = len(names) > LONGEST_LIST, f"search-{key}"
    chosen = chosen if chosen in names else None
    listed = names[:_FIRST] if many else names
    if chosen is not None and chosen not in listed:
        listed = [chosen, *listed]

    def choose(name: str | None) -> None:
        """What was typed in the drop-down and is no name goes to the search."""
        known = name is None or name in names
        st.session_state[search_key] = "" if known else name
        if known:
            change(name)

    def choose_match(name: str) -> None:
        choose(name)
        st.rerun()  # the whole page, not just the search

    @st.fragment
    def search_box() -> None:
        hint = f"or search all {len(names):,}"
        text = st.text_input(
            hint, key=search_key, type="search", live=True, placeholder=hint, label_visibility="collapsed"
        )
        if text := text.strip():
            found = search(text, data or session().source.data, names)[:_MOST_MATCHES]
            with st.container(horizontal=True, gap="xsmall"):
                for name in found:
                    st.button(plain(name), key=f"match-{key}-{name}", on_click=choose_match, args=(name,))
            if not found:
                st.caption("No name, id or description contains that.")

    with st.container(gap="xsmall"):
        looks |= {"options": listed, "filter_mode": "contains", "accept_new_options": True}
        bound(st.selectbox, key, label, chosen, choose, clearable=True, **looks)
        if many or st.session_state.get(search_key):
            search_box()
