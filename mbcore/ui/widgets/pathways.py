"""The pathways of a page's gene lists, folded away until they are wanted."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from mbcore.export.answer import present
from mbcore.export.formats import DOCUMENTS
from mbcore.genes import enrich, read_gmt
from mbcore.genes.names import annotation
from mbcore.ui.frame import refusals
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import session
from mbcore.ui.runtime.state import OwnSets
from mbcore.ui.runtime.streamlit_internals import discard_upload
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart, notes
from mbcore.ui.widgets.tables import table

_SHOWN = ["term", "hits", "size", "fdr", "genes", "similar"]
_CAUTION = "This describes the list. Genes that move together share pathways even if chance put them on it."


def pathways(study: Study, name: str, lists: Mapping[str, Sequence[str]]) -> None:
    """`lists` holds genes by title, such as {"The top 100": [...]}. `name` tells this widget from others."""
    if not any(lists.values()) or (study.public and not annotation(study.data).organism):
        return
    box = st.expander("Pathways: what do these genes do?", key=f"pathways-{name}", on_change="rerun")
    if not box.open:
        return
    with box:
        titles = list(lists)
        title = titles[0]
        if len(titles) > 1:
            title = st.selectbox("Genes", titles, key=f"pathways-list-{name}", width=420)
        measured = set(study.data.genes)
        with refusals():
            _answer(study, name, title, [gene for gene in lists[title] if gene in measured])
        _own_sets(name)


def _answer(study: Study, name: str, title: str, genes: list[str]) -> None:
    source, sets = session().gene_sets or ("Gene Ontology's biological processes", None)
    found = enrich(genes, study.data, sets)
    answer, passed = present(found, study.data), len(found.significant)
    st.markdown(f"**{plain(title)}.** {plain(answer.sentence)}")
    if passed:
        chart(answer.figure(), f"pathways-{name}")
        table(answer.table.head(passed)[_SHOWN], f"pathways-{name}", opens=(), columns=answer.columns)
    notes([f"The pathways are from {source}.", *found.notes, *([_CAUTION] if passed else [])])
    if len(found.table):
        contents = partial(DOCUMENTS["csv"].write, replace(answer, with_titles=True))
        st.download_button(
            "Every pathway (CSV)",
            contents,
            "pathways.csv",
            key=f"pathways-download-{name}",
            on_click="ignore",
        )


def _own_sets(name: str) -> None:
    current = session()
    if current.gene_sets:
        if st.button(f"Stop using {plain(current.gene_sets.name)}", key=f"forget-gmt-{name}"):
            current.gene_sets = None
            st.rerun()
        return
    meaning = "Such as MSigDB's hallmarks. Each line has a name, a description and the genes."
    with st.container(key="box-gmt"), refusals():
        if file := st.file_uploader("Or use your own gene sets (GMT)", key=f"gmt-{name}", help=meaning):
            current.gene_sets = OwnSets(file.name, read_gmt(file.getvalue()))
            discard_upload(file)
            st.rerun()
