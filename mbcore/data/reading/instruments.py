"""The exports of Olink, SomaScan, qPCR instruments and mothur, each known by its signature."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.text import listing
from mbcore.data.reading import names
from mbcore.data.reading.columns import annotations_of, with_limits
from mbcore.data.reading.grid import BLANK, Grid
from mbcore.data.reading.layout import Layout
from mbcore.data.reading.long import long_matrix
from mbcore.data.reading.matrix import Matrix
from mbcore.data.reading.orientation import SAMPLES_IN_ROWS
from mbcore.data.reading.table import Table

PREAMBLE = 12  # rows in which a signature stands
QPCR_START = re.compile(r'\s*"?\* [^\n]+=')
OLINK_ID = re.compile(r"OID\d")
NO_SIGNAL = 999  # Biomark's Ct for a chamber that never amplified
OLINK_FOOTER = re.compile(r"(plate|max)?lod|missingdata.*|normali[sz]ation|[lu]loq|[lu]ql|assaywarning")


def qpcr_results(text: str) -> str | None:
    """The [Results] section of a QuantStudio or StepOne export, if it has sections."""
    section = re.search(r"^\[Results\][^\n]*\n(.*?)(?=^\[|\Z)", text, re.S | re.M)
    if not section and re.search(r"^\[(Sample Setup|Amplification Data|Raw Data)\]", text, re.M):
        raise DataError("It is a qPCR export with no [Results] section. Export it again with the results.")
    return section[1] if section else None


def biomark_matrix(grid: Grid, layout: Layout) -> Matrix | None:
    """Fluidigm's Table Results: a long table whose titles span two rows, such as Ct above Value."""
    keys = grid.take(slice(2 * PREAMBLE)).column(0)
    if "Chamber" not in keys[:-2] or keys[(start := keys.index("Chamber")) + 1] != "ID":
        return None
    pairs = zip(grid.row(start), grid.row(start + 1), strict=True)
    header = ["Assay" if b == "Name" and a != "Sample" else f"{a} {b}".strip() for a, b in pairs]
    body = grid.take(slice(start + 2, None))
    values = np.where(body.values == NO_SIGNAL, np.inf, body.values)
    notes = [f"Treated a Ct of {NO_SIGNAL} as beyond the last cycle."] if np.isinf(values).any() else []
    return long_matrix(Table(header, replace(body, values=values), notes=notes), layout)


def olink_matrix(grid: Grid, layout: Layout) -> Matrix | None:
    """Olink's wide NPX sheet: rows that describe the assays, the samples, then limits of detection."""
    wordy = np.flatnonzero(np.isnan(grid.values[:PREAMBLE]).all(axis=1)).tolist()
    lines = {row: grid.row(row) for row in wordy} if len(wordy) > 1 else {}
    ids = next((line for line in lines.values() if names.share(line, OLINK_ID) > 0.3), None)
    if ids is None:
        return None
    if not (found := [place for place, id in enumerate(ids) if names.squeeze(id) == "olinkid"]):
        raise DataError("This Olink sheet has lost the column that names its rows. Export it again.")
    labels = grid.column(found[0])
    keys = [names.squeeze(label) for label in labels[:PREAMBLE]]
    start = 1 + max(row for row, key in enumerate(keys) if key in ("assay", "olinkid", "uniprotid", "unit"))
    filled = (grid.codes != BLANK).sum(axis=1) > 1
    rows = [
        row
        for row in range(start, len(labels))
        if labels[row] and filled[row] and not OLINK_FOOTER.fullmatch(names.squeeze(labels[row]))
    ]
    if not rows:
        raise DataError("This Olink sheet stops before its samples. Export it again.")
    table = Table(grid.row(keys.index("assay")) if "assay" in keys else ids, grid.take(rows))
    proteins = [place for place, id in enumerate(ids) if OLINK_ID.match(id)]
    return _samples_in_rows(table, found[0], proteins, "Olink, with a row of OlinkIDs")


def somascan_matrix(grid: Grid, layout: Layout) -> Matrix | None:
    """An ADAT file: rows that describe the aptamers, the titles of the samples' columns, then the samples."""
    if "^COL_DATA" not in grid.take(slice(500)).column(0):
        return None
    keys = grid.column(0)
    begin = keys.index("^TABLE_BEGIN") + 1 if "^TABLE_BEGIN" in keys else len(keys)
    filled = [row for row in range(begin, len(keys)) if keys[row] and (grid.codes[row, 1:] != BLANK).any()]
    if len(filled) < 2 or "SeqId" not in grid.row(begin) or "SampleId" not in grid.row(filled[0]):
        raise DataError("This SomaScan file has no table of SeqIds and SampleIds. Export it again.")
    edge, titles = grid.row(begin).index("SeqId"), grid.row(filled[0])
    about = {line[edge]: line[edge + 1 :] for line in map(grid.row, range(begin, filled[0]))}
    table = Table([*titles[:edge], "", *about["SeqId"]], grid.take(filled[1:]))
    aptamers = [place for place in range(edge + 1, len(table.header)) if table.header[place]]
    matrix = _samples_in_rows(table, titles.index("SampleId"), aptamers, "A SomaScan ADAT file")
    symbols = zip(about["SeqId"], about.get("EntrezGeneSymbol", ()), strict=False)
    matrix.symbols = {id: symbol for id, symbol in symbols if symbol}
    return matrix


def mothur_matrix(grid: Grid, layout: Layout) -> Matrix | None:
    """A shared file: for each distance label, a row a sample."""
    header = grid.take([0], slice(3)).row(0)
    if header[:2] != ["label", "Group"] or not header[-1].startswith("num") or grid.shape[0] < 2:
        return None
    first, *others = filter(None, dict.fromkeys(grid.column(0)[1:]))
    rows = [row for row, label in enumerate(grid.column(0)) if label == first]
    notes = [f"Read the OTUs at {first}, not those at {listing(others)}."] if others else []
    table = Table(["", "Group", "", *grid.row(0)[3:]], grid.take(rows))
    otus = (3 + np.flatnonzero(table.body.tally[0, 3:])).tolist()
    matrix = _samples_in_rows(table, 1, otus, "A mothur shared file")
    matrix.notes += notes
    return matrix


def _samples_in_rows(table: Table, name: int, genes: list[int], kind: str) -> Matrix:
    """The other columns are annotations, if they have a title and are not empty."""
    notes: list[str] = []
    rest = np.setdiff1d(np.flatnonzero((table.body.codes != BLANK).any(axis=0)), [name, *genes])
    facts = annotations_of(table.columns([place for place in rest if table.header[place]]), notes)
    measured = table.columns(genes)
    values = pd.DataFrame(with_limits(measured, notes), columns=measured.header)
    reading = {"orientation": SAMPLES_IN_ROWS, "evidence": {"Format": f"{kind}."}}
    return Matrix(table.body.column(name), values, facts, notes=notes, reading=reading)
