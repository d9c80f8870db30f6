"""How the PC graph changes with its significance level."""

from collections.abc import Iterable
from functools import partial
from math import nan
from typing import Any

import pandas as pd

from mbcore.core.execution import Workers, run_tasks
from mbcore.core.methods.graphs import ALPHA
from mbcore.core.progress import Progress
from mbcore.data.dataset import Dataset, as_dataset
from mbcore.evaluation.metrics import compare_graphs
from mbcore.graphs import pc
from mbcore.graphs.cost import pair_bytes


def alpha_path(
    data: Dataset | pd.DataFrame,
    alphas: Iterable[float] = ALPHA.steps,
    *,
    executor: Workers = None,
    progress: Progress | None = None,
    **options: Any,
) -> pd.DataFrame:
    """How the graph changes with α.

    Each α is a PC run of its own, since one run's p-values do not say what another α would have tested.

    Parameters
    ----------
    data, progress, **options
        As in `pc`.
    alphas : list of float
        By default, the slider's stops.
    executor
        As in `gene_stability`.

    Returns
    -------
    DataFrame
        alpha, edges, shd, tpr, fpr (NaN without a true graph) and complete (False if PC was cut short).

    Raises
    ------
    DataError
        Where `pc` would.

    Examples
    --------
    >>> import mbcore
    >>> alpha_path(mbcore.example("asia"), [0.001, 0.05])["alpha"].tolist()
    [0.001, 0.05]
    """
    levels = sorted({ALPHA.check(alpha) for alpha in alphas})
    data = as_dataset(data)
    each = pair_bytes(data, options.get("around"))
    rows = run_tasks(partial(_row, data, options), levels, executor, progress, "α", task_bytes=each)
    return pd.DataFrame(rows, columns=["alpha", "edges", "shd", "tpr", "fpr", "complete"])


def _row(data: Dataset, options: dict[str, Any], alpha: float, progress: Progress) -> tuple[float, ...]:
    graph = pc(data, alpha, progress=progress, **options)
    progress.check()
    if data.truth is None:
        return alpha, len(graph.edges), nan, nan, nan, graph.complete
    score = compare_graphs(graph.edges, data.truth, graph.nodes)
    return alpha, len(graph.edges), score.shd, score.tpr, score.fpr, graph.complete
