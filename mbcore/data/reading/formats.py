"""Which format a file has, told from its content, and what it yields in each role."""

import re
from pathlib import PureWindowsPath

import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.progress import Progress
from mbcore.core.text import count, listing
from mbcore.data.bif import parse_bif
from mbcore.data.networks import Network
from mbcore.data.reading import binary, limits
from mbcore.data.reading.delimited import read_delimited
from mbcore.data.reading.gct import CLS_START, cls_table, gct_matrix, is_gct
from mbcore.data.reading.geo import geo_matrix, geo_samples, is_geo
from mbcore.data.reading.matrix import Layout, Matrix, to_matrix
from mbcore.data.reading.orientation import GENES_IN_ROWS
from mbcore.data.reading.source import File, blaming, decompressed, name_of
from mbcore.data.reading.table import Table, find_table

BIF_START = re.compile(r"^\s*(network\s[^\n]*\s*\{|variable\s+\S+\s*\{)", re.M)
OPENING = 2000  # characters that show the format
BINARY = (*binary.WORKBOOK, binary.PARQUET, binary.HDF5)
EXTENSIONS = re.compile(
    r"(\.(gz|txt|tsv|csv|tab|sf|out|counts?|htseq|genes|results|bam)|[._]?ReadsPerGene)+$"
)


def matrix_in(file: File, layout: Layout) -> Matrix:
    if file.start.startswith(binary.HDF5):
        return binary.anndata_matrix(file)
    if file.start.startswith(binary.PARQUET):
        return to_matrix(binary.parquet_table(file), layout)
    if file.start.startswith(binary.WORKBOOK):
        return _workbook_matrix(file, layout)
    if CLS_START.match(_text(file, OPENING)):
        raise DataError("It is a CLS file, which holds only class labels. Give it as the sample sheet.")
    grid = read_delimited(file, layout.decimal, layout.progress)
    if is_gct(grid):
        return gct_matrix(grid, layout)
    if is_geo(grid):
        return geo_matrix(grid, layout)
    return to_matrix(find_table(grid, layout.header), layout)


def merged_matrix(files: list[File], layout: Layout) -> Matrix:
    """One file a sample, as HTSeq, salmon, kallisto and RSEM write them."""
    columns: list[pd.Series] = []
    symbols: dict[str, str] = {}
    notes: list[str] = []
    for file in files:
        layout.progress.report(len(columns) / len(files), "joining the files")
        with blaming(name_of(file.name)):
            part = matrix_in(decompressed(file), Layout(GENES_IN_ROWS, decimal=layout.decimal))
            if len(part.genes) != 1 or not part.genes.columns.is_unique:
                raise DataError(
                    "Several files are joined only if each holds one sample and names each gene once. "
                    "Give a sample sheet or a known graph separately."
                )
        limits.check_cells(len(files), part.genes.shape[1])
        columns.append(part.genes.iloc[0])
        symbols |= part.symbols
        notes += part.notes
    genes = pd.concat(columns, axis=1, ignore_index=True).T
    joined = f"Joined {count(len(files), 'file')}, one a sample."
    if partial := genes.columns[genes.isna().any()].tolist():
        joined += f" Some lack {listing(partial, 3)}, which count as missing there."
    return Matrix(
        _sample_names(files),
        genes,
        genes.iloc[:, :0],
        symbols,
        [joined, *dict.fromkeys(notes)],
        {"orientation": GENES_IN_ROWS},
    )


def network_in(file: File) -> Network | None:
    return parse_bif(_text(file)) if BIF_START.search(_text(file, OPENING)) else None


def tables_in(file: File, header: bool | None = None, decimal: str | None = None) -> list[Table]:
    """A sample sheet, gene annotation or graph. A workbook gives a table a sheet."""
    if file.start.startswith(binary.PARQUET):
        return [binary.parquet_table(file)]
    if file.start.startswith(binary.WORKBOOK):
        largest, *others = binary.workbook_sheets(file).values()
        sheets = [largest, *(sheet for sheet in others if min(sheet.height, sheet.width) > 1)]
        return [find_table(binary.sheet_grid(s, decimal), header) for s in sheets]
    if CLS_START.match(_text(file, OPENING)):
        return [cls_table(_text(file))]
    grid = read_delimited(file, decimal, Progress())
    return [geo_samples(grid) if is_geo(grid) else find_table(grid, header)]


def _workbook_matrix(file: File, layout: Layout) -> Matrix:
    sheets = binary.workbook_sheets(file)
    sheet = next(iter(sheets)) if layout.sheet is None else layout.sheet
    if sheet not in sheets:
        raise DataError(f"It has no sheet named {sheet!r} with data in it. Choose from {listing(sheets)}.")
    matrix = to_matrix(find_table(binary.sheet_grid(sheets[sheet], layout.decimal), layout.header), layout)
    matrix.reading |= {"sheet": sheet, "sheets": list(sheets)}
    if len(sheets) > 1 and layout.sheet is None:
        matrix.notes.append(
            f"Read the largest sheet, {sheet}. The workbook also has {listing(list(sheets)[1:])}."
        )
    return matrix


def _sample_names(files: list[File]) -> list[str]:
    """From the files' names or, where all are called quant.sf, from their folders."""
    paths = [PureWindowsPath(file.name) for file in files]
    if len({path.name for path in paths}) == 1 and all(path.parent.name for path in paths):
        return [path.parent.name for path in paths]
    return [EXTENSIONS.sub("", path.name) for path in paths]


def _text(file: File, most: int = -1) -> str:
    if file.start.startswith(BINARY):
        return ""
    with file.text() as stream:
        return stream.read(most)
