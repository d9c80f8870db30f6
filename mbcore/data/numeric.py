"""Columns of any type as rows of numbers: reading, surveying, filling and recoding them."""

from typing import Any

import numpy as np
import pandas as pd

from mbcore.core.compute import CACHED, Floats, Ints, in_threads, jit, spans
from mbcore.core.internals import column_array
from mbcore.core.memory import require_memory

_PLAIN = {type(np.dtype(code)) for code in np.typecodes["AllInteger"] + np.typecodes["Float"]}
_SMALL = 256
_FEW_COLUMNS = 64  # are quicker to read one by one


def is_number(dtype: object) -> bool:
    return getattr(dtype, "kind", "O") in "fiu"


def as_rows(frame: pd.DataFrame, names: list[str], skip: str | None) -> tuple[Floats, np.ndarray]:
    """The named columns as rows of numbers, and which of them are category codes, with −1 for a gap."""
    advice = "Prepare the data first, and keep fewer genes or samples."
    require_memory(8 * len(names) * len(frame), f"A table of {len(frame):,} × {len(names):,}", advice)
    values, is_category = np.empty((len(names), len(frame))), np.zeros(len(names), bool)
    rows = np.arange(len(names)) if skip is None else np.delete(np.arange(len(names)), names.index(skip))
    places = frame.columns.get_indexer(np.array(names, object))
    if len(names) > _FEW_COLUMNS:
        rows = _copy_numbers(frame, places, rows, values)
    for row, place in zip(rows.tolist(), places[rows].tolist(), strict=True):
        column = column_array(frame, place)
        if type(column.dtype) in _PLAIN:
            values[row] = column
            continue
        if not isinstance(column, pd.Categorical):
            inferred = pd.Series(column).infer_objects()
            if is_number(inferred.dtype):
                values[row] = inferred.to_numpy(float, na_value=np.nan)
                continue
        values[row], is_category[row] = codes_of(column), True
    return values, is_category


def _copy_numbers(frame: pd.DataFrame, places: Ints, rows: Ints, values: Floats) -> Ints:
    """Fill, many at a time, those of these rows whose columns are plain numbers. Return the others."""
    rows = rows[np.argsort(places[rows])]  # reading in the table's own order is kinder to the cache
    plain = np.array([type(dtype) in _PLAIN for dtype in frame.dtypes.tolist()], bool)[places[rows]]
    numbers = rows[plain]

    def copy(part: slice) -> None:
        values[numbers[part]] = frame.take(places[numbers[part]], axis=1).to_numpy(float).T

    in_threads(copy, spans(len(numbers), CACHED // max(len(frame), 1)))
    return rows[~plain]


def codes_of(labels: Any) -> np.ndarray:
    """A whole number for each label, and −1 for a gap."""
    return (labels if isinstance(labels, pd.Categorical) else pd.Categorical(labels)).codes


def ranks_in_turns(scores: Floats) -> Ints:
    """A rank for each row, from 1, as if the columns took turns to pick their highest.

    >>> ranks_in_turns(np.array([[9, 0], [8, 0], [0, 1]])).tolist()
    [1, 3, 2]
    """
    places = np.argsort(-scores, axis=0, kind="stable").argsort(axis=0)
    return np.argsort(places.min(axis=1), kind="stable").argsort() + 1


def fill_gaps(row: Floats, is_category: bool) -> None:
    known = np.isfinite(row)
    row[~known] = np.bincount(row[known].astype(int)).argmax() if is_category else np.median(row[known])


@jit
def survey(values: Floats, is_category: np.ndarray) -> tuple[Ints, np.ndarray]:
    """For each row, how many values are missing and whether the rest vary. Category −1 becomes NaN."""
    gaps, varies = np.empty(len(values), np.int64), np.empty(len(values), np.bool_)
    for row in range(len(values)):
        line, floor, missing = values[row], -1.0 if is_category[row] else -np.inf, 0
        for sample in range(len(line)):
            missing += not ((line[sample] > floor) & (line[sample] < np.inf))
        for sample in range(len(line) if missing else 0):
            if line[sample] == floor:
                line[sample] = np.nan
        low, high, differ = np.inf, -np.inf, False
        for value in line:
            if np.isfinite(value):
                low, high = min(low, value), max(high, value)
                differ = high - low > 1e-13 * abs(high)  # beyond rounding error
                if differ:
                    break
        gaps[row], varies[row] = missing, differ
    return gaps, varies


@jit
def recode(values: Floats, rows: Ints) -> Ints:
    """Number each row's distinct values in order of appearance, in place, and count them."""
    levels = np.empty(len(rows), np.int64)
    seen, small = np.empty(values.shape[1]), np.empty(_SMALL, np.int64)
    for place in range(len(rows)):
        row, found = values[rows[place]], 0
        small[:] = -1  # the codes of small whole numbers, which spares nearly every search
        for sample in range(len(row)):
            value = row[sample]
            slot = np.int64(value) & (_SMALL - 1)
            code = small[slot]
            if code < 0 or seen[code] != value:
                code = 0
                while code < found and seen[code] != value:
                    code += 1
                seen[code], small[slot], found = value, code, max(found, code + 1)
            row[sample] = code
        levels[place] = found
    return levels


@jit
def few_whole_numbers(values: Floats, rows: Ints, most: int) -> bool:
    seen = np.empty(most + 1)
    for row in rows:
        found = 0
        for value in values[row]:
            code = 0
            while code < found and seen[code] != value:
                code += 1
            seen[code], found = value, max(found, code + 1)
            if found > most or value != np.floor(value):
                return False
    return True
