"""Targets made of labels: every class, some classes against others, or classes in order."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from mbcore.core.compute import Ints
from mbcore.core.errors import DataError
from mbcore.core.notes import DataNote, Note
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.data.design import Untestable
from mbcore.data.numeric import is_number
from mbcore.data.targets.base import Target, without_value
from mbcore.data.targets.labels import as_labels, categories, labelled, labels_in

SMALLEST_CLASS = 3
REST = "the rest"


@dataclass(frozen=True)
class Classes(Target):
    """A target whose values are labels with no order, such as tumour and normal.

    A class of one or two samples is left out, if two other classes are more than twice as large.

    Parameters
    ----------
    name : str
        The column. A bare name means classes if it holds text, booleans or at most ten whole numbers.

    Examples
    --------
    >>> import mbcore
    >>> frame = mbcore.example("ecoli70", n=60).frame.assign(cluster=[*range(12)] * 5)
    >>> mbcore.rank(frame, Classes("cluster")).outcome
    Classes(name='cluster')
    """

    def read(self, data: Dataset) -> pd.Series:
        column = categories(data.column(self.name))
        codes, labels = column.array.codes, column.dtype.categories  # `.cat` would make a Series each time
        sizes = np.bincount(codes + 1, minlength=len(labels) + 1)[1:]
        if len(sizes) <= 2:
            return column
        tiny = (sizes < SMALLEST_CLASS) & (2 * sizes < np.sort(sizes)[-2])
        return column.cat.set_categories(labels[~tiny]) if tiny.any() else column

    def remarks(self, data: Dataset) -> list[Note]:
        return _left_out(self, data, "in classes too small to learn from")

    def strata(self, data: Dataset) -> Ints:
        return pd.factorize(self.read(data))[0]

    def review(self, values: pd.Series) -> list[Note]:
        labels, sizes = values.dtype.categories, np.bincount(values.array.codes)
        notes = super().review(values)
        if sizes.max() == 1:
            advice = "Treat it as continuous" if is_number(labels.dtype) else "Choose one that groups them"
            raise Untestable(f"The target {self.name} differs in every sample, like an identifier. {advice}.")
        if (tiny := np.flatnonzero((sizes > 0) & (sizes < SMALLEST_CLASS))).size:
            notes.append(
                DataNote(
                    f"These classes of {self.name} have only one or two samples, too few to learn from: "
                    f"{listing(labels[tiny])}."
                )
            )
        return notes


@dataclass(frozen=True)
class Contrast(Classes):
    """Some classes against others. A positive effect means higher in `classes`.

    Parameters
    ----------
    name : str
        The column.
    classes : label or list of labels
        The classes of interest, which are pooled.
    against : label or list of labels, optional
        The classes to compare them with; samples of any other are left out. By default, all the rest.

    Raises
    ------
    DataError
        If a side is empty, or a class is on both sides. When it is used, if the column lacks a class.

    Examples
    --------
    >>> import mbcore
    >>> mbcore.rank(mbcore.example("alarm", n=200), Contrast("BP", "LOW")).outcome.title
    'BP (LOW against the rest)'
    """

    classes: Any
    against: Any = None
    # Set once the labels were found in the whole table, since a subsample may lack a rare one.
    checked: bool = field(default=False, repr=False, compare=False, kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "classes", as_labels(self.classes))
        if self.against is not None:
            object.__setattr__(self, "against", as_labels(self.against))
        if () in (self.classes, self.against):
            raise DataError(f"Choose at least one class of {self.name} for each side of the comparison.")
        if both := [label for label in self.against or () if label in self.classes]:
            raise DataError(f"{listing(both)} cannot be on both sides of the comparison.")

    @property
    def sides(self) -> tuple[str, str]:
        """The names of the reference, and of the classes of interest."""
        chosen = " + ".join(self.classes)
        if self.against:
            return " + ".join(self.against), chosen
        return "the others" if chosen == REST else REST, chosen

    @property
    def title(self) -> str:
        return f"{self.name} ({self.sides[1]} against {self.sides[0]})"

    def resolved(self, data: Dataset) -> Self:
        if not self.checked:
            _require_labels(data, self.name, [*self.classes, *(self.against or ())])
        return replace(super().resolved(data), checked=True)

    def read(self, data: Dataset) -> pd.Series:
        labels = labelled(data.column(self.name))
        reference = labels.isin(self.against) if self.against else labels.notna()
        codes = np.select([labels.isin(self.classes), reference], [1, 0], -1)
        return pd.Series(pd.Categorical.from_codes(codes, pd.Index(self.sides)), labels.index, name=self.name)

    def remarks(self, data: Dataset) -> list[Note]:
        return _left_out(self, data, "on neither side of the comparison")


@dataclass(frozen=True)
class Ordered(Target):
    """Classes in order, such as stages, grades or doses. They count as equal steps: 0, 1, 2 and so on.

    Parameters
    ----------
    name : str
        The column.
    levels : list of labels
        The classes, lowest first. Samples of any other are left out.

    Raises
    ------
    DataError
        With fewer than two levels. When it is used, if a level seems to be misspelt.

    Examples
    --------
    >>> import mbcore
    >>> pressure = Ordered("BP", ["LOW", "NORMAL", "HIGH"])
    >>> sorted(mbcore.blanket(mbcore.example("alarm", n=500), pressure).members)
    ['CO', 'TPR']
    """

    levels: Any
    checked: bool = field(default=False, repr=False, compare=False, kw_only=True)  # as in `Contrast`

    def __post_init__(self) -> None:
        object.__setattr__(self, "levels", as_labels(self.levels))
        if len(self.levels) < 2:
            raise DataError(f"List at least two classes of {self.name}, lowest first.")

    def resolved(self, data: Dataset) -> Self:
        # A level that this cohort lacks is no slip, provided that every sample has its place.
        if not self.checked and not set(labels_in(data.column(self.name))) <= set(self.levels):
            _require_labels(data, self.name, self.levels)
        return replace(super().resolved(data), checked=True)

    def read(self, data: Dataset) -> pd.Series:
        steps = self.shown(data).cat.codes
        return steps.where(steps >= 0).astype(float).rename(self.name)

    def shown(self, data: Dataset) -> pd.Series:
        labels, levels = labelled(data.column(self.name)), pd.Index(self.levels)
        classes = pd.Categorical.from_codes(levels.get_indexer(labels), levels, ordered=True)
        return pd.Series(classes, labels.index, name=self.name)

    def remarks(self, data: Dataset) -> list[Note]:
        order = DataNote(f"{self.name} rises in equal steps: {' < '.join(self.levels)}.")
        return [order, *_left_out(self, data, "with no place in that order")]

    def strata(self, data: Dataset) -> Ints:
        return pd.factorize(self.read(data))[0]


def _require_labels(data: Dataset, name: str, wanted: list[str]) -> None:
    present = labels_in(data.column(name))
    if absent := [label for label in wanted if label not in present]:
        raise DataError(
            f"No sample has {listing(map(repr, absent))} as its {name}. "
            f"The classes are {listing(map(repr, present), most=12)}."
        )


def _left_out(target: Target, data: Dataset, why: str) -> list[Note]:
    unused = pd.isna(target.read(data).array)
    if not unused.any():
        return []
    labels = labelled(data.column(target.name))[unused]
    notes = without_value(pd.isna(labels.array), target.name)
    sizes = labels.value_counts().sort_index()
    if len(sizes):
        named = listing(f"{label} ({size:,})" for label, size in sizes.items())
        notes.append(DataNote(f"Left out {count(int(sizes.sum()), 'sample')} {why}: {named}."))
    return notes
