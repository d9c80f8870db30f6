"""A finished panel's model, and how another cohort's values are brought to its scale without any label."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from mbcore.core.compute import Floats
from mbcore.core.errors import DataError
from mbcore.core.notes import Caveat, DataNote, Note
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.data.numeric import is_number
from mbcore.data.targets.labels import labelled
from mbcore.genes.catalogue import UNKNOWN
from mbcore.genes.names import annotation

CAP = 3  # standard deviations; one wild value would otherwise outvote the rest of the panel
_FEWEST_TO_RESCALE = 8  # samples
_SAME_LEVEL = 0.5  # standard deviations between the typical gene's means in two cohorts of one platform
_SAME_LEVEL_OF_FEW = 1.5
_SAME_SPREAD = 1.5  # the most that its standard deviations differ by


@dataclass(frozen=True, eq=False)
class LockedModel:
    """Predictions are `intercepts + coefficients @ z`, with z each term's capped standard score."""

    terms: pd.DataFrame  # gene, level (for a category's indicator, else ""), symbol, id, mean, sd
    intercepts: Floats
    coefficients: Floats  # outputs × terms
    training: Floats  # terms × samples
    landmarks: pd.DataFrame  # mean and sd of many genes, by name, which tell the platform
    labels: list[str]  # the classes, if there are any
    target_symbol: str  # if the target is a known gene
    prepared: bool  # whether the training data went through `prepare`

    def apply(self, other: Dataset) -> tuple[Floats, list[str], list[Note]]:
        """Outputs × samples, the genes that are missing, and notes."""
        values = self._values(other)
        present = np.isfinite(values).sum(axis=1) > 0
        missing = list(dict.fromkeys(self.terms["gene"][~present]))
        if not present.any():
            raise DataError(
                f"None of the panel's genes ({listing(missing)}) is in {other.name}, whose genes are named "
                f"like {listing(other.genes[:3])}. Give both cohorts their gene symbols."
            )
        notes = self._gaps(values[present], missing, other.name)
        if again := self.repeats(other):
            flattered = f"The panel was built on {again:,} of these very samples, so the score flatters it."
            notes.append(Caveat(flattered))
        numbers = np.flatnonzero(present & (self.terms["level"] == ""))
        if numbers.size and not self._same_scale(other):
            if len(other.frame) < _FEWEST_TO_RESCALE:
                raise DataError(
                    f"The values of {other.name} are on another scale than the panel's. At least "
                    f"{_FEWEST_TO_RESCALE} samples are needed to match the two."
                )
            for term in numbers:
                values[term] = _matched(values[term], self.training[term])
            rescaled = (
                f"{other.name} is on another scale, so each gene was matched to its first cohort by rank, "
                "without using the target. That assumes a similar mix of samples in both."
            )
            notes.append(DataNote(rescaled))
        scores = (values - self.terms[["mean"]].to_numpy()) / self.terms[["sd"]].to_numpy()
        return (
            self.intercepts[:, None] + self.coefficients @ np.nan_to_num(scores).clip(-CAP, CAP),
            missing,
            notes,
        )

    def _values(self, other: Dataset) -> Floats:
        """Terms × samples, with NaN for whatever was not measured."""
        values = np.full((len(self.terms), len(other.frame)), np.nan)
        for row, term in enumerate(self.terms.itertuples()):
            probe = getattr(term, "id", term.gene)  # a saved panel need not have this column
            name = column_named(other, term.gene, term.symbol) or column_named(other, probe, "")
            if name is None:
                continue
            column = (other.frame if name in other.frame else other.untouched)[name]
            if term.level:
                values[row] = np.where(column.isna(), np.nan, labelled(column) == term.level)
            elif is_number(column.infer_objects().dtype):
                values[row] = column.to_numpy(float, na_value=np.nan)
        return np.where(np.isfinite(values), values, np.nan)

    def _same_scale(self, other: Dataset) -> bool:
        """Judged on many genes, so that a cohort of tumours alone is not taken for a new platform."""
        shared = other.frame[self.landmarks.index.intersection(other.frame.columns)].select_dtypes("number")
        if shared.empty:
            return False
        known, shared = self.landmarks.loc[shared.columns], shared.where(np.isfinite(shared))
        distance = ((shared.mean() - known["mean"]).abs() / known["sd"]).median()
        if len(shared) < _FEWEST_TO_RESCALE:  # so few may all be of one kind
            return bool(distance < _SAME_LEVEL_OF_FEW)
        ratio = (shared.std() / known["sd"]).median()
        return bool(distance < _SAME_LEVEL and 1 / _SAME_SPREAD < ratio < _SAME_SPREAD)

    def _gaps(self, measured: Floats, missing: list[str], cohort: str) -> list[Note]:
        notes: list[Note] = []
        if missing:
            notes.append(
                Caveat(
                    f"{cohort} lacks {len(missing)} of the panel's {self.terms['gene'].nunique()} genes: "
                    f"{listing(missing, most=20)}. The others keep their weights."
                )
            )
        if gaps := int(np.isnan(measured).sum()):
            notes.append(DataNote(f"Took {count(gaps, 'missing value')} to be average."))
        return notes

    def repeats(self, other: Dataset) -> int:
        """How many of its samples built the panel, by their values: names such as s1 recur by chance."""
        values = self._values(other)
        present = np.isfinite(values).any(axis=1)
        seen = {sample.tobytes() for sample in self.training[present].T.astype(np.float32)}
        if len(seen) < self.training.shape[1] or present.sum() < 2:  # the values do not tell samples apart
            return 0
        return sum(sample.tobytes() in seen for sample in values[present].T.astype(np.float32))


def column_named(other: Dataset, name: str, symbol: str) -> str | None:
    """By the same name or id, or else by a symbol, which the cohort may spell as an id or a synonym."""
    known, spellings = annotation(other), [name, other.symbols.get(name)]
    if symbol:
        spellings += [known.names[place] for place in known.find([symbol, name]) if place != UNKNOWN]
    return next((each for each in spellings if each in other.frame or each in other.untouched), None)


def _matched(values: Floats, training: Floats) -> Floats:
    """Each value becomes the training value of the same rank. A gene that never varies says nothing."""
    known, matched = np.isfinite(values), np.full(len(values), np.nan)
    if np.ptp(values[known]):
        matched[known] = np.quantile(training, (scipy.stats.rankdata(values[known]) - 0.5) / known.sum())
    return matched
