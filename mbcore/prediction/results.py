"""A panel, and its test in another cohort."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mbcore.core.compute import Floats, Ints
from mbcore.core.errors import DataError
from mbcore.core.notes import DataNote, Note
from mbcore.core.result import Result
from mbcore.core.text import count, listing
from mbcore.data import sparse
from mbcore.data.dataset import Dataset, as_dataset
from mbcore.data.design import Design
from mbcore.data.preparation import prepare
from mbcore.data.preparation.covariates import without_depth
from mbcore.data.targets import Classes, Contrast, Ordered, Quantity, Survival, Target, as_target
from mbcore.data.targets.labels import labelled, labels_in
from mbcore.prediction.locked import LockedModel, column_named
from mbcore.prediction.outcomes import (
    AUC,
    C_INDEX,
    CHANCE,
    R2,
    ClassOutcome,
    Outcome,
    QuantityOutcome,
    SurvivalOutcome,
    readable,
)

_FEWEST_TO_SCORE = 4  # samples


@dataclass(frozen=True, kw_only=True, eq=False)
class Scored(Result):
    """How well samples were predicted by a model that had not seen them.

    Attributes
    ----------
    measure : str
        "AUC" for classes, "C-index" for survival, otherwise "R²".
    score, low, high : float
        The measure, which is 1 at best, and its 95% interval.
    predictions : DataFrame
        A row for each sample: what was observed, and what was `predicted`, as in `Panel.predict`.
    classes : list of str
        The classes, if there are any. Of two, predictions are the probability of the second.
    """

    measure: str
    score: float
    low: float
    high: float
    predictions: pd.DataFrame
    classes: list[str]

    @property
    def chance(self) -> float:
        """The score of guessing."""
        return CHANCE[self.measure]

    @property
    def beats_chance(self) -> bool:
        return self.low > self.chance


@dataclass(frozen=True, kw_only=True, eq=False)
class Validation(Scored):
    """The result of `Panel.validate`.

    Attributes
    ----------
    cohort : str
        The name of the other data.
    missing : list of str
        The panel's genes that it lacks.
    repeats : int
        How many of its samples built the panel. With any, the test is not independent.
    """

    cohort: str
    missing: list[str]
    repeats: int = 0


@dataclass(frozen=True, kw_only=True, eq=False)
class Panel(Scored):
    """The result of `panel`. Its score comes from nested cross-validation.

    Its `predictions` also give the `fold` that held each sample out, and how many `genes` predicted it.

    Attributes
    ----------
    table : DataFrame
        gene, coefficient (for one standard deviation; with three or more classes, a column for each),
        frequency (the share of folds that chose the gene too), and its mean and sd.
    sizes : DataFrame
        size, score and top_correlated: the held-out score of every size, and of so many top genes.
    top_correlated : float
        The held-out score of as many genes as the panel has, taken simply by their correlation.
    model : LockedModel
        All that `predict` needs.
    """

    table: pd.DataFrame
    sizes: pd.DataFrame
    top_correlated: float
    model: LockedModel

    @property
    def genes(self) -> list[str]:
        return list(dict.fromkeys(self.table["gene"]))

    @property
    def intercepts(self) -> list[float]:
        """One for each column of coefficients."""
        return self.model.intercepts.tolist()

    def predict(self, other: Dataset | pd.DataFrame) -> pd.Series:
        """Apply the locked panel to other samples, which need no target.

        Parameters
        ----------
        other : Dataset or DataFrame
            Genes are matched by name, id or symbol, and a missing one counts as average. A Dataset is
            prepared if the panel's own was. Values on another scale are matched by rank.

        Returns
        -------
        Series
            By sample: the probability of the second of two classes, the likeliest of more, the value of a
            continuous target, or the log of the relative hazard. `attrs["notes"]` names any missing genes.

        Raises
        ------
        DataError
            If none of the genes is there, or the samples are too few to bring to the panel's scale.

        Examples
        --------
        >>> import mbcore
        >>> found = mbcore.panel(mbcore.example("ecoli70", n=100), "lacZ")
        >>> len(found.predict(mbcore.example("ecoli70", n=30, seed=1)))
        30
        """
        cohort = self._cohort(other, self.outcome)
        predictions, _, notes = self.model.apply(cohort)
        column = readable(predictions, self.measure, self.classes)["predicted"]
        series = pd.Series(column, cohort.frame.index, name="predicted")
        series.attrs["notes"] = notes
        return series

    def validate(self, other: Dataset | pd.DataFrame, target: str | Target | None = None) -> Validation:
        """Score the locked panel on another cohort, whose target is used for nothing else.

        Parameters
        ----------
        other : Dataset or DataFrame
            As in `predict`.
        target : str or Target, optional
            The cohort's target, if it goes by another name. If its two classes do too, give a `Contrast`
            that names the one which stands for the second of `classes`.

        Returns
        -------
        Validation

        Raises
        ------
        DataError
            As in `predict`, or if the cohort's target is absent, of another kind, or does not vary.

        Examples
        --------
        >>> import mbcore
        >>> found = mbcore.panel(mbcore.example("ecoli70", n=100), "lacZ")
        >>> found.validate(mbcore.example("ecoli70", n=100, seed=1)).score > 0.8
        True
        """
        asked = self._target_in(as_dataset(other), target)
        cohort = self._cohort(other, asked)
        asked = asked.resolved(cohort)
        predictions, missing, notes = self.model.apply(cohort)
        outcome, rows = self._outcome_in(cohort, asked)
        if left_out := len(cohort.frame) - len(rows):
            notes.append(DataNote(f"Left out {count(left_out, 'sample')} with no usable {asked.name}."))
        predictions = predictions[:, rows]
        if self.measure == R2:
            notes += _correlation(predictions[0], outcome.observed()["observed"])
        score = outcome.score(predictions, np.zeros(len(rows), np.int64))
        low, high = score.interval()
        return Validation(
            method=self.method,
            outcome=asked,
            parameters=self.parameters,
            samples=len(rows),
            notes=notes,
            measure=self.measure,
            score=score.value,
            low=low,
            high=high,
            predictions=sample_table(cohort.frame.index[rows], outcome, predictions, self.classes),
            classes=self.classes,
            cohort=cohort.name,
            missing=missing,
            repeats=self.model.repeats(cohort),
        )

    def _cohort(self, other: Dataset | pd.DataFrame, target: Target | None) -> Dataset:
        cohort = as_dataset(other)
        if not len(cohort.frame):
            raise DataError(f"There are no samples in {cohort.name}.")
        if cohort is not other or not self.model.prepared or is_prepared(cohort):
            return cohort
        has_target = target and cohort.frame.columns.isin(target.columns).sum() == len(target.columns)
        genes = None
        if sparse.sparse_names(cohort.frame):  # too large to keep whole, and every cell needs a prediction
            own = set(self.model.terms.filter(["gene", "symbol", "id"]).to_numpy().flat) - {""}
            room = max(0, sparse.MOST_DENSE // len(cohort.frame) - len(own))
            genes = [*sorted(own), *self.model.landmarks.index[:room]]
        return prepare(cohort, target if has_target else None, filter=False, genes=genes)

    def _target_in(self, cohort: Dataset, target: str | Target | None) -> Target:
        own = self.outcome
        if isinstance(target, Target):
            return target
        if isinstance(own, Survival) and target is None:
            same_words = set(own.event_value) & set(labels_in(cohort.column(own.event)))
            return own if same_words else replace(own, event_value=None)
        if own is None or isinstance(own, Survival):
            return as_target(cohort, str(target))
        name = target or column_named(cohort, own.name, self.model.target_symbol) or own.name
        return replace(own, name=cohort.resolve(name))

    def _outcome_in(self, cohort: Dataset, target: Target) -> tuple[Outcome, Ints]:
        """Of the samples that have one, and their positions."""
        design = without_depth(cohort).design or Design.independent(len(cohort.frame))
        outcome: Outcome
        if self.measure == C_INDEX and isinstance(target, Survival):
            time, events = target.follow_up(cohort)
            outcome = SurvivalOutcome(time, design, events)
            varies = events[np.isfinite(time)].any()
        elif self.measure == AUC and isinstance(target, Classes):
            outcome = ClassOutcome(self._class_numbers(cohort, target), design, self.classes)
            varies = pd.Series(outcome.values).nunique() > 1
        elif self.measure == R2 and isinstance(target, Quantity | Ordered):
            outcome = QuantityOutcome(target.read(cohort).to_numpy(float), design)
            varies = pd.Series(outcome.values).nunique() > 1
        else:
            kind = {AUC: "classes", C_INDEX: "survival, a time and an event", R2: "a number"}[self.measure]
            raise DataError(f"The panel predicts {kind}, so the target in {cohort.name} must be that too.")
        rows = np.flatnonzero(np.isfinite(outcome.values))
        if not varies or len(rows) < _FEWEST_TO_SCORE:
            raise DataError(
                f"A score needs at least {_FEWEST_TO_SCORE} samples that differ in {target.title}, "
                f"and {cohort.name} does not have them."
            )
        return outcome.take(rows), rows

    def _class_numbers(self, cohort: Dataset, target: Classes) -> Floats:
        if isinstance(target, Contrast) and len(self.classes) == 2:
            codes = target.read(cohort).cat.codes
            return codes.where(codes >= 0).to_numpy(float)
        column = cohort.column(target.name)
        exact = {label: place for place, label in enumerate(self.classes)}
        folded = {label.casefold(): place for label, place in exact.items()}
        places = {label: exact.get(label, folded.get(label.casefold())) for label in labels_in(column)}
        if len(places) > 1 and len(set(places.values()) - {None}) < 2:
            raise DataError(
                f"The panel's classes are {listing(self.classes)}, but {target.name} in {cohort.name} holds "
                f"{listing(places)}. Say which class is which."
            )
        return labelled(column).map(places).to_numpy(float, na_value=np.nan)


def is_prepared(data: Dataset) -> bool:
    return any(call.function == "prepare" for call in data.recipe)


def sample_table(names: pd.Index, outcome: Outcome, predictions: Floats, classes: list[str]) -> pd.DataFrame:
    return pd.DataFrame(
        {"sample": names, **outcome.observed(), **readable(predictions, outcome.measure, classes)}
    )


def _correlation(predicted: Floats, observed: Floats) -> list[Note]:
    if not (np.ptp(predicted) and np.ptp(observed)):
        return []
    return [
        Note(
            "R² needs the target in the same units in both cohorts. The correlation of predicted and "
            f"observed, which does not, is {np.corrcoef(predicted, observed)[0, 1]:.2f}."
        )
    ]
