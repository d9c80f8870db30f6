"""Workbooks and Parquet. Each declares its size, which is checked before it is loaded."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from python_calamine import CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

from mbcore.core.errors import DataError
from mbcore.data.reading import limits
from mbcore.data.reading.grid import Grid
from mbcore.data.reading.source import File
from mbcore.data.reading.table import Table

WORKBOOK, PARQUET, HDF5 = (b"PK\3\4", b"\xd0\xcf\x11\xe0"), b"PAR1", b"\x89HDF"
DIMENSION = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>(?!</)')


@contextmanager
def opening(kind: str) -> Iterator[None]:
    """These libraries raise errors of many types for a damaged file."""
    try:
        yield
    except (DataError, MemoryError):
        raise
    except Exception as error:
        raise DataError(f"It is damaged, locked or not {kind}. Save it again.") from error


def workbook_sheets(file: File) -> dict[str, Any]:
    """The sheets that hold anything: visible before hidden, then largest first."""
    content = file.content()
    with opening("a workbook"):
        if content.startswith(WORKBOOK[0]):
            _check_extent(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        merges = b"opendocument" not in file.start  # the library cannot list those of OpenDocument
        sheets = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in book.sheet_names]
    visible = {each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible}
    sheets.sort(key=lambda sheet: (sheet.name not in visible, -sheet.height * sheet.width))
    if not any(sheet.height for sheet in sheets):
        raise DataError("Its sheets are empty. Check that it is the right file.")
    return {sheet.name: sheet for sheet in sheets if sheet.height}


def _check_extent(archive: zipfile.ZipFile) -> None:
    """A sheet's declared size counts cells that are only formatted, so a large one is measured."""
    if not {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        raise DataError("It is an archive within an archive. Unpack it first.")
    for name in archive.namelist():
        size = DIMENSION.search(archive.open(name).read(4096))
        if size and int(size[2]) * _column_number(size[1]) > limits.most_cells(workbook=True):
            height, width = 0, 0
            for cell in FILLED_CELL.finditer(archive.read(name)):
                height, width = max(height, int(cell[2])), max(width, _column_number(cell[1]))
                limits.check_cells(height, width, workbook=True)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))


def sheet_grid(sheet: Any, decimal: str | None) -> Grid:
    with opening("a workbook"):
        cells = np.array(sheet.to_python(), object)
        with suppress(MergedCellsNotSupported):
            for first, last in sheet.merged_cell_ranges:
                (top, left), (bottom, right) = np.subtract([first, last], sheet.start)
                if left == right and 0 <= top < len(cells) and 0 <= left < cells.shape[1]:
                    cells[top : bottom + 1, left] = cells[top, left]  # one label for several rows
        return Grid.of_objects(cells, decimal)


def parquet_table(file: File) -> Table:
    import pyarrow.parquet

    with opening("Parquet"), file.open() as stream:
        stored = pyarrow.parquet.ParquetFile(stream)
        limits.check_cells(stored.metadata.num_rows, stored.metadata.num_columns)
        limits.check_bytes(
            sum(stored.metadata.row_group(g).total_byte_size for g in range(stored.num_row_groups))
        )
        frame = stored.read().to_pandas(self_destruct=True)
        pa.default_memory_pool().release_unused()
        if any(frame.index.names) or not frame.index.equals(pd.RangeIndex(len(frame))):
            frame = frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
        if frame.empty:
            raise DataError("It holds no table. Check that it is the right file.")
        return frame_table(frame)


def frame_table(frame: pd.DataFrame) -> Table:
    return Table(list(map(str, frame.columns)), Grid.of_frame(frame))
