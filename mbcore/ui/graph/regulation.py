"""The Regulators view: what regulates this gene, and what does it regulate?"""

import re

import streamlit as st

from mbcore.core.progress import Progress
from mbcore.data.dataset import Dataset
from mbcore.data.targets import Target
from mbcore.export.answer import CAUTION, Answer, present
from mbcore.export.answers.regulation import links_of
from mbcore.genes import known_regulators
from mbcore.graphs import Regulation, regulators
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart, notes
from mbcore.ui.widgets.controls import control, gene_control, text_control
from mbcore.ui.widgets.pathways import pathways
from mbcore.ui.widgets.tables import searchable_table

_QUESTIONS = {
    "target": "What regulates this gene?",
    "regulator": "What does it regulate?",
    "all": "The strongest links of all",
}
_MOST_ROWS = 5000  # on the page; the downloads hold them all


def show(study: Study) -> Answer | None:
    genes, known = study.data.genes, bool(known_regulators(study.data))
    usual = study.target_name if study.target_name in genes else None
    with st.sidebar:
        gene = gene_control("centre", "Gene", genes, usual or "Choose or type", study.data) or usual
        looks = {"format_func": _QUESTIONS.get, "disabled": gene is None}
        role = control(
            st.radio, "question", "Question", list(_QUESTIONS), "target" if gene else "all", **looks
        )
    results = st.container()
    with st.expander("Use your own list of regulators", expanded=not known):
        own = text_control("own_regulators", "Their names, one on each line")
    among = [name.strip() for name in re.split(r"[\n,;\t]", own) if name.strip()] or None
    if not (known or among):
        results.info("No known regulator was recognised among these genes. Paste your own list below.")
        return None
    with results:
        found = study.require("regulators", _regulators, doing="Ranking the regulators", among=among)
        answer = (
            links_of(found, study.data, gene, role) if gene and role != "all" else present(found, study.data)
        )
        if len(answer.table):
            chart(answer.figure(), "graph", clickable=True)
        source = "your list" if among else "the organism's known transcription regulators"
        notes(
            [
                f"The {len(found.regulators):,} regulators, and so the arrows, are from {source}.",
                *found.notes,
                CAUTION,
            ]
        )
        if role == "regulator" and answer.genes:
            pathways(study, "regulators", {f"The targets of {gene}": answer.genes})
    rows = answer.table.head(_MOST_ROWS)
    if len(rows) < len(answer.table):
        st.caption(f"The first {len(rows):,} of {len(answer.table):,} links. The downloads hold them all.")
    searchable_table(
        rows,
        "regulation",
        opens=["regulator" if role == "target" else "target"],
        data=study.data,
        columns=answer.columns,
    )
    return answer


def _regulators(
    data: Dataset, target: Target | None, progress: Progress, among: list[str] | None
) -> Regulation:
    return regulators(data, among, progress=progress)
