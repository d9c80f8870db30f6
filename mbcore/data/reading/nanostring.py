"""NanoString's RCC files, and the sheets that collect them, whose columns may stand in any order."""

import re

import numpy as np

from mbcore.core.errors import DataError
from mbcore.data.reading import names
from mbcore.data.reading.columns import annotations_of
from mbcore.data.reading.grid import BLANK, Grid
from mbcore.data.reading.layout import Layout
from mbcore.data.reading.matrix import Matrix, genes_in_rows
from mbcore.data.reading.table import Table

RCC_START = re.compile(r"\s*<Header>")
PREAMBLE = 60  # rows in which the probes start
MOST_LABELS = 12  # columns of text about the probes
SIGNATURE = re.compile(r"Code ?Class|Endogenous\d*|POS_[A-F](\(.*\))?")
CODE_CLASS = re.compile(
    r"(Endogenous|Housekeeping|Positive|Negative|SpikeIn|Ligation|Binding|Purification)\d*"
)
ACCESSION = re.compile(r"[NX][MR]_\d|ERCC_\d|n?MIMAT|nmiR")


def rcc_counts(text: str) -> str:
    """The table of an RCC file, which holds one sample."""
    section = re.search(r"<Code_Summary>[^\n]*\n(.*?)</Code_Summary>", text, re.S)
    if not section:
        raise DataError("This RCC file stops before its counts end. Export it again.")
    return section[1]


def nanostring_matrix(grid: Grid, layout: Layout) -> Matrix | None:
    """Rows about the lanes, then the probes, each with its class, name and accession."""
    labels = np.flatnonzero(grid.take(slice(-5, None)).is_text).tolist()
    if not 1 < len(labels) <= MOST_LABELS:
        return None
    top = grid.take(slice(PREAMBLE), labels)
    lines = [top.row(row) for row in range(top.shape[0])]
    if not any(SIGNATURE.fullmatch(cell) for line in lines for cell in line):
        return None
    start = next((row for row, line in enumerate(lines) if any(map(_describes_probe, line))), 0)
    facts = [row for row in range(start) if 2 * sum(map(bool, lines[row])) <= len(labels)]
    titles = [row for row in range(start) if row not in facts]
    lanes = np.flatnonzero(~grid.take(slice(start, None)).is_text & (grid.codes[facts] != BLANK).any(axis=0))
    facts = [row for row in facts if (grid.codes[row, lanes] != BLANK).sum() > len(lanes) / 2]
    if len(facts) < 2:
        return None  # with a plain header, it is a table like any other
    probes = grid.take(slice(start, None))
    name = _name_column(probes, labels, [grid.row(row) for row in titles[-1:]])
    probes = probes.take(probes.codes[:, name] != BLANK)
    lanes = lanes[probes.tally[0, lanes] > 0]
    if not lanes.size:
        raise DataError("This NanoString file holds no counts. Export it again.")
    keys = {row: next(filter(None, lines[row]), f"row {row + 1}") for row in facts}
    cells = {row: grid.take([row], lanes).row(0) for row in range(start)}
    naming = min([*facts, *titles], key=lambda row: _naming_merit(keys.get(row, ""), cells[row], row))
    varied = [row for row in facts if row != naming and len(set(cells[row])) > 1]
    notes: list[str] = []
    about = annotations_of(Table([keys[row] for row in varied], grid.take(varied, lanes).transposed), notes)
    table = Table(["Name", *cells[naming]], probes.take(columns=np.r_[name, lanes]))
    return genes_in_rows(
        table, layout, about, notes, [], "NanoString counts, under the attributes of the lanes"
    )


def _describes_probe(cell: str) -> bool:
    return bool(CODE_CLASS.fullmatch(cell) or ACCESSION.match(cell) or cell.startswith("POS_"))


def _name_column(probes: Grid, labels: list[int], headers: list[list[str]]) -> int:
    """The one titled so, or else the first that holds neither classes nor accessions."""

    def merit(place: int) -> tuple[bool, bool]:
        cells = probes.column(place)
        is_titled = any(names.squeeze(header[place]) in ("name", "probename") for header in headers)
        return is_titled, names.share(cells, CODE_CLASS) + names.share(cells, ACCESSION) < 0.5

    return max(labels, key=merit)


def _naming_merit(key: str, cells: list[str], row: int) -> tuple[bool, bool, int]:
    """The lanes are named by the first row that tells them apart, and by their files if it says so."""
    return names.squeeze(key) != "filename", len(set(cells) - {""}) < len(cells), row
