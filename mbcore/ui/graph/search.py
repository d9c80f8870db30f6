"""The graph's search: by which method, over which genes, and whether the wait is agreed to."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from mbcore.core.methods.declaration import Method, by_name
from mbcore.core.methods.graphs import (
    ALPHA,
    AROUND,
    GRAPHS,
    MAX_DEPTH,
    ORDER_SEARCH,
    PC,
    REMOVE_FACTORS,
    TEST,
)
from mbcore.core.progress import Progress
from mbcore.data.dataset import Dataset
from mbcore.data.factors import STRONG_GENES
from mbcore.graphs import Cost, Graph, estimate_cost, graph
from mbcore.graphs.cost import LONG_SEARCH
from mbcore.ui.runtime.session import data_state, session, show_in_url
from mbcore.ui.runtime.study import LONG_WORK, Study
from mbcore.ui.widgets.controls import method_control, parameter_control, set_control, switch

_PC_ONLY = (ALPHA, TEST, MAX_DEPTH)
_FEW_GENES = 500
_GENOME = 8000  # genes, from which the whole graph takes ten seconds or more
_USUAL_REACH = 2  # links
_USUAL_ALPHA = 0.01  # its forecast serves all the stricter stops of the slider


@dataclass
class _AgreedWait:
    seconds: float = 0

    def extend_to(self, seconds: float) -> None:
        self.seconds = seconds


def learned_graph(study: Study, options: dict[str, Any]) -> Graph:
    if options["method"] == PC.name and not study.was_saved("graph", **options):
        _confirm_long_search(study, options)
    return study.require("graph", graph, doing="Learning the graph", **options)


def ranked_methods(study: Study, measured: bool) -> dict[str, Method]:
    """The one that measures better for such data comes first, and is the default.

    A small panel has too few genes to show its hidden factors, and those cost Auto more false links than PC.
    """
    if measured and len(study.data.genes) <= STRONG_GENES:
        return by_name(PC, ORDER_SEARCH)
    return GRAPHS


def wanted_method(methods: dict[str, Method]) -> Method:
    """A link that names one of PC's settings opens PC."""
    if "graph_method" not in session().controls and any(each.name in st.query_params for each in _PC_ONLY):
        set_control("graph_method", PC.name)
    return methods.get(session().controls.get("graph_method", ""), next(iter(methods.values())))


def method_choice(methods: dict[str, Method]) -> Method:
    method = method_control("graph_method", methods)
    for each in () if method is PC else _PC_ONLY:
        show_in_url(each.name, None)
    return method


def further_options(method: Method) -> dict[str, Any]:
    return {
        each.name: parameter_control(each, _control_name(method, each.name))
        for each in method.parameters
        if each not in (ALPHA, AROUND)
    }


def reach_options(study: Study, centre: str | None, hops: int) -> dict[str, Any]:
    near = switch(
        "near",
        "Search only around the target",
        len(study.data.genes) > _GENOME and hops > 0,
        help="Much quicker on a whole genome. Learns only the links near the target, or the centred gene.",
        disabled=centre is None,
    )
    if not (near and centre):
        return {"around": None}
    own = {} if centre == study.target_name else {"target": centre}
    return {"around": hops or _USUAL_REACH, **own}


def _control_name(method: Method, name: str) -> str:
    """The methods differ in whether they remove factors by default, so each has its own switch."""
    return f"{method.name}_{name}" if name == REMOVE_FACTORS.name else name


def _confirm_long_search(study: Study, options: dict[str, Any]) -> None:
    """End the page with a choice, if PC would take long and the visitor has not agreed to that."""
    if len(study.data.genes) <= _FEW_GENES and study.data.frame.size <= LONG_WORK:
        return
    names = ("test", "max_depth", "around", "remove_factors", "target")
    settings = {name: options[name] for name in names if name in options} | {"doing": "Sizing up the search"}
    # Around one gene a forecast is as slow as the search, whose time climbs more steeply with α.
    usual, power = (ALPHA.default, 2) if options["around"] else (_USUAL_ALPHA, 1)
    cost = study.require("cost", _forecast, alpha=usual, **settings)
    if options["alpha"] != usual and cost.seconds * max(options["alpha"] / usual, 1) ** power > LONG_SEARCH:
        cost = study.require("cost/own", _forecast, alpha=options["alpha"], **settings)
    agreed = data_state(_AgreedWait)
    if cost.seconds <= max(LONG_SEARCH, 3 * agreed.seconds):
        return
    what = (
        "Even a search around one gene"
        if options["around"]
        else f"Searching all {len(study.data.genes):,} genes"
    )
    st.info(f"{what} could take PC {cost.duration}. Choose how to go on.")
    with st.container(horizontal=True):
        st.button("Use Auto instead", type="primary", on_click=set_control, args=("graph_method", "auto"))
        if not options["remove_factors"]:
            st.button(
                REMOVE_FACTORS.label, on_click=set_control, args=(_control_name(PC, "remove_factors"), True)
            )
        if study.target and not options["around"]:
            st.button("Only around the target", on_click=set_control, args=("near", True))
        if options["max_depth"] is None:
            shallow = "Holds one gene fixed at a time, so some indirect links remain."
            st.button("A shallow search", help=shallow, on_click=set_control, args=("max_depth", 1))
        st.button("Search them all", on_click=agreed.extend_to, args=(cost.seconds,))
    st.stop()


def _forecast(data: Dataset, progress: Progress, **settings: Any) -> Cost:
    return estimate_cost(data, **settings)
