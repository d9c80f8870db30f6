"""`regulators`: which of a list of regulators acts on which gene."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd

from mbcore.core.compute import Floats, Ints, serial_blas
from mbcore.core.errors import DataError
from mbcore.core.memory import require_memory
from mbcore.core.methods.graphs import REGULATORS
from mbcore.core.notes import Caveat, DataNote, Note
from mbcore.core.progress import Progress
from mbcore.core.result import Result
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.data.encoding import encode
from mbcore.data.features import unit
from mbcore.data.variables import Variables
from mbcore.genes import known_regulators
from mbcore.graphs.standing_out import link_scores

MOST_LINKS = 2_000_000
FEWEST_GENES = 10  # a link is judged against the others of its two genes
_BYTES_PER_PAIR = 28
_OUTLIERS, _SLACK = 4, 1.3  # so many values of a gene may lie at most so many times as far out as the next


@dataclass(frozen=True, kw_only=True, eq=False)
class Regulation(Result):
    """Regulator → target links, from `regulators`.

    Attributes
    ----------
    table : DataFrame
        regulator, target, score and correlation; best first, and at most two million. The score is how far
        the link stands out from the others of its two genes, in standard deviations, less a penalty if
        another regulator explains the gene better. The correlation is the plain one, and its sign suggests
        activation or repression.
    regulators : list of str
        Those that were used.
    chance : float
        The score that the best link passes in at most about one table of unrelated genes in ten.
    """

    table: pd.DataFrame
    regulators: list[str]
    chance: float


def regulators(
    data: Dataset | pd.DataFrame, among: Iterable[str] | None = None, *, progress: Progress | None = None
) -> Regulation:
    """Rank the links from regulators to every gene.

    A link scores highly if its genes vary together beyond what the rest of the genome explains, and more so
    than either does with others, and if no other regulator explains the gene better. Its direction comes from
    the list, not from the data.

    Parameters
    ----------
    data : Dataset or DataFrame
    among : list of str, optional
        The regulators. By default, the organism's known transcription regulators. Names that the table lacks
        are noted and passed over.
    progress : Progress, optional

    Returns
    -------
    Regulation

    Raises
    ------
    DataError
        If the table has none of the regulators, or fewer than ten measured genes.

    References
    ----------
    Faith and others (2007), Large-scale mapping and validation of Escherichia coli transcriptional regulation
    from a compendium of expression profiles, PLoS Biology 5.

    Examples
    --------
    >>> import mbcore
    >>> found = regulators(mbcore.example("ecoli70", n=200), among=["lacA", "sucA"])
    >>> list(found.table), found.regulators
    (['regulator', 'target', 'score', 'correlation'], ['lacA', 'sucA'])
    """
    if among is not None:
        among = [among] if isinstance(among, str) else list(map(str, among))
    return REGULATORS.run(encode(data), progress or Progress(), {"among": among})


@serial_blas()
def rank_links(variables: Variables, progress: Progress, among: list[str] | None) -> Regulation:
    measured, notes = variables.only(variables.levels <= 2), list(variables.notes)
    if len(measured.names) < FEWEST_GENES:
        raise DataError(
            f"Ranking regulators needs at least {FEWEST_GENES} measured genes. Use the graph for this table."
        )
    if classes := sorted(set(variables.names) - set(measured.names)):
        notes.append(DataNote(f"Set aside {count(len(classes), 'column')} of classes: {listing(classes)}."))
    sources, remarks = _sources(measured, among)
    pairs = len(sources) * (len(measured.names) - 1)
    require_memory(_BYTES_PER_PAIR * pairs, f"Ranking {pairs:,} links", "List fewer regulators.")
    design = measured.design
    scores = link_scores(unit(_capped(measured.values), design), sources, design.df, progress)
    rows = unit(measured.values / np.abs(measured.values).max(axis=1, keepdims=True), design)
    if pairs > MOST_LINKS:
        remarks.append(Note(f"The best {MOST_LINKS:,} of {pairs:,} links are listed."))
    if variables.few:
        remarks.append(Caveat(f"{variables.used} samples are too few to tell regulation from coincidence."))
    return Regulation(
        method=REGULATORS.name,
        **variables.basis,
        parameters={"among": among},
        notes=[*notes, *remarks],
        table=_best_links(scores, rows, sources, pd.Index(measured.names), min(pairs, MOST_LINKS)),
        regulators=[measured.names[row] for row in sources],
        chance=chance_level(pairs),
    )


def chance_level(links: int) -> float:
    """The score that the best of so many unrelated pairs passes about one time in ten."""
    return -NormalDist().inv_cdf(0.05 / links)


def _capped(values: Floats) -> Floats:
    """Two genes with an outlier in the same sample would seem linked. Ranks would lose real responses."""
    left = values - np.median(values, axis=1, keepdims=True)
    left /= np.abs(left).max(axis=1, keepdims=True)  # so that no square overflows
    rank = -1 - min(_OUTLIERS, values.shape[1] // 10)
    caps = _SLACK * np.partition(np.abs(left), rank)[:, [rank]]
    return np.where(caps > 0, left.clip(-caps, caps), left)


def _sources(variables: Variables, among: list[str] | None) -> tuple[Ints, list[Note]]:
    """The rows of the regulators, with notes."""
    given = known_regulators(variables.dataset) if among is None else among
    position, symbols = variables.position, variables.dataset.symbols
    names = [name if name in position else symbols.get(name, name) for name in given]
    found = {position[name] for name in names if name in position}
    absent = [name for name in names if name not in position]
    if not found and among is None:
        raise DataError("No known regulator was recognised among these genes. Give your own list of them.")
    if not found:
        raise DataError(
            f"None of the {count(len(given), 'regulator')} is a gene that can be used. "
            f"Name them as the table does, such as {listing(variables.names[:3])}."
        )
    notes: list[Note] = []
    if absent and among:
        notes.append(
            Note(f"Passed over {count(len(absent), 'regulator')} absent or set aside: {listing(absent)}.")
        )
    return np.array(sorted(found)), notes


def _best_links(scores: Floats, rows: Floats, sources: Ints, names: pd.Index, most: int) -> pd.DataFrame:
    """Ties break by name."""
    flat = scores.ravel()
    best = np.flatnonzero(flat >= np.partition(flat, -most)[-most])
    best = best[np.argsort(-flat[best], kind="stable")[:most]]
    source, target = np.divmod(best, len(names))
    return pd.DataFrame(
        {
            "regulator": names.take(sources[source]),
            "target": names.take(target),
            "score": flat[best],
            "correlation": (rows[sources] @ rows.T)[source, target].clip(-1, 1),
        }
    )
