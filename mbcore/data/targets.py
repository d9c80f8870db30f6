"""What is to be explained: which column it is, what kind of outcome, and how it is coded."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from mbcore.core.compute import Ints
from mbcore.core.errors import DataError
from mbcore.core.notes import DataNote, Note
from mbcore.core.text import listing
from mbcore.data.dataset import Dataset
from mbcore.data.design import Untestable
from mbcore.data.numeric import few_whole_numbers, is_number

MOST_CLASSES = 10
SMALLEST_CLASS = 3


@dataclass(frozen=True)
class Target(ABC):
    """An outcome. The methods see only what `read` gives, so a new kind of outcome is one subclass."""

    name: str

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that it is made of. None of them competes with the genes."""
        return (self.name,)

    def resolved(self, data: Dataset) -> Self:
        """With its columns named as the table spells them."""
        return replace(self, name=data.resolve(self.name))

    @abstractmethod
    def read(self, data: Dataset) -> pd.Series:
        """A value for each sample: categorical for classes, otherwise floats. Gaps are NaN."""

    def strata(self, data: Dataset) -> Ints:
        """The groups of samples of which every fold and subsample should hold its share."""
        return np.zeros(len(data.frame), np.int64)

    def review(self, values: pd.Series) -> list[Note]:
        """Refuse known values from which nothing can be learned, and point out weak spots."""
        if values.empty or (values == values.iloc[0]).all():
            what = "no values" if values.empty else "the same value in every sample"
            raise Untestable(f"The target {self.name} has {what}. Choose a target that varies.")
        return []


@dataclass(frozen=True)
class Quantity(Target):
    """A target that is a number, such as a gene's expression or a growth rate.

    Parameters
    ----------
    name : str
        The column. A bare name means a quantity unless its values look like classes.

    Examples
    --------
    >>> import mbcore
    >>> frame = mbcore.example("ecoli70", n=50).frame.assign(dose=[0, 1, 2, 4, 8] * 10)
    >>> mbcore.rank(frame, Quantity("dose")).outcome
    Quantity(name='dose')
    """

    def read(self, data: Dataset) -> pd.Series:
        column = data.column(self.name)
        try:
            values = column.to_numpy(float, na_value=np.nan)
        except (TypeError, ValueError):
            raise DataError(
                f"The target {self.name} holds text, so it can only be treated as a class."
            ) from None
        return pd.Series(np.where(np.isfinite(values), values, np.nan), column.index, name=self.name)


@dataclass(frozen=True)
class Classes(Target):
    """A target whose values are labels with no order, such as tumour and normal.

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
        column = data.column(self.name)
        if column.dtype.kind == "f":
            column = column.where(np.isfinite(column))
        return column.astype("category")

    def strata(self, data: Dataset) -> Ints:
        return pd.factorize(self.read(data))[0]

    def review(self, values: pd.Series) -> list[Note]:
        labels, sizes = values.cat.categories, np.bincount(values.cat.codes)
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


KINDS: dict[str, type[Classes | Quantity]] = {"class": Classes, "continuous": Quantity}


def as_target(data: Dataset, target: str | Target) -> Target:
    """A bare name becomes the kind of target that its values suggest."""
    if isinstance(target, Target):
        return target.resolved(data)
    name = data.resolve(target)
    return Classes(name) if is_class(data.column(name)) else Quantity(name)


def is_class(column: pd.Series) -> bool:
    """Whether a column holds classes by default: text, booleans or at most ten distinct whole numbers."""
    if not is_number((column.infer_objects() if column.dtype == object else column).dtype):
        return True
    values = column.to_numpy(float, na_value=np.nan)
    return few_whole_numbers(values[np.isfinite(values)][None], np.zeros(1, np.int64), MOST_CLASSES)
