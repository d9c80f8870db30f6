"""Long tables, with a row for each pair of sample and gene, as qPCR, Olink and the tidyverse write them."""

import re
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
import pandas as pd

from mbcore.core.compute import Floats, Ints
from mbcore.core.errors import DataError
from mbcore.core.text import count, listing
from mbcore.data.reading import limits, names
from mbcore.data.reading.columns import annotations_of, with_limits
from mbcore.data.reading.grid import BLANK, GAP
from mbcore.data.reading.layout import Layout
from mbcore.data.reading.matrix import Matrix
from mbcore.data.reading.orientation import GENES_IN_ROWS
from mbcore.data.reading.question import Question
from mbcore.data.reading.symbols import own_descriptions, own_symbols
from mbcore.data.reading.table import Table
from mbcore.data.scale import OTHER

NOT_LONG = "none"  # as the value column
MOST_COLUMNS = 120  # the reports of proteomics have about 70
MOST_MEASURES = 6  # with more columns of numbers, only titles can show that a table is long
LEVEL = re.compile(r"[A-Za-z]+\.(?=[A-Z])")  # in front of a title, as in R.FileName and ThroughHole.Ct
FEW_REPEATS = 1.25  # values for each pair of sample and gene, as bridging samples give
WELL = re.compile(r"[A-P]\d\d?$")
CONTROL_WELLS = ("ntc", "nrt", "standard", "std", "neg ctrl", "pos ctrl")


@dataclass(frozen=True, eq=False)
class _Columns:
    table: Table

    _known: dict[int, Ints] = field(default_factory=dict)

    def codes(self, place: int) -> Ints:
        """The column's distinct cells, numbered in order of appearance."""
        if place not in self._known:
            body = self.table.body
            values = body.values[:, place]
            words = _same_words(body.words, np.where(np.isnan(values), body.codes[:, place], 0))
            self._known[place] = _combined(pd.factorize(values)[0] + 1, words)
        return self._known[place]

    def distinct(self, *places: int) -> int:
        return int(_combined(*(self.codes(place) for place in places)).max()) + 1

    def repeats(self, place: int) -> bool:
        return 2 * self.distinct(place) <= self.table.body.shape[0]

    def follows(self, place: int, *keys: int) -> bool:
        """Whether the keys settle its value."""
        return self.distinct(place, *keys) == self.distinct(*keys)


def _titled(header: list[str], *kinds: re.Pattern[str]) -> list[int]:
    """The columns with such a title, with or without a level in front."""
    bare = [LEVEL.sub("", title, count=1) for title in header]
    return sorted({*names.titled(header, *kinds), *names.titled(bare, *kinds)})


def _same_words(words: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Each block of a file numbers its words afresh, so one word has several codes."""
    used, places = np.unique(codes, return_inverse=True)
    return np.asarray(pd.factorize(words[used])[0][places])


def _combined(first: Ints, *others: Ints) -> Ints:
    for codes in others:
        first = pd.factorize(first * (codes.max() + 1) + codes)[0]
    return first


def long_matrix(table: Table, layout: Layout) -> Matrix | None:
    """The table reshaped, or None if it is not long."""
    given = layout.sample_column, layout.gene_column, layout.value_column
    is_wide = layout.value_column == NOT_LONG or layout.name_column is not None
    if is_wide or not (any(given) or _may_be_long(table)):
        return None
    sample, gene, value = (table.place(title) if title else None for title in given)
    columns = _Columns(table)
    titled_sample, titled_gene = _titled_keys(columns)
    sample, gene = titled_sample if sample is None else sample, titled_gene if gene is None else gene
    if sample is None and gene is not None:
        sample = _crossing(columns, gene)
    if sample is None or gene is None:
        pair = _crossed_keys(columns, [key for key in (sample, gene) if key is not None])
        if not pair and not any(given):
            _check_not_a_plate(table)
            return None
        sample, gene = _assigned(table, pair or list(range(len(table.header))), sample, gene)
    if value is None and titled_sample is None:
        _check_not_comparisons(columns, sample, gene)
    value = _value_column(columns, sample, gene) if value is None else value
    if len({sample, gene, value}) < 3:
        raise DataError("The samples, genes and values of a long table need three different columns.")
    return _reshaped(table, sample, gene, value)


def _check_not_a_plate(table: Table) -> None:
    cycles = [p for p in _titled(table.header, names.CYCLE_TITLE) if table.header[p] != "CP"]  # a gene
    wells = (table.body.column(place) for place in _titled(table.header, names.WELL_TITLE))
    if cycles and any(names.share(cells, WELL) > 0.9 for cells in wells):
        raise DataError(
            f"It gives a {table.header[cycles[0]]} for each well, but not the well's sample and gene in a "
            "column each. Title those columns Sample and Target."
        )


def _check_not_comparisons(columns: _Columns, sample: int, gene: int) -> None:
    """The results of several contrasts, one below the other, repeat their genes too."""
    titles = [columns.table.header[place] for place in _measurements(columns, sample, gene)]
    if len(found := names.titled(titles, names.COMPARISON)) > 1:
        raise DataError(
            f"It lists comparisons ({listing(titles[place] for place in found)}), not samples. "
            "Use the table of counts or intensities, with a column for each sample."
        )


def _may_be_long(table: Table) -> bool:
    """A quick look, which spares wide tables the counting."""
    if not (table.has_header and 3 <= len(table.header) <= MOST_COLUMNS):
        return False
    text = table.body.is_text
    titled = _titled(table.header, names.SAMPLE_KEY) and _titled(table.header, names.GENE_KEY)
    return bool(not text.all() and (titled or (text.any() and (~text).sum() <= MOST_MEASURES)))


def _titled_keys(columns: _Columns) -> tuple[int | None, int | None]:
    header = columns.table.header
    is_assay = _titled(header, names.CYCLE_TITLE, names.NPX_TITLE)
    samples = [p for p in _titled(header, names.SAMPLE_KEY) if columns.repeats(p)]
    genes = [p for p in _titled(header, names.GENE_KEY) if columns.repeats(p)]
    if is_assay:
        genes = [p for p in _titled(header, names.ASSAY_TITLE) if p in genes] or genes
    else:  # a target may be an outcome
        genes = [p for p in genes if names.squeeze(header[p]) not in ("target", "assay")]
    varied = [p for p in genes if is_assay or columns.distinct(p) > 1]
    return max(samples, key=columns.distinct, default=None), max(varied, key=columns.distinct, default=None)


def _crossing(columns: _Columns, gene: int) -> int | None:
    """A column of labels or whole numbers, of which nearly every gene has every one."""
    body, size = columns.table.body, columns.distinct(gene)
    found = [
        place
        for place in range(body.shape[1])
        if (body.is_text[place] or (body.values[:, place] == np.round(body.values[:, place])).all())
        and columns.distinct(gene, place) > 0.9 * size * columns.distinct(place) > size
    ]
    return max(found, key=lambda place: (body.is_text[place], columns.distinct(place)), default=None)


def _crossed_keys(columns: _Columns, known: list[int]) -> list[int]:
    """Two columns of labels that have nearly every pairing once, beside few measurements."""
    table, height = columns.table, columns.table.body.shape[0]
    labels = [p for p in np.flatnonzero(table.body.is_text)[:12].tolist() if columns.repeats(p)]
    for pair in combinations(dict.fromkeys([*known, *labels]), 2):
        sizes = [columns.distinct(place) for place in pair]
        once = columns.distinct(*pair) > max(0.9 * height, 0.6 * sizes[0] * sizes[1])
        if not once or not set(known) <= set(pair) or max(sizes) < 3:
            continue
        has_genes = any(_holds_genes(table, place) for place in pair)
        most = MOST_MEASURES if has_genes else 1
        if 0 < len(_measurements(columns, *pair)) <= most:
            return list(pair)
    return []


def _holds_genes(table: Table, place: int) -> bool:
    labels = list(dict.fromkeys(table.body.take(slice(5000)).column(place)))
    named = names.share(labels, names.GENE_ID) > 0.5 or names.share(labels, names.GENE_SYMBOL) > 0.05
    return named or names.is_title(table.header[place], names.GENE_TITLE)


def _assigned(table: Table, places: list[int], sample: int | None, gene: int | None) -> tuple[int, int]:
    """Which of these columns names the samples, and which the genes."""
    if gene is None:
        rest = [place for place in places if place != sample]
        found = [place for place in rest if _holds_genes(table, place)]
        gene = _one(table, found if len(found) == 1 else rest, "gene_column", "names the genes")
    if sample is None:
        sample = _one(table, [p for p in places if p != gene], "sample_column", "names the samples")
    return sample, gene


def _one(table: Table, places: list[int], option: str, job: str) -> int:
    if len(places) == 1:
        return places[0]
    first = table.body.take(slice(50))
    places = sorted(places, key=lambda place: not names.measure_words(table.header[place]))
    choices = {
        table.header[place]: f"{table.header[place]} ({next(filter(None, first.column(place)), '')[:20]}…)"
        for place in places[:12]
    }
    if option == "value_column":
        choices[NOT_LONG] = "Each row is a whole sample"
    raise Question(f"It has a row for each pair of sample and gene. Which column {job}?", option, choices)


def _measurements(columns: _Columns, sample: int, gene: int) -> list[int]:
    """The columns of numbers that belong neither to the sample nor to the gene, and do not count rows."""
    body, header = columns.table.body, columns.table.header
    numeric = np.flatnonzero(~body.is_text & (body.tally[0] > 0)).tolist()
    numeric = [p for p in numeric if not names.is_title(header[p], names.NAME_TITLE, names.WELL_TITLE)]
    return [p for p in numeric if not columns.follows(p, sample) and not columns.follows(p, gene)]


def _value_column(columns: _Columns, sample: int, gene: int) -> int:
    header = columns.table.header
    if known := _titled(header, names.CYCLE_TITLE, names.NPX_TITLE):
        return min(known, key=lambda place: len(header[place]))  # Ct, not Ct Mean
    found = _measurements(columns, sample, gene)
    if not found:
        raise DataError("It has a row for each pair of sample and gene, but no column of their values.")
    found = [p for p in found if columns.follows(p, sample, gene)] or found
    amounts = [p for p in found if names.measure_words(header[p]) and not names.NO_AMOUNT.search(header[p])]
    amounts = amounts or [p for p in found if names.squeeze(header[p]) in ("value", "expression")]
    return _one(columns.table, amounts if len(amounts) == 1 else found, "value_column", "holds the values")


def _reshaped(table: Table, sample: int, gene: int, value: int) -> Matrix:
    header = table.header
    notes = [
        *table.notes,
        f"Reshaped a long table: {header[sample]} names the samples, {header[gene]} the genes, "
        f"and {header[value]} holds the values.",
    ]
    columns = _Columns(table := _measured_rows(table, sample, gene, notes))
    if columns.distinct(gene) < 2:
        raise DataError(
            f"It is a long table of one gene or target only, {table.body.column(gene)[0]}. "
            "Export a run that measures several."
        )
    keys = _sample_keys(columns, sample, gene, value)
    rows, places = _combined(*(columns.codes(key) for key in keys)), columns.codes(gene)
    limits.check_cells(int(rows.max()) + 1, int(places.max()) + 1)
    values = _averaged(_values(table, value, notes), rows, places)
    if not columns.follows(value, *keys, gene):
        notes.append("Where a sample has several values of one gene, as replicate wells, they are averaged.")
    others = [p for p in range(len(header)) if p not in (sample, gene, value) and header[p]]
    varied = [place for place in others if columns.distinct(place) > 1]
    of_samples, of_genes = (
        Table(header, table.body.take(np.unique(codes, return_index=True)[1])) for codes in (rows, places)
    )
    samples = [" ".join(parts) for parts in zip(*map(of_samples.body.column, keys), strict=True)]
    facts = annotations_of(of_samples.columns([p for p in varied if columns.follows(p, *keys)]), notes)
    if len(keys) > 1:
        facts.insert(0, header[sample], of_samples.body.column(sample), allow_duplicates=True)
        notes.append(f"Each {header[sample]} gives a sample for each {header[keys[1]]}.")
    ids = of_genes.body.column(gene)
    about = of_genes.columns([place for place in varied if columns.follows(place, gene)])
    pairs = count(columns.distinct(*keys, gene), "pair")
    reading = {
        "orientation": GENES_IN_ROWS,
        "sample_column": header[sample],
        "gene_column": header[gene],
        "value_column": header[value],
        "long_columns": [title for title in header if title],
        "evidence": {"A long table": f"{header[sample]} and {header[gene]} both repeat, and form {pairs}."},
    }
    genes = pd.DataFrame(values, columns=ids)
    # Cycles fall as expression rises, so they must not pass for logs, or for intensities.
    scale = OTHER if value in _titled(header, names.CYCLE_TITLE) else None
    symbols, descriptions = own_symbols(ids, about), own_descriptions(ids, about)
    return Matrix(samples, genes, facts, symbols, notes, reading, descriptions, scale)


def _measured_rows(table: Table, sample: int, gene: int, notes: list[str]) -> Table:
    """Without the rows that name no sample or gene, and a plate's blanks, standards and omitted wells."""
    body = table.body
    keep = (body.codes[:, sample] != BLANK) & (body.codes[:, gene] != BLANK)
    for place, title in enumerate(table.header):
        if names.squeeze(title) in ("task", "content", "omit"):
            unwanted = ("true",) if names.squeeze(title) == "omit" else CONTROL_WELLS
            keep &= [not cell.lower().startswith(unwanted) for cell in body.column(place)]
    if not keep.any():
        raise DataError("None of its rows names both a sample and a gene. Name them, and export it again.")
    if not keep.all():
        notes.append(f"Left out {count(int((~keep).sum()), 'row')} of controls, omitted wells or no name.")
    return Table(table.header, body.take(keep))


def _sample_keys(columns: _Columns, sample: int, gene: int, value: int) -> list[int]:
    """The sample's column, with another such as time if that tells most repeated pairs apart."""
    header, pairs = columns.table.header, columns.distinct(sample, gene)
    if columns.distinct(sample, gene, value) < FEW_REPEATS * pairs:
        return [sample]
    is_qpcr = value in _titled(header, names.CYCLE_TITLE)
    keys = [sample]
    for place, title in enumerate(header):
        is_label = columns.table.body.is_text[place] or names.is_title(
            title, names.SAMPLE_FACT, names.WELL_TITLE
        )
        if not is_label or (is_qpcr and names.is_title(title, names.WELL_TITLE)):
            continue
        splits = columns.distinct(*keys, gene, place) >= 1.5 * columns.distinct(*keys, gene)
        if splits and columns.distinct(gene, place) > 0.9 * columns.distinct(gene) * columns.distinct(place):
            keys.append(place)
    are_replicates = is_qpcr or names.titled(header, names.WELL_TITLE)
    if not are_replicates and columns.distinct(*keys, gene, value) >= FEW_REPEATS * columns.distinct(
        *keys, gene
    ):
        raise DataError(
            f"It is a long table with several values of {header[value]} for each sample and gene, as of "
            "peptides or transcripts. Export one value for each, or name a finer gene_column."
        )
    return keys


def _values(table: Table, value: int, notes: list[str]) -> Floats:
    column = table.columns([value])
    if _titled(column.header, names.CYCLE_TITLE):  # Bio-Rad writes NaN for a well with no signal
        silent = (column.body.kinds(0) == GAP) & (column.body.codes[:, 0] > BLANK)
        column.body.values[silent] = np.inf
    return with_limits(column, notes)[:, 0]


def _averaged(values: Floats, rows: Ints, places: Ints) -> Floats:
    """The mean of each pair's numbers. It is undetected only if none of its replicates has one."""
    table = np.full((rows.max() + 1, places.max() + 1), np.nan)
    beyond, known = np.isinf(values), np.isfinite(values)
    table[rows[beyond], places[beyond]] = values[beyond]
    means = (
        pd.Series(values[known]).groupby(rows[known] * table.shape[1] + places[known]).agg(["mean", "min"])
    )
    table.flat[means.index] = np.where(
        np.isclose(means["mean"], means["min"], 1e-14, 0), means["min"], means["mean"]
    )
    return table
