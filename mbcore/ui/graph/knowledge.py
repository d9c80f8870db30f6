"""What the visitor already knows about the graph: required and forbidden arrows, and tiers."""

import json
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import streamlit as st

from mbcore.core.text import count, listing
from mbcore.ui.runtime.session import data_state, session, show_in_url
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.controls import control, set_control
from mbcore.ui.widgets.name_picker import LONGEST_LIST


@dataclass
class _Editors:
    """The table that each editor opened with. Streamlit keeps edits as changes to that one table."""

    opened_with: dict[str, pd.DataFrame] = field(default_factory=dict)


def knowledge_editor(study: Study) -> dict[str, Any]:
    """The `required`, `forbidden` and `tiers` of `graph`."""
    names = study.variables
    shortcuts = {"": "May be a cause or an effect", "last": "Causes no gene", "first": "Is caused by no gene"}
    looks = {"format_func": shortcuts.get, "horizontal": True, "disabled": study.target is None}
    place = control(st.radio, "target_tier", "The target", list(shortcuts), "", **looks)

    def gene(label: str) -> Any:
        config = st.column_config
        return (
            config.SelectboxColumn(label, options=names)
            if len(names) <= LONGEST_LIST
            else config.TextColumn(label)
        )

    left, right = st.columns([3, 2])
    with left:
        st.caption(
            "Arrows that must, or must not, be drawn. Forbid both ways to unlink a pair. "
            "Click the empty row to add one."
        )
        rule = st.column_config.SelectboxColumn("Rule", options=["required", "forbidden"], default="required")
        arrows = _kept_table("arrows", {"source": gene("From"), "target": gene("To"), "rule": rule})
    with right:
        st.caption("Tiers, such as time points: a later tier cannot cause an earlier one.")
        tier = st.column_config.SelectboxColumn("Tier", options=list("123456789"), default="1")
        tiered = _kept_table("tiers", {"gene": gene("Gene"), "tier": tier})
    known: dict[str, Any] = {
        rule: [(source, target) for source, target, each in arrows if each == rule]
        for rule in ("required", "forbidden")
    }
    known["tiers"] = [
        [name for name, each in tiered if each == tier] for tier in sorted({row[1] for row in tiered})
    ]
    if place and (target := study.target_name):
        pairs = [(target, name) for name in names if name != target]
        known["forbidden"] += pairs if place == "last" else [pair[::-1] for pair in pairs]
    return known


def knowledge_notes(options: dict[str, Any]) -> list[str]:
    nouns = {"required": "required arrow", "forbidden": "forbidden arrow", "tiers": "tier"}
    used = [count(len(options[name]), noun) for name, noun in nouns.items() if options[name]]
    return [f"This graph obeys what you already know: {listing(used)}."] if used else []


def _kept_table(name: str, columns: dict[str, Any]) -> list[list[str]]:
    """The complete rows of an editable table, which survives page switches and stands in the URL."""
    opened_with, key = data_state(_Editors).opened_with, f"{name}-{session().source.key}"
    if key not in st.session_state or name not in opened_with:
        opened_with[name] = _table_from(session().controls.get(name, "[]"), list(columns))
    edited = st.data_editor(
        opened_with[name], key=key, column_config=columns, num_rows="dynamic", hide_index=True
    )
    set_control(name, edited.to_json(orient="values"))
    rows = edited.dropna().to_numpy().tolist()
    show_in_url(name, json.dumps(rows) if rows else None)
    return rows


def _table_from(text: str, columns: list[str]) -> pd.DataFrame:
    try:
        return pd.DataFrame(json.loads(text), columns=columns, dtype="string")
    except (ValueError, TypeError):  # a damaged link
        return pd.DataFrame(columns=columns, dtype="string")
