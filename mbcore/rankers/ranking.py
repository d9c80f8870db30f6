"""From a table and a target to an ordered list of genes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mbcore.core.compute import serial_blas
from mbcore.core.errors import DataError
from mbcore.core.memory import LARGE_TABLE
from mbcore.core.methods.declaration import Method, choose, unused_options
from mbcore.core.methods.rankers import EPSILON, INCD, MODERATED, RANKERS
from mbcore.core.notes import Caveat
from mbcore.core.progress import Progress
from mbcore.core.result import Result
from mbcore.data.dataset import Dataset
from mbcore.data.encoding import encode
from mbcore.data.targets import Target
from mbcore.data.variables import Variables
from mbcore.rankers import exccd
from mbcore.rankers.problem import Scores, pose
from mbcore.rankers.signal import signal

_GENES_TO_MODERATE = 50  # fewer are too few to learn their shared noise from


@dataclass(frozen=True, kw_only=True, eq=False)
class Ranking(Result):
    """Every gene in order, from `rank`.

    Attributes
    ----------
    table : DataFrame
        gene, rank, score (the method's raw measure), gain (larger is better) and estimated; best first.
    signal : float
        The p-value for "the target is related to none of these genes".
    """

    table: pd.DataFrame
    signal: float


def rank(
    data: Dataset | pd.DataFrame,
    target: str | Target,
    method: str = "exccd",
    *,
    among: Iterable[str] | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Ranking:
    """Order the genes by how closely they are tied to a target.

    ExcCD leaves each gene out and asks how much worse the others predict the target, so with enough samples
    the target's Markov blanket comes first. Any table has a top ten: read `signal` before trusting it.

    Parameters
    ----------
    data : Dataset or DataFrame
    target : str or Target
    method : {"exccd", "excd", "incd", "elimination"}
    among : list of str, optional
        The only genes to rank.
    progress : Progress, optional
    **options
        The method's parameters: `epsilon` (a number, or "cv" to choose it by cross-validation), `kernel`
        ("rbf" or "linear"), `keep`, and `exact=True` to estimate nothing, however long that takes.

    Returns
    -------
    Ranking

    Raises
    ------
    DataError
        If the target or an option cannot be used.

    References
    ----------
    Strobl and Visweswaran, the kernel rankers at github.com/ericstrobl/DvCD.

    Examples
    --------
    >>> import mbcore
    >>> rank(mbcore.example("ecoli70", n=300), "lacZ", "incd").table["gene"].head(2).tolist()
    ['lacA', 'lacY']
    """
    declared = choose(RANKERS, method)
    unused = unused_options(options, [declared], RANKERS.values())
    settings = declared.settings(options)
    variables = encode(data, target).among(among)
    if declared.name == "exccd" and variables.values.size > LARGE_TABLE and not variables.few:
        pose(variables, overwrite=True)  # ExcCD reads nothing else, and another copy would take gigabytes
    ranking = rank_by(declared, variables, settings, progress or Progress())
    ranking.notes.extend(unused)
    return ranking


@serial_blas()
def rank_by(method: Method, variables: Variables, settings: Mapping[str, Any], progress: Progress) -> Ranking:
    """With a handful of samples, a method that weighs genes together gives way to one that does not."""
    notes = list(variables.notes)
    if variables.few:
        notes.append(
            Caveat(
                f"With only {variables.used} samples, each gene is ranked alone. So few samples cannot "
                "tell a direct link from an indirect one, and many genes will follow the target by chance."
            )
        )
        if method.joint:
            numeric = not np.delete(variables.levels, variables.target_row).any()
            method = MODERATED if numeric and len(variables.genes) >= _GENES_TO_MODERATE else INCD
            settings = method.settings(settings)
    scores = method.run(variables, progress, settings)
    return Ranking(
        method=method.name,
        **variables.basis,
        parameters={**settings, **scores.settled, **variables.limit},
        notes=notes + scores.notes,
        table=_table(variables.genes, scores),
        signal=signal(pose(variables)) if scores.signal is None else scores.signal,
    )


@serial_blas()
def epsilon_path(
    data: Dataset | pd.DataFrame,
    target: str | Target,
    epsilons: Iterable[float] | None = None,
    *,
    among: Iterable[str] | None = None,
    kernel: str | None = None,
    exact: bool = False,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """ExcCD's ranks at several ε, from one kernel.

    Parameters
    ----------
    data, target, among, kernel, exact, progress
        As in `rank`.
    epsilons : list of float, optional
        By default, the slider's stops.

    Returns
    -------
    DataFrame
        epsilon, gene, rank and estimated.

    Raises
    ------
    DataError
        If `epsilons` is empty, or holds anything but numbers in range.

    Examples
    --------
    >>> import mbcore
    >>> epsilon_path(mbcore.example("asia", n=100), "dysp", [1e-4, 1e-2])["epsilon"].nunique()
    2
    """
    progress = progress or Progress()
    kernel = INCD.settings({"kernel": kernel})["kernel"]
    stops = [EPSILON.check(epsilon) for epsilon in (EPSILON.steps if epsilons is None else epsilons)]
    if not stops or "cv" in stops:
        raise DataError("epsilons must be one or more numbers, such as [1e-4, 1e-2].")
    variables = encode(data, target).among(among)
    if variables.few:
        results = [INCD.run(variables, progress, {"kernel": kernel})] * len(stops)
    else:
        results = exccd.path(pose(variables), progress, exact=exact, epsilons=stops, kernel=kernel)
    genes = variables.genes
    tables = [_table(genes, scores).assign(epsilon=stop) for stop, scores in zip(stops, results, strict=True)]
    return pd.concat(tables, ignore_index=True)[["epsilon", "gene", "rank", "estimated"]]


def _table(genes: list[str], scores: Scores) -> pd.DataFrame:
    order, ties = scores.best_first()
    gain = scores.gain[ties]
    return pd.DataFrame(
        {
            "gene": np.array(genes, object)[order],
            "rank": np.arange(1, len(order) + 1),
            "score": scores.score[ties],
            "gain": gain - min(gain[-1], 0),
            "estimated": np.broadcast_to(scores.estimated, len(order))[order],
        }
    )
