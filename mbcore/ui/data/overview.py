"""The loaded data: its target, a first look at its samples, and a corner of its table."""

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
from mbcore.ui.frame import link_button, refusals
from mbcore.ui.runtime import jobs
from mbcore.ui.runtime.saving import study_writer
from mbcore.ui.runtime.session import data_state, session
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart, headline, notes
from mbcore.ui.widgets.controls import control, target_control

MAP_MEANING = (
    "Samples that are alike lie together, on the principal components of the most variable genes. "
    "Clusters may be batches; a lone point may be an outlier."
)
SAVING = "One file with your data and every setting. Upload it here to carry on."
CORNER = 100, 30  # the rows and genes of the preview


@dataclass
class _Overview:
    sentence: str = ""  # kept, as it takes a pass over the whole table


def summary(source: Dataset) -> None:
    overview = data_state(_Overview)
    if not overview.sentence:
        overview.sentence = describe(source)
    name = f"The {source.name} example" if session().source.example else source.name
    headline(f"{name}: {overview.sentence}")


def target_and_next_step(source: Dataset, study: Study | None) -> None:
    target = study.target_name if study else session().target_name
    with st.container(horizontal=True):
        choices = st.container(width=340, gap="xsmall")
        actions = st.container(horizontal=True, vertical_alignment="center", key="next-steps")
    with choices:
        target_control(study.data if study else source, target)
    with actions:
        if target is None:
            st.markdown("**Choose the target:** the gene or trait you want to explain.")
        elif session().is_own:
            link_button("Rank the genes", "Ranked genes")
            if study:
                file, write = f"{Path(source.name).stem}.mbcore", study_writer(study.data)
                looks: dict[str, Any] = {"type": "tertiary", "icon": ":material/download:", "help": SAVING}
                st.download_button("Save the study", write, file, on_click="ignore", **looks)


def first_look(study: Study) -> None:
    picture = st.container()
    with st.expander("Colour by a batch or another annotation", type="compact"):
        colour = _colour(study)
    with picture, refusals():
        _samples(study, colour)
    if study.target is not None:
        with st.expander("How the target is spread", type="compact"), refusals():
            is_class = isinstance(study.target, Classes | Ordered)
            target = study.target.shown(study.data) if is_class else study.data.column(study.target.name)
            if gaps := int(target.isna().sum()):
                st.markdown(f"It leaves out {count(gaps, 'sample')}.")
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


def _colour(study: Study) -> str | None:
    data, target = study.data, study.target_name
    varying = [name for name in data.annotations if data.frame[name].nunique() > 1]
    options = list(dict.fromkeys([target, *varying] if target else varying))
    return control(st.selectbox, "colour", "Colour by", options, target, width=340)


def _samples(study: Study, colour: str | None) -> None:
    data = study.data
    found = jobs.run(
        "components", study.key, lambda _: principal_components(data), doing="Mapping the samples"
    )
    if found is not None:
        column = data.column if colour == study.target_name else data.frame.get  # a covariate is no target
        chart(sample_map(found, column(colour) if colour else None), "samples")
        st.caption(MAP_MEANING)
