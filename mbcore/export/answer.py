"""A result as people meet it, on a page or in a file: a sentence, a picture and a table."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import singledispatch

import pandas as pd
import plotly.graph_objects as go

from mbcore.association.card import with_direction
from mbcore.blankets import true_blanket
from mbcore.core.errors import DataError
from mbcore.core.methods.declaration import Method
from mbcore.core.result import Result
from mbcore.data.dataset import Dataset
from mbcore.export.columns import Columns, titled

TOP = 20  # genes in a ranking's chart
CAUTION = (
    "Observational data can suggest causes but not prove them: something unmeasured can mimic a direct link, "
    "so confirm with an experiment."
)


@dataclass(frozen=True, eq=False)
class Answer:
    data: Dataset
    result: Result
    function: str  # the public function that gave the result
    method: Method
    sentence: str
    table: pd.DataFrame
    genes: list[str] | None  # to paste into an enrichment tool; None if the result is not about genes
    figure: Callable[[], go.Figure]  # drawn only when wanted
    nodes: list[str] = field(default_factory=list)
    edges: pd.DataFrame | None = None
    more: dict[str, pd.DataFrame] = field(default_factory=dict)  # further tables, by title
    least_frequency: float | None = None  # set if a graph was resampled, and cut at this frequency
    own_code: list[str] | None = None  # lines that make `result`, if one call of `function` does not
    more_code: list[str] = field(default_factory=list)  # lines that print what is shown beside `result`
    columns: Columns = field(default_factory=dict)  # those with a title or meaning of their own here
    with_titles: bool = False  # whether tables are headed as on screen, or as in Python

    def headed(self, table: pd.DataFrame) -> pd.DataFrame:
        return titled(table, self.columns) if self.with_titles else table

    only: dict[str, list[str]] = field(default_factory=dict)  # `table` keeps the rows with these values


@singledispatch
def present(result: object, data: Dataset) -> Answer:
    raise DataError(f"Expected a result, such as that of rank or blanket, not a {type(result).__name__}.")


def directed(table: pd.DataFrame, result: Result, data: Dataset) -> pd.DataFrame:
    return with_direction(table, data, result.outcome) if result.outcome else table


def known_blanket(data: Dataset, target: str | None) -> list[str] | None:
    """The true blanket among the genes analysed, where the true graph is known in full."""
    if data.truth is None or data.truth.graph.get("partial") or target is None or target not in data.truth:
        return None
    return [gene for gene in true_blanket(data.truth, target) if gene in data.frame.columns]
