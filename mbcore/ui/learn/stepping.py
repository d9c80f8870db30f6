"""Lesson 4: PC one step at a time."""

from typing import Any

import streamlit as st

from mbcore.core.methods.graphs import ALPHA
from mbcore.core.text import count
from mbcore.graphs import TraceStep
from mbcore.lessons.figures import arrows, sketch, step_figure
from mbcore.lessons.models import CASCADE, cascade_steps
from mbcore.ui.learn.parts import outcome, panel, worked_out
from mbcore.ui.widgets.answers import headline
from mbcore.ui.widgets.controls import control, set_control

PLACES = {"A": (0.0, 1.0), "B": (0.45, 0.0), "C": (1.3, 1.65), "D": (2.6, 1.0), "E": (2.15, 0.0)}
PHASES = {
    "start": "Start",
    "collider": "Collider",
    "meek": "Meek rule",
    "conflict": "Conflict",
    "done": "Done",
}


def show() -> None:
    headline(
        "PC links every pair, removes each link that other genes explain, and only then looks for arrows."
    )
    steps = worked_out(("pc",), cascade_steps)
    last = len(steps) - 1
    with st.container(horizontal=True, vertical_alignment="center"):
        buttons = st.container(horizontal=True, width="content")
        at = control(st.select_slider, "step", "Step", range(last + 1), 0)
    change = next((later for later in range(at + 1, last) if steps[later].kind != "test"), last)
    for label, to in {"Back": max(at - 1, 0), "Next": min(at + 1, last), "Next change": change}.items():
        kind: Any = "primary" if label == "Next" else "secondary"
        buttons.button(label, type=kind, disabled=to == at, on_click=set_control, args=("step", to))
    outcome(f"**{_phase(steps[at])}.** {steps[at].text}")
    left, right = st.columns([3, 2], gap="large")
    with left:
        panel("What PC has so far", step_figure(PLACES, steps[at], 330), "step")
    with right:
        panel("The true wiring, which PC never sees", sketch(PLACES, arrows(CASCADE), height=260), "truth")
    st.caption(
        f"These are the real algorithm's steps on 1,000 simulated samples, at α = {ALPHA.default}. It holds "
        "no gene fixed at first, then one, then two. Colliders give the first arrows. Meek's rules add those "
        "that are needed to avoid a new collider or a loop."
    )


def _phase(step: TraceStep) -> str:
    return PHASES.get(step.kind) or f"Test with {count(len(step.given), 'gene')} held fixed"
