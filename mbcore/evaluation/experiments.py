"""The experiment runner: methods against a known truth, over sample sizes, on the same samples."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from math import nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.execution import Workers
from mbcore.core.journal import Place, journal_of, run_kept
from mbcore.core.methods.declaration import Parameter
from mbcore.core.progress import Progress
from mbcore.core.text import count
from mbcore.data.dataset import Dataset, as_dataset
from mbcore.data.variables import FEW_SAMPLES
from mbcore.evaluation.comparison import MEASURES, Comparison
from mbcore.evaluation.metrics import accuracy, mean_rank
from mbcore.evaluation.sampling import SEED, in_standard_order, rows_with, settle_type
from mbcore.evaluation.selection import (
    DEFAULT_METHODS,
    RANKING,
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


class Task(NamedTuple):
    true_genes: list[str]
    target_type: str
    rows: np.ndarray  # the samples that have this target


def compare(
    data: Dataset | pd.DataFrame,
    targets: Targets = None,
    methods: Methods = DEFAULT_METHODS,
    sizes: Iterable[int] | None = None,
    *,
    repeats: int = REPEATS.default,
    seed: int = 0,
    replace: bool = False,
    target_type: str | None = None,
    journal: Place = None,
    watch: Callable[[Comparison], None] | None = None,
    executor: Workers = None,
    progress: Progress | None = None,
    **options: Any,
) -> Comparison:
    """Score `methods` on `repeats` draws of each of `sizes` from `data`, for each of `targets`.

    The true genes come from `data.truth`, or `targets` maps each target to its own. A ranking is cut at
    their number. `methods` may map a name to your own function of (dataset, target) that returns a list,
    best first, or a set. `options` such as `alpha` go to the methods that take them. `watch` gets the
    results so far; a cancel or Ctrl-C returns them, and a `journal` file lets the same call carry on.
    """
    dataset, chosen = as_dataset(data), selectors(methods, options)
    repeats, seed = REPEATS.check(repeats), SEED.check(seed)
    true_genes, notes = true_genes_of(dataset, targets)
    dataset = in_standard_order(dataset, *true_genes)
    questions = {
        name: Task(genes, settle_type(dataset, name, target_type), rows_with(dataset, name))
        for name, genes in true_genes.items()
    }
    available = min(len(each.rows) for each in questions.values())
    sizes = _sizes(sizes, available, replace, notes)
    runs = [
        Run(repeat, size, target, method)
        for repeat in range(repeats)
        for size in sizes
        for target in questions
        for method in chosen
        if replace or not repeat or size < len(questions[target].rows)  # all the samples are one draw
    ]
    named = methods if isinstance(methods, Mapping) else list(chosen)
    parameters: dict[str, Any] = {"targets": true_genes, "methods": named}
    parameters |= {"sizes": sizes, "repeats": repeats, "seed": seed, "replace": replace}
    if any(each.method in RANKING for each in chosen.values()):
        notes.append(
            "Rankers (dashed lines) are told how many true genes there are; the other methods must find out."
        )

    def gathered(done: dict[Run, Any]) -> Comparison:
        table, problems = _tabulate(done, len(chosen))
        cut_short = [] if len(done) == len(runs) else [f"Only {len(done):,} of {len(runs):,} runs finished."]
        return Comparison(
            method="compare",
            target=None,
            parameters=parameters | {"target_type": target_type, **options},
            samples=available,
            notes=[*notes, *problems, *cut_short],
            table=table,
            complete=not cut_short,
        )

    book = journal_of(journal, dataset, true_genes, seed, replace, target_type, sorted(options.items()))
    work = partial(_score, dataset, questions, chosen, seed, replace)
    done = run_kept(
        work, runs, executor, progress, "run", book, watch and (lambda part: watch(gathered(part)))
    )
    if len(done) == len(runs) and all(isinstance(output, str) for output in done.values()):
        raise DataError(done[runs[-1]])
    return gathered(done)


def _sizes(sizes: Iterable[int] | None, available: int, replace: bool, notes: list[str]) -> list[int]:
    if available <= FEW_SAMPLES:
        raise DataError(f"Methods cannot be compared on {count(available, 'sample')}. Use larger data.")
    asked = sorted({int(SAMPLES.check(size)) for size in (SIZES if sizes is None else sizes)})
    if not asked:
        raise DataError("Choose at least one sample size.")
    if replace:
        return asked
    if asked[-1] > available / 2:
        notes.append(
            f"The data has {count(available, 'sample')}, so no draw is larger. Draws near that size "
            "overlap, which makes their intervals too narrow."
        )
    return sorted({min(size, available) for size in asked})


def _score(
    data: Dataset,
    questions: dict[str, Task],
    chosen: dict[str, Selector],
    seed: int,
    replace: bool,
    run: Run,
    progress: Progress,
) -> list[float] | str:
    """The `MEASURES` of one run, or the method's refusal."""
    true, target_type, rows = questions[run.target]
    random = np.random.default_rng([seed, zlib.crc32(run.target.encode()), run.samples, run.repeat])
    sample = data.take(np.sort(random.choice(rows, run.samples, replace=replace)))
    try:
        genes = chosen[run.method](sample, run.target, target_type, progress)
    except DataError as refusal:
        return str(refusal)
    progress.check()
    found = cut(genes, len(true))
    hits = 100 * len(set(found) & set(true))
    rank = nan if isinstance(genes, set) else mean_rank(genes, true)
    return [accuracy(found, true), hits / len(true), hits / len(found) if found else nan, rank, len(found)]


def _tabulate(done: dict[Run, Any], methods: int) -> tuple[pd.DataFrame, list[str]]:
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
        f"{label(method)} could not run on {count(times[method], 'draw')}: {reason}"
        for method, reason in refusals.items()
    ]
    return pd.DataFrame(rows, columns=[*Run._fields, *MEASURES]).astype(
        dict.fromkeys(MEASURES, float)
    ), problems
