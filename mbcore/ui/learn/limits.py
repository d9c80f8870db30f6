"""Lesson 5: what α and ε do, and what breaks the methods."""

from collections.abc import Sequence
from dataclasses import replace

import networkx as nx
import pandas as pd
import streamlit as st

from mbcore.core.methods.graphs import ALPHA
from mbcore.core.methods.rankers import EPSILON
from mbcore.core.text import count
from mbcore.figures.layout import Places
from mbcore.lessons import models
from mbcore.lessons.figures import ASKED, HIDDEN, arrows, error_curves, judged_figure, sketch
from mbcore.ui.learn.blanket import family_panel, ranking_panel, top_three
from mbcore.ui.learn.parts import outcome, panel, worked_out
from mbcore.ui.widgets.answers import headline
from mbcore.ui.widgets.controls import control, parameter_control, switch

ALPHAS = (1e-6, 1e-4, 0.001, 0.005, 0.05, 0.1, 0.2, 0.4)
SIZES = (10, 20, 50, 100, 200, 500, 1000)
DIRECT_EFFECTS = (-1.28, -0.96, models.CANCELLING, -0.32, 0.0, 0.32)
RING = {gene: (-2.4 * x, 1.2 * y) for gene, (x, y) in nx.circular_layout(sorted(models.NETWORK)).items()}
SLIDER_WIDTH = 480


def show() -> None:
    topics = {
        "alpha": ("What α does", _alpha),
        "epsilon": ("What ε does", _epsilon),
        "hidden": ("A hidden cause", _hidden),
        "unfaithful": ("Effects that cancel", _unfaithful),
        "few": ("Too few samples", _few),
    }
    looks = {"format_func": lambda name: topics[name][0], "horizontal": True, "label_visibility": "collapsed"}
    _, show_topic = topics[control(st.radio, "topic", "Topic", list(topics), "alpha", **looks)]
    show_topic()


def _alpha() -> None:
    headline(
        "α trades one error for the other: a small α misses real links, and a large α admits false ones."
    )
    alpha = parameter_control(replace(ALPHA, steps=ALPHAS), "lesson_alpha", width=SLIDER_WIDTH)
    links = worked_out(("alpha",), lambda: models.judged_links((100, each) for each in ALPHAS))
    _errors("α", ALPHAS, links, alpha)
    st.caption(
        "Twelve genes, 100 samples. α applies to each test, so with thousands of genes even a small α admits "
        "many false links. It is a dial, not the chance that a link is wrong."
    )


def _few() -> None:
    headline(
        "With few samples PC returns a sparse graph. A missing link is then no proof that there is none."
    )
    n = control(st.select_slider, "few_samples", "Samples", SIZES, 20, width=SLIDER_WIDTH)
    links = worked_out(("few",), lambda: models.judged_links((each, ALPHA.default) for each in SIZES))
    _errors("Samples", SIZES, links, n)
    st.caption(
        f"Twelve genes, α = {ALPHA.default}. Strong links appear first; weak ones need hundreds of samples."
    )


def _errors(title: str, settings: Sequence[float], links: list[pd.DataFrame], current: float) -> None:
    shown = links[settings.index(current)]
    right, extra = (int((shown["status"] == status).sum()) for status in ("right", "extra"))
    real = len(models.NETWORK.edges)
    false = count(extra, "false one") if extra else "no false ones"
    outcome(f"PC finds **{right} of the {real} real links**, and **{false}**.")
    left, beside = st.columns(2, gap="large")
    with left:
        panel("PC's links against the truth", judged_figure(RING, shown, 300), "links")
    with beside:
        panel(
            "Errors at every stop of the slider", error_curves(title, settings, links, current, 300), "errors"
        )


def _epsilon() -> None:
    headline(
        "ε sets how closely ExcCD fits: too small and it rewards noise, too large and it loses the spouse."
    )
    epsilon = parameter_control(EPSILON, "lesson_epsilon", width=SLIDER_WIDTH)
    table = worked_out(("epsilon", epsilon), lambda: models.family_ranking("exccd", 200, epsilon))
    outcome(f"With 200 samples and this ε, ExcCD's {top_three(table)}")
    left, right = st.columns([2, 3], gap="large")
    with left:
        family_panel()
    with right:
        ranking_panel("ExcCD's ranking", table, "exccd")
    st.caption("On your own data, trust the genes that stay near the top across several values of ε.")


def _hidden() -> None:
    headline(
        "PC assumes that every shared cause was measured. If one was not, it draws a link that is not there."
    )
    hidden = [] if switch("measured", "Measure H, which drives both B and C") else ["H"]
    edges = worked_out(("hidden", hidden), lambda: models.learned(models.CONFOUNDED, 1000, hidden=hidden))
    if link := _link(edges, "B", "C"):
        outcome(f"**PC reports {link}, which is false.** Nothing it can see explains their correlation.")
    else:
        outcome("**The false link is gone.** Holding H fixed separates B from C.")
    places = {"A": (0.0, 0.0), "B": (1.2, 0.0), "C": (2.4, 0.0), "H": (1.8, 1.0)}
    _truth_and_finding(places, models.CONFOUNDED, edges, hidden)
    st.caption(
        "More samples do not help. Batch, cell type and a protein's activity are common hidden causes."
    )


def _unfaithful() -> None:
    headline(
        "When two routes cancel exactly, a real link leaves no correlation. This is called unfaithfulness."
    )
    label = "A's direct effect on C; through B it adds +0.64"
    direct = control(st.select_slider, "direct", label, DIRECT_EFFECTS, models.CANCELLING, width=SLIDER_WIDTH)
    graph = models.two_routes(direct)
    edges = worked_out(("unfaithful", direct), lambda: models.learned(graph, 1000))
    if direct and not _link(edges, "A", "C"):
        turned = _link(edges, "B", "C")
        outcome(f"**PC drops the real link from A to C**, and so reports {turned}, the wrong way round.")
    else:
        outcome("**PC has the right links.** With no collider to go by, it leaves their directions open.")
    _truth_and_finding({"A": (0.0, 0.0), "B": (1.0, 1.0), "C": (2.0, 0.0)}, graph, edges, [])
    st.caption("Cells can do this on purpose: an incoherent feed-forward loop can keep its output steady.")


def _link(edges: pd.DataFrame, first: str, second: str) -> str:
    """Such as "C → B"; empty if there is none."""
    for source, target, kind in edges[["source", "target", "kind"]].to_numpy():
        if {source, target} == {first, second}:
            return f"{source} {'→' if kind == 'directed' else '—'} {target}"
    return ""


def _truth_and_finding(places: Places, graph: nx.DiGraph, edges: pd.DataFrame, hidden: list[str]) -> None:
    nodes = {gene: HIDDEN if gene in hidden else ASKED for gene in places}
    seen = {gene: ASKED for gene in places if gene not in hidden}
    left, right = st.columns(2, gap="large")
    with left:
        panel("The true wiring", sketch(places, arrows(graph), nodes, 280), "truth")
    with right:
        panel("What PC finds in 1,000 samples", sketch(places, edges, seen, 280), "found")
