"""A result's table: how each column is titled, formatted and explained, and what a click opens."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import streamlit as st

from mbcore.data.dataset import Dataset
from mbcore.export.tables import TITLES
from mbcore.genes import search
from mbcore.ui.runtime.session import session
from mbcore.ui.widgets.answers import click_key

_NUMBERS = {
    "gain": ("%.3g", "Larger means more closely tied."),
    "score": ("%.8g", "The measure as the method defines it."),
    "difference": ("%.2f", "Highest group's mean less the lowest's. On log2 values, 1 is a twofold change."),
    "correlation": ("%+.2f", "With the target or regulator, for this gene on its own."),
    "p_value": ("%.2g", "For a gene, on its own. For a link, allowing for other genes."),
    "effect": ("%+.3g", "Of this gene on its own. A log2 fold change of 1 is twofold."),
    "fdr": ("%.2g", "The share of chance findings among those with a p-value this small."),
    "low": ("%+.2f", None),
    "high": ("%+.2f", None),
}
_SHARES = {
    "support": "How sure it is that this is tied to the target. It is not about the direction.",
    "share": "How likely this gene is to be the one, if one of its group belongs.",
    "explained": "How much of the variation in the target goes with this programme.",
    "frequency": "The share of subsets of the samples in which it was found.",
    "similarity": "How alike the two genes are across the samples.",
    "forward": "The share of subsets of the samples in which the arrow ran from From to To.",
    "backward": "The share in which it ran from To to From.",
    "stability": "The share of half-samples in which the gene was among the strongest.",
}

_COLUMNS: dict[str, Any] = {
    **TITLES,
    **{
        name: st.column_config.NumberColumn(TITLES[name], format=form, help=meaning)
        for name, (form, meaning) in _NUMBERS.items()
    },
    **{
        name: st.column_config.ProgressColumn(
            TITLES[name], help=meaning, min_value=0, max_value=1, step=0.01, format="percent"
        )
        for name, meaning in _SHARES.items()
    },
}


def table(rows: pd.DataFrame, name: str, *, opens: Iterable[str] = ("gene",), **looks: Any) -> None:
    """A table in which a click on a row opens the card of the genes in its `opens` columns."""
    key = click_key(f"table-{name}")

    def open_card() -> None:
        for row, _ in st.session_state[key].selection.cells:
            session().open_card(rows.iloc[row][list(opens)])

    looks = {"column_config": _COLUMNS, "placeholder": "", **looks}
    st.dataframe(rows, hide_index=True, key=key, on_select=open_card, selection_mode="single-cell", **looks)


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
