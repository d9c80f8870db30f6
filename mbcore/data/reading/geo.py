"""The series matrix and SOFT data set of NCBI's Gene Expression Omnibus."""

import re
from collections import Counter, defaultdict
from itertools import takewhile

import numpy as np

from mbcore.core.errors import DataError
from mbcore.data.reading.columns import annotations_of
from mbcore.data.reading.grid import BLANK, Grid
from mbcore.data.reading.layout import Layout
from mbcore.data.reading.matrix import Matrix, genes_in_rows
from mbcore.data.reading.table import Table

BEGIN, END = "!series_matrix_table_begin", "!series_matrix_table_end"
SOFT_BEGIN, SOFT_END = "!dataset_table_begin", "!dataset_table_end"
PLAIN_FIELDS = {
    "!Sample_title": "title",
    "!Sample_source_name_ch1": "source",
    "!Sample_source_name_ch2": "source (channel 2)",
}
NEXT_CHARACTERISTIC = re.compile(r"[;,]\s*(?=[A-Za-z][^:;,]{0,40}:\s)")  # as in Age: 45; Sex: M
REPLICATE = re.compile(
    r"[\W_]*(((bio|tech)[a-z]*[\W_]*)?(rep(licate|eat)?|sample|patient|donor|mouse|subject)[\W_]*(\d+|[a-z])"
    r"|(?<!\d)\d+|(?<=[\W_])[a-z])\W*$",
    re.I,
)


def is_geo(grid: Grid) -> bool:
    return any(key in ("!Sample_geo_accession", BEGIN) for key in grid.take(slice(2000)).column(0))


def geo_matrix(grid: Grid, layout: Layout) -> Matrix | None:
    if not is_geo(grid):
        return None
    keys = grid.column(0)
    if BEGIN not in keys or END not in keys[keys.index(BEGIN) :]:
        raise DataError("This GEO series stops before its table ends. Download it again.")
    begin = keys.index(BEGIN)
    rows = [row for row in range(begin + 1, keys.index(END, begin)) if keys[row]]
    if len(rows) < 2:
        raise DataError(
            "This GEO series describes its samples but has no expression table, as is usual for RNA-seq. "
            "Read the counts from the series' supplementary files, with this file as the sample sheet."
        )
    samples, notes = geo_samples(grid), list[str]()
    width = np.flatnonzero(grid.codes[rows[0]] != BLANK)[-1] + 1
    table = Table(grid.row(rows[0])[:width], grid.take(rows[1:], slice(width)))
    if table.header[1:] != samples.body.column(0):
        raise DataError("The samples of its table are not those that it describes. Download it again.")
    facts = annotations_of(samples.columns(list(range(1, len(samples.header)))), notes)
    return genes_in_rows(table, layout, facts, samples.notes + notes, [], "A GEO series matrix")


def soft_matrix(grid: Grid, layout: Layout) -> Matrix | None:
    """A GDS file: subsets that list their samples, then the table."""
    opening = grid.take(slice(100)).column(0)
    if any(key.startswith(("^SERIES", "^SAMPLE")) for key in opening):
        raise DataError("It is a GEO family or sample file. Download the matrix of its series instead.")
    if not any(key.startswith("^DATASET") for key in opening):
        return None
    keys = grid.column(0)
    if SOFT_BEGIN not in keys or SOFT_END not in keys[keys.index(SOFT_BEGIN) + 3 :]:
        raise DataError("This GEO data set stops before its table ends. Download it again.")
    begin = keys.index(SOFT_BEGIN)
    table = Table(grid.row(begin + 1), grid.take(slice(begin + 2, keys.index(SOFT_END, begin + 3))))
    samples = [title for title in table.header[1:] if title.startswith("GSM")]
    columns: dict[str, list[str]] = defaultdict(lambda: [""] * len(samples))
    for block in "\n".join(keys[:begin]).split("^SUBSET")[1:]:
        subset = dict(re.findall(r"^!subset_(\w+) = (.*)", block, re.M))
        members = set(subset.get("sample_id", "").split(","))
        for place, sample in enumerate(samples):
            if sample in members:
                columns[subset.get("type", "subset")][place] = subset.get("description", "")
    notes: list[str] = []
    cells = np.array(list(columns.values()), object).reshape(len(columns), len(samples))
    facts = annotations_of(Table(list(columns), Grid.of_objects(cells.T)), notes)
    about = [place for place, title in enumerate(table.header) if not title.startswith("GSM")]
    return genes_in_rows(table, layout, facts, notes, about, "A GEO SOFT data set")


def geo_samples(grid: Grid) -> Table:
    """A sample sheet of accessions, titles and characteristics."""
    lines = [grid.row(row) for row, key in enumerate(grid.column(0)) if key.startswith("!Sample_")]
    accessions = next(
        (list(filter(None, line[1:])) for line in lines if line[0] == "!Sample_geo_accession"), []
    )
    if not accessions:
        raise DataError("This GEO series lists no samples. Download it again.")
    columns = defaultdict(lambda: [""] * len(accessions), accession=accessions)
    for key, *cells in lines:
        for sample, cell in enumerate(cells[: len(accessions)]):
            if key in PLAIN_FIELDS:
                columns[PLAIN_FIELDS[key]][sample] = cell
            elif key.startswith("!Sample_characteristics") and cell:  # one line can mix several of them
                for name, value in _characteristics(cell):
                    title = f"{name} (channel 2)" if key.endswith("ch2") else name
                    column = columns[f"{title} 2" if name == "accession" else title]
                    column[sample] = f"{column[sample]}; {value}" if column[sample] else value
    notes = []
    if groups := title_groups(columns.get("title", [])):
        same = (
            len(set(zip(groups, other, strict=True))) == len(set(other)) == len(set(groups))
            for other in columns.values()
        )
        if not any(same):
            columns["group from title"] = groups
            notes.append(
                "The annotation 'group from title' is each sample's title without its replicate number."
            )
    return Table(list(columns), Grid.of_objects(np.array(list(columns.values()), object).T), notes=notes)


def _characteristics(cell: str) -> list[tuple[str, str]]:
    """
    >>> _characteristics("Age: 45; Sex: M"), _characteristics("liver")
    ([('Age', '45'), ('Sex', 'M')], [('characteristics', 'liver')])
    """
    parts = (part.partition(":") for part in NEXT_CHARACTERISTIC.split(cell))
    return [
        (name.strip(), text.strip()) if colon else ("characteristics", name) for name, colon, text in parts
    ]


def title_groups(titles: list[str]) -> list[str]:
    """The groups that the titles spell out, or none.

    >>> title_groups(["A375 Control rep1", "A375 Control rep2", "A375 Drug rep1", "A375 Drug rep2"])
    ['Control', 'Control', 'Drug', 'Drug']
    """
    groups = [REPLICATE.sub("", title[:300]) for title in titles]
    sizes = Counter(groups)
    if len(sizes) < 2 or min(sizes.values()) < 2 or "" in sizes:
        return []
    words = [group.split(" ") for group in groups]
    shared = len(
        list(takewhile(lambda same: len(set(same)) == 1, zip(*(each[:-1] for each in words), strict=False)))
    )
    return [" ".join(each[shared:]) for each in words]
