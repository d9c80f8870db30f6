"""Limiting the genes that may be members."""

import re
from dataclasses import dataclass

import streamlit as st

from mbcore.genes import known_regulators
from mbcore.ui.runtime.session import visit_state
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.binding import bound
from mbcore.ui.widgets.controls import control

_CHOICES = {"all": "All genes", "regulators": "Known regulators", "list": "My own list"}


@dataclass
class _OwnList:
    text: str = ""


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
        own = visit_state(_OwnList)
        bound(
            st.text_area, "among-list", "Names, one a line", own.text, lambda text: setattr(own, "text", text)
        )
        return _names(own.text, study.variables) or None
    return None


def _names(text: str, known: list[str]) -> list[str]:
    """A line that is not itself a name may hold several."""
    whole, lines = set(known), (line.strip() for line in text.splitlines())
    return [name for line in lines for name in ([line] if line in whole else re.findall(r"[^\s,;]+", line))]
