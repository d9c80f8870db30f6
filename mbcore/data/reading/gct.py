"""The GCT matrix and CLS class file of GenePattern, GSEA and CMap."""

import re

import numpy as np

from mbcore.core.errors import DataError
from mbcore.core.text import count, listing
from mbcore.data.reading.columns import annotations_of
from mbcore.data.reading.grid import BLANK, Grid
from mbcore.data.reading.layout import Layout
from mbcore.data.reading.matrix import Matrix, genes_in_rows
from mbcore.data.reading.question import Question
from mbcore.data.reading.table import Table

CLS_START = re.compile(r"\s*(\d{1,9}\s+\d{1,9}\s+1\s*\n\s*#|#numeric\s)")


def gct_matrix(grid: Grid, layout: Layout) -> Matrix | None:
    if grid.words[grid.codes[0, 0]] not in ("#1.2", "#1.3"):
        return None
    rows = np.flatnonzero((grid.codes != BLANK).any(axis=1))
    sizes = " ".join(grid.row(rows[1])).split() if len(rows) > 3 else []
    if len(sizes) not in (2, 4) or not all(re.fullmatch("[0-9]{1,9}", size) for size in sizes):
        raise DataError(
            "A GCT file needs its size on line 2, then a header and rows. Check that it is complete."
        )
    height, width, gene_columns, sample_rows = [*map(int, sizes), 1, 0][:4]
    header = grid.row(rows[2])[: np.flatnonzero(grid.codes[rows[2]] != BLANK)[-1] + 1]
    found = len(rows) - 3 - sample_rows, len(header) - 1 - gene_columns
    is_cut = found[0] < height and grid.codes[rows[-1], len(header) - 1] == BLANK
    if min(found) < 1 or is_cut:
        raise DataError("It has fewer rows or columns than line 2 says. Check that it is complete.")
    notes = []
    if found != (height, width):
        notes.append(
            f"Line 2 promises {height:,} × {width:,} values, but the file holds {found[0]:,} × {found[1]:,}."
        )
    above = grid.take(rows[3 : 3 + sample_rows], slice(len(header)))
    facts = Table(above.column(0), above.take(columns=slice(1 + gene_columns, None)).transposed)
    body = grid.take(rows[3 + sample_rows :], slice(len(header)))
    table = Table(header, body)
    if gene_columns > 1 and np.array_equal(body.values[:, 0], range(found[0])):  # GTEx numbers its rows
        table, gene_columns = table.columns(np.arange(1, len(header))), gene_columns - 1
    return genes_in_rows(
        table, layout, annotations_of(facts, notes), notes, range(1, 1 + gene_columns), "GCT"
    )


def cls_table(text: str, cls_class: str | None) -> Table:
    """Annotations without sample names, in the order of the matrix's columns."""
    first, *lines = [line.split() for line in text.replace("#", "# ").splitlines() if line.strip()]
    if first[0] == "#":
        titles, columns = [" ".join(line[1:]) for line in lines[::2]], lines[1::2]
        if not columns or len(titles) != len(columns) or len(set(map(len, columns))) > 1:
            raise DataError("In a numeric CLS file, each #name line is followed by one value a sample.")
        return Table(titles, Grid.of_objects(np.array(columns, object).T), has_header=False)
    classes, labels = lines[0][1:], [label for line in lines[1:] for label in line]
    if not 0 < len(labels) == int(first[0]):
        raise DataError(f"Line 1 promises {first[0]} samples, but line 3 has {count(len(labels), 'label')}.")
    seen = list(dict.fromkeys(labels))
    if set(seen) <= set(classes):
        seen = classes
    elif set(seen) <= set(numbers := [str(place) for place in range(len(classes))]):
        seen = _numbering(seen, numbers, classes, cls_class)
    elif len(seen) != len(classes):  # otherwise the classes are named in order of first appearance
        raise DataError(f"Line 2 names the classes {listing(classes)}, but line 3 uses {listing(seen)}.")
    named = dict(zip(seen, classes, strict=True))
    return Table(
        ["class"], Grid.of_objects(np.array([[named[label]] for label in labels], object)), has_header=False
    )


def _numbering(seen: list[str], numbers: list[str], classes: list[str], cls_class: str | None) -> list[str]:
    """The label of each class. GenePattern counts the classes from 0, and GSEA names them as they appear."""
    appearing = seen + [number for number in numbers if number not in seen]
    if appearing == numbers:
        return numbers
    telling = next(label for label, number in zip(appearing, numbers, strict=True) if label != number)
    ways = {classes[order.index(telling)]: order for order in (appearing, numbers)}
    if cls_class not in ways:
        question = f"GSEA and GenePattern read this CLS file differently. Which class is labelled {telling}?"
        raise Question(question, "cls_class", {name: name for name in ways})
    return ways[cls_class]
