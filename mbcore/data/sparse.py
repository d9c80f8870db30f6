"""Single cells that are too many to hold in full: each gene is a sparse column of the frame."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from mbcore.core.compute import Ints
from mbcore.core.internals import column_array, sparse_column

MOST_DENSE = 50_000_000  # values: 400 MB, of which a blanket needs a few copies
_BLOCK = 40_000_000  # values, zeros included, that are worked on at once


def sparse_frame(values: Any, names: Iterable[Any]) -> pd.DataFrame:
    """From a SciPy array of cells × genes. `DataFrame.sparse.from_spmatrix` makes zeros gaps in pandas 3."""
    values = values.tocsc()
    values.sum_duplicates()
    columns = [
        sparse_column(values.data[start:end], values.indices[start:end], values.shape[0])
        for start, end in pairwise(values.indptr.tolist())
    ]
    return _frame(columns, names, pd.RangeIndex(values.shape[0]))


def sparse_names(frame: pd.DataFrame) -> list[str]:
    """The columns that store no zeros, if the frame is too large to hold in full."""
    if frame.size <= MOST_DENSE:
        return []
    return [
        name
        for name, dtype in frame.dtypes.items()
        if isinstance(dtype, pd.SparseDtype) and dtype.kind in "fiu" and dtype.fill_value == 0
    ]


def sparse_blocks(frame: pd.DataFrame, names: list[str]) -> Iterator[Any]:
    """These sparse columns as SciPy arrays of cells × genes, some genes at a time. Each is a copy."""
    from scipy.sparse import csc_array

    places, step = frame.columns.get_indexer(names).tolist(), 1 + _BLOCK // len(frame)
    for start in range(0, len(places), step):
        columns = [column_array(frame, place) for place in places[start : start + step]]
        values = np.concatenate([column.sp_values for column in columns])
        cells = np.concatenate([column.sp_index.to_int_index().indices for column in columns])
        starts = np.cumsum([0, *(column.npoints for column in columns)], dtype=np.int32)
        yield csc_array((values, cells, starts), shape=(len(frame), len(columns)))


def side_by_side(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    """As `pd.concat`, which in pandas 2 copies sparse columns. Both frames have the same rows."""
    if not sparse_names(right):
        return pd.concat([left, right], axis=1)
    columns = [column_array(frame, place) for frame in (left, right) for place in range(frame.shape[1])]
    return _frame(columns, [*left.columns, *right.columns], left.index)


def take_rows(frame: pd.DataFrame, rows: Ints) -> pd.DataFrame:
    """As `frame.iloc[rows]`, which looks up every zero of a sparse column."""
    if not (names := sparse_names(frame)):
        return frame.iloc[rows]
    taken = [sparse_frame(block[rows], range(block.shape[1])) for block in sparse_blocks(frame, names)]
    arrays = (column_array(part, place) for part in taken for place in range(part.shape[1]))
    columns = dict(zip(names, arrays, strict=True))
    return _frame(
        [columns[name] if name in columns else frame[name].array[rows] for name in frame.columns],
        frame.columns,
        frame.index[rows],
    )


def _frame(columns: list[Any], names: Iterable[Any], index: pd.Index) -> pd.DataFrame:
    frame = pd.DataFrame(dict(enumerate(columns)), index, copy=False)
    frame.columns = pd.Index(names)
    return frame
