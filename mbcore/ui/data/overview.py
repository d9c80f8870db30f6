"""The loaded data: its target, a first look at its samples, and a corner of its table."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st

from mbcore.core.text import count
from mbcore.data.components import principal_components
from mbcore.data.dataset import Dataset
from mbcore.data.reading import describe
from mbcore.data.targets import Classes, Ordered
from mbcore.figures.overview import sample_map, target_spread
from mbcore.ui.frame import PAGES, refusals
from mbcore.ui.runtime import jobs
from mbcore.ui.runtime.saving import study_writer
from mbcore.ui.runtime.session import data_state, session
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart, headline, notes
from mbcore.ui.widgets.binding import bound
from mbcore.ui.widgets.controls import target_control

NEXT = {
    "Ranked genes": "Rank the genes",
    "Markov blanket": "Find the blanket",
    "Causal graph": "Draw the graph",
}
MAP_MEANING = (
    "Principal components of the most variable genes, after preparation. "
    "Clusters may be batches; a lone point may be an outlier."
)
SAVING = "One file with your data and every setting. Upload it here to carry on."
CORNER = 100, 30  # the rows and genes of the preview


@dataclass
class _Overview:
    sentence: str = ""  # kept, as it takes a pass over the whole table
    colour: str | None = None

    def colour_by(self, name: str | None) -> None:
        self.colour = name


def summary(source: Dataset) -> None:
    overview = data_state(_Overview)
    if not overview.sentence:
        overview.sentence = describe(source)
    name = f"The {source.name} example" if session().source.example else source.name
    headline(f"{name}: {overview.sentence}")


def target_and_next_step(source: Dataset, study: Study | None) -> None:
    target = study.target_name if study else session().target_name
    with st.container(border=True, horizontal=True):
        choices = st.container(width=340, gap="xsmall")
        actions = st.container(horizontal=True, vertical_alignment="center", key="next-steps")
    with choices:
        target_control(study.data if study else source, target)
    with actions:
        for place, (name, action) in enumerate(NEXT.items()):
            disabled = target is None and name != "Causal graph"
            if st.button(action, type="secondary" if place else "primary", disabled=disabled):
                st.switch_page(PAGES[name])
        if target and study and not study.public:
            file, write = f"{Path(source.name).stem}.mbcore", study_writer(study.data)
            looks: dict[str, Any] = {"type": "tertiary", "icon": ":material/download:", "on_click": "ignore"}
            st.download_button("Save the study", write, file, help=SAVING, **looks)
        if target is None:
            st.markdown("**First choose the target:** the gene or trait you want to explain.")


def first_look(study: Study) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left, refusals():
        _samples(study)
    if study.target is not None:
        with right, refusals():
            is_class = isinstance(study.target, Classes | Ordered)
            target = study.target.shown(study.data) if is_class else study.data.column(study.target.name)
            gaps = int(target.isna().sum())
            with _title_row():
                st.markdown(
                    f"**The target** leaves out {count(gaps, 'sample')}" if gaps else "**The target**"
                )
            chart(target_spread(target, is_class), "target")
    notes(step.text for step in study.data.steps.values())


def preview(data: Dataset) -> None:
    rows, genes = CORNER
    corner = data.frame.iloc[:rows][[*data.annotations[:genes], *data.genes[:genes]]]
    st.caption(
        f"The first {count(len(corner), 'sample')} and {count(len(data.genes[:genes]), 'gene')} as read, "
        "before preparation. Here each row is a sample."
    )
    st.dataframe(corner, height=min(360, 38 + 35 * len(corner)), placeholder="")


def _samples(study: Study) -> None:
    data, target, overview = study.data, study.target_name, data_state(_Overview)
    varying = [name for name in data.annotations if data.frame[name].nunique() > 1]
    options = list(dict.fromkeys([target, *varying] if target else varying))
    colour = overview.colour if overview.colour in options else target
    with _title_row():
        st.markdown("**Samples that are alike lie together**", help=MAP_MEANING)
        if options:
            looks: dict[str, Any] = {
                "placeholder": "Colour by",
                "format_func": "Colour: {}".format,
                "width": 240,
            }
            looks |= {"options": options, "label_visibility": "collapsed"}
            bound(st.selectbox, "colour", "Colour by", colour, overview.colour_by, **looks)
    found = jobs.run(
        "components", study.key, lambda _: principal_components(data), doing="Mapping the samples"
    )
    if found is not None:
        column = data.column if colour == target else data.frame.get  # a covariate is no target
        chart(sample_map(found, column(colour) if colour else None), "samples")


def _title_row() -> AbstractContextManager[object]:
    return st.container(horizontal=True, vertical_alignment="center", height=44, border=False, wrap=False)
