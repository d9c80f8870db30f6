"""The views of the Markov blanket page. Each draws one answer, and puts its sentence in `heading`."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from mbcore.blankets import Blanket, advice, blanket
from mbcore.blankets.result import SURE
from mbcore.core.methods.blankets import BLANKETS
from mbcore.core.methods.rankers import RANKERS
from mbcore.core.text import count, listing
from mbcore.evaluation import accuracy, gene_stability
from mbcore.evaluation.resampling import RESAMPLES
from mbcore.export.answer import CAUTION, Answer, known_blanket, present
from mbcore.export.answers.agreement import agreement_answer
from mbcore.export.answers.blanket import leads_with_programmes, programme_figure
from mbcore.figures.blanket import MOST_COMPARED
from mbcore.ui.card.dialog import show_card
from mbcore.ui.frame import link_button, refusals
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart, id_notes, notes
from mbcore.ui.widgets.controls import parameter_control, several
from mbcore.ui.widgets.downloads import lead_with
from mbcore.ui.widgets.pathways import pathways
from mbcore.ui.widgets.tables import answer_tables, table

_MEANINGS = {
    "Members": "are the likeliest direct genes. With under 80% support, a gene is only a lead.",
    "Groups": "are one finding each. The support is the whole group's, whichever of its genes it is.",
    "Programmes": "are many genes that move together, and with the target. No one of them need act on it.",
    "Near misses": "have some support, but not enough to be listed.",
    "Stand-ins": "are so like a member that either could be the true one.",
}


def members(study: Study, options: dict[str, Any], heading: Any) -> None:
    found = study.require("blanket", blanket, doing="Finding the blanket", **options)
    answer = present(found, study.data)
    with heading:
        lead_with(answer, "blanket")
    _against_truth(study, found)
    _picture(study, found, answer)
    notes([*found.notes, *id_notes(found.genes), _method_advice(study, found), CAUTION])
    if found.members and found.method == "auto":
        st.markdown(f"**Members** {_MEANINGS['Members']}")
    has_sure_group = (found.groups["support"] >= SURE).any()  # the sentence names it
    answer_tables(answer, _MEANINGS, "Groups" if has_sure_group else "")
    if len(found.programmes) and not leads_with_programmes(found):
        with st.expander("The genes that lead the programme"):
            chart(programme_figure(found, study.data), "programme", clickable=True)
    programmes = dict(zip(found.programmes["programme"], found.programmes["genes"], strict=True))
    pathways(study, "blanket", programmes or {"The blanket": found.members})
    show_card(study, found)


def _against_truth(study: Study, found: Blanket) -> None:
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


def side_by_side(study: Study, options: dict[str, Any], heading: Any) -> None:
    labels = {name: method.label for name, method in BLANKETS.items()}
    chosen = several("beside", "Methods", labels, ["auto", "iamb", "hiton-mb", "exccd", "incd"])
    found = study.require("blanket", blanket, doing="Finding the blanket", **options)
    blankets = [found]
    for name in chosen:
        size: dict[str, Any] = {"size": len(found.members) or 5} if name in RANKERS else {}
        with refusals():
            doing = f"Running {labels[name]}"
            if name != found.method and (
                other := study.run(name, blanket, doing=doing, method=name, among=options["among"], **size)
            ):
                blankets.append(other)
    how = (
        f"{labels[found.method]} has the sidebar's settings and the others their defaults. Rankers keep "
        f"{count(len(found.members) or 5, 'gene')}."
    )
    answer = agreement_answer(blankets, study.data)
    cut = f"The chart has the first {MOST_COMPARED} genes of the table." * (len(answer.table) > MOST_COMPARED)
    _draw(answer, heading, [how, cut])
    show_card(study, found)


def stability(study: Study, options: dict[str, Any], heading: Any) -> None:
    options = options | {"resamples": parameter_control(RESAMPLES, width=340)}
    stable = study.require("blanket/stability", gene_stability, doing="Resampling", long=True, **options)
    _draw(present(stable, study.data), heading, stable.notes)
    show_card(study, stable)


def _draw(answer: Answer, heading: Any, lines: Iterable[str]) -> None:
    with heading:
        lead_with(answer, "blanket")
    if len(answer.table):
        chart(answer.figure(), "blanket", clickable=True)
        notes(lines)
        table(answer.table, "genes")


def _picture(study: Study, found: Blanket, answer: Answer) -> None:
    if found.members or len(found.programmes) or known_blanket(study.data, study.target_name):
        chart(answer.figure(), "blanket", clickable=True)
    else:
        link_button("Rank the genes instead", "Ranked genes", help="A ranking gives leads, even if weak.")


def _method_advice(study: Study, found: Blanket) -> str:
    if found.factors:  # its own note says so
        return ""
    factors = study.hidden_factors() if found.method != "auto" and not found.few else None
    return advice(found.effective_samples, found.samples, 0 if factors is None else len(factors))
