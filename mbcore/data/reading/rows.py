"""The rows of a table: which column names them, and which of them are not data."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from mbcore.core.errors import DataError
from mbcore.core.text import count, listing
from mbcore.data.reading import names
from mbcore.data.reading.grid import BLANK, TEXT
from mbcore.data.reading.table import Table

MOSTLY_DISTINCT = 0.75
HEADER_ROWS = 30  # the most that an instrument writes above its samples
ID_TITLES = (names.NAME_TITLE, names.GENE_TITLE, names.SAMPLE_TITLE)
COUNTER_TITLES = ("", "1", "no", "row", "index", "unnamed0")


@dataclass(frozen=True)
class Rows:
    table: Table  # without the column of names
    names: list[str]  # empty strings if there is no such column
    title: str | None  # of that column

    def without(self, out: np.ndarray, why: str, notes: list[str]) -> "Rows":
        if out.all() or not out.any():
            return self
        found = [name or "(unnamed)" for name in compress(self.names, out)]
        notes.append(f"Left out {count(len(found), 'row')} {why}: {listing(found)}.")
        table = replace(self.table, body=self.table.body.take(~out))
        return Rows(table, list(compress(self.names, ~out)), self.title)


def named_rows(table: Table, name_column: str | bool | None, notes: list[str]) -> Rows:
    """The rows and their names, without empty ones and closing totals."""
    height, width = table.body.shape
    counter = 0 if _starts_with_row_numbers(table) else None
    if name_column is False:
        place = counter = None
    else:
        place = table.place(name_column) if isinstance(name_column, str) else _name_column(table, counter)
    rest = table.columns([column for column in range(width) if column not in (place, counter)])
    if not rest.header:
        raise DataError("It has only one column. Separate the columns with commas, tabs or semicolons.")
    if place is None:
        return Rows(rest, [""] * height, None)
    rows = Rows(rest, table.body.column(place), table.header[place])
    totals = np.zeros(height, bool)
    totals[-3:][names.titled(rows.names[-3:], names.SUMMARY_TITLE)] = True
    rows = rows.without(totals, "of totals", notes)
    return rows.without((rows.table.body.codes == BLANK).all(axis=1), "with no values", notes)


def check_one_header(table: Table) -> None:
    """With samples in rows, rows of words that follow repeated titles or rows of numbers are more header."""
    top = table.body.take(slice(HEADER_ROWS), ~table.body.is_text)
    has_numbers = np.asarray(np.isfinite(top.values).any(axis=1))
    wordy = np.flatnonzero(~has_numbers & (2 * top.transposed.tally[TEXT] > top.shape[1])).tolist()
    firsts = {tuple(top.row(row)): row for row in reversed(wordy)}  # joined files repeat their header
    firsts.pop(tuple(compress(table.header, ~table.body.is_text)), None)
    if top.shape[1] < 2 or len(firsts) < 2:
        return
    if has_numbers[: max(firsts.values())].any() or 2 * len(set(table.header)) < len(table.header):
        raise DataError("Its titles span several rows. Keep one row of titles above the samples.")


def without_units(rows: Rows, notes: list[str]) -> Rows:
    """With samples in rows, a row of words is a line of units or the header again."""
    body = rows.table.body
    numeric = ~body.is_text
    if rows.title is None or numeric.mean() <= 0.5:
        return rows
    found = np.asarray(np.isnan(body.values).all(axis=1))
    words = body.take(found, numeric).transposed.tally[TEXT]
    found[found] = (2 * words > numeric.sum()) | (np.array(rows.names, object)[found] == "")
    return rows.without(found, "with words in place of numbers", notes)


def without_sample_units(rows: Rows, is_sample: np.ndarray, notes: list[str]) -> Rows:
    """With genes in rows, a row of words annotates the samples, unless it is units or the header again."""
    header, body = list(compress(rows.table.header, is_sample)), rows.table.body
    found = np.zeros(len(rows.names), bool)
    for row in np.flatnonzero(np.isnan(body.values[:, is_sample.argmax()])).tolist():
        if rows.names[row] != rows.title and not names.is_title(
            rows.names[row], names.UNIT_TITLE, *ID_TITLES
        ):
            continue
        line = body.take([row], is_sample)
        units = len(set(line.row(0)) - {""}) == 1 or names.is_title(rows.names[row], names.UNIT_TITLE)
        found[row] = line.row(0) == header or (units and np.isnan(line.values).all())
    return rows.without(found, "of units or titles", notes)


def _starts_with_row_numbers(table: Table) -> bool:
    first = table.body.values[:, 0]
    counts = len(first) > 2 and first[0] in (0, 1) and np.array_equal(first, first[0] + np.arange(len(first)))
    from_r = table.header[0] == "X" and len(table.header) > 10  # in a small table, X is a variable
    return counts and (names.squeeze(table.header[0]) in COUNTER_TITLES or from_r)


def _name_column(table: Table, counter: int | None) -> int | None:
    """The first column if it can be, else one near either end that is titled or filled like one."""
    header, body = table.header, table.body

    def distinct(place: int) -> float:
        labels = [label for label in body.column(place) if label]
        return len(set(labels)) / max(len(labels), body.shape[0] / 2)

    ends = [p for p in table.ends(10) if p != counter]
    labelled = [p for p in ends if body.is_text[p] and not names.is_title(header[p], names.SAMPLE_FACT)]
    if any(map(names.TALLY_ROW.fullmatch, body.take(slice(-5, None)).column(0))):
        return 0
    if 0 in ends and (
        names.is_title(header[0], *ID_TITLES) or (0 in labelled and distinct(0) > MOSTLY_DISTINCT)
    ):
        return 0
    titled = [p for p in ends if header[p] and names.is_title(header[p], *ID_TITLES)]
    found = [p for p in sorted(titled, key=lambda p: p not in labelled) if distinct(p) > MOSTLY_DISTINCT]
    found = found or [p for p in labelled if distinct(p) == 1]
    return next(iter(found), 0 if _starts_with_numeric_ids(table) else counter)


def _starts_with_numeric_ids(table: Table) -> bool:
    """Such as Entrez ids under an unfamiliar title: measurements would repeat, and not rise."""
    first, title = table.body.values[:, 0], table.header[0]
    if (
        not (table.has_header or len(table.header) == 2)
        or not (first == np.round(first)).all()
        or len(set(first)) < len(first)
    ):
        return False
    rising = len(first) >= 20 and (np.diff(first) > 0).all() and not names.is_title(title, names.SAMPLE_FACT)
    return bool(rising or names.NUMBER_TITLE.search(title))
