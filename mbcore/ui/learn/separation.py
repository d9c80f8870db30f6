"""Lesson 2: d-separation, by the moral graph of the ancestral set."""

import streamlit as st

from mbcore.core.text import listing
from mbcore.lessons.figures import roles, separation_stages
from mbcore.lessons.models import PATHWAY, relation, separation
from mbcore.ui.learn.parts import choice, outcome, panel, worked_out
from mbcore.ui.widgets.answers import headline
from mbcore.ui.widgets.controls import several

SAMPLES = 20_000
PAIRS = ("AB", "AE", "AF", "CD", "EF")
PLACES = {
    "A": (0.0, 2.7),
    "B": (1.2, 2.7),
    "C": (0.6, 1.8),
    "D": (1.8, 1.8),
    "E": (0.6, 0.9),
    "F": (1.8, 0.9),
    "G": (1.2, 0.0),
}
STAGES = ("The wiring", "1. Keep their ancestors", "2. Marry the parents", "3. Drop the directions")


def show() -> None:
    headline("The wiring alone tells you which genes will look unrelated. Three steps read it off.")
    with st.container(horizontal=True, gap="large"):
        pair = choice("pair", "Are these two related?", {each: " and ".join(each) for each in PAIRS})
        with st.container(width=340):
            given = several("given", "Hold fixed", {gene: gene for gene in PLACES if gene not in pair}, ["E"])
    first, second = pair[0], pair[1]
    found = separation(PATHWAY, first, second, given)
    check = worked_out(
        ("separation", pair, sorted(given)),
        lambda: relation(PATHWAY, first, second, given, SAMPLES).correlation,
    )
    if found.path:
        verdict = f"**Related:** the path {' – '.join(found.path)} is open."
    elif given:
        verdict = f"**d-separated:** in the last picture, no path joins them that avoids {listing(given)}."
    else:
        verdict = "**d-separated:** in the last picture, no path joins them."
    measure = "partial correlation" if given else "correlation"
    outcome(
        f"{verdict} In {SAMPLES:,} simulated samples their {measure} is {check:+.2f}.".replace(" -", " −")
    )
    figures = separation_stages(PLACES, PATHWAY, found, roles(PLACES, pair, given))
    for number, column in enumerate(st.columns(len(STAGES))):
        with column:
            panel(STAGES[number], figures[number], f"stage-{number}")
    st.caption(
        "Keep the pair, the genes held fixed and everything upstream of them: the ancestral set. Link any "
        "two parents of one child: this is called moralising. Forget the arrowheads. The pair is "
        "d-separated, and so independent, if every path between them runs through a gene held fixed."
    )
