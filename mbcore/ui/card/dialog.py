"""The card that opens on a click: a gene's data and ranks, or the reason for an edge."""

import math
import re
from urllib.parse import quote

import streamlit as st

from mbcore.association.card import association
from mbcore.blankets import Blanket, blanket
from mbcore.core.methods.rankers import MODERATED, RANKERS
from mbcore.core.text import listing
from mbcore.data.variables import FEW_SAMPLES
from mbcore.export.reasons import reason
from mbcore.figures.association import association_figure
from mbcore.graphs import Graph
from mbcore.rankers import rank
from mbcore.ui.frame import refusals
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import session, set_target
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart

_LOOK_UP = "https://www.ncbi.nlm.nih.gov/gene/?term="


def show_card(study: Study, shown: Blanket | Graph | None = None) -> None:
    """Open the card of whatever was clicked in the result that is `shown`."""
    focus = session().focus
    if not focus:
        return

    @st.dialog(plain(" and ".join(focus)), width="large", on_dismiss=_close)
    def card() -> None:
        with refusals():
            if len(focus) == 1:
                _gene(study, focus[0], shown if isinstance(shown, Blanket) else None)
            elif shown:
                st.markdown(plain(reason(shown, *focus)))
                _plot(study, "pair", focus[0], focus[1], [])

    card()


def _close() -> None:
    session().focus = ()


def _gene(study: Study, gene: str, found: Blanket | None) -> None:
    with st.container(horizontal=True):
        if gene != study.target and st.button("Make this the target", type="primary"):
            set_target(gene)
            _close()
            st.rerun()
        if gene in study.data.genes and study.data.frame[gene].dtype.kind == "f":
            term = quote(re.sub(r" \(.*\)$", "", gene), safe="")  # without the mark of a repeated name
            sent = "Opens NCBI in a new tab. Only this name is sent."
            st.link_button(
                "Look it up at NCBI Gene", _LOOK_UP + term, icon=":material/open_in_new:", help=sent
            )
    if study.target is None or gene == study.target:
        st.markdown("This is the target." if study.target else "Choose a target to plot this gene against.")
        return
    alone, given = st.columns(2)
    with alone:
        _plot(study, "alone", gene, study.target, [])
    with given:
        if found := found or study.run("card-blanket", blanket, doing="Finding the blanket"):
            child = [via for via in found.table["via"][found.table["gene"] == gene] if via in found.members]
            if rest := [member for member in found.members if member != gene]:
                _plot(
                    study, "given", gene, study.target, list(dict.fromkeys(child + rest)), spouse=bool(child)
                )
            else:
                st.caption("The blanket has no other member to hold fixed.")
    _ranks(study, gene)


def _ranks(study: Study, gene: str) -> None:
    names = list(RANKERS)[: 1 if len(study.data.frame) <= FEW_SAMPLES else None]  # they would all be the same
    for column, name in zip(st.columns(len(names)), names, strict=True):
        with column:
            if ranking := study.run(f"card-{name}", rank, doing=RANKERS[name].label, method=name):
                method = RANKERS.get(ranking.method, MODERATED)
                label = "Rank" if method is MODERATED else f"Rank by {method.label}"
                for place in ranking.table["rank"][ranking.table["gene"] == gene]:
                    st.metric(label, f"{place:,} of {len(ranking.table):,}", help=method.summary)


def _plot(study: Study, name: str, gene: str, other: str, given: list[str], spouse: bool = False) -> None:
    kind = study.target_type if other == study.target else None
    if found := association(study.data, gene, other, given, kind, spouse=spouse):
        part = "the rest" if found.given == given else "part"
        title = f"With {part} of the blanket held fixed" if given else f"{gene} against {other}"
        p_value = "too few samples to test" if math.isnan(found.p_value) else f"p = {found.p_value:.2g}"
        p_value = "p < 1e-300" if found.p_value < 1e-300 else p_value
        meaning = "Small p-values speak against chance. They flatter a gene that was picked from many."
        st.markdown(f"**{plain(title)}** · {plain(p_value)}", help=meaning)
        chart(association_figure(found), name)
        if given:
            limit = "" if found.given == given else " There are too few samples to hold more fixed."
            if len(found.gene) < 10 * len(given):
                limit += " With so few samples, holding so many fixed can hide a real link too."
            st.caption(
                plain(f"A pattern that remains here is not explained by {listing(found.given)}.{limit}")
            )
