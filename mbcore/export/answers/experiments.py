"""Methods set against each other, as answers."""

from functools import partial

from mbcore.core.methods.declaration import Method
from mbcore.data.dataset import Dataset
from mbcore.evaluation.comparison import Comparison
from mbcore.evaluation.cross_validation import Prediction
from mbcore.export.answer import Answer, present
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


@present.register
def _comparison(result: Comparison, data: Dataset) -> Answer:
    figure, more = partial(comparison_curves, result), {"Summary": result.summary()}
    return Answer(
        data, result, "compare", _AGAINST_TRUTH, result.verdict, result.table, None, figure, more=more
    )


@present.register
def _prediction(result: Prediction, data: Dataset) -> Answer:
    figure, more = partial(prediction_scores, result), {"Genes of each fold": result.genes}
    return Answer(
        data,
        result,
        "cross_validate",
        _BY_PREDICTION,
        result.verdict,
        result.summary(),
        None,
        figure,
        more=more,
    )
