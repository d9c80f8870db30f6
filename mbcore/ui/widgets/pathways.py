"""The pathways of a page's gene lists, folded away until they are wanted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from mbcore.export.answer import present
from mbcore.export.formats import DOCUMENTS
from mbcore.genes import enrich, read_gmt
from mbcore.genes.names import annotation
from mbcore.ui.frame import refusals
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import visit_state
from mbcore.ui.runtime.streamlit_internals import discard_upload
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart, notes
from mbcore.ui.widgets.tables import table

_SHOWN = ["term", "hits", "size", "fdr", "genes", "similar"]
_CAUTION = "This describes the list. Genes that move together share pathways even if chance put them on it."


@dataclass
class _OwnSets:
    """The visitor's GMT file, which serves every page."""

    name: str = ""
    contents: bytes | None = None
    uploads: int = 0  # the box is emptied by giving it a new key


def pathways(study: Study, name: str, lists: Mapping[str, Sequence[str]]) -> None:
    """`lists` holds genes by title, such as {"The top 100": [...]}. `name` tells this widget from others."""
    if not lists or (study.public and not annotation(study.data).organism):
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
    own = visit_state(_OwnSets)
    found = enrich(genes, study.data, None if own.contents is None else read_gmt(own.contents))
    answer, passed = present(found, study.data), len(found.significant)
    st.markdown(f"**{plain(title)}.** {plain(answer.sentence)}")
    if passed:
        chart(answer.figure(), f"pathways-{name}")
        table(answer.table.head(passed)[_SHOWN], f"pathways-{name}", opens=(), columns=answer.columns)
    source = own.name or "Gene Ontology's biological processes"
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
    own = visit_state(_OwnSets)
    key = f"gmt-{name}-{own.uploads}"

    def take() -> None:
        if file := st.session_state.get(key):
            own.name, own.contents, own.uploads = file.name, file.getvalue(), own.uploads + 1
            discard_upload(file)

    def forget() -> None:
        own.name, own.contents = "", None

    with st.container(key="box-gmt"):
        if own.contents is None:
            meaning = "Such as MSigDB's hallmarks. Each line has a name, a description and the genes."
            st.file_uploader("Or use your own gene sets (GMT)", key=key, help=meaning, on_change=take)
        else:
            st.button(f"Stop using {plain(own.name)}", key=f"forget-gmt-{name}", on_click=forget)
