"""Comparing methods without a truth: how well do their genes predict the target in unseen samples?"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mbcore.association.survival import concordance_by_sample
from mbcore.core.compute import Floats
from mbcore.core.errors import DataError
from mbcore.core.execution import Workers
from mbcore.core.journal import run_kept
from mbcore.core.methods.blankets import SIZE
from mbcore.core.methods.declaration import Parameter
from mbcore.core.notes import Caveat, Note, Unfinished
from mbcore.core.progress import Progress
from mbcore.core.result import Result
from mbcore.core.text import count
from mbcore.data.dataset import Dataset
from mbcore.data.design import Untestable
from mbcore.data.encoding import read_variables
from mbcore.data.targets import Survival, Target, as_target
from mbcore.evaluation.sampling import SEED, Pool, pool_of
from mbcore.evaluation.selection import DEFAULT_METHODS, Methods, Selector, cut, label, selectors
from mbcore.evaluation.summaries import intervals, paired_p

BASELINE = "No genes"
FOLDS = Parameter("folds", "Folds", "Each part is held out once.", 5, int, limits=(2, 10))
FEWEST_SAMPLES = 20
_EXPLAINED = "variance explained"  # negative for a model that is worse than the mean
MOST_FITTED = 2000  # a support vector machine takes quadratic time, and cannot be cancelled


@dataclass(frozen=True, kw_only=True, eq=False)
class Prediction(Result):
    """Methods scored by prediction, from `cross_validate`.

    Attributes
    ----------
    table : DataFrame
        method, fold, sample, unit and score: one row for each method and held-out sample. Samples of one
        unit, such as a patient, are held out together and count once in intervals and tests.
    genes : DataFrame
        method, fold and gene: what was chosen from each training split.
    measure : str
        What the mean score is.
    complete : bool
        False if the work was interrupted.
    """

    table: pd.DataFrame
    genes: pd.DataFrame
    measure: str
    complete: bool

    def _by_unit(self) -> pd.DataFrame:
        return self.table.groupby(["method", "unit"], sort=False)["score"].mean().reset_index()

    def summary(self) -> pd.DataFrame:
        """method, mean, low, high (a 95% interval), samples and genes (how many a fold); best first."""
        limits = -np.inf if self.measure == _EXPLAINED else 0, 100
        means = intervals(self._by_unit(), ["method"], "score", limits).rename(columns={"runs": "samples"})
        folds = self.table.groupby("method")["fold"].nunique()
        means["genes"] = means["method"].map(self.genes["method"].value_counts() / folds).fillna(0.0)
        return means.sort_values(["mean", "genes"], ascending=[False, True], kind="stable", ignore_index=True)

    @property
    def verdict(self) -> str:
        means = self.summary().set_index("method")
        if len(means) < 2:
            return "No fold has finished."
        best, *others = means.index.drop(BASELINE)
        scores = self._by_unit().pivot(index="unit", columns="method", values="score")

        def beats(other: str, level: float) -> bool:
            gaps = scores[best] - scores[other]
            return bool(gaps.mean() > 0 and paired_p(gaps, "t") < level)

        ours, guess = (round(means["mean"][each]) for each in (best, BASELINE))
        figures = f"{ours}% {self.measure}, against {guess}% with no genes"
        if not beats(BASELINE, 0.05 / (1 + len(others))):  # the best of several is ahead by luck more often
            return (
                f"No method's genes predict {self.target} clearly better than guessing (at best: {figures})."
            )
        sentence = (
            f"The genes that {label(best)} picks predict {self.target} best in held-out samples ({figures})."
        )
        if others:
            gap = "clearly behind" if beats(others[0], 0.05) else "too close to call"
            sentence += f" {label(others[0])} ({means['mean'][others[0]]:.0f}%) is {gap}."
        return sentence


def cross_validate(
    data: Dataset | pd.DataFrame,
    target: str | Target,
    methods: Methods = DEFAULT_METHODS,
    *,
    size: int = SIZE.default,
    folds: int = FOLDS.default,
    seed: int = 0,
    watch: Callable[[Prediction], None] | None = None,
    executor: Workers = None,
    progress: Progress | None = None,
    **options: Any,
) -> Prediction:
    """How well each method's genes predict the target, with the genes chosen inside each training split.

    Parameters
    ----------
    data : Dataset or DataFrame
    target : str or Target
    size : int
        How many genes a ranker keeps.
    folds : int
        Pairs, and an individual's samples, stay in one fold.
    methods, seed, watch, executor, progress, **options
        As in `compare`.

    Returns
    -------
    Prediction

    Raises
    ------
    DataError
        With fewer than 20 samples, or if no method can run.

    Examples
    --------
    >>> import mbcore
    >>> scores = cross_validate(mbcore.example("ecoli70", n=100), "lacZ", ["iamb"])
    >>> scores.summary()["method"].tolist()
    ['iamb', 'No genes']
    """
    chosen, unused = selectors(methods, options)
    size, folds, seed = SIZE.check(size), FOLDS.check(folds), SEED.check(seed)
    pool = pool_of(data, target)
    outcome = as_target(pool.source, target)
    if len(pool) < FEWEST_SAMPLES:
        raise DataError(
            f"{count(len(pool), 'sample')} are too few to hold some out; {FEWEST_SAMPLES} are needed."
        )
    fold_of = pool.folds(folds, seed)
    tasks = [(fold, method) for fold in range(folds) for method in (BASELINE, *chosen)]
    parameters = {"methods": methods, "size": size, "folds": folds, "seed": seed}
    caveat = Caveat(
        "Genes that predict well need not be causes: any gene that tracks a cause predicts about as well."
    )

    def gathered(done: dict[tuple[int, str], Any], halt: str = "") -> Prediction:
        whole = {fold for fold in range(folds) if all((fold, each) in done for each in (BASELINE, *chosen))}
        refusals = {method: output for (_, method), output in done.items() if isinstance(output, str)}
        kept: list[Any] = [
            (*task, *output) for task, output in done.items() if task[0] in whole and task[1] not in refusals
        ]
        if len(refusals) == len(chosen):
            raise DataError(next(iter(refusals.values())))
        scores = [
            (method, fold, sample, pool.design.units[sample], score)
            for fold, method, _, each in kept
            for sample, score in zip(np.flatnonzero(fold_of == fold), each, strict=True)
        ]
        picks = [(method, fold, gene) for fold, method, genes, _ in kept for gene in genes]
        notes = [
            *pool.notes,
            *unused,
            caveat,
            *(Note(f"{label(each)} could not run: {why}") for each, why in refusals.items()),
        ]
        if len(whole) < folds:
            notes.append(Unfinished(f"Only {len(whole)} of {folds} folds finished. {halt}".strip()))
        return Prediction(
            method="cross-validate",
            **pool.basis,
            parameters=parameters | options,
            notes=notes,
            table=pd.DataFrame(scores, columns=["method", "fold", "sample", "unit", "score"]).astype(
                {"score": float}
            ),
            genes=pd.DataFrame(picks, columns=["method", "fold", "gene"]),
            measure=_measure(outcome, pool.source),
            complete=len(whole) == folds,
        )

    work = partial(_fold, pool, outcome, fold_of, chosen, size)
    done = run_kept(
        work, tasks, executor, progress, "fit", None, watch and (lambda part: watch(gathered(part)))
    )
    return gathered(done, done.halt)


def _measure(target: Target, data: Dataset) -> str:
    if isinstance(target, Survival):
        return "of pairs in the right order"  # the C-index
    return "classed correctly" if target.read(data).dtype == "category" else _EXPLAINED


def held_out_scores(pool: Pool, target: Target, genes: list[str], held_out: np.ndarray) -> Floats:
    """A score for each held-out sample whose mean is the percentage classed correctly, R² or C-index.

    The model is an RBF support vector machine on `genes`. With none, it is the commonest class or the mean.
    """
    from sklearn.dummy import DummyClassifier, DummyRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC, SVR

    fitted = np.flatnonzero(~held_out)
    fitted = np.sort(np.random.default_rng(0).permutation(fitted)[:MOST_FITTED])
    variables = read_variables(replace(pool.source, genes=genes, candidates=[]), target)
    order, row = np.searchsorted(variables.rows, pool.rows), variables.target_row
    terms = [variables.terms(variables.position[gene]) for gene in variables.genes]
    features = np.vstack([np.empty((0, len(pool))), *terms]).T[order]
    is_class = variables.levels[row] > 0
    truth = pd.factorize(variables.values[row, order])[0] if is_class else variables.terms(row)[0, order]
    if isinstance(target, Survival):  # the held-out follow-up must not shape the training residuals
        truth[~held_out] = target.read(pool.take(np.flatnonzero(~held_out)))
    if not is_class:
        truth = (truth - truth[fitted].mean()) / (truth[fitted].std() or truth.std())
    if features.size and np.ptp(truth[fitted]):
        model = make_pipeline(StandardScaler(), SVC() if is_class else SVR())
    else:
        model = DummyClassifier() if is_class else DummyRegressor()
    guess = model.fit(features[fitted], truth[fitted]).predict(features[held_out])
    if is_class:
        return 100.0 * (guess == truth[held_out])
    if isinstance(target, Survival):
        return 100 * concordance_by_sample(guess, target.follow_up(pool.source).take(pool.rows[held_out]))
    # Measured against each sample's own error without genes, so that this baseline is 0 with no spread.
    return 100 * (truth[held_out] ** 2 - (guess - truth[held_out]) ** 2) / truth.var()


def _fold(
    pool: Pool,
    target: Target,
    fold_of: np.ndarray,
    chosen: dict[str, Selector],
    size: int,
    task: tuple[int, str],
    progress: Progress,
) -> tuple[list[str], Floats] | str:
    """The genes chosen without this fold and their scores on it, or the method's refusal."""
    fold, method = task
    training, genes = pool.take(np.flatnonzero(fold_of != fold)), []
    try:
        if method != BASELINE:
            with suppress(Untestable):
                genes = cut(chosen[method](training, target, progress, whole=True), size)
        return genes, held_out_scores(pool, target, genes, fold_of == fold)
    except DataError as refusal:
        return str(refusal)
