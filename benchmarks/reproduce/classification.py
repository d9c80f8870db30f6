"""Strobl and Visweswaran's Tables 1 and S2 to S4: an SVM on each ranker's top genes."""

from functools import partial
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import sklearn
from sklearn.svm import SVC

import mbcore
from benchmarks.reproduce.publishing import DATA, Setup, p_value, publish
from mbcore.core.progress import Progress
from mbcore.evaluation.sampling import Pool, pool_of
from mbcore.evaluation.selection import label
from mbcore.evaluation.summaries import paired_p

TOPS = (10, 20, 30)
COSTS = (0.01, 0.1, 1, 10, 100)
EPSILONS = {"exccd": (0.01, 0.001, 0.0001), "excd": (None,), "incd": (None,)}
SPLITS = 20
PUBLISHED = Path(__file__).with_name("published_accuracy.csv")  # the means of Tables S2 to S4


def classification(setup: Setup) -> None:
    published = pd.read_csv(PUBLISHED, index_col=["set", "top"], encoding="utf-8")
    tables = {}
    for name in published.index.unique("set"):
        frame = pd.read_csv(
            DATA / "expression" / "table_s1" / f"{name.lower()}.csv.gz", index_col=0, dtype={0: str}
        )
        work = partial(_split, pool_of(frame, mbcore.Classes("class")))
        tasks = list(product(range(setup.repeats or SPLITS), EPSILONS))
        runs = setup.rows(f"classification-{name}", work, tasks, ["method", "top", "accuracy"])
        tables[name] = runs.pivot_table("accuracy", "top", "method")
    ours = pd.concat(tables, names=["set"])

    rows = {}
    for top, (source, table) in product(TOPS, {"paper": published, "ours": ours}.items()):
        scores = table.xs(top, level="top")
        ranks = scores.rank(axis=1, ascending=False)
        row = {label(each): f"{ranks[each].mean():.2f} ({scores[each].mean():.1f}%)" for each in scores}
        for a, b in combinations(scores, 2):
            row[f"p, {label(a)} and {label(b)}"] = p_value(paired_p(scores[a] - scores[b]))
        rows[top, source] = row
    publish("classification", pd.DataFrame(rows).T.rename_axis(["Top", "From"]))
    cells = (ours.map("{:.0f}".format) + published.map(" ({:.0f})".format)).unstack("top").swaplevel(axis=1)
    cells = cells.sort_index(axis=1).rename_axis("Set")
    publish("classification-sets", cells.set_axis([f"{label(each)} {top}" for top, each in cells], axis=1))
    gaps = (ours - published).stack()
    agreement = {
        "Mean, ours − paper": gaps.mean(),
        "Mean absolute gap": gaps.abs().mean(),
        "Largest": gaps.abs().max(),
    }
    publish("classification-gaps", pd.DataFrame({len(gaps): agreement}).T.round(1).rename_axis("Cells"))


def _split(pool: Pool, task: tuple[int, str], progress: Progress) -> list[list[object]]:
    """Train on half, with C and ε tuned by 5-fold cross-validation inside that half."""
    split, method = task
    half = pool.folds(2, seed=split)
    training, test = np.flatnonzero(half == 0), np.flatnonzero(half == 1)
    folds = pool.design.take(training).folds(5, pool.strata[training], seed=split)
    epsilons = EPSILONS[method]

    def leaders(rows: np.ndarray, epsilon: float | None) -> np.ndarray:
        """The top genes of these rows, in every sample, standardised by these rows."""
        ranking = mbcore.rank(pool.take(rows), "class", method, epsilon=epsilon, progress=progress)
        values = pool.source.frame[ranking.table["gene"].head(max(TOPS))].to_numpy(float)[pool.rows]
        return (values - values[rows].mean(axis=0)) / values[rows].std(axis=0)

    def correct(values: np.ndarray, top: int, cost: float, fitted: np.ndarray, held_out: np.ndarray) -> int:
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            model = SVC(C=cost, kernel="linear").fit(values[fitted, :top], pool.strata[fitted])
            return int((model.predict(values[held_out, :top]) == pool.strata[held_out]).sum())

    validated = np.zeros((len(TOPS), len(epsilons), len(COSTS)))
    for fold, (place, epsilon) in product(range(5), enumerate(epsilons)):
        fitted, held_out = training[folds != fold], training[folds == fold]
        values = leaders(fitted, epsilon)
        validated[:, place] += [
            [correct(values, top, cost, fitted, held_out) for cost in COSTS] for top in TOPS
        ]
    best = [np.unravel_index(scores.argmax(), scores.shape) for scores in validated]
    values = {place: leaders(training, epsilons[place]) for place in {place for place, _ in best}}
    return [
        [method, top, 100 * correct(values[place], top, COSTS[cost], training, test) / len(test)]
        for top, (place, cost) in zip(TOPS, best, strict=True)
    ]
