"""A ranking as an answer."""

from contextlib import suppress
from dataclasses import replace
from typing import cast

import pandas as pd
import plotly.graph_objects as go

from mbcore.association import Differential, differential
from mbcore.association.card import levels_by_target
from mbcore.core.methods.rankers import MODERATED, RANKERS
from mbcore.core.text import listing
from mbcore.data.dataset import Dataset
from mbcore.data.design import Untestable
from mbcore.data.targets import Target
from mbcore.export.answer import TOP, Answer, directed, known_blanket, present
from mbcore.export.answers.differential import alone_code, effect_column
from mbcore.export.snippet import literal
from mbcore.figures.ranking import bars, heat_map, rank_paths
from mbcore.rankers import Ranking

_SAMPLES_FOR_SIGNAL = 30  # below this its test misses even plain effects
_MOST_PATHS = 8  # as many as there are colours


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
        more_code=alone_code(alone) if alone else [],
        columns=effect_column(alone) if alone else {},
    )


def with_heat_map(answer: Answer) -> Answer:
    """The same answer, pictured by its first genes in every sample."""
    target, genes = cast(Target, answer.result.outcome), answer.table["gene"].head(TOP).tolist()

    def figure() -> go.Figure:
        return heat_map(*levels_by_target(answer.data, genes, target), target)

    return replace(answer, figure=figure)


def with_epsilons(answer: Answer, path: pd.DataFrame) -> Answer:
    """`path` is from `epsilon_path`."""
    result, genes = answer.result, answer.table["gene"].head(_MOST_PATHS).tolist()
    drawn, kernel = path[path["gene"].isin(genes)], literal(result.parameters["kernel"])
    code = f"print(mbcore.epsilon_path(data, {literal(result.outcome)}, kernel={kernel}))"
    return replace(
        answer,
        figure=lambda: rank_paths(drawn, genes, result.parameters["epsilon"]),
        more={"Ranks across ε": drawn},
        more_code=[*answer.more_code, code],
    )


def _with_effects(table: pd.DataFrame, alone: Differential) -> pd.DataFrame:
    tests = alone.table.set_index("gene")[["effect", "p_value", "fdr"]]
    if alone.directions.empty:  # every variable is a category
        return table.join(tests.drop(columns="effect"), on="gene")
    return table.join(alone.directions, on="gene").join(tests, on="gene")
