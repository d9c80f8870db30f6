"""Picking one name among many. A browser stalls on a list of 50,000, so those are searched here."""

import heapq
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from mbcore.ui.markdown import plain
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
    symbols: Mapping[str, str] | None = None,
    **looks: Any,
) -> None:
    """A drop-down of `names` and, if they are many, a box that searches them and their ids as one types."""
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
    def search() -> None:
        hint = f"or search all {len(names):,}"
        text = st.text_input(
            hint, key=search_key, type="search", live=True, placeholder=hint, label_visibility="collapsed"
        )
        if text := text.strip():
            found = matches(text, names, symbols or {})
            with st.container(horizontal=True, gap="xsmall"):
                for name in found:
                    st.button(plain(name), key=f"match-{key}-{name}", on_click=choose_match, args=(name,))
            if not found:
                st.caption("No name contains that.")

    with st.container(gap="xsmall"):
        looks |= {"options": listed, "filter_mode": "contains", "accept_new_options": many}
        bound(st.selectbox, key, label, chosen, choose, clearable=True, **looks)
        if many:
            search()


def matches(text: str, names: list[str], symbols: Mapping[str, str]) -> list[str]:
    """The closest names that contain the text, or whose id does.

    >>> matches("tp53", ["TP53BP1", "MYC", "TP53"], {}), matches("1_at", ["MYC"], {"1_at": "MYC"})
    (['TP53', 'TP53BP1'], ['MYC'])
    """
    wanted, known = text.casefold(), set(names)
    spellings = [*zip(names, names, strict=True), *(pair for pair in symbols.items() if pair[1] in known)]
    hits = ((spelling.casefold().find(wanted), len(spelling), name) for spelling, name in spellings)
    best = heapq.nsmallest(_MOST_MATCHES, (hit for hit in hits if hit[0] >= 0))
    return list(dict.fromkeys(name for _, _, name in best))
