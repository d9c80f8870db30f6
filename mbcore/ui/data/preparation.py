"""The steps and options of `prepare`, each beside what it did."""

from functools import partial
from typing import Any

import streamlit as st

from mbcore.core.methods.preparation import STEPS, TOP
from mbcore.data.dataset import Dataset
from mbcore.data.scale import SCALES, judge_scale
from mbcore.ui.data.individuals import individual_control
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import session, set_preparation
from mbcore.ui.runtime.state import PreparationChoices
from mbcore.ui.widgets.binding import bound

MOST_VALUES = 100  # of an annotation that picks samples
_USES = {
    "adjust": ("Adjust for", "Removes the effect of a batch, age or other covariate from every gene."),
    "candidates": ("Add as candidates", "These compete with the genes, and appear in rankings and graphs."),
}


def preparation(source: Dataset, prepared: Dataset | None) -> None:
    """`prepared` is None while the work is under way, or if these options were refused."""
    choices = session().preparation
    left, right = st.columns([3, 2], gap="large")
    with left:
        _steps(prepared, choices)
    with right:
        _genes(source, choices)
        if source.annotations:
            _annotations(source, choices)
            individual_control(source)
        # Who the samples came from, and which failed, are facts that no recommendation overrules.
        recommended = PreparationChoices(individual=choices.individual, leave_out=choices.leave_out)
        if choices != recommended:
            st.button("Back to the recommended preparation", on_click=_use, args=(recommended,))


def _use(choices: PreparationChoices) -> None:
    session().preparation = choices


def _steps(prepared: Dataset | None, choices: PreparationChoices) -> None:
    def turn(step: str, on: bool) -> None:
        off = session().preparation.steps_off
        set_preparation("steps_off", off - {step} if on else off | {step})

    done = prepared.steps if prepared else {}
    for name, step in STEPS.items():
        on = name not in choices.steps_off
        switch, effect = st.columns([2, 3], vertical_alignment="center")
        with switch:
            bound(st.toggle, name, step.label, on, partial(turn, name), help=step.help)
        if name in done:
            effect.caption(plain(done[name].text))
        elif not on:
            effect.caption("Off.")
        elif prepared:
            effect.caption("Not needed for this data.")
    for name in done:
        if name not in STEPS:
            st.caption(f":material/check: {plain(done[name].text)}")


def _genes(source: Dataset, choices: PreparationChoices) -> None:
    guess, rule, evidence = judge_scale(source)

    def overrule(scale: str) -> None:
        set_preparation("scale", None if scale == guess else scale)

    meaning = "Told from the values. It decides which steps are needed."
    bound(
        st.selectbox,
        "scale",
        "The values are",
        choices.scale or guess,
        overrule,
        options=SCALES,
        help=meaning,
    )
    with st.expander(f"Why they look like {guess}"):
        st.markdown(f"**{rule}.** {evidence}")
    with st.expander("Keep fewer genes", expanded=bool(choices.top or choices.genes)):
        looks: dict[str, Any] = {"min_value": 2, "step": 100, "placeholder": "All", "help": TOP.help}
        bound(
            st.number_input,
            "top",
            TOP.label,
            choices.top,
            partial(set_preparation, "top"),
            clearable=True,
            **looks,
        )
        label, keep = "Keep only these genes", partial(set_preparation, "genes")
        bound(st.text_area, "genes", label, choices.genes, keep, placeholder="TP53, MYC, EGFR")


def _annotations(source: Dataset, choices: PreparationChoices) -> None:
    levels = source.frame[source.annotations].nunique()
    with st.expander("Keep fewer samples", expanded=bool(choices.subset)):
        _subset(source, list(levels.index[levels.between(2, MOST_VALUES)]), choices.subset)
    with st.expander("Use annotations", expanded=bool(choices.adjust or choices.candidates)):
        for option, chosen in (("adjust", choices.adjust), ("candidates", choices.candidates)):
            label, meaning = _USES[option]
            usable = [
                name for name in levels.index[levels > 1] if name != session().target_name or name in chosen
            ]
            bound(
                st.multiselect,
                option,
                label,
                chosen,
                partial(set_preparation, option),
                options=usable,
                help=meaning,
            )


def _subset(source: Dataset, usable: list[str], subset: dict[str, list[str]]) -> None:
    def values(name: str) -> list[str]:
        return sorted(map(str, source.frame[name].dropna().unique()))

    def pick_by(names: list[str]) -> None:
        set_preparation("subset", {name: subset.get(name) or values(name) for name in names})

    def keep(name: str, kept: list[str]) -> None:
        set_preparation("subset", subset | {name: kept})

    bound(st.multiselect, "subset", "Pick samples by", list(subset), pick_by, options=usable)
    for name, kept in subset.items():
        label = f"Keep {plain(name)}"
        bound(st.multiselect, f"subset-{name}", label, kept, partial(keep, name), options=values(name))
