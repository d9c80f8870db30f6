"""A gene's card: what to do with it, its data against the target, and its ranks."""

import re
from urllib.parse import quote

import streamlit as st

from mbcore.blankets import Blanket, blanket
from mbcore.core.methods.rankers import MODERATED, RANKERS
from mbcore.rankers import rank
from mbcore.ui.card.plot import association_plot
from mbcore.ui.runtime.session import session, set_target
from mbcore.ui.runtime.study import Study

_LOOK_UP = "https://www.ncbi.nlm.nih.gov/gene/?term="


def gene_card(study: Study, gene: str, found: Blanket | None) -> None:
    """`found` is the blanket on the page, if there is one."""
    _actions(study, gene)
    if study.target is None or gene == study.target.name:
        st.markdown("This is the target." if study.target else "Choose a target to plot this gene against.")
        return
    alone, given = st.columns(2)
    with alone:
        association_plot(study, "alone", gene, study.target.name)
    with given:
        if found := found or study.run("card-blanket", blanket, doing="Finding the blanket"):
            _given_the_blanket(study, gene, study.target.name, found)
    _ranks(study, gene)


def _actions(study: Study, gene: str) -> None:
    with st.container(horizontal=True):
        if gene != study.target_name and st.button("Make this the target", type="primary"):
            set_target(gene)
            session().close_card()
            st.rerun()
        if gene in study.data.genes and study.data.frame[gene].dtype.kind == "f":
            term = quote(re.sub(r" \(.*\)$", "", gene), safe="")  # without the mark of a repeated name
            sent = "Opens NCBI in a new tab. Only this name is sent."
            st.link_button(
                "Look it up at NCBI Gene", _LOOK_UP + term, icon=":material/open_in_new:", help=sent
            )


def _given_the_blanket(study: Study, gene: str, target: str, found: Blanket) -> None:
    rest = [member for member in found.members if member != gene]
    if not rest:
        st.caption("The blanket has no other member to hold fixed.")
        return
    children = [via for via in found.table["via"][found.table["gene"] == gene] if via in found.members]
    given = list(dict.fromkeys(children + rest))  # a spouse shows only when its child is held fixed
    association_plot(study, "given", gene, target, given, spouse=bool(children))


def _ranks(study: Study, gene: str) -> None:
    names = list(RANKERS)
    if study.has_few_samples():  # each gene is then ranked alone, whatever the method
        names = names[:1]
    for column, name in zip(st.columns(len(names)), names, strict=True):
        with column:
            if ranking := study.run(f"card-{name}", rank, doing=RANKERS[name].label, method=name):
                method = RANKERS.get(ranking.method, MODERATED)
                label = "Rank" if method is MODERATED else f"Rank by {method.label}"
                for place in ranking.table["rank"][ranking.table["gene"] == gene]:
                    st.metric(label, f"{place:,} of {len(ranking.table):,}", help=method.summary)
