"""The table of each sample's prediction."""

from functools import partial

import pandas as pd
import streamlit as st

from mbcore.export.answers.panel import panel_columns
from mbcore.export.columns import titled
from mbcore.export.tables import delimited
from mbcore.prediction import Panel
from mbcore.ui.widgets.tables import table


def sample_rows(rows: pd.DataFrame, found: Panel, name: str) -> None:
    rows, columns = rows.drop(columns="genes", errors="ignore"), panel_columns(found)
    table(rows, name, opens=(), columns=columns, height=250)
    file = f"{name}_predictions.csv"
    st.download_button(
        "Predictions (CSV)",
        partial(delimited, titled(rows, columns)),
        file,
        key=f"download-{name}",
        on_click="ignore",
    )
