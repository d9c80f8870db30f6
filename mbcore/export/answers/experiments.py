"""Methods set against each other, as answers."""

from dataclasses import replace
from functools import partial

import pandas as pd

from mbcore.core.methods.declaration import Method
from mbcore.data.dataset import Dataset
from mbcore.evaluation.comparison import MEASURES, Comparison
from mbcore.evaluation.cross_validation import Prediction
from mbcore.evaluation.selection import label
from mbcore.export.answer import Answer, present
from mbcore.export.columns import Column
from mbcore.export.snippet import literal
from mbcore.figures.experiments import comparison_curves, prediction_scores

_AGAINST_TRUTH = Method(
    "compare",
    "The comparison",
    "Scores each method against the known graph, on random draws of samples that every method sees.",
    "mbcore.evaluation.experiments:compare",
)
_BY_PREDICTION = Method(
    "cross-validate",
    "Cross-validation",
    "Scores each method by how well its genes predict the target in samples that were held out.",
    "mbcore.evaluation.cross_validation:cross_validate",
)
_COLUMNS = {
    "target": Column("Target"),
    "repeat": Column("Repeat", "Which draw of this size."),
    "runs": Column("Runs", "How many draws and targets the mean rests on."),
    "low": Column("95% interval, from", form="%.1f"),
    "high": Column("95% interval, to", form="%.1f"),
    **{name: Column(title, form="%.1f") for name, title in MEASURES.items()},
}


@present.register
def _comparison(result: Comparison, data: Dataset) -> Answer:
    return comparison_answer(result, data, "accuracy")


def comparison_answer(result: Comparison, data: Dataset, measure: str) -> Answer:
    return Answer(
        data,
        result,
        "compare",
        _AGAINST_TRUTH,
        _so_far(result) + result.verdict_on(measure),
        result.table,
        None,
        partial(comparison_curves, result, measure),
        more={"Summary": result.summary(measure)},
        more_code=[f"print(result.summary({literal(measure)}))"],
        columns=_COLUMNS | {"mean": Column(f"Mean of {MEASURES[measure].lower()}", form="%.1f")},
    )


@present.register
def _prediction(result: Prediction, data: Dataset) -> Answer:
    own = {
        "mean": Column(f"% {result.measure}", "In held-out samples.", "%.1f"),
        "genes": Column("Genes a fold", form="%.3g"),
    }
    return Answer(
        data,
        result,
        "cross_validate",
        _BY_PREDICTION,
        _so_far(result) + result.verdict,
        result.summary(),
        None,
        partial(prediction_scores, result),
        more={"Genes of each fold": result.genes},
        more_code=["print(result.summary())", "print(result.genes)"],
        columns=_COLUMNS | own,
    )


def for_reading(answer: Answer) -> Answer:
    """With the summary first, and the methods under the names that the sentence and the figure use."""
    more = dict(answer.more)
    table = more.pop("Summary", answer.table)
    if table is not answer.table:
        more["Every run"] = answer.table
    return replace(
        answer, table=_labelled(table), more={name: _labelled(each) for name, each in more.items()}
    )


def _labelled(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(method=table["method"].map(label))


def _so_far(result: Comparison | Prediction) -> str:
    return "" if result.complete else "So far: "
