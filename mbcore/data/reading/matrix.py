"""A table as an expression matrix: which cells are names, genes and annotations."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.text import listing
from mbcore.data.reading import names
from mbcore.data.reading.columns import split_columns
from mbcore.data.reading.layout import Layout
from mbcore.data.reading.orientation import GENES_IN_ROWS, NEAR_END, orientation_of
from mbcore.data.reading.rows import Rows, check_one_header, named_rows, without_sample_units, without_units
from mbcore.data.reading.samples import sample_columns
from mbcore.data.reading.symbols import own_descriptions, own_symbols
from mbcore.data.reading.table import Table
from mbcore.data.scale import INTENSITIES, LAST_CYCLE


@dataclass
class Matrix:
    """What a file holds. Names may still repeat, so both frames have rows 0, 1, 2 and so on."""

    samples: list[str] | None  # None if the file names none
    genes: pd.DataFrame
    annotations: pd.DataFrame
    symbols: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    reading: dict[str, Any] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    scale: str | None = None  # if the file says what its values are


def to_matrix(table: Table, layout: Layout) -> Matrix:
    notes = list(table.notes)
    rows = named_rows(table, layout.name_column, notes)
    reading: dict[str, Any] = {"evidence": {}}
    orientation = layout.orientation or orientation_of(rows, layout.listed, reading["evidence"])
    if orientation == GENES_IN_ROWS:
        matrix = _turned(rows, sample_columns(rows, layout, reading), layout.roles, notes)
        if _are_intensities(matrix):
            matrix.scale = INTENSITIES
        groups = [table.groups[name] for name in matrix.samples or ()] if table.groups else []
        if len(set(groups) - {""}) == len(groups) > 1:  # each stood above the measures of one sample
            matrix.samples = groups
        elif groups and "group" not in matrix.annotations:
            matrix.annotations["group"] = [group or np.nan for group in groups]
    else:
        check_one_header(rows.table)
        if not layout.orientation and names.are_of_places(table.header[:NEAR_END]):
            raise DataError("Its rows are places in a genome. Use a table of each gene in each sample.")
        rows = without_units(rows, notes)
        genes, annotations = split_columns(rows.table, layout.roles, notes)
        matrix = Matrix(None if rows.title is None else rows.names, genes, annotations, notes=notes)
    matrix.reading |= reading | {
        "orientation": orientation,
        "header": table.has_header,
        "name_column": False if rows.title is None else rows.title,
        "first_columns": table.header[:20],
    }
    return matrix


def _are_intensities(matrix: Matrix) -> bool:
    """Rounded to whole numbers and without zeros, they would pass for counts."""
    if not all("intensity" in names.measure_words(title) for title in matrix.samples or [""]):
        return False
    some = matrix.genes.iloc[:, :: 1 + matrix.genes.shape[1] // 100].select_dtypes("number")
    return bool(some.size and (some > LAST_CYCLE).mean(axis=None) > 0.25)  # or they were logged


def genes_in_rows(
    table: Table,
    layout: Layout,
    annotations: pd.DataFrame,
    notes: list[str],
    gene_columns: Sequence[int],
    kind: str,
) -> Matrix:
    """For formats that fix the layout: ids first, and samples in all but the columns about the genes."""
    rows = Rows(table.columns(np.arange(1, len(table.header))), table.body.column(0), table.header[0])
    matrix = _turned(rows, ~np.isin(np.arange(1, len(table.header)), gene_columns), layout.roles, notes)
    matrix.reading["evidence"] = {"Format": f"{kind}."}
    matrix.annotations = pd.concat([annotations, matrix.annotations], axis=1)
    return matrix


def _turned(rows: Rows, is_sample: np.ndarray, roles: dict[str, str], notes: list[str]) -> Matrix:
    for kind, why in (
        (names.TALLY_ROW, "of unassigned reads"),
        (names.DECOY_ROW, "of decoys or contaminants"),
    ):
        rows = rows.without(np.array([kind.fullmatch(name) is not None for name in rows.names]), why, notes)
    rows = without_sample_units(rows, is_sample, notes)
    facts = rows.table.columns(np.flatnonzero(~is_sample))
    if facts.header:
        notes.append(f"These columns are not taken as samples: {listing(facts.header, 8)}.")
    symbols = {} if names.is_title(rows.title or "", names.SYMBOL_TITLE) else own_symbols(rows.names, facts)
    titles = [name or f"row {row + 1}" for row, name in enumerate(rows.names)]
    if not rows.names[0] and rows.table.body.take([0], is_sample).transposed.is_text[0]:
        titles[0] = "group"  # labels straight under the samples' names
    turned = Table(titles, rows.table.body.take(columns=is_sample).transposed)
    samples = list(compress(rows.table.header, is_sample))
    reading = {"orientation": GENES_IN_ROWS, "gene_columns": facts.header}
    descriptions = own_descriptions(rows.names, facts)
    return Matrix(samples, *split_columns(turned, roles, notes), symbols, notes, reading, descriptions)
