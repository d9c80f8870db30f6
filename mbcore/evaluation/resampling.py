"""Stability: how often a gene or an edge comes back when some of the samples are left out."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.execution import Workers, run_tasks
from mbcore.core.methods.blankets import SIZE
from mbcore.core.methods.declaration import Parameter
from mbcore.core.notes import Caveat, Note, Unfinished
from mbcore.core.progress import Progress
from mbcore.core.result import FEW_SAMPLES, Result
from mbcore.core.text import count
from mbcore.data.dataset import Dataset
from mbcore.data.design import Untestable
from mbcore.data.targets import Target, as_target
from mbcore.evaluation.sampling import SEED, Pool, pool_of
from mbcore.evaluation.selection import Selector, as_list, cut, selectors
from mbcore.graphs import graph
from mbcore.graphs.cost import pair_bytes

Found = TypeVar("Found")
Finder = Callable[[Dataset, Progress], Iterable[Found]]

RESAMPLES = Parameter(
    "resamples",
    "Resamples",
    "How many times the analysis is repeated on a part of the samples. More is steadier, and slower.",
    100,
    int,
    limits=(1, 10_000),
    steps=(20, 50, 100, 200),
)
SHARE = 2 / 3  # about as many distinct samples as a bootstrap has, without its misleading duplicates
_BYTES_PER_CELL = 32  # a subsample, and the copies that a method makes of it
_CUT_SHORT = ("", "", False)  # tallied like a link


@dataclass(frozen=True, kw_only=True, eq=False)
class Stability(Result):
    """How often each finding came back, from `gene_stability` or `edge_stability`.

    Attributes
    ----------
    table : DataFrame
        Best first, and only what was found at least once. For genes: gene and frequency. For edges:
        source, target, frequency, forward and backward, the last two being the shares with that arrow.
    """

    table: pd.DataFrame


def gene_stability(
    data: Dataset | pd.DataFrame,
    target: str | Target,
    method: str = "auto",
    *,
    among: Iterable[str] | None = None,
    size: int | None = None,
    resamples: int = RESAMPLES.default,
    seed: int = 0,
    executor: Workers = None,
    progress: Progress | None = None,
    **options: Any,
) -> Stability:
    """The share of subsamples in which each gene is in the blanket, or in a ranker's top `size`.

    Parameters
    ----------
    data, target, method, among, size, progress, **options
        As in `blanket`.
    resamples : int
        Each holds two thirds of the samples. Pairs, and an individual's samples, stay together.
    seed : int
    executor : Executor, Dask client or address, optional
        By default, a thread a core.

    Returns
    -------
    Stability

    Raises
    ------
    DataError
        If a subsample would be too small, and where `blanket` would.

    References
    ----------
    Meinshausen and Bühlmann (2010), Stability selection, JRSS B 72.

    Examples
    --------
    >>> import mbcore
    >>> stable = gene_stability(mbcore.example("asia", n=2000), "smoke", "iamb", resamples=5)
    >>> stable.table.loc[0, "gene"]
    'bronc'
    """
    chosen, unused = selectors([method], options)
    selector, top = chosen[method], SIZE.check(SIZE.default if size is None else size)
    limit = {} if among is None else {"among": as_list(among)}
    selector, pool = replace(selector, among=limit.get("among")), pool_of(data, target)
    shares = resample(
        pool,
        partial(_genes, as_target(pool.source, target), selector, top),
        SHARE,
        resamples,
        seed,
        executor,
        progress,
    )
    table = pd.DataFrame(shares.items(), columns=["gene", "frequency"]).astype({"frequency": float})
    return Stability(
        method=method,
        **pool.basis,
        parameters=selector.options | limit | {"size": size, "resamples": resamples, "seed": seed},
        notes=[*pool.notes, *unused, _meaning(resamples, "gene")],
        table=table.sort_values(["frequency", "gene"], ascending=[False, True], ignore_index=True),
    )


def edge_stability(
    data: Dataset | pd.DataFrame,
    *,
    target: str | Target | None = None,
    method: str = "pc",
    resamples: int = RESAMPLES.default,
    seed: int = 0,
    executor: Workers = None,
    progress: Progress | None = None,
    **options: Any,
) -> Stability:
    """The share of subsamples that find each link, and each of its two arrows.

    Parameters
    ----------
    data, target, method, progress, **options
        As in `graph`: `alpha`, `test`, prior knowledge and so on. The method is PC unless named.
    resamples, seed, executor
        As in `gene_stability`.

    Returns
    -------
    Stability
        A link's commoner arrow is its forward one.

    Raises
    ------
    DataError
        If a subsample would be too small, and where `graph` would.

    Examples
    --------
    >>> import mbcore
    >>> list(edge_stability(mbcore.example("asia"), resamples=5).table)
    ['source', 'target', 'frequency', 'forward', 'backward']
    """
    pool = pool_of(data, target)
    find = partial(_edges, pool, {"method": method, **options})
    more_bytes = pair_bytes(pool.source, options.get("around"))
    shares = resample(pool, find, SHARE, resamples, seed, executor, progress, more_bytes)
    rows, notes = [], list(pool.notes)
    if short := shares.pop(_CUT_SHORT, 0):
        notes.append(
            Unfinished(
                f"The search was cut short in {short:.0%} of the subsamples, which leaves extra links."
            )
        )
    for (a, b, directed), either in shares.items():
        if not directed:
            forward, backward = shares.get((a, b, True), 0.0), shares.get((b, a, True), 0.0)
            rows.append(
                (a, b, either, forward, backward)
                if forward >= backward
                else (b, a, either, backward, forward)
            )
    rows.sort(key=lambda row: (-row[2], row[:2]))
    table = pd.DataFrame(rows, columns=["source", "target", "frequency", "forward", "backward"])
    return Stability(
        method=method,
        **pool.basis,
        parameters=options | {"resamples": resamples, "seed": seed},
        notes=[*notes, _meaning(resamples, "link")],
        table=table.astype(dict.fromkeys(table.columns[2:], float)),
    )


def with_support(edges: pd.DataFrame, stability: Stability) -> pd.DataFrame:
    """Join a graph's edges with their stability.

    Parameters
    ----------
    edges : DataFrame
        From `graph` or `pc`.
    stability : Stability
        From `edge_stability`.

    Returns
    -------
    DataFrame
        `edges` with each link's frequency, and that of its arrow as listed (forward) and reversed (backward).

    Examples
    --------
    >>> import mbcore
    >>> data = mbcore.example("asia")
    >>> list(with_support(mbcore.pc(data).edges, edge_stability(data, resamples=5)))[-3:]
    ['frequency', 'forward', 'backward']
    """
    flipped = stability.table.rename(
        columns={"source": "target", "target": "source", "forward": "backward", "backward": "forward"}
    )
    joined = edges.merge(pd.concat([stability.table, flipped]), "left", ["source", "target"])
    shares = ["frequency", "forward", "backward"]
    joined[shares] = joined[shares].astype(float).fillna(0.0)
    return joined


def resample(
    pool: Pool,
    find: Finder[Found],
    share: float,
    resamples: int,
    seed: int,
    executor: Workers,
    progress: Progress | None,
    more_bytes: int = 0,
) -> dict[Found, float]:
    """For everything that `find` ever returns, the share of subsamples in which it does."""
    resamples, seed = RESAMPLES.check(resamples), SEED.check(seed)
    if (drawn := round(share * (pool.basis["samples"] - pool.basis["samples_lost"]))) <= FEW_SAMPLES:
        raise DataError(
            f"A subsample of {count(len(pool), 'sample')} is worth only {drawn}, too few to show what is "
            f"stable. Resampling needs about {round((FEW_SAMPLES + 1) / share)} independent samples or more."
        )
    work = partial(_once, pool, find, share, seed)
    task_bytes = _BYTES_PER_CELL * pool.source.frame.size + more_bytes
    found = run_tasks(work, range(resamples), executor, progress, "resample", task_bytes=task_bytes)
    return {each: times / resamples for each, times in Counter(x for run in found for x in run).items()}


def _once(
    pool: Pool, find: Finder[Found], share: float, seed: int, number: int, progress: Progress
) -> list[Found]:
    try:
        return list(find(pool.subsample(share, seed, number), progress))
    except Untestable:
        return []


def _genes(target: Target, selector: Selector, size: int, sample: Dataset, progress: Progress) -> list[str]:
    return cut(selector(sample, target, progress), size)


def _edges(
    pool: Pool, options: dict[str, Any], sample: Dataset, progress: Progress
) -> list[tuple[str, str, bool]]:
    """Each link with its ends sorted and False, and each arrow from tail to head with True."""
    found = graph(sample, target=pool.target, progress=progress, **options)
    progress.check()
    edges = found.edges[["source", "target", "kind"]].to_numpy().tolist()
    links = [(min(a, b), max(a, b), False) for a, b, _ in edges]
    arrows = [(a, b, True) for a, b, kind in edges if kind == "directed"]
    return links + arrows + ([] if found.complete else [_CUT_SHORT])


def _meaning(resamples: int, noun: str) -> Note:
    return Caveat(
        f"Frequency is the share of {count(resamples, 'subsample')}, each with two thirds of the samples, "
        f"that find the {noun}. It shows how steady a finding is, not the chance that it is true."
    )
