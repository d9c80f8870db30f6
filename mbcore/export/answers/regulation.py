"""Regulators and their targets, as an answer: for the whole genome, or for one gene."""

import pandas as pd

from mbcore.core.methods.graphs import REGULATORS
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.export.answer import TOP, Answer, present
from mbcore.export.columns import Column
from mbcore.figures.graph import regulation_figure
from mbcore.graphs import Regulation
from mbcore.graphs.regulation import chance_level

_COLUMNS = {
    "target": Column("Regulated gene"),
    "score": Column("Stands out by", "Standard deviations, less if another regulator fits better.", "%.1f"),
}


@present.register
def _regulation(result: Regulation, data: Dataset) -> Answer:
    clear = _clear(result.table, result.chance)
    sentence = f"{count(len(clear), 'link')} from {count(len(result.regulators), 'regulator')}"
    sentence += " stands out from chance." if len(clear) == 1 else " stand out from chance."
    if len(clear):
        best = clear.head(3)
        sentence += f" The strongest: {listing(best['regulator'] + ' → ' + best['target'])}."
    return _answer(result, data, sentence, result.table, clear["target"].unique().tolist(), result.chance)


def links_of(result: Regulation, data: Dataset, gene: str, role: str) -> Answer:
    """The links in which this gene has this role, "regulator" or "target"."""
    table, other = result.table[result.table[role] == gene], "target" if role == "regulator" else "regulator"
    chance = chance_level(len(result.regulators if role == "target" else data.genes))
    genes = _clear(table, chance)[other].tolist()
    if genes:
        sentence = f"The likeliest {other}{'s' if len(genes) > 1 else ''} of {gene}: {listing(genes, 8)}."
    elif len(table):
        sentence = f"No {other} of {gene} stands out from chance. The closest is {table[other].iloc[0]}."
    elif role == "regulator" and gene not in result.regulators:
        sentence = f"{gene} is not among the regulators. Add it to the list to see its targets."
    else:
        sentence = f"No {other} of {gene} was ranked."
    return _answer(result, data, sentence, table, genes, chance, other, {role: [gene]})


def _clear(table: pd.DataFrame, chance: float) -> pd.DataFrame:
    return table[table["score"] > chance]


def _answer(
    result: Regulation,
    data: Dataset,
    sentence: str,
    table: pd.DataFrame,
    genes: list[str],
    chance: float,
    named: str | None = None,
    only: dict[str, list[str]] | None = None,
) -> Answer:
    """Graph files hold the links that stand out."""
    edges = _clear(table, chance).rename(columns={"regulator": "source"}).assign(kind="directed")
    return Answer(
        data,
        result,
        "regulators",
        REGULATORS,
        sentence,
        table,
        genes,
        lambda: regulation_figure(table.head(TOP), named, chance),
        sorted({*edges["source"], *edges["target"]}),
        edges,
        columns=_COLUMNS,
        only=only or {},
    )
