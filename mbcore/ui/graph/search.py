"""How far the graph's search goes: over which genes, and whether the wait is agreed to."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from mbcore.core.progress import Progress
from mbcore.data.dataset import Dataset
from mbcore.data.preparation import prepare
from mbcore.graphs import estimate_cost
from mbcore.rankers import rank
from mbcore.ui.runtime.session import data_state
from mbcore.ui.runtime.study import LONG_WORK, Study
from mbcore.ui.widgets.controls import set_control, switch

LONG_SEARCH = 15  # seconds
_FEW_GENES = 500
_USUAL_ALPHA = 0.01  # its forecast serves all the stricter stops of the slider
_LEADERS = 12  # the genes that are kept of a genome with a handful of samples


@dataclass
class _AgreedWait:
    seconds: float = 0

    def extend_to(self, seconds: float) -> None:
        self.seconds = seconds


def narrowed(study: Study) -> tuple[Study, list[str]]:
    """Millions of pairs vary together in so few samples, so only the leading genes are kept; with a note."""
    if len(study.data.genes) <= 3 * _LEADERS or not study.has_few_samples():
        return study, []
    if study.target:
        leaders = study.require("leaders", rank, doing="Ranking the genes").table["gene"].head(_LEADERS)
        genes = [gene for gene in leaders if gene not in study.data.candidates]
        data, which = prepare(study.data, study.target, genes=genes), f"most tied to {study.target.name}"
    else:
        data, which = prepare(study.data, top=_LEADERS), "that vary most"
    note = f"With so few samples, the graph is kept to the {_LEADERS} genes {which}."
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
    if options["around"] or (len(study.data.genes) <= _FEW_GENES and study.data.frame.size <= LONG_WORK):
        return
    settings = {"test": options["test"], "max_depth": options["max_depth"], "doing": "Sizing up the search"}
    seconds = study.require("cost", _forecast, alpha=_USUAL_ALPHA, **settings)
    if (looser := options["alpha"] / _USUAL_ALPHA) > 1 and seconds * looser > LONG_SEARCH:
        seconds = study.require("cost/looser", _forecast, alpha=options["alpha"], **settings)
    agreed = data_state(_AgreedWait)
    if seconds <= max(LONG_SEARCH, 3 * agreed.seconds):
        return
    st.info(
        f"Searching all {len(study.data.genes):,} genes could take {_duration(seconds)}. Choose how to go on."
    )
    with st.container(horizontal=True):
        if study.target:
            st.button("Only around the target", type="primary", on_click=set_control, args=("near", True))
        if options["max_depth"] is None:
            shallow = "Holds one gene fixed at a time, so some indirect links remain."
            st.button("A shallow search", help=shallow, on_click=set_control, args=("max_depth", 1))
        st.button("Search them all", on_click=agreed.extend_to, args=(seconds,))
    st.stop()


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"roughly {seconds:.0f} seconds"
    if seconds < 3600:
        return f"roughly {seconds / 60:.0f} minutes"
    return "a very long time"


def _forecast(data: Dataset, progress: Progress, **settings: Any) -> float:
    return estimate_cost(data, **settings).seconds
