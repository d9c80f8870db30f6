"""The experiment runner: methods against a known truth, over sample sizes, on the same samples."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from math import nan
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.execution import Workers
from mbcore.core.journal import Place, journal_of, run_kept
from mbcore.core.methods.declaration import Parameter
from mbcore.core.notes import Caveat, Note, Unfinished
from mbcore.core.progress import Progress
from mbcore.core.result import FEW_SAMPLES
from mbcore.core.text import count
from mbcore.data.dataset import Dataset, as_dataset
from mbcore.data.targets import Target, as_target
from mbcore.evaluation.comparison import MEASURES, Comparison
from mbcore.evaluation.metrics import accuracy, mean_rank
from mbcore.evaluation.sampling import SEED, Pool, pool_of
from mbcore.evaluation.selection import (
    DEFAULT_METHODS,
    Methods,
    Selector,
    cut,
    label,
    selectors,
)
from mbcore.evaluation.truths import Targets, true_genes_of

SIZES = (50, 100, 200, 500)
POOL = 10_000  # samples of a simulated network to draw from
SAMPLES = Parameter("a sample size", "Samples", "", SIZES[0], int, limits=(FEW_SAMPLES + 1, 1e6))
REPEATS = Parameter(
    "repeats",
    "Repeats",
    "How many times each sample size is drawn afresh. More repeats give narrower intervals.",
    5,
    int,
    limits=(1, 1000),
    steps=(3, 5, 8, 12, 20, 50),
)


class Run(NamedTuple):
    repeat: int
    samples: int
    target: str
    method: str


def compare(
    data: Dataset | pd.DataFrame,
    targets: Targets = None,
    methods: Methods = DEFAULT_METHODS,
    sizes: Iterable[int] | None = None,
    *,
    repeats: int = REPEATS.default,
    seed: int = 0,
    replace: bool = False,
    journal: Place = None,
    watch: Callable[[Comparison], None] | None = None,
    executor: Workers = None,
    progress: Progress | None = None,
    **options: Any,
) -> Comparison:
    """Score methods against a known truth, on draws of several sizes that every method sees.

    Parameters
    ----------
    data : Dataset or DataFrame
    targets : list or mapping, optional
        Their true genes come from `data.truth`, unless this maps each target to its own.
        The default is the data's own target, or else five genes that range from few links to many.
    methods : list or mapping
        A ranking is cut at the number of true genes. A name may map to your own function of
        (dataset, target) that returns a list, best first, or a set.
    sizes : list of int, optional
    repeats : int
        Draws of each size.
    seed : int
    replace : bool
        Whether to draw with replacement.
    journal : path, optional
        Finished runs are written here, and the same call carries on from them.
    watch : callable, optional
        Gets the results so far. A cancel or Ctrl-C returns them.
    executor, progress
        As in `gene_stability`.
    **options
        Such as `alpha`, for the methods that take them.

    Returns
    -------
    Comparison

    Raises
    ------
    DataError
        Without a truth, or if no method can run.

    Examples
    --------
    >>> import mbcore
    >>> len(compare(mbcore.example("asia"), ["smoke"], ["iamb", "incd"], [100], repeats=3).table)
    6
    """
    dataset, (chosen, unused) = as_dataset(data), selectors(methods, options)
    repeats, seed = REPEATS.check(repeats), SEED.check(seed)
    asked, remarks = true_genes_of(dataset, targets)
    notes = [*map(Caveat, remarks), *unused]
    true_genes = {target.name: genes for target, genes in asked.items()}
    pools = {target.name: pool_of(dataset, target) for target in asked}
    available = min(map(len, pools.values()))
    sizes = _sizes(sizes, available, replace, notes)
    runs = [
        Run(repeat, size, target, method)
        for repeat in range(repeats)
        for size in sizes
        for target in pools
        for method in chosen
        if replace or not repeat or size < len(pools[target])  # all the samples are one draw
    ]
    named = methods if isinstance(methods, Mapping) else list(chosen)
    spelled = {
        each.name if each == as_target(dataset, each.name) else each: genes for each, genes in asked.items()
    }
    parameters: dict[str, Any] = {"targets": spelled, "methods": named}
    parameters |= {"sizes": sizes, "repeats": repeats, "seed": seed, "replace": replace}
    if any(each.ranks for each in chosen.values()):
        notes.append(
            Note("Rankers (dashed lines) are told how many true genes there are; the others must find out.")
        )

    def gathered(done: dict[Run, Any], halt: str = "") -> Comparison:
        table, problems = _tabulate(done, len(chosen))
        finished = f"Only {len(done):,} of {len(runs):,} runs finished. {halt}".strip()
        cut_short = [] if len(done) == len(runs) else [Unfinished(finished)]
        return Comparison(
            method="compare",
            parameters=parameters | options,
            samples=available,
            notes=[*notes, *problems, *cut_short],
            table=table,
            complete=not cut_short,
        )

    book = journal_of(journal, dataset, asked, seed, replace, sorted(options.items()))
    work = partial(_score, pools, true_genes, chosen, seed, replace)
    done = run_kept(
        work, runs, executor, progress, "run", book, watch and (lambda part: watch(gathered(part)))
    )
    if len(done) == len(runs) and all(isinstance(output, str) for output in done.values()):
        raise DataError(done[runs[-1]])
    return gathered(done, done.halt)


def _sizes(sizes: Iterable[int] | None, available: int, replace: bool, notes: list[Note]) -> list[int]:
    if available <= FEW_SAMPLES:
        raise DataError(f"Methods cannot be compared on {count(available, 'sample')}. Use larger data.")
    asked = sorted({int(SAMPLES.check(size)) for size in (SIZES if sizes is None else sizes)})
    if not asked:
        raise DataError("Choose at least one sample size.")
    if replace:
        return asked
    if asked[-1] > available / 2:
        notes.append(
            Caveat(
                f"The data has {count(available, 'sample')}, so no draw is larger. Draws near that size "
                "overlap, which makes their intervals too narrow."
            )
        )
    return sorted({min(size, available) for size in asked})


def _score(
    pools: dict[str, Pool],
    true_genes: dict[str, list[str]],
    chosen: dict[str, Selector],
    seed: int,
    replace: bool,
    run: Run,
    progress: Progress,
) -> list[float] | str:
    """The `MEASURES` of one run, or the method's refusal."""
    pool, true = pools[run.target], true_genes[run.target]
    random = np.random.default_rng([seed, zlib.crc32(run.target.encode()), run.samples, run.repeat])
    sample = pool.take(pool.design.draw(run.samples, replace, random))
    try:
        genes = chosen[run.method](sample, cast(Target, pool.target), progress)
    except DataError as refusal:
        return str(refusal)
    progress.check()
    found = cut(genes, len(true))
    hits = 100 * len(set(found) & set(true))
    rank = nan if isinstance(genes, set) else mean_rank(genes, true)
    return [accuracy(found, true), hits / len(true), hits / len(found) if found else nan, rank, len(found)]


def _tabulate(done: dict[Run, Any], methods: int) -> tuple[pd.DataFrame, list[Note]]:
    """The scores on the draws that every method has seen, and a note for each method that refused some."""
    seen = Counter(run[:-1] for run in done)
    rows = [
        (*run, *output)
        for run, output in done.items()
        if seen[run[:-1]] == methods and isinstance(output, list)
    ]
    refusals = {run.method: output for run, output in done.items() if isinstance(output, str)}
    times = Counter(run.method for run, output in done.items() if isinstance(output, str))
    problems = [
        Note(f"{label(method)} could not run on {count(times[method], 'draw')}: {reason}")
        for method, reason in refusals.items()
    ]
    table = pd.DataFrame(rows, columns=[*Run._fields, *MEASURES])
    return table.astype(dict.fromkeys(MEASURES, float)), problems
