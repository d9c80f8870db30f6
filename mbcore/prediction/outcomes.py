"""What a panel predicts: how each kind of outcome is coded for fitting, calibrated and scored.

Predictions are outputs × samples. There is one output, or one for each of three or more classes.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from mbcore.core.compute import Floats, Ints
from mbcore.data.cox import Cox
from mbcore.data.design import Design
from mbcore.data.targets.survival import FollowUp
from mbcore.prediction.scores import Score, concordance_score, explained_score

AUC, C_INDEX, R2 = "AUC", "C-index", "R²"
CHANCE = {AUC: 0.5, C_INDEX: 0.5, R2: 0.0}
_LEAST_SLOPE = 0.01  # a sum that failed on held-out samples is flattened, but never turned upside down


@dataclass(frozen=True, eq=False)
class Outcome(ABC):
    values: Floats  # for each sample: its class's number, its value, or its follow-up time
    design: Design

    measure: ClassVar[str]

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Ints) -> Self:
        return replace(self, values=self.values[rows], design=self.design.take(rows))

    @property
    def strata(self) -> Ints:
        return np.zeros(len(self), np.int64)

    @property
    @abstractmethod
    def outputs(self) -> list[str]:
        """What each row of predictions is."""

    @abstractmethod
    def coded(self) -> Floats:
        """A row for each output, less what the design of these samples alone explains."""

    @abstractmethod
    def calibration(self, sums: Floats) -> tuple[Floats, Floats]:
        """For each output, the intercept and slope that turn held-out weighted sums into predictions."""

    @abstractmethod
    def score(self, predictions: Floats, folds: Ints) -> Score:
        """Only predictions of one fold, which share a model, are compared with each other."""

    @abstractmethod
    def observed(self) -> dict[str, Any]:
        """Columns for a table of the samples."""


@dataclass(frozen=True, eq=False)
class ClassOutcome(Outcome):
    """Predictions are log odds."""

    labels: list[str]

    measure = AUC

    @property
    def strata(self) -> Ints:
        return pd.factorize(self.values)[0]

    @property
    def outputs(self) -> list[str]:
        return self.labels[1:] if len(self.labels) == 2 else self.labels

    @property
    def flags(self) -> np.ndarray:
        return self.values == np.arange(len(self.labels))[-len(self.outputs) :, None]

    def coded(self) -> Floats:
        return standardised(self.design.residuals(self.flags.astype(float)))

    def calibration(self, sums: Floats) -> tuple[Floats, Floats]:
        from sklearn.linear_model import LogisticRegression

        intercepts = np.log((self.flags.sum(axis=1) + 0.5) / ((~self.flags).sum(axis=1) + 0.5))
        slopes = np.full(len(sums), _LEAST_SLOPE)
        for output, (flags, row) in enumerate(zip(self.flags, sums, strict=True)):
            if flags.any() and not flags.all():
                fit = LogisticRegression().fit(row[:, None] / spreads(row), flags)
                if fit.coef_[0, 0] > _LEAST_SLOPE:
                    intercepts[output], slopes[output] = fit.intercept_[0], fit.coef_[0, 0]
        return intercepts, slopes / spreads(sums)

    def score(self, predictions: Floats, folds: Ints) -> Score:
        """A member of a class is an event at the moment at which all the others are censored."""
        orders = [FollowUp(np.zeros(len(self)), flags) for flags in self.flags]
        return concordance_score(predictions, orders, folds, self.design.units)

    def observed(self) -> dict[str, Any]:
        return {"observed": np.array(self.labels, object)[self.values.astype(int)]}


@dataclass(frozen=True, eq=False)
class QuantityOutcome(Outcome):
    """Predictions are in the target's own units."""

    measure = R2

    @property
    def outputs(self) -> list[str]:
        return ["predicted"]

    @property
    def adjusted(self) -> Floats:
        return self.design.residuals(self.values[None])[0] + self.values.mean()

    def coded(self) -> Floats:
        return self.design.residuals(self.values[None])

    def calibration(self, sums: Floats) -> tuple[Floats, Floats]:
        coded = self.coded()
        slopes = np.maximum(np.mean(coded * sums, axis=1) / spreads(sums), _LEAST_SLOPE * coded.std())
        return np.array([self.values.mean()]), slopes / spreads(sums)

    def score(self, predictions: Floats, folds: Ints) -> Score:
        return explained_score(predictions[0], self.adjusted, self.design.units)

    def observed(self) -> dict[str, Any]:
        return {"observed": self.adjusted}


@dataclass(frozen=True, eq=False)
class SurvivalOutcome(Outcome):
    """Predictions are log hazards, relative to an average sample's."""

    events: np.ndarray

    measure = C_INDEX

    def take(self, rows: Ints) -> Self:
        return replace(super().take(rows), events=self.events[rows])

    @property
    def strata(self) -> Ints:
        return self.events.astype(np.int64)

    @property
    def outputs(self) -> list[str]:
        return ["risk"]

    def coded(self) -> Floats:
        """Martingale residuals, whose product with a gene is Cox's score for it."""
        return self.design.residuals((self.events - self._cox().expected)[None])

    def calibration(self, sums: Floats) -> tuple[Floats, Floats]:
        slopes = self._cox().fit(sums)[0] if np.ptp(sums) else np.zeros(1)
        return np.zeros(1), np.maximum(slopes, _LEAST_SLOPE / spreads(sums))

    def score(self, predictions: Floats, folds: Ints) -> Score:
        return concordance_score(predictions, [FollowUp(self.values, self.events)], folds, self.design.units)

    def observed(self) -> dict[str, Any]:
        return {"time": self.values, "event": self.events}

    def _cox(self) -> Cox:
        return Cox(self.values, self.events, self.design)


def readable(predictions: Floats, measure: str, labels: list[str]) -> dict[str, Any]:
    """Columns for a table: `predicted`, and with many classes the `probability` of that one."""
    if measure != AUC:
        return {"predicted": predictions[0]}
    chances = expit(predictions)
    if len(labels) == 2:
        return {"predicted": chances[0]}
    likeliest = np.array(labels, object)[predictions.argmax(axis=0)]
    return {"predicted": likeliest, "probability": chances.max(axis=0) / chances.sum(axis=0)}


def spreads(rows: Floats) -> Floats:
    """Each row's standard deviation, or 1 where it has none to divide by."""
    deviations = rows.std(axis=-1)
    return np.where(deviations > 1e-12 * np.abs(rows).max(axis=-1), deviations, 1)


def standardised(rows: Floats) -> Floats:
    return (rows - rows.mean(axis=1, keepdims=True)) / spreads(rows)[:, None]
