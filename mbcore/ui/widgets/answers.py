"""The parts of an answer: its sentence, picture, table and notes."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import session
from mbcore.ui.widgets.tables import COLUMNS

_ID = re.compile(r"\d+(_.*)?$|ENS[A-Z]*[GT]\d|ILMN_|A_\d\d_P")


def headline(sentence: str) -> None:
    with st.container(key="answer"):
        st.markdown(plain(sentence))


def chart(figure: go.Figure, name: str, *, clickable: bool = False, wheel: bool = False) -> None:
    """A plotly chart. If clickable, a point whose customdata is [gene] or [gene, gene] opens that card.

    With `wheel`, the mouse wheel zooms the chart instead of scrolling the page.
    """
    key = _fresh_key(f"chart-{name}")

    def open_card() -> None:
        for point in st.session_state[key].selection.points[:1]:
            genes = point.get("customdata") or ()
            _focus(genes.values() if isinstance(genes, dict) else genes)

    config = {"displaylogo": False, "scrollZoom": wheel}
    with st.container(key=f"figure-{name}"):
        on_select: Any = open_card if clickable else "ignore"
        st.plotly_chart(figure, key=key, on_select=on_select, selection_mode="points", config=config)


def table(rows: pd.DataFrame, name: str, *, opens: Iterable[str] = ("gene",), **looks: Any) -> None:
    """A table in which a click on a row opens the card of the genes in its `opens` columns."""
    key = _fresh_key(f"table-{name}")

    def open_card() -> None:
        for row, _ in st.session_state[key].selection.cells:
            _focus(rows.iloc[row][list(opens)])

    looks = {"column_config": COLUMNS, "placeholder": "", **looks}
    st.dataframe(rows, hide_index=True, key=key, on_select=open_card, selection_mode="single-cell", **looks)


def searchable_table(
    rows: pd.DataFrame, name: str, *, opens: Iterable[str] = ("gene",), **looks: Any
) -> None:
    search = st.text_input(
        "Find a gene", key=f"search-{name}", placeholder="Part of its name", width=320
    ).strip()
    if search:
        hits = [rows[column].astype(str).str.contains(search, case=False, regex=False) for column in opens]
        rows = rows[pd.concat(hits, axis=1).any(axis=1)]
    table(rows, name, opens=opens, **looks)


def id_notes(genes: list[str]) -> list[str]:
    """A hint, if the visitor's genes go by ids that few can read."""
    if session().source.example or not genes or not all(map(_ID.match, genes[:10])):
        return []
    return ["These names are ids. To see symbols, use Add gene symbols on the Data page."]


def notes(lines: Iterable[str]) -> None:
    if shown := [f":material/info: {plain(line)}" for line in dict.fromkeys(lines)]:
        st.caption("  \n".join(shown))


def _focus(genes: Iterable[str]) -> None:
    session().focus = tuple(genes)
    st.session_state.clicks = st.session_state.get("clicks", 0) + 1


def _fresh_key(name: str) -> str:
    """A new key after each click clears the selection, so that the same gene can be clicked again."""
    return f"{name}-{st.session_state.get('clicks', 0)}"
