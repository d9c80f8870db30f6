"""The table of each sample's prediction."""

from functools import partial

import pandas as pd
import streamlit as st

from mbcore.export.tables import delimited
from mbcore.prediction import Panel
from mbcore.prediction.outcomes import C_INDEX


def sample_rows(rows: pd.DataFrame, found: Panel, name: str) -> None:
    predicted = "Log of the relative hazard" if found.measure == C_INDEX else "Predicted"
    if len(found.classes) == 2:
        predicted = f"Probability of {found.classes[1]}"
    rows = rows.drop(columns="genes", errors="ignore").rename(columns=str.capitalize)
    rows = rows.rename(columns={"Predicted": predicted})
    st.dataframe(rows.round(3), hide_index=True, height=250)
    file = f"{name}_predictions.csv"
    st.download_button(
        "Predictions (CSV)", partial(delimited, rows), file, key=f"download-{name}", on_click="ignore"
    )
