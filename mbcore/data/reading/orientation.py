"""Whether genes are in rows or in columns. Each rule gives its evidence, and shape alone never decides."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mbcore.core.compute import Floats
from mbcore.core.text import listing
from mbcore.data.reading import names
from mbcore.data.reading.behaviour import Behaviour
from mbcore.data.reading.question import Question
from mbcore.data.reading.rows import Rows

GENES_IN_ROWS, SAMPLES_IN_ROWS = "genes_in_rows", "samples_in_rows"
ORIENTATIONS = {GENES_IN_ROWS: "Each row is a gene", SAMPLES_IN_ROWS: "Each row is a sample"}
NEAR_END = 15  # facts stand before or after the measurements


class Axis(NamedTuple):
    """The rows or the columns of a table. A rule looks at one, and says why it is genes, or samples."""

    labels: list[str]
    title: str  # what stands above the names of the rows
    values: Floats  # some of the numbers, with a row for each of some labels
    across: int  # the length of the other axis
    listed: set[str]  # the cells of any sample sheet

    @property
    def ends(self) -> list[str]:
        return list(dict.fromkeys([*self.labels[:NEAR_END], *self.labels[-NEAR_END:]]))

    @property
    def some(self) -> list[str]:
        return self.labels[:: 1 + len(self.labels) // 300]


class Rule(NamedTuple):
    name: str
    finds_genes: bool  # or else samples
    evidence: Callable[[Axis], str]


def _in_sheet(axis: Axis) -> str:
    found = [label for label in axis.some if label in axis.listed and not label.isdigit()]
    return f"the sample sheet lists {listing(found, 2)}" if 4 * len(found) > len(axis.some) else ""


def _titled(kind: re.Pattern[str]) -> Callable[[Axis], str]:
    return lambda axis: f"they are titled {axis.title}" if names.is_title(axis.title, kind) else ""


def _include(*kinds: re.Pattern[str]) -> Callable[[Axis], str]:
    def evidence(axis: Axis) -> str:
        found = [axis.ends[place] for place in names.titled(axis.ends, *kinds)]
        return f"they stand beside {listing(found, 3)}" if found else ""

    return evidence


def _named(pattern: re.Pattern[str], least: float) -> Callable[[Axis], str]:
    def evidence(axis: Axis) -> str:
        found = [label for label in axis.some if pattern.match(label[:200])]
        return f"they have names such as {listing(found[:2])}" if len(found) > least * len(axis.some) else ""

    return evidence


def _tallies(axis: Axis) -> str:
    found = list(filter(names.TALLY_ROW.fullmatch, axis.ends))
    return f"{found[0]} counts unassigned reads" if found else ""


def _measures(axis: Axis) -> str:
    """Such as `Intensity a` and `Intensity b`. Facts about genes tell them from `TP53 counts`."""
    facts = (
        names.titled(axis.some, names.GENE_TITLE, names.GENE_FACT) if len(axis.labels) < axis.across else []
    )
    found = list(filter(names.is_surely_measure, names.preferred(axis.some))) if len(facts) > 1 else []
    return f"{listing(found, 2)} are measures, beside {axis.some[facts[0]]}" if len(found) > 1 else ""


def _replicates(axis: Axis) -> str:
    """Such as a_1, a_2, b_1 and b_2: several groups, each numbered from 1."""
    parts = [re.fullmatch(r"(.+[\W_]|.{2,}\D)0?(\d{1,2})", label[:200]) for label in axis.labels[:300]]
    sizes = Counter(part[1] for part in parts if part)
    numbered = [part[0] for part in parts if part and 0 < int(part[2]) <= sizes[part[1]] > 1]
    grouped = len(numbered) > 0.6 * len(parts) and sum(size > 1 for size in sizes.values()) > 1
    return f"{listing(numbered, 3)} are numbered within groups" if grouped else ""


def _counted(axis: Axis) -> str:
    first, size = axis.labels[:1], len(axis.labels)
    counted = first in (["0"], ["1"]) and axis.labels[-1] == str(int(first[0]) + size - 1)
    return "they are merely numbered" if counted else ""


def _one_value_each(axis: Axis) -> str:
    return "each has one value" if axis.across == 1 < len(axis.labels) else ""


def _levels(axis: Axis) -> str:
    """Genes differ from each other in level far more than samples do."""
    own, other = _spread_of_levels(axis.values)
    if own <= max(0.3, 5 * other) or _some_are_alike(axis.values):
        return ""
    return f"their levels make {own:.0%} of all variation"


def _some_are_alike(values: Floats) -> bool:
    """Whether a third of the rows share a range and agree, as samples do beside their statistics."""
    if not 0 < 2 * len(values) <= values.shape[1]:
        return False
    seen = Behaviour(np.where(np.isfinite(values), values, np.nan).T)
    near = np.abs(seen.spans[:, None] - seen.spans).max(axis=2) < 0.15
    alike = 1 + (near & (seen.agreement > 0.7)).sum(axis=1).max()
    return bool(alike >= max(2, len(values) / 3))


def _spread_of_levels(values: Floats) -> tuple[float, float]:
    """The shares of the variance in rank that lie between rows and between columns."""
    known = np.isfinite(values)
    if min(values.shape) < 3 or values.size < 40 or known.mean() < 0.1:
        return 0, 0
    ranks = np.zeros(values.shape)
    ranks[known] = np.searchsorted(np.sort(values[known]), values[known])
    ranks[known] -= ranks[known].mean()
    total = ranks.var() or 1
    by_row, by_column = (ranks.mean(axis).var() / total - 1 / ranks.shape[axis] for axis in (1, 0))
    return by_row, by_column


def _many_and_varied(axis: Axis) -> str:
    stems = {re.sub(r"[\d\W_].*", "", label) for label in axis.some}  # unlike S1, S2
    many = len(axis.labels) > max(1000, 5 * axis.across) and len(stems) > len(axis.some) / 2
    return f"there are {len(axis.labels):,}, with names of many kinds" if many else ""


SAMPLE_NAMES = Rule("Names of samples", False, _named(names.SAMPLE_ID, 0.5))
REPLICATES = Rule("Replicates", False, _replicates)
LEVELS = Rule("Genes differ in level", True, _levels)
# The first tier in which more rules speak for one orientation than for the other decides.
TIERS = [
    [Rule("The sample sheet", False, _in_sheet)],
    [Rule("A title for genes", True, _titled(names.GENE_TITLE)), Rule("Read tallies", True, _tallies)],
    [Rule("Gene ids", True, _named(names.GENE_ID, 0.8))],
    [
        Rule("Some gene ids", True, _named(names.GENE_ID, 0.3)),
        Rule("Gene symbols", True, _named(names.GENE_SYMBOL, 0.05)),
        Rule("Facts about samples", True, _include(names.SAMPLE_FACT, names.TARGET_TITLE)),
        Rule("A single sample", True, _one_value_each),
        LEVELS,
        Rule("A title for samples", False, _titled(names.SAMPLE_TITLE)),  # Xena writes it above genes
        Rule("Facts about genes", False, _include(names.GENE_TITLE, names.GENE_FACT)),
        Rule("Measures of samples", False, _measures),
        Rule("Row numbers", False, _counted),
        SAMPLE_NAMES,
        REPLICATES,
    ],
    [Rule("Many varied names", True, _many_and_varied)],
]


def orientation_of(named: Rows, listed: set[str], evidence: dict[str, str]) -> str:
    table, body = named.table, named.table.body
    numeric = np.flatnonzero(~body.is_text)
    values = body.values[:: 1 + body.shape[0] // 200][:, numeric[:: 1 + len(numeric) // 200]]
    rows = Axis(named.names, named.title or "", values, body.shape[1], listed)
    columns = Axis(table.header if table.has_header else [], "", values.T, body.shape[0], listed)
    if named.title is None:
        return _without_row_names(rows, columns, evidence)
    for tier in TIERS:
        found = _findings(tier, rows, columns)
        votes = Counter(orientation for orientation, _ in found.values())
        evidence |= {name: text for name, (_, text) in found.items()}
        if votes[GENES_IN_ROWS] != votes[SAMPLES_IN_ROWS]:
            return votes.most_common()[0][0]
    question = f"Are the rows ({listing(named.names, 3)}) genes or samples? The file does not show which."
    raise Question(question, "orientation", ORIENTATIONS)


def _findings(rules: Sequence[Rule], rows: Axis, columns: Axis) -> dict[str, tuple[str, str]]:
    """The orientation that each rule speaks for, and why. One that fits both axes or neither is silent."""
    found = {}
    for rule in rules:
        of_rows, of_columns = rule.evidence(rows), rule.evidence(columns)
        if bool(of_rows) != bool(of_columns):
            orientation = GENES_IN_ROWS if bool(of_rows) == rule.finds_genes else SAMPLES_IN_ROWS
            axis, kind = "rows" if of_rows else "columns", "genes" if rule.finds_genes else "samples"
            found[rule.name] = orientation, f"The {axis} look like {kind}: {of_rows or of_columns}."
    return found


def _without_row_names(rows: Axis, columns: Axis, evidence: dict[str, str]) -> str:
    """Nameless rows are nearly always samples, so only signs to the contrary matter."""
    signs = [rule.evidence(columns) for rule in (*TIERS[0], SAMPLE_NAMES, REPLICATES)]
    short = all(re.fullmatch(r"\w\d+", label) for label in columns.some)  # P1 may be a protein
    own, other = _spread_of_levels(rows.values)
    is_tall = len(rows.labels) > 5 * len(columns.labels) > 0
    like_genes = is_tall and own > max(0.65, 10 * other) and not (rows.values < 0).any()
    measured = sum(map(names.is_surely_measure, columns.ends)) > 1 and _some_are_alike(columns.values)
    if like_genes or measured or signs[0] or (any(signs) and not short and not _levels(columns)):
        question = "The rows have no names, and the columns look like samples. What is a row?"
        raise Question(question, "orientation", ORIENTATIONS)
    evidence["No row names"] = "The rows have no names, so they are taken as samples."
    return SAMPLES_IN_ROWS
