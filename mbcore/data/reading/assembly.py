"""A matrix and its sample sheets as one Dataset, in which every name is unique."""

import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset, unique_names
from mbcore.data.reading import names
from mbcore.data.reading.matrix import Matrix
from mbcore.data.reading.sheets import join_sheet, names_samples
from mbcore.data.reading.source import blaming
from mbcore.data.reading.table import Table
from mbcore.data.sparse import side_by_side

Sheets = list[tuple[str, list[Table]]]  # each file's name and tables


def assemble(matrix: Matrix, sheets: Sheets, roles: dict[str, str]) -> Dataset:
    notes, size = matrix.notes, len(matrix.genes)
    annotations = _joined(matrix, sheets)
    annotations = annotations.loc[:, [roles.get(title) != "ignore" for title in annotations.columns]]
    ids = matrix.genes.columns.tolist()
    columns = _numbered([*ids, *annotations.columns], "name", notes)
    genes, facts = columns[: len(ids)], columns[len(ids) :]
    samples = [name or f"row {row + 1}" for row, name in enumerate(matrix.samples or [""] * size)]
    frame = side_by_side(annotations, matrix.genes) if facts else matrix.genes
    frame.index, frame.columns = pd.Index(_numbered(samples, "sample name", notes)), pd.Index(facts + genes)
    keep = [roles.get(name) != "ignore" for name in frame.index]
    frame = frame if all(keep) else frame[keep]
    wanted = (name for name, role in roles.items() if role != "ignore")
    if unknown := [name for name in wanted if name not in frame.columns and name not in frame.index]:
        raise DataError(f"There is no column or row named {listing(unknown)} to give a role to.")
    if matrix.annotations.shape[1] > 2 * len(genes):
        notes.append("Few columns are genes. If this is a sample sheet, add it to an expression table.")
    if dates := list(filter(names.DATE.fullmatch, ids)):
        notes.append(
            f"These look like genes that Excel turned into dates: {listing(dates)}. "
            "They are kept as they are; correct them in the original file."
        )
    symbols, descriptions = (
        {gene: known[id] for gene, id in zip(genes, ids, strict=True) if id in known}
        for known in (matrix.symbols, matrix.descriptions)
    )
    titled = (facts[place] for place in names.titled(facts, names.TARGET_TITLE))
    target = next((title for title in titled if frame[title].nunique() > 1), None)
    genes += [title for title in facts if roles.get(title) == "gene"]
    return Dataset(
        frame,
        genes,
        notes,
        target=target,
        symbols=symbols,
        descriptions=descriptions,
        scale=matrix.scale,
        reading=matrix.reading,
    )


def _joined(matrix: Matrix, sheets: Sheets) -> pd.DataFrame:
    """Sheets that name the samples go first, as a sheet of patients is joined through what they add."""
    annotations = matrix.annotations.reindex(range(len(matrix.genes)))
    for name, tables in sorted(sheets, key=lambda sheet: not names_samples(sheet[1], matrix.samples or [])):
        with blaming(name):
            joined = join_sheet(matrix.samples, annotations, tables, matrix.notes)
        annotations = pd.concat([annotations, joined], axis=1)
    return annotations


def _numbered(typed: list[str], noun: str, notes: list[str]) -> list[str]:
    unique = unique_names(typed)
    if changed := [new for new, old in zip(unique, typed, strict=True) if new != old]:
        notes.append(f"Kept and numbered {count(len(changed), f'repeated {noun}')}: {listing(changed)}.")
    return unique
