"""Whether genes are in rows or in columns. Shape alone never decides."""

import re
from collections.abc import Sequence

import numpy as np

from mbcore.core.text import listing
from mbcore.data.reading import names
from mbcore.data.reading.question import Question
from mbcore.data.reading.rows import Rows
from mbcore.data.reading.table import Table

GENES_IN_ROWS, SAMPLES_IN_ROWS = "genes_in_rows", "samples_in_rows"
ORIENTATIONS = {GENES_IN_ROWS: "Each row is a gene", SAMPLES_IN_ROWS: "Each row is a sample"}
CONVINCING = 1.5


def orientation_of(named: Rows, listed: set[str]) -> str:
    """`listed` holds the cells of any sample sheet. Evidence above zero speaks for genes in rows."""
    table, rows, corner = named.table, named.names, named.title
    header = table.header if table.has_header else []
    if corner is None:
        if names.share(header, names.SAMPLE_ID) > 0.8 and max(map(len, header)) > 4:  # P1 may be a protein
            question = f"The rows have no names, and {listing(header, 2)} look like samples. What is a row?"
            raise Question(question, "orientation", ORIENTATIONS)
        return SAMPLES_IN_ROWS
    height, width = table.body.shape
    facts = names.SAMPLE_FACT, names.TARGET_TITLE
    clues = [  # each one's weight for genes in rows, and whether it is seen
        (4, names.is_title(corner, names.GENE_TITLE)),
        (-2.5, names.is_title(corner, names.SAMPLE_TITLE)),  # less, as Xena writes "sample" above its genes
        (2, names.titled(header[:15], names.GENE_TITLE, names.GENE_FACT)),
        (-2.5, names.titled([*header[:15], *header[-15:]], *facts)),
        (2.5, names.titled([*rows[:15], *rows[-15:]], *facts)),
        (4, names.share([*rows[:5], *rows[-5:]], names.TALLY_ROW)),
        (-2, rows[0] in ("0", "1") and rows[-1] == str(int(rows[0]) + height - 1)),  # mere row numbers
        (1, height > max(1000, 5 * width)),
        (-1, width > max(1000, 5 * height)),
        (2, width == 1),
    ]
    evidence = _as_genes(rows, listed) - _as_genes(header, listed) + _from_values(table)
    evidence += sum(weight for weight, seen in clues if seen)
    if abs(evidence) < CONVINCING:
        question = f"Are the rows ({listing(rows, 3)}) genes or samples? The file does not show which."
        raise Question(question, "orientation", ORIENTATIONS)
    return GENES_IN_ROWS if evidence > 0 else SAMPLES_IN_ROWS


def _as_genes(labels: Sequence[str], listed: set[str]) -> float:
    """Positive if these look like the names of genes, negative if like those of samples."""
    if not labels:
        return 0
    some = labels[:: 1 + len(labels) // 300]
    varied = len({re.sub(r"[\d\W_].*", "", label) for label in some}) > max(3, len(some) / 2)  # unlike S1, S2
    in_sheet = sum(label in listed and not label.isdigit() for label in some) / len(some)
    genes = names.share(some, names.GENE_ID) + min(1, 10 * names.share(some, names.GENE_SYMBOL))
    return 3 * min(1, genes) + 0.75 * varied - 3 * names.share(some, names.SAMPLE_ID) - 8 * in_sheet


def _from_values(table: Table) -> float:
    """Genes differ from each other in level far more than samples do."""
    body = table.body
    numeric = np.flatnonzero(~body.is_text)
    rows = np.arange(body.shape[0])[:: 1 + body.shape[0] // 200]
    values = body.take(rows, numeric[:: 1 + len(numeric) // 200]).values
    known = np.isfinite(values)
    if min(values.shape) < 3 or values.size < 40 or known.mean() < 0.1:
        return 0
    ranks = np.zeros(values.shape)
    ranks[known] = np.searchsorted(np.sort(values[known]), values[known])
    ranks[known] -= ranks[known].mean()
    total = ranks.var() or 1
    by_row, by_column = (ranks.mean(axis).var() / total - 1 / ranks.shape[axis] for axis in (1, 0))
    return 1.75 * ((by_row > max(0.3, 5 * by_column)) * 1 - (by_column > max(0.3, 5 * by_row)) * 1)
