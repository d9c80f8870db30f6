"""Many targets' blankets as an answer."""

import pandas as pd

from mbcore.core.methods.blankets import BLANKETS
from mbcore.core.text import count
from mbcore.data.dataset import Dataset
from mbcore.evaluation.batches import Batch
from mbcore.export.answer import TOP, Answer, present
from mbcore.figures.ranking import bars


@present.register
def _batch(result: Batch, data: Dataset) -> Answer:
    table = result.edges
    hubs = table["gene"].value_counts().rename("targets").reset_index()
    return Answer(
        data,
        result,
        "batch",
        BLANKETS[result.method],
        f"{count(len(table), 'link')} to {count(table['target'].nunique(), 'target')}.",
        table,
        hubs["gene"].tolist(),
        lambda: bars(hubs.head(TOP), "targets", "Targets whose blanket holds the gene"),
        sorted({*table["target"], *table["gene"]}),
        _memberships(table),
    )


def _memberships(table: pd.DataFrame) -> pd.DataFrame:
    """From each member to its target. Two blankets may disagree on a direction, so that stays in `role`."""
    edges = table.rename(columns={"gene": "source"}).assign(kind="member")
    return edges[["source", "target", "kind", "role", "via", "support"]]
