"""Uploading a second cohort, and applying the locked panel to it."""

from dataclasses import dataclass, field

import streamlit as st

from mbcore.data.dataset import Dataset
from mbcore.data.reading import Question
from mbcore.data.targets import Classes, Contrast, Survival, Target
from mbcore.data.targets.labels import labels_in
from mbcore.data.targets.survival import event_values
from mbcore.export.answers.panel import validation_sentence
from mbcore.prediction import Panel, Validation
from mbcore.prediction.locked import column_named
from mbcore.ui.data.loading import ask
from mbcore.ui.data.request import Request
from mbcore.ui.markdown import plain
from mbcore.ui.panel.samples import sample_rows
from mbcore.ui.runtime import jobs
from mbcore.ui.runtime.session import data_state, session
from mbcore.ui.runtime.state import Source
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import notes
from mbcore.ui.widgets.controls import set_control
from mbcore.ui.widgets.name_picker import name_picker
from mbcore.ui.widgets.uploads import Upload, upload_box

_BOXES = {"source": "Its expression table", "samples": "Its sample sheet (optional)"}


@dataclass
class _CohortFiles:
    request: Request = field(default_factory=Request)  # empty if the cohort came with the study

    def ask_for(self, files: dict[str, list[Upload]], options: dict[str, str]) -> None:
        self.request, session().cohort = Request(files, options), None


def second_cohort(study: Study, found: Panel) -> tuple[Validation, Dataset] | None:
    """The test and its cohort, once there is one with a target."""
    st.caption("The genes and weights stay as they are. The cohort may come from another platform.")
    if not (source := _cohort()):
        return None
    cohort = source.data
    target = _target(cohort, found)
    if target is None:
        key = study.key, found.parameters, source.key
        predicted = jobs.run("panel/predict", key, lambda _: found.predict(cohort), doing="Predicting")
        if predicted is not None:
            notes(
                ["Without its target the cohort gets predictions, but no score.", *predicted.attrs["notes"]]
            )
            sample_rows(predicted.rename_axis("sample").reset_index(), found, "cohort")
        return None
    request = {"target": study.target, "panel": found.parameters, "cohort": source.key, "outcome": target}
    tested = study.work_out(
        "panel/validate", request, lambda _: found.validate(cohort, target), doing="Testing", public=False
    )
    if tested is None:
        return None
    st.markdown(f"**{plain(validation_sentence(tested))}** The picture above now shows this cohort.")
    notes(tested.notes)
    sample_rows(tested.predictions, found, "cohort")
    return tested, cohort


def _cohort() -> Source | None:
    current, state = session(), data_state(_CohortFiles)
    if current.cohort and not state.request.files:
        st.button(f"Remove {plain(current.cohort.data.name)}", on_click=state.ask_for, args=({}, {}))
        return current.cohort
    for column, role in zip(st.columns(2), _BOXES, strict=True):
        with column:
            _box(role)
    if not current.cohort and "source" in state.request.files and (data := _read(state.request)):
        current.cohort = Source(data, state.request.key)
    return current.cohort


def _box(role: str) -> None:
    state = data_state(_CohortFiles)
    files = state.request.files
    with st.container(key=f"box-cohort-{role}"):
        if role not in files:
            upload_box(f"cohort-{role}", _BOXES[role], lambda new: state.ask_for(files | {role: new}, {}))
            return
        st.markdown(f":small[{_BOXES[role]}]  \n{plain(files[role][0].name)}")
        others = {each: uploads for each, uploads in files.items() if each != role}
        st.button("Remove", key=f"remove-cohort-{role}", on_click=state.ask_for, args=(others, {}))


def _read(request: Request) -> Dataset | None:
    def answer(option: str, value: str) -> None:
        data_state(_CohortFiles).ask_for(request.files, request.options | {option: value})

    try:
        return jobs.run("cohort", request.key, request.read, doing="Reading", lane="large")
    except Question as question:
        ask(question, answer)
        return None


def _target(cohort: Dataset, found: Panel) -> str | Target | None:
    """Asks only for what the cohort does not call by the first cohort's names."""
    own = found.outcome
    if own is None:
        return None
    with st.container(horizontal=True):
        columns = [_column(cohort, found, name) for name in own.columns]
        if not all(columns):
            return None
        if isinstance(own, Survival):
            return _survival(cohort, own, *columns)
        if not (isinstance(own, Classes) and len(found.classes) == 2):
            return columns[0]
        labels = labels_in(cohort.column(columns[0]))
        wanted = [*own.classes, *(own.against or ())] if isinstance(own, Contrast) else found.classes
        if set(map(str.casefold, wanted)) <= set(map(str.casefold, labels)):
            return columns[0]
        chosen = _choice(cohort, f"Which of its groups is {plain(found.classes[1])}?", labels)
        return Contrast(columns[0], chosen) if chosen else None


def _column(cohort: Dataset, found: Panel, name: str) -> str:
    if column := column_named(cohort, name, found.model.target_symbol):
        return column
    # Among the genes too, since a numeric target may have been read as one.
    return _choice(cohort, f"Which of its columns is {plain(name)}?", [*cohort.annotations, *cohort.genes])


def _survival(cohort: Dataset, own: Survival, time: str, event: str) -> Survival | None:
    labels = labels_in(cohort.column(event))
    if event == own.event and set(own.event_value) & set(labels):
        return Survival(time, event, own.event_value)
    if values := event_values(cohort.column(event)):
        return Survival(time, event, values)
    chosen = _choice(cohort, f"Which value of {plain(event)} is the event?", labels)
    return Survival(time, event, chosen) if chosen else None


def _choice(cohort: Dataset, question: str, options: list[str]) -> str:
    name = f"cohort: {question}"
    kept = session().controls.get(name, "")
    chosen = kept if kept in options else ""
    name_picker(name, question, options, chosen, lambda new: set_control(name, new or ""), cohort)
    return chosen
