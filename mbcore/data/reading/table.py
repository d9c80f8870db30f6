"""Finding the table in a grid, among title rows, comments and blank lines."""

from dataclasses import dataclass, field

import numpy as np

from mbcore.core.errors import DataError
from mbcore.core.text import count, listing
from mbcore.data.dataset import unique_names
from mbcore.data.reading.dialect import COMMENTS, too_long
from mbcore.data.reading.grid import BLANK, GAP, TEXT, Grid
from mbcore.data.reading.groups import spread, titles_under
from mbcore.data.reading.names import GENE_TITLE, NAME_TITLE, SAMPLE_TITLE, is_title

GLANCE = 50  # rows that decide where the table starts


@dataclass(frozen=True, eq=False)
class Table:
    header: list[str]
    body: Grid
    has_header: bool = True  # if not, the columns are named V1, V2 and so on
    notes: list[str] = field(default_factory=list)
    groups: dict[str, str] = field(default_factory=dict)  # a column's title → the label above it

    def place(self, title: str) -> int:
        if title not in self.header:
            raise DataError(f"It has no column named {title!r}. Its columns are {listing(self.header, 8)}.")
        return self.header.index(title)

    def ends(self, reach: int) -> list[int]:
        """The places of the first and last columns."""
        places = range(len(self.header))
        return sorted({*places[:reach], *places[-reach:]})

    def columns(self, places: np.ndarray | list[int]) -> "Table":
        return Table(
            [self.header[place] for place in places], self.body.take(columns=places), self.has_header
        )


def find_table(grid: Grid, header: bool | None = None) -> Table:
    filled = grid.codes != BLANK
    counts = filled.sum(axis=1, dtype=np.int32)
    comment = np.array([word.startswith(COMMENTS) for word in grid.words[grid.codes[:, 0]]], bool)
    rows = np.flatnonzero((counts > 0) & ~comment)
    if not rows.size:
        raise DataError("It holds no table. Check that it is the right file.")
    start = _first_row(grid, rows, counts)
    titles = rows[rows < start]
    if start and comment[start - 1] and _is_commented_header(grid, start - 1, counts):
        start, header = start - 1, True
    for row in np.flatnonzero(comment):  # a name can start with # too
        comment[row] = row < start or 2 * np.isfinite(grid.values[row]).sum() < max(2, counts.max() - 1)
    rows = np.flatnonzero((counts > 0) & ~comment)
    rows = np.r_[start, rows[rows > start]]
    footers = _footers(grid, rows, counts)
    rows = rows[: len(rows) - len(footers)]
    columns = np.flatnonzero(filled[rows].any(axis=0))
    has_header = _has_header(grid.take(rows[:GLANCE], columns)) if header is None else header
    if start - 1 in titles and header is not False and spread(grid.take([start - 1], columns).row(0)):
        titles, rows, tiers = titles[:-1], np.r_[start - 1, rows], 1 + has_header
    else:
        tiers = 1 + _has_second_header(grid.take(rows[:4], columns)) if has_header else 0
    skipped = [repr(next(filter(None, grid.row(row)))[:40]) for row in (*titles, *footers)]
    notes = []
    if skipped:
        notes.append(f"Skipped {count(len(skipped), 'line')} outside the table: {listing(skipped, 2)}.")
    if len(rows) <= tiers:
        raise DataError("It has a header but no rows. Check that it is the right file.")
    body, top = grid.take(rows[tiers:], columns), grid.take(rows[:2], columns)
    if not tiers:
        notes.append("The first row holds values, not names, so the columns are named V1, V2 and so on.")
        return Table([f"V{place + 1}" for place in range(len(columns))], body, False, notes)
    if tiers == 1 and has_header:
        return Table(_titles(top.row(0), body), body, True, notes)
    groups, names = spread(top.row(0)), top.row(1) if has_header else [""] * len(columns)
    names = unique_names(titles_under(groups, [names[0] or top.row(0)[0], *names[1:]]))
    return Table(names, body, True, notes, dict(zip(names, groups, strict=True)))


def _titles(names: list[str], body: Grid) -> list[str]:
    """R writes no title above its row names. A number beyond the last title is something else."""
    names[0] = names[0].lstrip("# ") if names[0].startswith("#") else names[0]
    if names[-1]:
        return names
    half = body.shape[0] / 2
    is_short = np.count_nonzero(body.codes[:, -1] != BLANK) > half and len(set(body.column(0))) > half
    if is_short and names[0] and not is_title(names[0], GENE_TITLE):
        return ["", *names[:-1]]
    if 0 < (spill := np.flatnonzero(~np.isnan(body.values[:, -1]))).size < half:
        raise too_long(body.row(spill[0])[0])
    return names


def _first_row(grid: Grid, rows: np.ndarray, counts: np.ndarray) -> int:
    """The first row that spans the table. A header may be a cell short, or have a few blanks."""
    widest = int(np.median(np.sort(counts[rows[:GLANCE]])[-3:]))
    for row in rows[:GLANCE]:
        if counts[row] >= widest:
            return row
        if counts[row] < min(widest - 1, 0.75 * widest):
            continue
        after = grid.take(slice(row + 1, row + 3))
        numbers = [np.isfinite(values).any() for values in after.values]
        above_header = numbers == [False, True] and counts[row + 1] > counts[row]
        sentence = counts[row] == 1 and " " in grid.row(row)[0]
        if not (sentence or (widest < 6 and (above_header or not counts[row + 1 : row + 2].any()))):
            return row
    return rows[0]


def _is_commented_header(grid: Grid, row: int, counts: np.ndarray) -> bool:
    """As in `#gene s1 s2`, straight above the first values."""
    spans = counts[row] >= max(2, counts[row + 1]) and np.isnan(grid.values[row]).all()
    return bool(spans) and not _has_header(grid.take(slice(row + 1, row + GLANCE)))


def _footers(grid: Grid, rows: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Closing remarks: single cells, set off by a blank line or written as a sentence."""
    end = len(rows)
    while end > 2 and counts[rows[end - 1]] == 1 < counts[rows[0]]:
        end -= 1
    for place in range(end, len(rows)):
        if counts[rows[place] - 1] == 0 < counts[rows[1] - 1] or grid.row(rows[place])[0].count(" ") > 1:
            return rows[place:]
    return rows[:0]


def _has_header(top: Grid) -> bool:
    """Whether the first row differs in kind from the rows below it."""
    first, below, corner = top.values[0], top.take(slice(1, None)), top.row(0)[0]
    numeric = ~below.is_text & (below.tally[0] > 0)
    if not numeric.any() or is_title(corner, NAME_TITLE, GENE_TITLE, SAMPLE_TITLE):
        return True
    above = top.take([0], numeric).tally
    if above[TEXT].sum() > 0.1 * numeric.sum() or (
        above[GAP, -1] and top.codes[0, -1] == BLANK and below.is_text[0] and not np.isnan(first[0])
    ):
        return True
    numbers, values = first[numeric], below.values[:, numeric]  # the names may be numbers
    distinct_whole = (numbers == np.round(numbers)).all() and len(set(numbers)) == len(numbers) > 2
    fractional = np.mean(values != np.round(values)) > 0.8
    return bool(distinct_whole and (fractional or (len(numbers) > 4 and (np.diff(numbers) == 1).all())))


def _has_second_header(top: Grid) -> bool:
    """Group labels, then titles that tell their columns apart, then numbers."""
    if top.shape[0] < 3 or np.isfinite(top.values[2:]).mean(axis=1).max() <= 0.5:
        return False
    if np.isfinite(top.values[1]).any() and not is_title(top.column(0)[1], GENE_TITLE):
        return False
    groups = spread(top.row(0))
    return bool(groups) and len(set(titles_under(groups, top.row(1)))) == len(groups)
