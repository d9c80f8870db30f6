"""The parts of an answer: its sentence, picture and notes."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import session

_ID = re.compile(r"\d+(_.*)?$|ENS[A-Z]*[GT]\d|ILMN_|A_\d\d_P")
_NAME_CLICKS = Path(__file__).with_name("name_clicks.html")


def headline(sentence: str) -> None:
    with st.container(key="answer"):
        st.markdown(plain(sentence))


def chart(
    figure: go.Figure,
    name: str,
    *,
    clickable: bool = False,
    wheel: bool = False,
    on_click: Callable[[list[str]], None] | None = None,
) -> None:
    """A plotly chart. If clickable, a point whose customdata is [gene] or [gene, gene] opens that card.

    With `wheel`, the mouse wheel zooms the chart instead of scrolling the page. `on_click` takes the
    place of the card.
    """
    key = click_key(f"chart-{name}")

    def open_card() -> None:
        for point in st.session_state[key].selection.points[:1]:
            genes = point.get("customdata") or ()
            (on_click or session().open_card)(list(genes.values() if isinstance(genes, dict) else genes))

    config = {"displaylogo": False, "scrollZoom": wheel}
    with st.container(key=f"figure-{name}"):
        on_select: Any = open_card if clickable else "ignore"
        st.plotly_chart(figure, key=key, on_select=on_select, selection_mode="points", config=config)
        if clickable:
            st.html(_NAME_CLICKS, unsafe_allow_javascript=True)


def id_notes(genes: list[str]) -> list[str]:
    """A hint, if the visitor's genes go by ids that few can read."""
    if session().source.example or not genes or not all(map(_ID.match, genes[:10])):
        return []
    return ["These names are ids. To see symbols, use Add gene symbols on the Data page."]


def notes(lines: Iterable[str]) -> None:
    if shown := [f":material/info: {plain(line)}" for line in dict.fromkeys(lines)]:
        st.caption("  \n".join(shown))


def click_key(name: str) -> str:
    """A new key after each click clears the selection, so that the same gene can be clicked again."""
    return f"{name}-{session().cards_opened}"
