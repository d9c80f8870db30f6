"""A DataFrame as plain parts. Columns of one type share an array, since a table may have 60,000."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from mbcore.data.reading.limits import check_cells
from mbcore.export.study.archive import NUMERIC_KINDS

_WHOLE = [f"{sign}Int{bits}" for sign in ("", "U") for bits in (8, 16, 32, 64)]
_CELL_TYPES = ("object", "str", "string", "boolean", "Float32", "Float64", *_WHOLE)
_PLAIN = (str, int, float, list, tuple, np.number, np.bool_, type(None), type(pd.NA))


def table_parts(table: pd.DataFrame) -> dict[str, Any]:
    check_cells(*table.shape)
    numeric: dict[np.dtype, list[int]] = defaultdict(list)
    categorical, others = [], []
    for place, dtype in enumerate(table.dtypes):
        if _is_numeric(dtype):
            numeric[dtype].append(place)
        elif isinstance(dtype, pd.CategoricalDtype):
            categorical.append(place)
        else:
            others.append(place)
    blocks = [{"places": places, "values": table.iloc[:, places].to_numpy()} for places in numeric.values()]
    if categorical:
        classes = [column.array for _, column in table.iloc[:, categorical].items()]
        blocks.append(
            {
                "places": categorical,
                "values": np.column_stack([each.codes for each in classes]),
                "labels": [_cells(each.categories) for each in classes],
                "ordered": [each.ordered for each in classes],
            }
        )
    blocks += [{"places": [place], **_column_parts(table.iloc[:, place])} for place in others]
    axes = {"rows": table.index, "columns": table.columns}
    names = {axis: {"name": index.name, **_column_parts(index)} for axis, index in axes.items()}
    return {**names, "blocks": blocks}


def table_from(rows: dict[str, Any], columns: dict[str, Any], blocks: list[dict[str, Any]]) -> pd.DataFrame:
    index, titles = (pd.Index(_column(axis), name=axis["name"]) for axis in (rows, columns))
    check_cells(len(index), len(titles))
    parts = [_block(block).set_axis(block["places"], axis=1) for block in blocks]
    places = sorted(place for block in blocks for place in block["places"])
    if places != list(range(len(titles))) or any(len(part) != len(index) for part in parts):
        raise ValueError("the blocks do not make up the table")
    table = pd.concat(parts, axis=1).sort_index(axis=1) if parts else pd.DataFrame(index=range(len(index)))
    table.index, table.columns = index, titles
    return table


def _is_numeric(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in NUMERIC_KINDS


def _column_parts(column: pd.Series | pd.Index) -> dict[str, Any]:
    if column.dtype.name in _CELL_TYPES:
        return {"cells": _cells(column), "dtype": column.dtype.name}
    values = column.to_numpy()
    return {"values": values} if _is_numeric(values.dtype) else {"cells": _cells(column), "dtype": "object"}


def _cells(column: pd.Series | pd.Index) -> list[Any]:
    """Anything else, such as the intervals of `pd.cut`, is kept as it is printed."""
    return [cell if isinstance(cell, _PLAIN) else None if cell is pd.NaT else str(cell) for cell in column]


def _column(parts: dict[str, Any]) -> pd.Series:
    if "values" in parts:
        return pd.Series(parts["values"])
    if parts["dtype"] not in _CELL_TYPES:
        raise ValueError("the column's type is unknown")
    return pd.Series(parts["cells"], dtype=parts["dtype"])


def _block(parts: dict[str, Any]) -> pd.DataFrame:
    if "cells" in parts:
        return _column(parts).to_frame()
    values = parts["values"].reshape(len(parts["values"]), len(parts["places"]))
    if "labels" not in parts:
        return pd.DataFrame(values, copy=False)
    columns = zip(values.T, parts["labels"], parts["ordered"], strict=True)
    return pd.DataFrame(dict(enumerate(pd.Categorical.from_codes(*column) for column in columns)))
