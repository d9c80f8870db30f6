"""Lesson 6: a hidden factor makes false members, unless it is allowed for."""

import streamlit as st

from mbcore.core.text import count
from mbcore.figures.blanket import blanket_figure
from mbcore.lessons import models
from mbcore.ui.learn.parts import outcome, panel, worked_out
from mbcore.ui.widgets.answers import headline
from mbcore.ui.widgets.controls import control

PULLS = (0.0, 0.5, 1.0, 2.0)


def show() -> None:
    headline(
        "In tissue, cell mix moves hundreds of genes. If it moves the target too, they all look tied to it."
    )
    pull = control(st.select_slider, "pull", "How strongly cell mix moves the target", PULLS, 1.0, width=480)
    classic, auto = worked_out(("tissue", pull), lambda: models.tissue_blankets(pull))
    false = [len(set(each.members) - set(models.TISSUE_CAUSES)) for each in (classic, auto)]
    programme = " Auto reports cell mix as a **programme** instead." if len(auto.programmes) else ""
    outcome(
        f"IAMB names **{count(false[0], 'false member')}**, and Auto **{false[1] or 'none'}**.{programme}"
    )
    titles = ("IAMB takes every gene at face value", "Auto allows for hidden factors")
    for column, title, found in zip(st.columns(2, gap="large"), titles, (classic, auto), strict=True):
        with column:
            figure = blanket_figure(found, models.TISSUE_CAUSES).update_layout(height=340, hovermode=False)
            panel(title, figure, found.method)
    st.caption(
        "300 genes in 200 samples. Only A and B act on the target. Cell mix is not measured, but so many "
        "genes follow it that it can be estimated from them."
    )
