"""Workbooks, Parquet and AnnData. Each declares its size, which is checked before it is loaded."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from python_calamine import CalamineWorkbook, MergedCellsNotSupported

from mbcore.core.errors import DataError
from mbcore.core.text import listing
from mbcore.data.reading import limits
from mbcore.data.reading.grid import Grid
from mbcore.data.reading.matrix import Matrix
from mbcore.data.reading.orientation import SAMPLES_IN_ROWS
from mbcore.data.reading.source import File
from mbcore.data.reading.symbols import own_symbols
from mbcore.data.reading.table import Table

WORKBOOK, PARQUET, HDF5 = (b"PK\3\4", b"\xd0\xcf\x11\xe0"), b"PAR1", b"\x89HDF"
DIMENSION = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')


@contextmanager
def _opening(kind: str) -> Iterator[None]:
    """These libraries raise errors of many types for a damaged file."""
    try:
        yield
    except (DataError, MemoryError):
        raise
    except Exception as error:
        raise DataError(f"It is damaged, locked or not {kind}. Save it again.") from error


def workbook_sheets(file: File) -> dict[str, Any]:
    """The sheets that hold anything, largest first."""
    content = file.content()
    with _opening("a workbook"):
        if content.startswith(WORKBOOK[0]):
            archive = zipfile.ZipFile(io.BytesIO(content))
            for name in archive.namelist():
                if size := DIMENSION.search(archive.open(name).read(4096)):
                    width = sum((letter - 64) * 26**power for power, letter in enumerate(size[1][::-1]))
                    limits.check_cells(int(size[2]), width, workbook=True)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        merges = b"opendocument" not in file.start  # the library cannot list those of OpenDocument
        sheets = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in book.sheet_names]
    sheets.sort(key=lambda sheet: -sheet.height * sheet.width)
    if not sheets or not sheets[0].height:
        raise DataError("Its sheets are empty. Check that it is the right file.")
    return {sheet.name: sheet for sheet in sheets if sheet.height}


def sheet_grid(sheet: Any, decimal: str | None) -> Grid:
    with _opening("a workbook"):
        cells = np.array(sheet.to_python(), object)
        with suppress(MergedCellsNotSupported):
            for first, last in sheet.merged_cell_ranges:
                (top, left), (bottom, right) = np.subtract([first, last], sheet.start)
                if left == right and 0 <= top < len(cells) and 0 <= left < cells.shape[1]:
                    cells[top : bottom + 1, left] = cells[top, left]  # one label for several rows
        return Grid.of_objects(cells, decimal)


def parquet_table(file: File) -> Table:
    import pyarrow.parquet

    with _opening("Parquet"), file.open() as stream:
        stored = pyarrow.parquet.ParquetFile(stream)
        limits.check_cells(stored.metadata.num_rows, stored.metadata.num_columns)
        limits.check_bytes(
            sum(stored.metadata.row_group(g).total_byte_size for g in range(stored.num_row_groups))
        )
        frame = stored.read().to_pandas(self_destruct=True)
        pa.default_memory_pool().release_unused()
        if not isinstance(frame.index, pd.RangeIndex):
            frame = frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
        if frame.empty:
            raise DataError("It holds no table. Check that it is the right file.")
        return _table(frame)


def anndata_matrix(file: File) -> Matrix:
    """X, with obs as the annotations. Layers and embeddings are never loaded."""
    import anndata.io
    import h5py

    with _opening("an AnnData .h5ad file"), file.open() as stream, h5py.File(stream) as stored:
        if not {"X", "obs", "var"} <= stored.keys():
            raise DataError(f"It is HDF5 but not AnnData with an X matrix: it holds {listing(stored)}.")
        x = stored["X"]  # a sparse matrix is a group, with its shape as an attribute
        height, width = getattr(x, "shape", None) or x.attrs.get("shape", x.attrs.get("h5sparse_shape"))
        limits.check_cells(int(height), int(width))
        with warnings.catch_warnings(action="ignore"):  # about old layouts, which users cannot change
            values, cells, genes = (anndata.io.read_elem(stored[part]) for part in ("X", "obs", "var"))
        cells, genes = (_indexed(part, stored) for part in (cells, genes))
        values = (
            values.astype(float).toarray(order="F") if hasattr(values, "toarray") else values.astype(float)
        )
        ids = list(map(str, genes.index))
        frame = pd.DataFrame(values, columns=ids, copy=False)
        has_more = {"raw", "raw.X"} & stored.keys() or len(stored.get("layers", ()))
        notes = ["Read the matrix X; raw and layers were not used."] if has_more else []
        annotations = cells.reset_index(drop=True)
        symbols = own_symbols(ids, _table(genes))
    return Matrix(
        list(map(str, cells.index)), frame, annotations, symbols, notes, {"orientation": SAMPLES_IN_ROWS}
    )


def _indexed(part: Any, stored: Any) -> pd.DataFrame:
    """Older files hold a record array, with the labels of its categories under uns."""
    if isinstance(part, pd.DataFrame):
        return part
    frame = pd.DataFrame(part).map(lambda cell: cell.decode() if isinstance(cell, bytes) else cell)
    for name in frame:
        if (labels := stored.get(f"uns/{name}_categories")) is not None:
            frame[name] = pd.Categorical.from_codes(frame[name], labels.asstr()[...])
    return frame.set_index(frame.columns[0])


def _table(frame: pd.DataFrame) -> Table:
    return Table(list(map(str, frame.columns)), Grid.of_frame(frame))
