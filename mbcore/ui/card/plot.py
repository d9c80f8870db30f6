"""One gene against another, or against the target, with its p-value."""

import math
from collections.abc import Sequence

import streamlit as st

from mbcore.association.card import association
from mbcore.blankets import Blanket
from mbcore.core.compute import Floats
from mbcore.core.text import listing
from mbcore.figures.association import association_figure
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart

_SMALLEST_P = 1e-300  # near the least that a float holds
_SAMPLES_PER_FIXED_GENE = 10
_P_VALUE = (
    "Small p-values speak against chance, but flatter a gene that was picked from many. This one is from the "
    "gene's own spread. The ranking's also draws on the other genes', so the two differ in a small study."
)
_HAZARD = (
    "Above 1, the event comes sooner when the gene is higher. It is from a Cox model under the study's "
    "design. The curves split the samples at the gene's median; a tick marks where a follow-up ended."
)


def blanket_plot(study: Study, gene: str, found: Blanket) -> None:
    """With all that `found` allowed for held fixed, apart from the genes that could take this one's place."""
    groups, table = found.groups, found.table
    rivals = {gene, *groups["gene"][groups["group"].isin(groups["group"][groups["gene"] == gene])]}
    children = [via for via in table["via"][table["gene"] == gene] if via in found.members]
    rest = [member for member in found.members if member not in rivals]
    factors = study.hidden_factors() if found.factors else None
    if found.factors and factors is None:
        return
    if not rest and factors is None:
        st.caption("The blanket has no other member to hold fixed.")
        return
    given = list(dict.fromkeys(children + rest))  # a spouse shows only when its child is held fixed
    association_plot(study, "given", gene, str(found.target), given, spouse=bool(children), factors=factors)
    if any(gene in genes for genes in found.programmes["genes"]) and gene not in found.members:
        st.caption("This gene is part of a programme, whose link to the target goes with the hidden factors.")


def association_plot(
    study: Study,
    name: str,
    gene: str,
    other: str,
    given: Sequence[str] = (),
    *,
    spouse: bool = False,
    factors: Floats | None = None,
) -> None:
    against = study.target if study.target and other == study.target.name else other
    found = association(study.data, gene, against, given, spouse=spouse, factors=factors)
    if not found:
        return
    all_fixed = found.given == list(given)
    title = f"{gene} against {other}"
    if given:
        title = f"With {'the rest' if all_fixed else 'part'} of the blanket held fixed"
    if factors is not None:
        title = f"With the hidden factors{' and the other members' if given else ''} held fixed"
    st.markdown(f"**{plain(title)}** · {plain(_p_value(found.p_value))}", help=_P_VALUE)
    chart(association_figure(found), name)
    if hazard := found.hazard:
        interval = f"95% interval {hazard.low:.3g} to {hazard.high:.3g}"
        st.markdown(f"Hazard ratio **{hazard.ratio:.3g}** {plain(hazard.per)} ({interval})", help=_HAZARD)
    if given:
        lines = [f"A pattern that remains here is not explained by {listing(found.given)}."]
        if not all_fixed:
            lines.append("There are too few samples to hold more fixed.")
        if len(found.gene) < _SAMPLES_PER_FIXED_GENE * len(given):
            lines.append("With so few samples, holding so many fixed can hide a real link too.")
        st.caption(plain(" ".join(lines)))


def _p_value(value: float) -> str:
    if math.isnan(value):
        return "too few samples to test"
    return f"p < {_SMALLEST_P:g}" if value < _SMALLEST_P else f"p = {value:.2g}"
