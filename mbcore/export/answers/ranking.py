"""A ranking as an answer."""

from contextlib import suppress

import pandas as pd

from mbcore.association import Differential, differential
from mbcore.core.methods.rankers import MODERATED, RANKERS
from mbcore.core.text import listing
from mbcore.data.dataset import Dataset
from mbcore.data.design import Untestable
from mbcore.export.answer import TOP, Answer, directed, known_blanket, present
from mbcore.figures.ranking import bars
from mbcore.rankers import Ranking

_SAMPLES_FOR_SIGNAL = 30  # below this its test misses even plain effects


@present.register
def _ranking(result: Ranking, data: Dataset) -> Answer:
    alone = None
    with suppress(Untestable):  # classes without replicates can be ranked, but not tested
        alone = differential(data, result.outcome) if result.outcome else None
    return ranking_answer(result, data, alone)


def ranking_answer(result: Ranking, data: Dataset, alone: Differential | None) -> Answer:
    """`alone` gives each gene its direction, effect and p-value."""
    method, truth = RANKERS.get(result.method, MODERATED), known_blanket(data, result.target)
    table = _with_effects(result.table, alone) if alone else directed(result.table, result, data)
    target = result.outcome.title if result.outcome else ""
    sentence = f"{method.label} ranks {listing(table['gene'].head(3))} highest for {target}."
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
        lambda: bars(table.head(TOP), "gain", title, truth, alone.ways if alone else None),
    )


def _with_effects(table: pd.DataFrame, alone: Differential) -> pd.DataFrame:
    tests = alone.table.set_index("gene")[["effect", "p_value", "fdr"]]
    if alone.directions.empty:  # every variable is a category
        return table.join(tests.drop(columns="effect"), on="gene")
    return table.join(alone.directions, on="gene").join(tests, on="gene")
