"""A panel as an answer, with its test in a second cohort if there was one."""

from dataclasses import replace

from mbcore.core.methods.panels import PANEL
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.export.answer import Answer, present
from mbcore.figures.panel import prediction_figure
from mbcore.prediction.results import Panel, Scored, Validation


@present.register
def _panel(result: Panel, data: Dataset) -> Answer:
    target, genes = result.outcome.title if result.outcome else "", result.genes
    if result.beats_chance:
        sentence = (
            f"A panel of {count(len(genes), 'gene')} ({listing(genes)}) predicts {target} in held-out "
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
    )


def with_validation(answer: Answer, tested: Validation) -> Answer:
    return replace(
        answer,
        result=replace(answer.result, notes=[*answer.result.notes, *tested.notes]),
        sentence=f"{answer.sentence} {validation_sentence(tested)}",
        more=answer.more | {"Second cohort": tested.predictions},
    )


def validation_sentence(tested: Validation) -> str:
    verdict = "holds up" if tested.beats_chance else "is not clearly better than guessing"
    return f"In the {count(tested.samples, 'sample')} of {tested.cohort} it {verdict}: {_score(tested)}."


def _score(scored: Scored) -> str:
    return f"{scored.measure} {scored.score:.2f} (95% interval {scored.low:.2f} to {scored.high:.2f})"
