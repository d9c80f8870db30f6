"""Limiting the genes that may be members."""

import re

import streamlit as st

from mbcore.genes import known_regulators
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.controls import control, text_control

_CHOICES = {"all": "All genes", "regulators": "Known regulators", "list": "My own list"}


def candidates_control(study: Study) -> list[str] | None:
    """The value for `among`."""
    meaning = "The genes that may be members. Fewer candidates need less evidence each."
    chosen = control(
        st.selectbox, "among", "Candidates", list(_CHOICES), "all", format_func=_CHOICES.get, help=meaning
    )
    if chosen == "regulators":
        if regulators := known_regulators(study.data):
            return regulators
        st.warning("None of these names is a known regulator, so all genes are searched.")
    elif chosen == "list":
        return _names(text_control("among_list", "Names, one a line"), study.variables) or None
    return None


def _names(text: str, known: list[str]) -> list[str]:
    """A line that is not itself a name may hold several."""
    whole, lines = set(known), (line.strip() for line in text.splitlines())
    return [name for line in lines for name in ([line] if line in whole else re.findall(r"[^\s,;]+", line))]
