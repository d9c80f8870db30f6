"""A result's table on a page, and what a click in it opens."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import streamlit as st

from mbcore.data.dataset import Dataset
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
    """A table in which a click on a row opens the card of the genes in its `opens` columns.

    `columns` are those of the answer that the rows come from.
    """
    key = f"table-{name}"  # a new one for each card would undo the visitor's sort

    def open_card() -> None:
        for row, _ in st.session_state[key].selection.cells:
            session().open_card(rows.iloc[row][list(opens)])

    config = {each: _config(column(each, columns or {})) for each in rows}
    looks = {"column_config": config, "placeholder": "", **looks}
    on_select: Any = open_card if opens else "ignore"
    st.dataframe(rows, hide_index=True, key=key, on_select=on_select, selection_mode="single-cell", **looks)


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
    if text := st.text_input("Find a gene", key=f"search-{name}", placeholder=hint, width=320).strip():
        genes = rows[list(opens)]
        found = search(text, data or session().source.data, pd.unique(genes.to_numpy().ravel()))
        rows = rows[genes.isin(found).any(axis=1)]
    table(rows, name, opens=opens, **looks)
