"""A gene's card: what it is, what to do with it, its data against the target, and its ranks."""

from urllib.parse import quote

import streamlit as st

from mbcore.blankets import Blanket, blanket
from mbcore.core.methods.declaration import Method
from mbcore.core.methods.rankers import MODERATED, RANKERS
from mbcore.core.result import Result
from mbcore.core.text import listing
from mbcore.genes import GeneFacts, describe
from mbcore.genes.catalogue import unmarked
from mbcore.rankers import Ranking, rank
from mbcore.ui.card.plot import association_plot, blanket_plot
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import session, set_target
from mbcore.ui.runtime.study import Study

_LOOK_UP = "https://www.ncbi.nlm.nih.gov/gene/?term="
_MOST_TO_ELIMINATE = 500  # genes; with more, opening a card would start minutes of work


def gene_card(study: Study, gene: str, shown: Result | None) -> None:
    """`shown` is the result on the page."""
    facts = describe(gene, study.data)
    _identity(gene, facts)
    _actions(study, gene, facts)
    if study.target is None or gene == study.target.name:
        st.markdown("This is the target." if study.target else "Choose a target to plot this gene against.")
        return
    alone, given = st.columns(2)
    with alone:
        association_plot(study, "alone", gene, study.target.name)
    with given:
        found = shown if isinstance(shown, Blanket) else None
        found = found or study.run("usual-blanket", blanket, doing="Finding the blanket")
        if found and not found.few:
            blanket_plot(study, gene, found)
    _ranks(study, gene, shown)


def _identity(gene: str, facts: GeneFacts) -> None:
    symbol = "" if facts.symbol == gene else facts.symbol
    if what := ": ".join(filter(None, [symbol, facts.description])):
        st.markdown(f"**{plain(what)}**")
    other_names = {"Also called": facts.synonyms, "Ids:": [each for each in facts.ids if each != gene]}
    if lines := [f"{label} {listing(names, 8)}." for label, names in other_names.items() if names]:
        st.caption(plain(" ".join(lines)))


def _actions(study: Study, gene: str, facts: GeneFacts) -> None:
    with st.container(horizontal=True):
        if gene != study.target_name and st.button("Make this the target", type="primary"):
            set_target(gene)
            session().close_card()
            st.rerun()
        if gene in study.data.genes and study.data.frame[gene].dtype.kind == "f":
            term = quote(unmarked(facts.symbol or gene), safe="")
            sent = "Opens NCBI in a new tab. Only this name is sent."
            st.link_button(
                "Look it up at NCBI Gene", _LOOK_UP + term, icon=":material/open_in_new:", help=sent
            )


def _ranks(study: Study, gene: str, shown: Result | None) -> None:
    names = list(RANKERS)
    if len(study.data.genes) > _MOST_TO_ELIMINATE and not (shown and shown.method == "elimination"):
        names.remove("elimination")
    if study.has_few_samples():  # each gene is then ranked alone, whatever the method
        names = names[:1]
    for column, name in zip(st.columns(len(names)), names, strict=True):
        with column:
            if ranking := _ranking(study, RANKERS[name], shown):
                method = RANKERS.get(ranking.method, MODERATED)
                label = "Rank" if method is MODERATED else f"Rank by {method.label}"
                for place in ranking.table["rank"][ranking.table["gene"] == gene]:
                    st.metric(label, f"{place:,} of {len(ranking.table):,}", help=method.summary)


def _ranking(study: Study, method: Method, shown: Result | None) -> Ranking | None:
    """At the page's settings, as far as this method has them."""
    if isinstance(shown, Ranking) and shown.method == method.name:
        return shown
    on_page = shown.parameters if shown else {}
    options = {each.name: on_page[each.name] for each in method.parameters if each.name in on_page}
    return study.run(f"card-{method.name}", rank, doing=method.label, method=method.name, **options)
