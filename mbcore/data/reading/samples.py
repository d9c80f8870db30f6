"""With genes in rows: which columns are samples, unlike a symbol, a length or a statistic."""

from itertools import compress
from typing import Any

import numpy as np

from mbcore.core.errors import DataError
from mbcore.core.text import listing
from mbcore.data.reading import names
from mbcore.data.reading.behaviour import SIGNED, TRACKS, Behaviour
from mbcore.data.reading.columns import holds_states
from mbcore.data.reading.layout import Layout
from mbcore.data.reading.measures import ALL, one_measure
from mbcore.data.reading.rows import Rows
from mbcore.data.reading.strangers import without_strangers
from mbcore.data.reading.table import Table

# A file of one sample from salmon, kallisto, RSEM or the GDC has one of each.
COUNT_TITLES = {"NumReads", "est_counts", "expected_count", "unstranded"}
TPM_TITLES = {"TPM", "tpm", "tpm_unstranded"}
MOST_MEASURES = 12  # of one sample
MOST_STATISTICS = 5  # under titles that are not known


def sample_columns(rows: Rows, layout: Layout, reading: dict[str, Any]) -> np.ndarray:
    header, body = rows.table.header, rows.table.body
    genotypes = body.is_text[-1] and body.is_text.mean() > 0.9 and holds_states(body, body.is_text)
    listed = np.array([title in layout.listed for title in header])
    facts = _titled_as_facts(header, ~body.is_text)
    is_sample = (~body.is_text | genotypes) & ~facts
    if known := list(compress(header, facts & ~body.is_text)):
        reading["evidence"]["Titles of statistics and gene facts"] = f"{listing(known, 12)}."
    if not COUNT_TITLES.isdisjoint(header) and not TPM_TITLES.isdisjoint(header):
        is_sample = np.array([title in COUNT_TITLES for title in header])
    elif (bare := _bare_measure(list(compress(header, is_sample)))) is not None:
        is_result = layout.measure != ALL and bool(names.titled(header, names.TEST))  # an enrichment's Count
        is_sample = np.array([title == bare and not is_result for title in header])
    elif not rows.table.has_header and rows.names[0] == "N_unmapped" and len(set(body.row(0))) == 1:
        is_sample[1:] = False  # STAR counts one sample three ways: both strands, then each
    elif not genotypes:
        places = one_measure(rows.table, np.flatnonzero(is_sample).tolist(), layout.measure, reading)
        if layout.measure != ALL:
            # The user has spoken for the others, by a role or by the sample sheet.
            vouched = [p for p in places if header[p] in layout.roles or listed[p]]
            places = without_strangers(rows.table, places, vouched, layout.odd_columns, reading)
            if not vouched and layout.odd_columns is None and _are_more_statistics(rows.table, places):
                places = []
        is_sample = np.isin(np.arange(len(header)), places)
    for place, title in enumerate(header):
        if layout.roles.get(title, "ignore") != "ignore":  # a sample is left out once its labels are joined
            is_sample[place] = layout.roles[title] == "sample"
    if not is_sample.any():
        raise DataError(
            f"None of its columns ({listing(header)}) holds the values of a sample: they are statistics or "
            "facts about genes. Use the table of counts or intensities, with a column for each sample."
        )
    return is_sample


def _are_more_statistics(table: Table, places: list[int]) -> bool:
    """Beside tests or positions, a few columns are samples only if their names or their values say so."""
    titles = [table.header[place] for place in places]
    if not 0 < len(places) <= MOST_STATISTICS:
        return False
    if 2 * sum(bool(names.SAMPLE_ID.match(title) or title[-1:].isdigit()) for title in titles) > len(titles):
        return False
    is_tested = bool(names.titled(table.header, names.TEST))
    if len(places) == 1:
        return is_tested
    if not is_tested and not names.are_of_places(table.header):
        return False
    seen = Behaviour.of(table.body, places)
    return seen.is_telling and seen.typical_agreement < TRACKS and set(seen.kinds) != {SIGNED}


def _bare_measure(titles: list[str]) -> str | None:
    """Of titles that are all mere measures of one sample, such as `a FPKM` and `a TPM`, the one to read."""
    if len(titles) > MOST_MEASURES or len(set(titles)) < len(titles):
        return None
    stems = {names.MEASURE_WORD.sub("", names.squeeze(title)) for title in titles}
    is_bare = stems == {""} or (len(stems) == 1 and all(map(names.is_surely_measure, titles)))
    return next(iter(names.preferred(titles)), None) if is_bare else None


def _titled_as_facts(header: list[str], numeric: np.ndarray) -> np.ndarray:
    facts = np.zeros(len(header), bool)
    facts[names.titled(header, names.GENE_TITLE, names.GENE_FACT)] = True
    for sign, statistic in names.STATISTICS.items():
        if names.titled(header, sign):
            facts[names.titled(header, statistic)] = True
    if (numeric & ~facts).sum() > len(means := names.titled(header, names.GROUP_MEAN)):
        facts[means] = True
    return facts
