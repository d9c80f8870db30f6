"""Which format a file has, told from its content, and what it yields in each role."""

import re
from pathlib import PureWindowsPath
from typing import Any

import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.progress import Progress
from mbcore.core.text import count, listing
from mbcore.data.bif import parse_bif
from mbcore.data.networks import Network
from mbcore.data.reading import binary, cells, instruments, limits, names, nanostring
from mbcore.data.reading.delimited import read_delimited
from mbcore.data.reading.gct import CLS_START, cls_table, gct_matrix
from mbcore.data.reading.geo import geo_matrix, geo_samples, is_geo, soft_matrix
from mbcore.data.reading.grid import Grid
from mbcore.data.reading.layout import Layout
from mbcore.data.reading.long import long_matrix
from mbcore.data.reading.matrix import Matrix, to_matrix
from mbcore.data.reading.measures import ALL
from mbcore.data.reading.orientation import GENES_IN_ROWS
from mbcore.data.reading.question import Question
from mbcore.data.reading.source import File, blaming, decompressed, name_of, text_file
from mbcore.data.reading.table import Table, find_table

BIF_START = re.compile(r"^\s*(network\s[^\n]*\s*\{|variable\s+\S+\s*\{)", re.M)
OPENING = 2000  # characters that show the format
BINARY = (*binary.WORKBOOK, binary.PARQUET, binary.HDF5)
EXTENSIONS = re.compile(
    r"(\.(gz|txt|tsv|csv|tab|sf|out|counts?|htseq|genes|results|bam|RCC|rcc)|[._]?ReadsPerGene)+$"
)
# Each gives None for a grid that lacks its signature.
SIGNED_FORMATS = (
    gct_matrix,
    geo_matrix,
    soft_matrix,
    nanostring.nanostring_matrix,
    instruments.olink_matrix,
    instruments.somascan_matrix,
    instruments.biomark_matrix,
    instruments.mothur_matrix,
)


def matrix_in(file: File, layout: Layout) -> Matrix:
    if file.start.startswith(binary.HDF5):
        return cells.hdf5_cells(file, layout.layer).matrix()
    if file.start.startswith(binary.PARQUET):
        return _table_matrix(binary.parquet_table(file), layout)
    if file.start.startswith(binary.WORKBOOK):
        return _workbook_matrix(file, layout)
    if file.start.startswith(cells.MATRIX_MARKET):
        raise DataError("A Matrix Market file has no names. Give it as matrix.mtx with its two .tsv files.")
    opening = text_in(file, OPENING)
    if opening.startswith("##fileformat=VCF"):
        raise DataError("It is a VCF file of variants. Export the genotypes as a table first.")
    if CLS_START.match(opening):
        raise DataError("It is a CLS file, which holds only class labels. Give it as the sample sheet.")
    if nanostring.RCC_START.match(opening):
        file = text_file(file.name, nanostring.rcc_counts(text_in(file)))
    elif instruments.QPCR_START.match(opening) and (results := instruments.qpcr_results(text_in(file))):
        grid = read_delimited(text_file(file.name, results), layout.decimal, layout.progress)
        return _table_matrix(Table(grid.row(0), grid.take(slice(1, None))), layout)
    return _grid_matrix(read_delimited(file, layout.decimal, layout.progress), layout)


def _grid_matrix(grid: Grid, layout: Layout) -> Matrix:
    found = (reader(grid, layout) for reader in SIGNED_FORMATS)
    return next(filter(None, found), None) or _table_matrix(find_table(grid, layout.header), layout)


def _table_matrix(table: Table, layout: Layout) -> Matrix:
    return long_matrix(table, layout) or to_matrix(table, layout)


def merged_matrix(files: list[File], layout: Layout) -> Matrix:
    """One file a sample, as HTSeq, salmon, kallisto and RSEM write them."""
    parts: list[Matrix] = []
    for file in files:
        layout.progress.report(len(parts) / len(files), "joining the files")
        with blaming(name_of(file.name)):
            part = matrix_in(decompressed(file), Layout(GENES_IN_ROWS, decimal=layout.decimal, measure=ALL))
            parts.append(part)
            # Columns with the same titles in every file are measures, not samples.
            is_one_sample = len(part.genes) == len(parts[0].genes) == 1 or part.samples == parts[0].samples
            ids, first = part.genes.columns, parts[0].genes.columns
            if not is_one_sample or not (ids.equals(first) or (ids.is_unique and first.is_unique)):
                raise DataError(
                    "Several files are joined only if each holds one sample and names each gene once. "
                    "Give a sample sheet or a known graph separately."
                )
        limits.check_cells(len(files) * len(part.genes), part.genes.shape[1])
    reading = {"orientation": GENES_IN_ROWS, "evidence": {"Format": "One file for each sample."}}
    row = _shared_measure(parts[0].samples or [], layout.measure, reading)
    genes = pd.concat([part.genes.iloc[row] for part in parts], axis=1, ignore_index=True).T
    joined = f"Joined {count(len(files), 'file')}, one a sample."
    if "measure" in reading:
        joined += f" Read the column {reading['measure']} of each."
    if partial := genes.columns[genes.isna().any()].tolist():
        joined += f" Some lack {listing(partial, 3)}, which count as missing there."
    symbols, descriptions = dict[str, str](), dict[str, str]()
    for part in parts:
        symbols |= part.symbols
        descriptions |= part.descriptions
    notes = [joined, *dict.fromkeys(note for part in parts for note in part.notes)]
    return Matrix(_sample_names(files), genes, genes.iloc[:, :0], symbols, notes, reading, descriptions)


def _shared_measure(titles: list[str], chosen: str | None, reading: dict[str, Any]) -> int:
    """Which of the columns that every file has is read."""
    if len(titles) < 2:
        return 0
    best = names.preferred(titles)
    if chosen is None and len(best) == 1:
        chosen = best[0]
    if chosen not in titles:
        question = "Each file is taken as one sample. Which of their columns holds its values?"
        raise Question(question, "measure", {title: title for title in [*best, *titles][:30]})
    reading |= {"measure": chosen, "measures": titles}
    return titles.index(chosen)


def network_in(file: File) -> Network | None:
    return parse_bif(text_in(file)) if BIF_START.search(text_in(file, OPENING)) else None


def tables_in(
    file: File, header: bool | None = None, decimal: str | None = None, cls_class: str | None = None
) -> list[Table]:
    """A sample sheet, gene annotation or graph. A workbook gives a table a sheet."""
    if file.start.startswith(binary.PARQUET):
        return [binary.parquet_table(file)]
    if file.start.startswith(binary.WORKBOOK):
        largest, *others = binary.workbook_sheets(file).values()
        sheets = [largest, *(sheet for sheet in others if min(sheet.height, sheet.width) > 1)]
        return [find_table(binary.sheet_grid(s, decimal), header) for s in sheets]
    if CLS_START.match(text_in(file, OPENING)):
        return [cls_table(text_in(file), cls_class)]
    grid = read_delimited(file, decimal, Progress())
    return [geo_samples(grid) if is_geo(grid) else find_table(grid, header)]


def _workbook_matrix(file: File, layout: Layout) -> Matrix:
    sheets = binary.workbook_sheets(file)
    is_qpcr = "Results" in sheets and not {"Sample Setup", "Amplification Data"}.isdisjoint(sheets)
    sheet = layout.sheet or ("Results" if is_qpcr else next(iter(sheets)))
    if sheet not in sheets:
        raise DataError(f"It has no sheet named {sheet!r} with data in it. Choose from {listing(sheets)}.")
    matrix = _grid_matrix(binary.sheet_grid(sheets[sheet], layout.decimal), layout)
    matrix.reading |= {"sheet": sheet, "sheets": list(sheets)}
    if len(sheets) > 1 and layout.sheet is None:
        others = listing(name for name in sheets if name != sheet)
        which = "sheet" if is_qpcr else "largest sheet,"
        matrix.notes.append(f"Read the {which} {sheet}. The workbook also has {others}.")
    return matrix


def _sample_names(files: list[File]) -> list[str]:
    """From the files' names or, where all are called quant.sf, from their folders."""
    paths = [PureWindowsPath(file.name) for file in files]
    if len({path.name for path in paths}) == 1 and all(path.parent.name for path in paths):
        return [path.parent.name for path in paths]
    return [EXTENSIONS.sub("", path.name) for path in paths]


def text_in(file: File, most: int = -1) -> str:
    if file.start.startswith(BINARY):
        return ""
    with file.text() as stream:
        return stream.read(most)
