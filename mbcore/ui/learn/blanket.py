"""Lesson 3: the Markov blanket, and the spouse that only ExcCD finds."""

import pandas as pd
import streamlit as st

from mbcore.core.text import listing
from mbcore.figures.network import TARGET
from mbcore.figures.ranking import bars
from mbcore.lessons.figures import arrows, roles, sketch
from mbcore.lessons.models import BLANKET, FAMILY, family_ranking
from mbcore.ui.learn.parts import outcome, panel, worked_out
from mbcore.ui.widgets.answers import headline
from mbcore.ui.widgets.controls import control

SIZES = (30, 50, 100, 200, 300, 500)
PLACES = {
    "Target": (0.0, 1.8),
    "Parent": (0.0, 2.7),
    "Child": (0.0, 0.9),
    "Spouse": (1.3, 1.6),
    "Grandparent": (0.0, 3.6),
    "Sibling": (1.3, 2.4),
    "Grandchild": (0.0, 0.0),
}


def show() -> None:
    headline(
        "A gene's Markov blanket (its parents, its children and their other parents, the spouses) holds all "
        "that other genes can tell you about it. Testing one gene at a time misses the spouses."
    )
    label = "Samples: more of them help ExcCD, but not IncD"
    n = control(st.select_slider, "samples", label, SIZES, 200, width=480)
    alone, together = worked_out(
        ("blanket", n), lambda: [family_ranking(each, n) for each in ("incd", "exccd")]
    )
    outcome(f"With {n} samples, IncD's {top_three(alone)} ExcCD's {top_three(together)}")
    left, middle, right = st.columns([3, 4, 4])
    with left:
        family_panel()
    with middle:
        ranking_panel("IncD: each gene alone", alone, "incd")
    with right:
        ranking_panel("ExcCD: what each adds to the rest", together, "exccd")
    st.caption(
        "On its own the spouse is unrelated to the target, so no number of samples helps IncD, which prefers "
        "indirect relatives. But the child is a collider: knowing the spouse reveals how much of the child "
        "came from the target. The four strangers are wired to nothing."
    )


def top_three(table: pd.DataFrame) -> str:
    missed = [gene.lower() for gene in BLANKET if gene not in set(table["gene"].head(len(BLANKET)))]
    return (
        f"top three **miss the {listing(missed)}**." if missed else "top three are **exactly the blanket**."
    )


def family_panel() -> None:
    nodes = roles(PLACES, BLANKET, ()) | {"Target": TARGET._replace(legend="")}
    panel("The true wiring", sketch(PLACES, arrows(FAMILY), nodes), "family")


def ranking_panel(title: str, table: pd.DataFrame, name: str) -> None:
    panel(title, bars(table, "gain", "Importance", BLANKET), name)
