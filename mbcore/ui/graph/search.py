"""What PC is told before it starts: prior knowledge, and how far to search."""

import contextlib
import json
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from mbcore.core.progress import Progress
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.data.preparation import prepare
from mbcore.data.variables import FEW_SAMPLES
from mbcore.graphs import estimate_cost
from mbcore.rankers import rank
from mbcore.ui.runtime.session import session, show_in_url
from mbcore.ui.runtime.study import LONG_WORK, Study
from mbcore.ui.widgets.controls import control, switch
from mbcore.ui.widgets.name_picker import LONGEST_LIST

LONG_SEARCH = 15  # seconds
_FEW_GENES = 500
_USUAL_ALPHA = 0.01  # its forecast serves all the stricter stops of the slider
_GENES = 12


def narrowed(study: Study) -> tuple[Study, list[str]]:
    """Millions of pairs vary together in so few samples, so only the leading genes are kept; with a note."""
    samples = len(study.data.frame)
    if samples > FEW_SAMPLES or len(study.data.genes) <= 3 * _GENES:
        return study, []
    if study.target:
        leaders = study.require("leaders", rank, doing="Ranking the genes").table["gene"].head(_GENES)
        genes = [gene for gene in leaders if gene not in study.data.candidates]
        data, which = prepare(study.data, study.target, genes=genes), f"most tied to {study.target}"
    else:
        data, which = prepare(study.data, top=_GENES), "that vary most"
    note = f"With only {samples} samples, the graph is kept to the {_GENES} genes {which}."
    return replace(study, data=data, key=f"{study.key} narrowed"), [note]


def reach_control(study: Study) -> int | None:
    near = switch(
        "near",
        "Search only around the target",
        help="Much quicker on a whole genome. Learns the links within two steps of the target.",
        disabled=study.target is None,
    )
    return 2 if near and study.target else None


def confirm_long_search(study: Study, options: dict[str, Any]) -> None:
    """End the page with a choice, if the search would be long and the visitor has not agreed to that."""
    current = session()
    if options["around"] or (len(study.data.genes) <= _FEW_GENES and study.data.frame.size <= LONG_WORK):
        return
    settings = {"test": options["test"], "max_depth": options["max_depth"], "doing": "Sizing up the search"}
    seconds = study.require("cost", _forecast, alpha=_USUAL_ALPHA, **settings)
    if (looser := options["alpha"] / _USUAL_ALPHA) > 1 and seconds * looser > LONG_SEARCH:
        seconds = study.require("cost/looser", _forecast, alpha=options["alpha"], **settings)
    if seconds <= max(LONG_SEARCH, 3 * current.scratch.get("agreed seconds", 0)):
        return
    wait = f"roughly {seconds:.0f} seconds" if seconds < 90 else f"roughly {seconds / 60:.0f} minutes"
    wait = wait if seconds < 3600 else "a very long time"
    st.info(f"Searching all {len(study.data.genes):,} genes could take {wait}. Choose how to go on.")
    with st.container(horizontal=True):
        if study.target:
            st.button(
                "Only around the target",
                type="primary",
                on_click=current.settings.update,
                args=({"near": True},),
            )
        if options["max_depth"] is None:
            shallow = "Holds one gene fixed at a time, so some indirect links remain."
            st.button(
                "A shallow search", help=shallow, on_click=current.settings.update, args=({"max_depth": 1},)
            )
        st.button("Search them all", on_click=current.scratch.update, args=({"agreed seconds": seconds},))
    st.stop()


def _forecast(data: Dataset, progress: Progress, **settings: Any) -> float:
    return estimate_cost(data, **settings).seconds


def knowledge_editor(study: Study) -> dict[str, Any]:
    """The `required`, `forbidden` and `tiers` of `pc`."""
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
    if place and study.target:
        pairs = [(study.target, name) for name in names if name != study.target]
        known["forbidden"] += pairs if place == "last" else [pair[::-1] for pair in pairs]
    return known


def knowledge_notes(options: dict[str, Any]) -> list[str]:
    nouns = {"required": "required arrow", "forbidden": "forbidden arrow", "tiers": "tier"}
    used = [count(len(options[name]), noun) for name, noun in nouns.items() if options[name]]
    return [f"This graph obeys what you already know: {listing(used)}."] if used else []


def _kept_table(name: str, columns: dict[str, Any]) -> list[list[str]]:
    """The complete rows of an editable table, which survives page switches and stands in the URL."""
    current = session()
    if name not in current.scratch:
        current.scratch[name] = pd.DataFrame(columns=list(columns), dtype="string")
        with contextlib.suppress(ValueError, TypeError):
            linked = json.loads(current.settings.pop(name, "[]"))
            current.scratch[name] = pd.DataFrame(linked, columns=list(columns), dtype="string")
    key = f"{name}-{current.source.key}"
    if key not in st.session_state or f"{name} at first" not in current.scratch:
        current.scratch[f"{name} at first"] = current.scratch[name]  # an editor holds its edits to one table
    edited = st.data_editor(
        current.scratch[f"{name} at first"],
        key=key,
        column_config=columns,
        num_rows="dynamic",
        hide_index=True,
    )
    current.scratch[name] = edited.reset_index(drop=True)
    rows = edited.dropna().to_numpy().tolist()
    show_in_url(name, json.dumps(rows) if rows else None)
    return rows
