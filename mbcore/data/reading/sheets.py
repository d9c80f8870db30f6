"""Joining a sample sheet to the samples of a matrix."""

import numpy as np
import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.text import count, listing
from mbcore.data.reading import names
from mbcore.data.reading.columns import annotations_of
from mbcore.data.reading.grid import Grid
from mbcore.data.reading.matching import Pairs, barcode_level, same_names, similar_names
from mbcore.data.reading.table import Table

MOST_COLUMNS = 300  # searched for the names


def names_samples(tables: list[Table], samples: list[str]) -> bool:
    first = tables[0]
    return any(not set(samples).isdisjoint(first.body.column(place)) for place in first.ends(5))


def join_sheet(
    samples: list[str] | None, known: pd.DataFrame, tables: list[Table], notes: list[str]
) -> pd.DataFrame:
    """One row of annotations for each sample, from whichever table and column hold most of their names.

    A sheet that names no sample may be joined through an annotation that is `known`, such as the patient.
    """
    first, size = tables[0], len(known)
    if not first.has_header or (samples is None and first.body.shape[0] == size):
        if first.body.shape[0] != size:
            raise DataError(
                f"It has {count(first.body.shape[0], 'label')}, but the matrix has {count(size, 'sample')}."
            )
        notes.append(
            "There are no names to join by, so the sample sheet is taken in the order of the samples."
        )
        return annotations_of(first, notes)
    if samples is None:
        raise DataError(
            f"The matrix names no samples to join by, and its {size:,} rows are not as many as these."
        )
    table, key, pairs = _best_column(samples, tables)
    link = None if any(name == match for name, match in pairs.items()) else _shared_column(known, first)
    if link and sum(name in link[2] for name in link[0]) >= max(1, len(pairs)):
        table, (samples, key, pairs) = first, link
        notes.append(f"Joined a sample sheet through {table.header[key]}.")
    if not pairs:
        raise DataError(
            f"None of its columns holds the sample names of the matrix, such as {listing(samples[:2])}. "
            "Add a column with those names."
        )
    keys = table.body.column(key)
    notes += table.notes
    sheet = annotations_of(
        table.columns([p for p in range(len(table.header)) if p != key and table.header[p]]), notes
    )
    sheet = _one_row_each(sheet.set_axis(keys).loc[np.isin(keys, list(pairs.values()))], notes)
    if loose := [pair for pair in pairs.items() if pair[0] != pair[1]]:
        notes.append(
            f"Matched {count(len(loose), 'sample')} by a similar name, as {loose[0][0]} to {loose[0][1]}."
        )
    if absent := [sample or "(unnamed)" for sample in samples if sample not in pairs]:
        notes.append(
            f"The sample sheet lacks {count(len(absent), 'sample')} of the matrix: {listing(absent)}."
        )
    if extra := [name for name in dict.fromkeys(keys) if name and name not in sheet.index]:
        notes.append(f"The matrix lacks {count(len(extra), 'sample')} of the sample sheet: {listing(extra)}.")
    return sheet.reindex([pairs.get(sample) for sample in samples]).reset_index(drop=True)


def _shared_column(known: pd.DataFrame, table: Table) -> tuple[list[str], int, Pairs] | None:
    """An annotation that is the sheet's key, by its title or by naming each sample; that key; the matches."""
    body, options = Grid.of_frame(known.iloc[:, :MOST_COLUMNS]), []
    keys = {place: table.body.column(place) for place in table.ends(5)}
    unique = {place: set(cells) - {""} for place, cells in keys.items() if len(set(cells)) == len(cells)}
    for place, title in enumerate(known.columns[:MOST_COLUMNS]):
        labels = body.column(place)
        is_name = body.is_text[place] and len(set(labels)) == len(labels)
        for key, cells in unique.items():
            if is_name or names.squeeze(title) == names.squeeze(table.header[key]):
                options.append((labels, key, {label: label for label in labels if label in cells}))
    return max(options, key=lambda option: len(option[2]), default=None)


def _best_column(samples: list[str], tables: list[Table]) -> tuple[Table, int, Pairs]:
    wanted = set(samples)
    upright = [table for table in tables if 2 * len(wanted.intersection(table.header)) <= len(wanted) + 1]
    turned = [_with_header_row(table, turned=True) for table in tables if table not in upright]
    columns = [
        (table, key, set(table.body.column(key)) - {""})
        for table in upright + turned
        for key in range(min(MOST_COLUMNS, len(table.header)))
    ]
    exact = [len(wanted & keys) for _, _, keys in columns]
    is_complete = max(exact) == len(wanted)
    # In a sheet of TCGA samples, a patient's row is of one sample, and must not label the others.
    of_samples = {table for table, _, keys in columns if barcode_level(keys) == "sample"}
    options = []
    for (table, key, keys), hits in zip(columns, exact, strict=True):
        same = pairs = {name: name for name in samples if name in keys}
        is_patient = table in of_samples and barcode_level(keys) == "patient"
        if not is_complete and not is_patient and (hits or 2 * len(keys) > table.body.shape[0]):
            pairs = similar_names(samples, keys, same := same_names(samples, keys))
        titled = names.is_title(table.header[key], names.SAMPLE_TITLE, names.NAME_TITLE)
        merit = bool(pairs) and table in upright, len(same), hits, len(pairs), titled
        options.append((merit, table, key, pairs))
    _, table, key, pairs = max(options, key=lambda option: option[0])
    if pairs and (first := table.header[key]) in wanted and first not in pairs:  # it has no header
        return _with_header_row(table, turned=False), key, pairs | {first: first}
    return table, key, pairs


def _with_header_row(table: Table, turned: bool) -> Table:
    """The header as data: the sheet has a column for each sample, or no titles."""
    height = min(MOST_COLUMNS, table.body.shape[0]) if turned else table.body.shape[0]
    cells = np.array([table.header, *map(table.body.row, range(height))], object)
    if turned:
        return Table(cells[:, 0].tolist(), Grid.of_objects(cells.T[1:]))
    return Table([f"column {place + 1}" for place in range(len(table.header))], Grid.of_objects(cells))


def _one_row_each(sheet: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """A sample listed twice keeps the values on which its rows agree."""
    if sheet.index.is_unique:
        return sheet
    repeated = sheet.index[sheet.index.duplicated()].unique()
    notes.append(
        f"The sample sheet repeats {listing(repeated)}; values that disagree are treated as missing."
    )
    groups = sheet.set_axis(range(sheet.shape[1]), axis=1).groupby(level=0)
    return groups.first().where(groups.nunique() <= 1).set_axis(sheet.columns, axis=1)
