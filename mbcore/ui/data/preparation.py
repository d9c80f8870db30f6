"""The steps and options of `prepare`, each beside what it did."""

from functools import partial
from typing import Any

import streamlit as st

from mbcore.core.methods.preparation import STEPS, TOP
from mbcore.data.dataset import Dataset
from mbcore.data.scale import SCALES, guess_scale
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import session
from mbcore.ui.widgets.binding import bound

MOST_VALUES = 100  # of an annotation that picks samples


def preparation(source: Dataset, prepared: Dataset | None) -> None:
    """`prepared` is None while the work is under way, or if these options were refused."""
    options, done = session().preparation, prepared.steps if prepared else {}
    left, right = st.columns([3, 2], gap="large")
    with left:
        for name, step in STEPS.items():
            on = options.get(name, True)
            switch, effect = st.columns([2, 3], vertical_alignment="center")
            with switch:
                bound(st.toggle, name, step.label, on, partial(_set, name, True), help=step.help)
            idle = "Off." if not on else "Not needed for this data." if prepared else ""
            effect.caption(plain(done[name].text) if name in done else idle)
        for name in (name for name in done if name not in STEPS):
            st.caption(f":material/check: {plain(done[name].text)}")
    with right:
        _genes(source, options)
        if source.annotations:
            _annotations(source, options)
        if options:
            st.button("Back to the recommended preparation", on_click=options.clear)


def _genes(source: Dataset, options: dict[str, Any]) -> None:
    guess = guess_scale(source)
    meaning = "Told from the values. It decides which steps are needed."
    bound(
        st.selectbox,
        "scale",
        "The values are",
        options.get("scale", guess),
        partial(_set, "scale", guess),
        options=SCALES,
        help=meaning,
    )
    with st.expander("Keep fewer genes", expanded="top" in options or "genes" in options):
        looks: dict[str, Any] = {
            "min_value": 2,
            "step": 100,
            "placeholder": "All",
            "clearable": True,
            "help": TOP.help,
        }
        bound(
            st.number_input,
            "top",
            TOP.label,
            options.get("top"),
            partial(_set, "top", None),
            **looks,
        )
        pasted = options.get("genes", "")
        bound(
            st.text_area,
            "genes",
            "Keep only these genes",
            pasted,
            partial(_set, "genes", ""),
            placeholder="TP53, MYC, EGFR",
        )


def _annotations(source: Dataset, options: dict[str, Any]) -> None:
    levels = source.frame[source.annotations].nunique()
    with st.expander("Keep fewer samples", expanded="subset" in options):
        _subset(source, list(levels.index[levels.between(2, MOST_VALUES)]), options.get("subset", {}))
    uses = {
        "adjust": ("Adjust for", "Removes the effect of a batch, age or other covariate from every gene."),
        "candidates": (
            "Add as candidates",
            "These compete with the genes, and appear in rankings and graphs.",
        ),
    }
    with st.expander("Use annotations", expanded=not uses.keys().isdisjoint(options)):
        for option, (label, meaning) in uses.items():
            chosen = options.get(option, [])
            usable = [name for name in levels.index[levels > 1] if name != session().target or name in chosen]
            bound(
                st.multiselect, option, label, chosen, partial(_set, option, []), options=usable, help=meaning
            )


def _subset(source: Dataset, usable: list[str], subset: dict[str, list[str]]) -> None:
    def values(name: str) -> list[str]:
        return sorted(map(str, source.frame[name].dropna().unique()))

    def choose(names: list[str]) -> None:
        _set("subset", {}, {name: subset.get(name) or values(name) for name in names})

    def keep(name: str, kept: list[str]) -> None:
        _set("subset", {}, subset | {name: kept})

    bound(st.multiselect, "subset", "Pick samples by", list(subset), choose, options=usable)
    for name, kept in subset.items():
        bound(
            st.multiselect,
            f"subset-{name}",
            f"Keep {plain(name)}",
            kept,
            partial(keep, name),
            options=values(name),
        )


def _set(option: str, default: Any, value: Any) -> None:
    options = session().preparation
    options[option] = value
    if value == default:
        del options[option]
