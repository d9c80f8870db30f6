"""A ranking as an answer."""

from mbcore.core.methods.rankers import MODERATED, RANKERS
from mbcore.core.text import listing
from mbcore.data.dataset import Dataset
from mbcore.export.answer import TOP, Answer, directed, known_blanket, present
from mbcore.figures.ranking import bars
from mbcore.rankers import Ranking

_SAMPLES_FOR_SIGNAL = 30  # below this its test misses even plain effects


@present.register
def _ranking(result: Ranking, data: Dataset) -> Answer:
    method, truth = RANKERS.get(result.method, MODERATED), known_blanket(data, result.target)
    table = directed(result.table, result, data)
    sentence = f"{method.label} ranks {listing(table['gene'].head(3))} highest for {result.target}."
    if result.signal >= 0.05 and result.effective_samples < _SAMPLES_FOR_SIGNAL:
        sentence += " With so few samples, this order may be partly chance."
    elif result.signal >= 0.05:
        sentence += " No single gene is linked to it beyond chance, so this order may be noise."
    title = "Moderated F statistic" if method is MODERATED else f"{method.label} importance for the target"
    return Answer(
        data,
        result,
        "rank",
        method,
        sentence,
        table,
        table["gene"].head(100).tolist(),
        lambda: bars(table.head(TOP), "gain", title, truth),
    )
