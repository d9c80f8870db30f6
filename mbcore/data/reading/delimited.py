"""Delimited text into a `Grid`.

CSV libraries work column by column, which is slow on wide tables, and they refuse ragged ones. Here each
block of lines is one long array of cells, which Arrow converts to numbers in a single call.
"""

import threading
from itertools import accumulate, chain, islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mbcore.core.compute import CORES, Floats, in_threads
from mbcore.core.errors import DataError
from mbcore.core.progress import Progress
from mbcore.data.reading import dialect, limits
from mbcore.data.reading.grid import BLANK, Grid
from mbcore.data.reading.source import File, occurrences
from mbcore.data.reading.spelling import PLAIN, decimal_mark, to_numbers

TO_POINT = bytes.maketrans(b".," + dialect.QUOTED_SEPARATOR.encode(), b",..")


class Parsed(NamedTuple):
    """One block of lines, parsed. Codes above BLANK count through this block's own `words`."""

    values: Floats
    codes: np.ndarray
    words: list[str]


def read_delimited(file: File, decimal: str | None, progress: Progress) -> Grid:
    with file.text() as stream:
        blocks = dialect.blocks_of(stream)
        first = next(blocks, b"\n")
        separator = dialect.separator_of(first)
        cells, lengths = dialect.split(first, separator)
        mark = decimal or decimal_mark(dialect.as_typed(cells, separator), separator)
        height, width = file.survey[0], int(lengths.max())
        limits.check_cells(height - 1, width)
        values, codes = np.empty((height, width)), np.empty((height, width), np.int32)
        words, lock, done = ["", ""], threading.Lock(), 0

        def fill(task: tuple[bytes, int, int]) -> None:
            block, start, stop = task
            parsed = _parse(block, separator, mark, width, spell=0 if start else width + 2000)  # the header
            with lock:
                offset = len(words) - 2
                words.extend(parsed.words)
            parsed.codes[parsed.codes > BLANK] += offset
            end = start + len(parsed.values)  # short of `stop` if quoted cells hold line breaks
            values[start:end], codes[start:end] = parsed.values, parsed.codes
            values[end:stop], codes[end:stop] = np.nan, BLANK

        blocks = chain([first], blocks)
        while batch := list(islice(blocks, 4 * CORES)):
            edges = list(accumulate((occurrences(block, "\n") for block in batch), initial=done))
            in_threads(fill, zip(batch, edges, edges[1:], strict=False))
            done = edges[-1]
            progress.report(0.9 * done / height, f"{done:,} rows")
    return Grid.of(values[:done], codes[:done], words)


def _parse(block: bytes, separator: str, decimal: str, width: int, spell: int) -> Parsed:
    """Plain numbers are converted in bulk. The other cells, and the first `spell`, are kept as words."""
    cells, lengths = dialect.split(block, separator)
    starts = np.cumsum(lengths) - lengths
    spelled = ~_looks_plain(cells)
    spelled[:spell] = spelled[starts] = True  # a row's first cell may be its name
    values = _plain_numbers(cells, spelled, decimal)
    places = np.flatnonzero(np.isnan(values))
    found = cells.take(places).dictionary_encode()
    typed, which = dialect.as_typed(found.dictionary, separator), found.indices.to_numpy()
    words, codes = typed.to_pylist(), np.zeros(len(cells), np.int32)
    values[places] = to_numbers(typed, decimal)[which]
    codes[places] = np.array([code if word else BLANK for code, word in enumerate(words, 2)])[which]
    for word in words:
        if "\n" in word and word.count(separator) >= max(width - 1, 2) and separator != " ":
            raise DataError(f"A quotation mark before {word[:30]!r} swallows whole rows. Remove it.")
    if (lengths == width).all():
        return Parsed(values.reshape(-1, width), codes.reshape(-1, width), words)

    row = np.repeat(np.arange(len(starts)), lengths)
    column, filled = np.arange(len(cells)) - starts[row], codes != BLANK
    if (beyond := row[filled & (column >= width)]).size:
        raise dialect.too_long(cells[starts[beyond[0]]].as_py())
    padded = Parsed(
        np.full((len(starts), width), np.nan), np.full((len(starts), width), BLANK, np.int32), words
    )
    padded.values[row[filled], column[filled]] = values[filled]
    padded.codes[row[filled], column[filled]] = codes[filled]
    return padded


def _looks_plain(cells: pa.Array) -> np.ndarray:
    """Cells that start like a number, but not like the code 007."""
    offsets = np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1)
    characters = np.r_[np.frombuffer(cells.buffers()[2], np.uint8), np.zeros(2, np.uint8)]
    first, second, size = characters.take(offsets[:-1]), characters[1:].take(offsets[:-1]), np.diff(offsets)
    digit = first - np.uint8(ord("0"))
    padded = (digit == 0) & (second - np.uint8(ord("0")) < 10) & (size > 1)
    return (((digit < 10) & (size > 0)) | ((first == ord("-")) & (size > 1))) & ~padded


def _plain_numbers(cells: pa.Array, skip: np.ndarray, decimal: str) -> Floats:
    """NaN for the cells to skip, and for any that is not a plain number after all."""
    _, offsets, characters = cells.buffers()
    if decimal == ",":
        characters = pa.py_buffer(characters.to_pybytes().translate(TO_POINT))
    valid = pa.py_buffer(np.packbits(~skip, bitorder="little"))
    chosen = pa.Array.from_buffers(pa.string(), len(cells), [valid, offsets, characters])
    try:
        numbers = chosen.cast(pa.float64())
    except pa.ArrowInvalid:
        numbers = pc.if_else(pc.match_substring_regex(chosen, PLAIN), chosen, None).cast(pa.float64())
    return numbers.to_numpy(zero_copy_only=False, writable=True)
