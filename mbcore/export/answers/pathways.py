"""A gene list's pathways as an answer."""

from mbcore.core.methods.pathways import OVER_REPRESENTATION
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.export.answer import Answer, present
from mbcore.export.columns import Column
from mbcore.figures.pathways import pathway_bars
from mbcore.genes.enrichment import FDR, Enrichment

_MOST_DRAWN = 10
_MOST_SIMILAR = 5
_COLUMNS = {
    "term": Column("Pathway"),
    "hits": Column("In the list"),
    "expected": Column("Expected by chance", form="%.2g"),
    "size": Column("Measured", "How many of the pathway's genes were measured."),
    "p_value": Column("p-value", "Of the hypergeometric test.", "%.2g"),
    "similar": Column("Also stands for", "Terms with mostly the same genes."),
}


@present.register
def _pathways(result: Enrichment, data: Dataset) -> Answer:
    passed = result.significant
    if result.too_short:
        sentence = "This list is too short to test for pathways."
    elif passed.empty:
        sentence = f"No pathway is more common among these genes than chance allows (FDR {FDR:.0%})."
    else:
        named = (f"{row.term} ({count(row.hits, 'gene')})" for row in passed.itertuples())
        sentence = f"These genes are rich in {listing(named, 3)}."
    table = result.table.assign(
        genes=result.table["genes"].map(", ".join),
        similar=result.table["similar"].map(lambda terms: listing(terms, _MOST_SIMILAR)),
    )
    drawn = (passed if len(passed) else result.table).head(_MOST_DRAWN)
    return Answer(
        data,
        result,
        "enrich",
        OVER_REPRESENTATION,
        sentence,
        table,
        result.genes,
        lambda: pathway_bars(drawn),
        columns=_COLUMNS,
    )
