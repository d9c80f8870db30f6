"""A result's table on a page, and what a click in it opens."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from mbcore.data.dataset import Dataset
from mbcore.export.answer import Answer
from mbcore.export.columns import SHARE, Column, Columns, column
from mbcore.genes import search
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import session


def table(
    rows: pd.DataFrame,
    name: str,
    *,
    opens: Iterable[str] = ("gene",),
    columns: Columns | None = None,
    **looks: Any,
) -> None:
    """A table in which a click on a name in the `opens` columns opens the card of that row's genes.

    `columns` are those of the answer that the rows come from.
    """
    config = {each: _config(column(each, columns or {})) for each in rows}

    def open_card(key: str) -> None:
        session().open_card(rows.iloc[st.session_state[key].row][list(opens)])

    for each in opens:  # buttons, since a selection can be cleared only with the visitor's sort
        title, key = column(each, columns or {}).title, f"open-{name}-{each}"
        config[each] = st.column_config.ButtonColumn(
            title, alignment="left", type="tertiary", on_click=open_card, args=(key,), key=key
        )
    st.dataframe(rows, hide_index=True, key=f"table-{name}", column_config=config, placeholder="", **looks)


def answer_tables(answer: Answer, meanings: Mapping[str, str] | None = None, unfolded: str = "") -> None:
    """Its table, and the others folded away but one, without empty columns. `meanings` follow the titles."""

    def show(title: str, rows: pd.DataFrame) -> None:
        filled = rows.loc[:, (rows.notna() & (rows != "")).any()]
        table(filled, title.lower().replace(" ", "-"), opens=filled.filter(["gene"]), columns=answer.columns)

    if len(answer.table):
        show("Result", answer.table)
    for title, rows in answer.more.items():
        with st.expander(f"**{title}** {(meanings or {}).get(title, '')}", title == unfolded):
            show(title, rows)


def _config(shown: Column) -> Any:
    title, meaning, kinds = shown.title, plain(shown.meaning) or None, st.column_config
    if shown.form == SHARE:
        return kinds.ProgressColumn(title, help=meaning, min_value=0, max_value=1, step=0.01, format=SHARE)
    if shown.form:
        return kinds.NumberColumn(title, help=meaning, format=shown.form)
    return kinds.Column(title, help=meaning)


def searchable_table(
    rows: pd.DataFrame,
    name: str,
    *,
    opens: Iterable[str] = ("gene",),
    data: Dataset | None = None,
    **looks: Any,
) -> None:
    """`data` is the prepared data, which knows the ids that the genes had."""
    hint = "Name, id or description"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if text := st.text_input("Find a gene", key=f"search-{name}", placeholder=hint, width=320).strip():
            genes = rows[list(opens)]
            found = search(text, data or session().source.data, pd.unique(genes.to_numpy().ravel()))
            rows = rows[genes.isin(found).any(axis=1)]
            if found:  # the keyboard's way to a card
                st.button(
                    f"Show {plain(found[0])}", f"show-{name}", on_click=session().open_card, args=(found[:1],)
                )
    table(rows, name, opens=opens, **looks)
