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
    """A drop-down of `names`. Other text is looked for in their ids, synonyms and descriptions in `data`."""
    many, typed_key = len(names) > LONGEST_LIST, f"typed-{key}"
    chosen = chosen if chosen in names else None
    listed = names[:_FIRST] if many else names
    if chosen is not None and chosen not in listed:
        listed = [chosen, *listed]

    def choose(name: str | None) -> None:
        known = name is None or name in names
        st.session_state[typed_key] = "" if known else name
        if known:
            change(name)

    with st.container(gap="xsmall"):
        looks.setdefault("placeholder", "Choose or type")
        looks |= {"options": listed, "filter_mode": "contains", "accept_new_options": True}
        bound(st.selectbox, key, label, chosen, choose, clearable=True, **looks)
        if typed := st.session_state.get(typed_key):
            found = search(typed, data or session().source.data, names)[:_MOST_MATCHES]
            st.caption(f"{'Closest to' if found else 'No name, id or description contains'} “{plain(typed)}”")
            with st.container(horizontal=True, gap="xsmall"):
                for name in found:
                    st.button(plain(name), key=f"match-{key}-{name}", on_click=choose, args=(name,))
        elif many and chosen is None:
            st.caption("Type a name, id or keyword, then Enter.")
