"""Lesson 1: chain, fork and collider."""

import streamlit as st

from mbcore.lessons.figures import arrows, roles, scatter, sketch
from mbcore.lessons.models import SHAPES, relation
from mbcore.ui.learn.parts import choice, outcome, panel, worked_out
from mbcore.ui.widgets.answers import headline

SAMPLES = 300
PLACES = {"A": (0.0, 1.0), "B": (1.0, 1.0), "C": (2.0, 1.0), "D": (1.0, 0.0)}
WIRINGS = {"chain": "Chain A → B → C", "fork": "Fork A ← B → C", "collider": "Collider A → B ← C"}
HELD = {"nothing": "Nothing", "B": "B", "D": "D, a readout of B"}
MEANINGS = {
    ("chain", "nothing"): "A acts on C, but only through B. The plot cannot show that. Now hold B fixed.",
    ("chain", "B"): "Once B is known, A says nothing more about C: the link was indirect.",
    ("chain", "D"): "D is only a noisy readout of B, so holding it fixed weakens the link but leaves it.",
    ("fork", "nothing"): "Yet neither acts on the other: B drives both. Now hold B fixed.",
    ("fork", "B"): "The shared regulator made the whole link. Knocking out A would do nothing to C.",
    ("fork", "D"): "Adjusting for a noisy readout of the shared regulator leaves much of the false link.",
    ("collider", "nothing"): "They are independent causes of B. Now hold B fixed.",
    ("collider", "B"): "Holding a shared effect fixed *creates* a link: at a given B, more A means less C.",
    (
        "collider",
        "D",
    ): "Even a readout of the shared effect creates a link, as picking only ill patients can.",
}


def show() -> None:
    headline("Two genes can move together without either acting on the other. A third gene tells you why.")
    with st.container(horizontal=True, gap="large"):
        shape = choice("wiring", "How the genes are wired", WIRINGS)
        held = choice("hold", "Hold fixed", HELD, help="Compare samples as if this gene were equal in all.")
    graph, given = SHAPES[shape], [] if held == "nothing" else [held]
    found = worked_out(("correlation", shape, held), lambda: relation(graph, "A", "C", given, SAMPLES))
    outcome(f"**A and C look {'linked' if found.linked else 'unrelated'}.** {MEANINGS[shape, held]}")
    left, right = st.columns(2, gap="large")
    with left:
        panel("The true wiring", sketch(PLACES, arrows(graph), roles(PLACES, "AC", given)), "wiring")
    with right:
        measure = "partial correlation" if given else "correlation"
        title = f"{SAMPLES} simulated samples: {measure} {found.correlation:+.2f}".replace("-", "−")
        panel(title, scatter(found, given, 330), "scatter")
    st.caption(
        "Holding a gene fixed is called conditioning on it. A chain and a fork behave alike, so such data "
        "cannot tell them apart. A collider behaves the opposite way, which is how PC finds arrows."
    )
