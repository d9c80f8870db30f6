"""The sections of the Markov blanket page."""

from typing import Any

import streamlit as st

from mbcore.blankets import Blanket, advice, blanket
from mbcore.core.methods.blankets import BLANKETS
from mbcore.core.methods.rankers import RANKERS
from mbcore.core.progress import Progress
from mbcore.core.text import listing
from mbcore.data.dataset import Dataset
from mbcore.data.encoding import encode
from mbcore.data.factors import hidden_factors
from mbcore.data.targets import Target
from mbcore.evaluation import accuracy, gene_stability
from mbcore.evaluation.resampling import RESAMPLES
from mbcore.export.answer import TOP, Answer, known_blanket
from mbcore.export.answers.blanket import leads_with_programmes, programme_figure
from mbcore.figures.blanket import agreement_figure
from mbcore.figures.ranking import bars
from mbcore.ui.frame import PAGES, refusals
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart, notes
from mbcore.ui.widgets.controls import parameter_control, several
from mbcore.ui.widgets.tables import table

_MEANINGS = {
    "Members": "are the likeliest direct genes. Follow up those at 80% or more first.",
    "Groups": "are one finding each: the data cannot tell which of their genes it is.",
    "Programmes": "are many genes that move together, and with the target. No one of them need act on it.",
    "Near misses": "have some support, but not enough to be listed.",
    "Stand-ins": "are so like a member that either could be the true one.",
}


def against_truth(study: Study, found: Blanket) -> None:
    if (truth := known_blanket(study.data, study.target_name)) is None:
        return
    missed = [gene for gene in truth if gene not in found.members]
    false = [gene for gene in found.members if gene not in truth]
    right = f"{len(truth) - len(missed)} of {len(truth)} true members found"
    counts = f"{right}, {_tally(missed, 'missed')}, {_tally(false, 'false')}."
    st.markdown(
        f"**Accuracy {accuracy(found.members, truth):.0f}%** against the known network: {plain(counts)}"
    )


def _tally(genes: list[str], kind: str) -> str:
    return f"{len(genes)} {kind} ({listing(genes, 4)})" if genes else f"0 {kind}"


def side_by_side(study: Study, found: Blanket, among: list[str] | None) -> None:
    labels = {name: method.label for name, method in BLANKETS.items()}
    chosen = several("beside", "Methods", labels, ["auto", "iamb", "hiton-mb", "exccd", "incd"])
    members = {labels[found.method]: found.members}
    for name in chosen:
        size: dict[str, Any] = {"size": len(found.members) or 5} if name in RANKERS else {}
        with refusals():
            doing = f"Running {labels[name]}"
            if name != found.method and (
                other := study.run(name, blanket, doing=doing, method=name, among=among, **size)
            ):
                members[labels[name]] = other.members
    chart(agreement_figure(members), "blanket", clickable=True)
    st.caption(
        "A full row is a gene that every method chose. The others use their default settings, "
        "and rankers keep as many genes as this blanket has."
    )


def stability(study: Study, method: str, options: dict[str, Any]) -> None:
    with st.sidebar:
        resamples = parameter_control(RESAMPLES)
    options = {"method": method, "resamples": resamples, **options}
    if stable := study.run("blanket/stability", gene_stability, doing="Resampling", long=True, **options):
        truth = known_blanket(study.data, study.target_name)
        figure = bars(stable.table.head(TOP), "frequency", "Share of resamples that chose the gene", truth)
        chart(figure.update_xaxes(range=[0, 1], tickformat=".0%"), "blanket", clickable=True)
        notes(stable.notes[-1:])


def picture(study: Study, found: Blanket, answer: Answer) -> None:
    if found.members or len(found.programmes) or known_blanket(study.data, study.target_name):
        chart(answer.figure(), "blanket", clickable=True)
    elif st.button("Rank the genes instead", help="A ranking gives leads, even if weak."):
        st.switch_page(PAGES["Ranked genes"])
    if len(found.programmes) and not leads_with_programmes(found):
        with st.expander("The genes that lead the programme"):
            chart(programme_figure(found, study.data), "programme", clickable=True)


def method_advice(study: Study, found: Blanket) -> str:
    factors: int | None = found.factors
    if found.method != "auto" and not found.few:
        factors = study.run("factors", _count_factors, doing="Looking for hidden factors")
    return advice(found.effective_samples, found.samples, factors or 0)


def _count_factors(data: Dataset, target: Target, progress: Progress) -> int:
    return len(hidden_factors(encode(data, target)))


def tables(answer: Answer) -> None:
    for title, rows in {"Members": answer.table, **answer.more}.items():
        if len(rows):
            if title != "Members" or answer.result.method == "auto":
                st.markdown(f"**{title}** {_MEANINGS[title]}")
            filled = rows.loc[:, (rows.notna() & (rows != "")).any()]
            table(filled, title.lower().replace(" ", "-"), opens=["gene"] if "gene" in rows else [])
