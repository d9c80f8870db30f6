"""The exports of NanoString, Olink, qPCR instruments and mothur, each known by its signature."""

import re

import numpy as np
import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.text import listing
from mbcore.data.reading import names
from mbcore.data.reading.columns import annotations_of, with_limits
from mbcore.data.reading.grid import BLANK, Grid
from mbcore.data.reading.layout import Layout
from mbcore.data.reading.matrix import Matrix, genes_in_rows
from mbcore.data.reading.orientation import SAMPLES_IN_ROWS
from mbcore.data.reading.table import Table

PREAMBLE = 60  # rows in which a signature stands
RCC_START, QPCR_START = re.compile(r"\s*<Header>"), re.compile(r'\s*"?\* [^\n]+=')
OLINK_FOOTER = re.compile(r"(plate|max)?lod|missingdata.*|normali[sz]ation|[lu]loq|[lu]ql|assaywarning")


def rcc_counts(text: str) -> str:
    """The table of a NanoString RCC file, which holds one sample."""
    section = re.search(r"<Code_Summary>[^\n]*\n(.*?)</Code_Summary>", text, re.S)
    if not section:
        raise DataError("This RCC file stops before its counts end. Export it again.")
    return section[1]


def qpcr_results(text: str) -> str | None:
    """The [Results] section of a QuantStudio or StepOne export, if it has sections."""
    section = re.search(r"^\[Results\][^\n]*\n(.*?)(?=^\[|\Z)", text, re.S | re.M)
    if not section and re.search(r"^\[(Sample Setup|Amplification Data|Raw Data)\]", text, re.M):
        raise DataError("It is a qPCR export with no [Results] section. Export it again with the results.")
    return section[1] if section else None


def _keys(grid: Grid) -> list[str]:
    return [names.squeeze(key) for key in grid.take(slice(PREAMBLE)).column(0)]


def nanostring_matrix(grid: Grid, layout: Layout) -> Matrix | None:
    """The RCC Collector's sheet, or any table of code class, name and accession."""
    keys = _keys(grid)
    if "codeclass" not in keys or grid.shape[1] < 4:
        return None
    start = keys.index("codeclass")
    if [names.squeeze(cell) for cell in grid.row(start)[1:3]] != ["name", "accession"]:
        return None
    rows = start + 1 + np.flatnonzero(grid.codes[start + 1 :, 1] != BLANK)
    lanes = 3 + np.flatnonzero(np.isfinite(grid.values[rows, 3:]).any(axis=0))
    if not lanes.size:
        raise DataError("This NanoString file holds no counts. Export it again.")
    naming = next((keys.index(key) for key in ("filename", "sampleid") if key in keys[:start]), start)
    attributes = [
        row for row in range(start) if row != naming and len(set(grid.take([row], lanes).row(0))) > 1
    ]
    titles = [grid.row(row)[0] for row in attributes]
    notes: list[str] = []
    facts = annotations_of(Table(titles, grid.take(attributes, lanes).transposed), notes)
    header = ["Name", "Code class", "Accession", *grid.take([naming], lanes).row(0)]
    table = Table(header, grid.take(rows, np.r_[1, 0, 2, lanes]))
    return genes_in_rows(table, layout, facts, notes, [1, 2], "NanoString counts, under Code Class")


def olink_matrix(grid: Grid, layout: Layout) -> Matrix | None:
    """Olink's wide NPX sheet: rows that describe the assays, the samples, then limits of detection."""
    keys = _keys(grid)[:12]
    if not {"assay", "olinkid"} <= set(keys):
        return None
    assays, ids = grid.row(keys.index("assay")), grid.row(keys.index("olinkid"))
    labels = grid.column(0)
    start = 1 + max(row for row, key in enumerate(keys) if key in ("assay", "olinkid", "uniprotid", "unit"))
    filled = (grid.codes[:, 1:] != BLANK).any(axis=1)
    rows = [
        row
        for row in range(start, len(labels))
        if labels[row] and filled[row] and not OLINK_FOOTER.fullmatch(names.squeeze(labels[row]))
    ]
    table, notes = Table(assays, grid.take(rows)), list[str]()
    proteins = table.columns([place for place, id in enumerate(ids) if id.startswith("OID")])
    others = table.columns([p for p, id in enumerate(ids) if p and assays[p] and not id.startswith("OID")])
    genes = pd.DataFrame(with_limits(proteins, notes), columns=proteins.header)
    reading = {"orientation": SAMPLES_IN_ROWS, "evidence": {"Format": "Olink, with Assay and OlinkID rows."}}
    return Matrix(table.body.column(0), genes, annotations_of(others, notes), notes=notes, reading=reading)


def mothur_matrix(grid: Grid, layout: Layout) -> Matrix | None:
    """A shared file: for each distance label, a row a sample."""
    header = grid.take([0], slice(3)).row(0)
    if header[:2] != ["label", "Group"] or not header[-1].startswith("num") or grid.shape[0] < 2:
        return None
    first, *others = filter(None, dict.fromkeys(grid.column(0)[1:]))
    rows = [row for row, label in enumerate(grid.column(0)) if label == first]
    notes = [f"Read the OTUs at {first}, not those at {listing(others)}."] if others else []
    table = Table(grid.row(0), grid.take(rows))
    otus = table.columns(3 + np.flatnonzero(table.body.tally[0, 3:]))
    genes = pd.DataFrame(with_limits(otus, notes), columns=otus.header)
    reading = {"orientation": SAMPLES_IN_ROWS, "evidence": {"Format": "A mothur shared file."}}
    return Matrix(table.body.column(1), genes, genes.iloc[:, :0], notes=notes, reading=reading)
