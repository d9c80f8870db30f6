"""The Compare page: methods against a known graph, or by how well their genes predict."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from mbcore.core.methods.blankets import SIZE
from mbcore.core.text import listing
from mbcore.data.scale import SIMULATED
from mbcore.evaluation.comparison import Comparison
from mbcore.evaluation.cross_validation import FEWEST_SAMPLES, FOLDS, Prediction, cross_validate
from mbcore.evaluation.experiments import REPEATS, compare
from mbcore.evaluation.selection import CONTENDERS, RANKING, label
from mbcore.export.answer import Answer, present
from mbcore.export.answers.experiments import comparison_answer, for_reading
from mbcore.export.study import Analysis
from mbcore.figures.experiments import comparison_curves, prediction_scores
from mbcore.ui.compare.choices import methods_control, sizes_control, targets_control, testbed
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.job_board import job_board
from mbcore.ui.runtime.session import data_state
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart, notes
from mbcore.ui.widgets.controls import control, parameter_control, target_control
from mbcore.ui.widgets.downloads import lead_with
from mbcore.ui.widgets.tables import table

SLOT = "compare"
LONG_WORK = 5_000_000  # cells, over all the draws
_TOP = replace(SIZE, label="Genes from each ranker")
_JUDGES = {"truth": "The known graph", "prediction": "Predicting the target"}
_SCORES = {"accuracy": "Accuracy", "recall": "True genes found", "precision": "Chosen genes that are true"}


@dataclass
class _SoFar:
    """The part of a comparison that is done, and its picture."""

    key: object = None
    part: Comparison | Prediction | None = None
    figure: go.Figure | None = None


def show() -> None:
    with st.sidebar:
        study = testbed()
        usual, more = st.container(), st.expander("More settings")
    judge = "prediction" if study.data.truth is None else "truth"
    if study.data.truth is not None and not (study.public and study.data.scale == SIMULATED):
        with more:
            judge = control(
                st.radio, "judge", "Judge methods by", list(_JUDGES), judge, format_func=_JUDGES.get
            )
    (_against_truth if judge == "truth" else _by_prediction)(study, usual, more)


def _against_truth(study: Study, usual: Any, more: Any) -> None:
    with usual:
        targets, methods = targets_control(study), methods_control()
    with more:
        sizes, repeats = sizes_control(study.data), parameter_control(REPEATS)
        scores = _SCORES | ({"mean_rank": "Mean rank (rankers only)"} if RANKING.keys() & methods else {})
        measure = control(st.selectbox, "measure", "Score", list(scores), "accuracy", format_func=scores.get)
    if not (targets and methods and sizes):
        _ask("Choose at least one target, one method and one sample size in the sidebar.")
    outcomes = [study.target if name == study.target_name else name for name in targets]
    options = {"targets": outcomes, "methods": methods, "sizes": sizes, "repeats": repeats}
    work = len(targets) * repeats * sum(sizes) * len(study.data.genes)
    how = (
        f"Each method tries to name the genes directly tied to {listing(targets)}, from the same "
        "random draws of samples, and is scored against the known graph. The bands are 95% intervals."
    )
    if measure == "accuracy":
        how += " Accuracy is the genes that are both chosen and true, as a share of those that are either."
    if result := _run(study, compare, options, work, how, partial(comparison_curves, measure=measure)):
        _draw(comparison_answer(result, study.data, measure), how)
        _glossary(methods)


def _by_prediction(study: Study, usual: Any, more: Any) -> None:
    with usual:
        target_control(study.data, study.target_name)
        methods = methods_control()
    with more:
        size = parameter_control(_TOP, "top", disabled=not RANKING.keys() & methods)
    if study.target is None or not methods:
        _ask("Choose a target and at least one method in the sidebar.")
    if len(study.data.frame) < FEWEST_SAMPLES:
        _ask(f"A comparison needs {FEWEST_SAMPLES} samples. Choose a bundled network under Test on instead.")
    options = {"target": study.target, "methods": methods, "size": size}
    work = FOLDS.default * study.data.frame.size
    how = (
        "Each method picks its genes from four fifths of the samples and is tested on the other fifth, five "
        "times over. The bars are 95% intervals."
    )
    if study.data.truth is None:
        how = f"This data has no known graph, so methods are judged by prediction. {how}"
    if result := _run(study, cross_validate, options, work, how, prediction_scores):
        _draw(present(result, study.data), how)
        with st.expander("The genes that were chosen"):
            st.caption("In how many of the five folds each method chose each gene.")
            times = pd.crosstab(result.genes["gene"], result.genes["method"].map(label).rename(None))
            st.dataframe(times.loc[times.sum(axis=1).sort_values(ascending=False, kind="stable").index])
        _glossary(methods)


def _draw(answer: Answer, how: str) -> None:
    answer = for_reading(answer)
    lead_with(answer, SLOT)
    chart(answer.figure(), SLOT)
    notes([how, *answer.result.notes])
    with st.expander("The numbers"):
        table(answer.table, SLOT, opens=(), columns=answer.columns)


def _run(
    study: Study,
    function: Callable[..., Any],
    options: dict[str, Any],
    cells: int,
    how: str,
    draw: Callable[[Any], go.Figure],
) -> Any:
    """The result; what there was of it at a cancel; or None while it is drawn as it arrives."""
    key, so_far = (study.key, function.__name__, options), data_state(_SoFar)
    if so_far.key != key:
        so_far.key, so_far.part, so_far.figure = key, None, None

    def watch(part: Comparison | Prediction) -> None:
        if len(part.table):
            figure = draw(part)
            if so_far.key == key:  # a superseded job may report once more
                so_far.part, so_far.figure = part, figure

    def meanwhile() -> None:
        notes([how])
        if so_far.figure is not None:
            chart(so_far.figure, SLOT)

    result = study.work_out(
        SLOT,
        options,
        lambda progress: function(study.data, watch=watch, progress=progress, **options),
        doing="Comparing the methods",
        lane="long" if cells > LONG_WORK else "large",
        meanwhile=meanwhile,
    )
    if result is None and job_board().was_cancelled(SLOT) and so_far.part:
        study.analyses.latest[SLOT] = Analysis(options, so_far.part)
        return so_far.part
    return result


def _ask(request: str) -> None:
    job_board().drop(SLOT)
    st.info(request)
    st.stop()


def _glossary(methods: list[str]) -> None:
    with st.expander("What the methods do"):
        st.markdown("\n".join(f"- **{label(each)}**: {plain(CONTENDERS[each].summary)}" for each in methods))
