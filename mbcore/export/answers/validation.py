"""A panel's test in a second cohort as an answer. Its data is that cohort."""

from functools import partial

from mbcore.core.methods.panels import PANEL
from mbcore.data.dataset import Dataset
from mbcore.export.answer import Answer, present
from mbcore.export.answers.panel import panel_columns, validation_sentence
from mbcore.export.snippet import literal
from mbcore.figures.panel import prediction_figure
from mbcore.prediction.results import Validation


@present.register
def _validation(result: Validation, data: Dataset) -> Answer:
    sentence, figure = (
        f"The panel was locked first. {validation_sentence(result)}",
        partial(prediction_figure, result),
    )
    code = [
        "panel, _ = mbcore.load('panel.mbcore')  # save the panel as a whole study, under this name",
        f"result = panel.validate(data, {literal(result.outcome)})",
        "print(result.predictions)",
    ]
    return Answer(
        data,
        result,
        "panel",
        PANEL,
        sentence,
        result.predictions,
        None,
        figure,
        own_code=code,
        columns=panel_columns(result),
    )
