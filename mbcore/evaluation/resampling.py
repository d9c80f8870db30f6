"""Stability: how often a gene or an edge comes back when some of the samples are left out."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.execution import Workers, run_tasks
from mbcore.core.methods.blankets import SIZE
from mbcore.core.methods.declaration import Parameter
from mbcore.core.progress import Progress
from mbcore.core.result import Result
from mbcore.core.text import count
from mbcore.data.dataset import Dataset
from mbcore.data.variables import FEW_SAMPLES
from mbcore.evaluation.sampling import SEED, Pool, pool_of
from mbcore.evaluation.selection import Selector, cut, selectors
from mbcore.graphs import pc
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
    # Best first, and only what was found at least once. For genes: gene, support. For edges: source,
    # target, support, forward, backward, the last two being the shares of all resamples with that arrow.
    table: pd.DataFrame


def gene_stability(
    data: Dataset | pd.DataFrame,
    target: str,
    method: str = "auto",
    *,
    size: int | None = None,
    resamples: int = RESAMPLES.default,
    seed: int = 0,
    target_type: str | None = None,
    executor: Workers = None,
    progress: Progress | None = None,
    **options: Any,
) -> Stability:
    """The share of subsamples in which each gene is in the blanket, or in a ranker's top `size`.

    `options` are the method's own, such as `alpha` or `epsilon`.
    """
    selector, top = selectors([method], options)[method], SIZE.check(SIZE.default if size is None else size)
    pool = pool_of(data, target, target_type)
    support = resample(pool, partial(_genes, pool, selector, top), SHARE, resamples, seed, executor, progress)
    table = pd.DataFrame(support.items(), columns=["gene", "support"]).astype({"support": float})
    return Stability(
        method=method,
        target=pool.target,
        parameters=selector.options
        | {"size": size, "resamples": resamples, "seed": seed, "target_type": target_type},
        samples=len(pool),
        notes=[*pool.notes, _meaning(resamples, "gene")],
        table=table.sort_values(["support", "gene"], ascending=[False, True], ignore_index=True),
    )


def edge_stability(
    data: Dataset | pd.DataFrame,
    *,
    target: str | None = None,
    resamples: int = RESAMPLES.default,
    seed: int = 0,
    target_type: str | None = None,
    executor: Workers = None,
    progress: Progress | None = None,
    **options: Any,
) -> Stability:
    """The share of subsamples in which PC finds each link, and each of its two arrows.

    `options` go to `pc`: `alpha`, `test`, prior knowledge and so on. A link's commoner arrow is forward.
    """
    pool = pool_of(data, target, target_type)
    find, more_bytes = partial(_edges, pool, options), pair_bytes(pool.data, options.get("around"))
    shares = resample(pool, find, SHARE, resamples, seed, executor, progress, more_bytes)
    rows, notes = [], list(pool.notes)
    if short := shares.pop(_CUT_SHORT, 0):
        notes.append(f"The search was cut short in {short:.0%} of the subsamples, which leaves extra links.")
    for (a, b, directed), support in shares.items():
        if not directed:
            forward, backward = shares.get((a, b, True), 0.0), shares.get((b, a, True), 0.0)
            rows.append(
                (a, b, support, forward, backward)
                if forward >= backward
                else (b, a, support, backward, forward)
            )
    rows.sort(key=lambda row: (-row[2], row[:2]))
    table = pd.DataFrame(rows, columns=["source", "target", "support", "forward", "backward"])
    return Stability(
        method="pc",
        target=pool.target,
        parameters=options | {"resamples": resamples, "seed": seed, "target_type": target_type},
        samples=len(pool),
        notes=[*notes, _meaning(resamples, "link")],
        table=table.astype(dict.fromkeys(table.columns[2:], float)),
    )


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
    if (drawn := len(pool.subsample(share, seed, 0).frame)) <= FEW_SAMPLES:
        raise DataError(
            f"A subsample of {count(len(pool), 'sample')} holds only {drawn}, too few to show what is "
            f"stable. Resampling needs about {round((FEW_SAMPLES + 1) / share)} samples or more."
        )
    work = partial(_once, pool, find, share, seed)
    task_bytes = _BYTES_PER_CELL * pool.data.frame.size + more_bytes
    found = run_tasks(work, range(resamples), executor, progress, "resample", task_bytes=task_bytes)
    return {each: times / resamples for each, times in Counter(x for run in found for x in run).items()}


def _once(
    pool: Pool, find: Finder[Found], share: float, seed: int, number: int, progress: Progress
) -> list[Found]:
    sample = pool.subsample(share, seed, number)
    return [] if pool.is_flat(sample) else list(find(sample, progress))


def _genes(pool: Pool, selector: Selector, size: int, sample: Dataset, progress: Progress) -> list[str]:
    return cut(selector(sample, str(pool.target), pool.target_type, progress), size)


def _edges(
    pool: Pool, options: dict[str, Any], sample: Dataset, progress: Progress
) -> list[tuple[str, str, bool]]:
    """Each link with its ends sorted and False, and each arrow from tail to head with True."""
    graph = pc(sample, target=pool.target, target_type=pool.target_type, progress=progress, **options)
    progress.check()
    edges = graph.edges[["source", "target", "kind"]].to_numpy().tolist()
    links = [(min(a, b), max(a, b), False) for a, b, _ in edges]
    arrows = [(a, b, True) for a, b, kind in edges if kind == "directed"]
    return links + arrows + [_CUT_SHORT] * (not graph.complete)


def _meaning(resamples: int, noun: str) -> str:
    return (
        f"Support is the share of {count(resamples, 'subsample')}, each with two thirds of the samples, "
        f"that find the {noun}. It shows how steady a finding is, not the chance that it is true."
    )
