"""With genes in rows: which columns are samples, unlike a symbol, a length or a statistic."""

import numpy as np

from mbcore.core.errors import DataError
from mbcore.core.text import listing
from mbcore.data.reading import names
from mbcore.data.reading.rows import Rows

# A file of one sample from salmon, kallisto, RSEM or the GDC has one of each.
COUNT_TITLES = {"NumReads", "est_counts", "expected_count", "unstranded"}
TPM_TITLES = {"TPM", "tpm", "tpm_unstranded"}


def sample_columns(rows: Rows, roles: dict[str, str]) -> np.ndarray:
    header, body = rows.table.header, rows.table.body
    genotypes = body.is_text[-1] and body.is_text.mean() > 0.9
    is_sample = ~body.is_text | genotypes
    is_sample[names.titled(header, names.GENE_TITLE, names.GENE_FACT)] = False
    for sign, statistic in names.STATISTICS.items():
        if names.titled(header, sign):
            is_sample[names.titled(header, statistic)] = False
    if is_sample.sum() > len(means := names.titled(header, names.GROUP_MEAN)):
        is_sample[means] = False
    is_sample &= _one_measure(header)
    if not COUNT_TITLES.isdisjoint(header) and not TPM_TITLES.isdisjoint(header):
        is_sample = np.array([title in COUNT_TITLES for title in header])
    if not rows.table.has_header and rows.names[0] == "N_unmapped" and len(set(body.row(0))) == 1:
        is_sample[1:] = False  # STAR counts one sample three ways: both strands, then each
    for place, title in enumerate(header):
        if title in roles:
            is_sample[place] = roles[title] == "sample"
    if not is_sample.any():
        raise DataError(
            f"None of its columns ({listing(header)}) holds the values of a sample. "
            "Use the table of counts or intensities, with a column for each sample."
        )
    return is_sample


def _one_measure(header: list[str]) -> np.ndarray:
    """Of A_count, B_count, A_fpkm and B_fpkm, the counts. All columns, if no sample is there twice."""
    for measure in names.MEASURES:
        sample_of = {title: measure.sub("", title) for title in header if measure.search(title)}
        samples = [sample for sample in sample_of.values() if sample]
        others = [title for title in header if title not in sample_of and names.ANY_MEASURE.search(title)]
        if len(samples) > 1 and all(any(sample in title for title in others) for sample in samples[:10]):
            return np.array([bool(sample_of.get(title)) for title in header])
    return np.ones(len(header), bool)
