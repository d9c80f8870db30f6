"""Cutting delimited text into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mbcore.core.errors import DataError
from mbcore.data.reading import limits
from mbcore.data.reading.source import BLOCK, occurrences

COMMENTS = ("#", "!", "^", "//")
SEPARATORS = "\t;,| "
QUOTED_SEPARATOR, QUOTED_BREAK = "\x1f", "\x1e"  # stand-ins that `split` puts inside quoted cells
NUMBER_LIKE = re.compile(r"\s*[+-]?\d*[.,]?\d+([eE][+-]?\d+)?\s*")


def blocks_of(stream: IO[str]) -> Iterator[bytes]:
    """Whole lines as UTF-8, with no cut inside a quoted cell."""
    while start := stream.read(BLOCK):
        rest = stream.readline(limits.MOST_LINE)
        if len(rest) == limits.MOST_LINE:
            raise DataError(f"One line is longer than the limit of {limits.MOST_LINE:,} characters.")
        block = (start + rest).encode()
        if b'"' in block and occurrences(block, '"') % 2:
            for line in islice(stream, 50):
                block += line.encode()
                if line.count('"') % 2:
                    break
        if b"\0" in block:
            raise DataError("It is not a text table. Save it as CSV or Excel.")
        yield block if block.endswith(b"\n") else block + b"\n"


def separator_of(block: bytes) -> str:
    """The one that cuts most lines, into even rows, of which most cells are numbers."""
    lines = [line for line in block.decode().split("\n", 400)[:400] if line.strip()]
    lines = [line for line in lines if not line.lstrip('"').startswith(COMMENTS)][:30] or lines[-30:]
    bare = [re.sub('"[^"]*"', "", line) for line in lines]

    def merit(separator: str) -> tuple[bool, bool, float, int, int]:
        cuts = Counter(filter(None, (line.count(separator) for line in bare)))
        even = max(cuts.values(), default=0)
        rows = (next(csv.reader([line[:600]], delimiter=separator, skipinitialspace=True)) for line in lines)
        cells = [cell for row in rows for cell in row if cell]
        numbers = sum(NUMBER_LIKE.fullmatch(cell) is not None for cell in cells) / max(1, len(cells))
        likely = separator not in "| " or numbers > 0.4  # these two are common inside names and labels
        return (
            2 * cuts.total() >= len(lines),
            likely and even > 0.7 * len(lines),
            numbers * (numbers > 0.5),
            even * likely,
            limits.MOST_LINE if separator == "\t" else max(cuts, default=0),  # a tab is never part of a cell
        )

    return max(SEPARATORS, key=merit)


def split(block: bytes, separator: str) -> tuple[pa.Array, np.ndarray]:
    """The cells in reading order, and how many each row has."""
    mark = separator.encode()
    if separator == " ":
        block = block.replace(b"\t", b" ")
        while b"  " in block:
            block = block.replace(b"  ", b" ")
        block = block.replace(b" \n", b"\n").replace(b"\n ", b"\n").lstrip(b" ")
    if b'"' in block:
        block = _unquoted(block, mark)
    characters = np.frombuffer(block, np.uint8)
    stops = np.flatnonzero((characters == mark[0]) | (characters == ord("\n")))
    offsets = np.zeros(len(stops) + 1, np.int32)
    offsets[1:] = stops + 1
    ended = pa.Array.from_buffers(pa.binary(), len(stops), [None, pa.py_buffer(offsets), pa.py_buffer(block)])
    cells = pc.binary_slice(ended, 0, -1).view(pa.string())
    lengths = np.diff(np.flatnonzero(characters[stops] == ord("\n")), prepend=-1)
    return pc.ascii_trim_whitespace(cells) if b" " in block and separator != " " else cells, lengths


def as_typed(cells: pa.Array, separator: str) -> pa.Array:
    cells = pc.replace_substring(pc.replace_substring(cells, QUOTED_SEPARATOR, separator), QUOTED_BREAK, "\n")
    cells = pc.replace_substring_regex(cells, r"^'(\s*[=+@-])", r"\1")  # it kept a name from being a formula
    return pc.utf8_trim(cells, " \t\n\xa0\u200b\ufeff")


def too_long(name: str) -> DataError:
    return DataError(
        f"The row that starts with {name[:30]!r} has more cells than the header. "
        "Remove the extra cell, or put quotes around text that holds the separator."
    )


def _unquoted(block: bytes, separator: bytes) -> bytes:
    """Quotes count only around a whole cell. Any other, as in 5" UTR, is part of the text."""
    if b" " in block and separator != b" ":
        block = block.replace(separator + b' "', separator + b'"')
    edge = re.escape(separator) + b"\n"
    parts = re.split(b'"(?<![^%s]")((?:[^"]++|"")*+)"(?= *[%s])' % (edge, edge), block)
    if len(parts) > 1:
        hidden = bytes.maketrans(separator + b"\n", (QUOTED_SEPARATOR + QUOTED_BREAK).encode())
        parts[1::2] = b"\0".join(parts[1::2]).replace(b'""', b'"').translate(hidden).split(b"\0")
    return b"".join(parts)
