"""A panel as an answer, with its test in a second cohort if there was one."""

from dataclasses import replace

from mbcore.core.methods.panels import PANEL
from mbcore.core.notes import Note
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.export.answer import Answer, present
from mbcore.export.columns import SHARE, Column, Columns
from mbcore.export.snippet import literal, snippet
from mbcore.figures.panel import prediction_figure
from mbcore.prediction.outcomes import C_INDEX
from mbcore.prediction.results import Panel, Scored, Validation

_WEIGHT = "For one standard deviation of the gene. Positive raises the prediction."
_COLUMNS = {
    "level": Column("When it is"),
    "description": Column("Description"),
    "frequency": Column(
        "Frequency", "The share of the training splits whose own panel had this gene.", SHARE
    ),
    "mean": Column("Mean", form="%.3g"),
    "sd": Column("SD", form="%.3g"),
    "observed": Column("Observed"),
    "time": Column("Time"),
    "event": Column("Event"),
    "size": Column("Panel size"),
    "score": Column("Held-out score", form="%.2f"),
    "top_correlated": Column("Score of the top correlated", "So many genes, taken by correlation.", "%.2f"),
}


@present.register
def _panel(result: Panel, data: Dataset) -> Answer:
    target, genes = result.outcome.title if result.outcome else "", result.genes
    if result.beats_chance:
        sentence = (
            f"A panel of {count(len(genes), 'gene')} ({listing(genes, 4)}) predicts {target} in held-out "
            f"samples: {_score(result)}."
        )
    else:
        sentence = f"No panel clearly predicts {target} in held-out samples: {_score(result)}."
    more = {"Held-out predictions": result.predictions, "Score by size": result.sizes}
    return Answer(
        data,
        result,
        "panel",
        PANEL,
        sentence,
        result.table,
        genes,
        lambda: prediction_figure(result),
        more=more,
        more_code=["print(result.predictions)", "print(result.sizes)"],
        columns=panel_columns(result),
    )


def panel_columns(scored: Scored) -> Columns:
    predicted = "Log of the relative hazard" if scored.measure == C_INDEX else "Predicted"
    if len(scored.classes) == 2:
        predicted = f"Probability of {scored.classes[1]}"
    weights = scored.table.filter(like="coefficient") if isinstance(scored, Panel) else []
    return {
        **_COLUMNS,
        **{name: Column(name[0].upper() + name[1:], _WEIGHT, "%+.3g") for name in weights},
        "predicted": Column(predicted, form="%.3f" if len(scored.classes) <= 2 else ""),
    }


def with_validation(answer: Answer, tested: Validation, cohort: Dataset) -> Answer:
    """The panel's answer, pictured by its test in that cohort."""
    size = count(len(answer.genes or ()), "gene")
    test = [f"print(result.validate(data, {literal(tested.outcome)}).predictions)"]
    _, code = snippet(replace(answer, data=cohort, own_code=test, more_code=[])).split("\n\n", 1)
    return replace(
        answer,
        result=replace(answer.result, notes=[Note(answer.sentence), *answer.result.notes, *tested.notes]),
        sentence=f"The panel of {size} was locked. {validation_sentence(tested)}",
        more=answer.more | {"Second cohort": tested.predictions},
        figure=lambda: prediction_figure(tested),
        more_code=[*answer.more_code, "", "# The second cohort", *code.splitlines()],
    )


def validation_sentence(tested: Validation) -> str:
    if tested.repeats:
        shared = count(tested.repeats, "sample")
        return f"{tested.cohort} is no fair test, since {shared} in it built the panel: {_score(tested)}."
    verdict = "holds up" if tested.beats_chance else "is not clearly better than guessing"
    return f"In the {count(tested.samples, 'sample')} of {tested.cohort} it {verdict}: {_score(tested)}."


def _score(scored: Scored) -> str:
    return f"{scored.measure} {scored.score:.2f} (95% interval {scored.low:.2f} to {scored.high:.2f})"
