"""A rectangle of cells. Every tabular format becomes one, so that they are all interpreted alike."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from mbcore.core.compute import Floats
from mbcore.data.reading.spelling import MISSING, UNMEASURED, decimal_mark, is_spelled, to_numbers

NUMBER, BLANK = 0, 1  # the codes of a number whose spelling was not kept, and of an empty cell
GAP, DOUBTFUL, TEXT = 1, 2, 3  # what a cell that holds no number is

Index = slice | np.ndarray | list[int]


@dataclass(frozen=True, eq=False)
class Grid:
    values: Floats  # the number in each cell, or NaN
    codes: np.ndarray  # each cell's place in `words`
    words: np.ndarray
    word_kinds: np.ndarray

    @classmethod
    def of(cls, values: Floats, codes: np.ndarray, words: list[str]) -> "Grid":
        typed = pa.array(words, pa.string())
        kinds = np.select([is_spelled(typed, MISSING), is_spelled(typed, UNMEASURED)], [GAP, DOUBTFUL], TEXT)
        return cls(values, codes, np.array(words, object), kinds.astype(np.uint8))

    @classmethod
    def of_objects(cls, cells: np.ndarray, decimal: str | None = ".") -> "Grid":
        """From a two-dimensional array of numbers, text, dates and None."""
        numeric = np.frompyfunc(lambda cell: type(cell) in (float, int), 1, 1)(cells).astype(bool)
        spelled = ["" if cell is None else str(cell).strip() for cell in cells[~numeric]]
        places, words = pd.factorize(np.array(["", *spelled], object))
        values, codes = np.empty(cells.shape), np.zeros(cells.shape, np.int32)
        values[numeric] = cells[numeric]
        typed = pa.array(words, pa.string())
        values[~numeric] = to_numbers(typed, decimal or decimal_mark(typed, "\t"))[places[1:]]
        codes[~numeric] = places[1:] + BLANK
        return cls.of(values, codes, ["", *words])

    @classmethod
    def of_frame(cls, frame: pd.DataFrame) -> "Grid":
        numeric = np.array([dtype.kind in "fiu" for dtype in frame.dtypes], bool)
        others = frame.loc[:, ~numeric].astype(object)
        text = cls.of_objects(others.where(others.notna(), None).to_numpy())
        values, codes = np.empty(frame.shape, order="F"), np.zeros(frame.shape, np.int32, order="F")
        for place in np.flatnonzero(numeric):
            values[:, place] = frame.iloc[:, place].to_numpy(float, na_value=np.nan)
        values[:, ~numeric], codes[:, ~numeric] = text.values, text.codes
        return replace(text, values=values, codes=codes)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @property
    def transposed(self) -> "Grid":
        return replace(self, values=self.values.T, codes=self.codes.T)

    def take(self, rows: Index = slice(None), columns: Index = slice(None)) -> "Grid":
        rows, columns = _as_slice(rows), _as_slice(columns)
        both = not isinstance(rows, slice) and not isinstance(columns, slice)
        where = np.ix_(rows, columns) if both else (rows, columns)  # type: ignore[arg-type]
        return replace(self, values=self.values[where], codes=self.codes[where])

    def row(self, place: int) -> list[str]:
        """The cells as they were typed."""
        text = self.words[self.codes[place]]
        numbers = (self.codes[place] == NUMBER) & ~np.isnan(self.values[place])
        text[numbers] = [repr(value).removesuffix(".0") for value in self.values[place, numbers].tolist()]
        return text.tolist()

    def column(self, place: int) -> list[str]:
        return self.transposed.row(place)

    def kinds(self, place: int) -> np.ndarray:
        """For each cell of a column: 0 for a number, or GAP, DOUBTFUL or TEXT."""
        return np.where(np.isnan(self.values[:, place]), self.word_kinds[self.codes[:, place]], 0)

    @cached_property
    def tally(self) -> np.ndarray:
        """For each column, how many cells are numbers, GAP, DOUBTFUL and TEXT."""
        gaps = np.isnan(self.values)
        counts = np.zeros((4, self.shape[1]), np.int64)
        counts[0] = self.shape[0] - gaps.sum(axis=0, dtype=np.int32)
        mixed = _as_slice(counts[0] < self.shape[0])
        kinds = self.word_kinds[self.codes[:, mixed]] * gaps[:, mixed]
        for kind in (GAP, DOUBTFUL, TEXT):
            counts[kind, mixed] = np.count_nonzero(kinds == kind, axis=0)
        return counts

    @cached_property
    def is_text(self) -> np.ndarray:
        """Which columns hold labels rather than numbers with a few slips."""
        numbers, _, doubtful, text = self.tally
        return (text > numbers) | ((numbers == 0) & (doubtful > 0))


def _as_slice(index: Index) -> slice | np.ndarray:
    """A run of neighbours as a slice, which NumPy does not copy."""
    if isinstance(index, slice):
        return index
    places = np.asarray(index)
    places = np.flatnonzero(places) if places.dtype == bool else places.astype(np.intp)
    return slice(places[0], places[-1] + 1) if places.size and (np.diff(places) == 1).all() else places
