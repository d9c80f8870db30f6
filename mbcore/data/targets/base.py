"""What every kind of target provides, and the simplest kind."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from mbcore.core.compute import Ints
from mbcore.core.errors import DataError
from mbcore.core.notes import DataNote, Note
from mbcore.core.text import count
from mbcore.data.dataset import Dataset
from mbcore.data.design import Untestable


@dataclass(frozen=True)
class Target(ABC):
    """An outcome. The methods see only what `read` gives, so a new kind of outcome is one subclass."""

    name: str
    comes_last: ClassVar[bool] = False  # whether it happens after the genes are measured, so causes none
    by_mean: ClassVar[bool] = False  # whether only the mean of `read` says anything, and its spread does not

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that it is made of. None of them competes with the genes."""
        return (self.name,)

    @property
    def title(self) -> str:
        """What to call it in a sentence."""
        return self.name

    def resolved(self, data: Dataset) -> Self:
        """With its columns named as the table spells them."""
        return replace(self, name=data.resolve(self.name))

    @abstractmethod
    def read(self, data: Dataset) -> pd.Series:
        """A value for each sample: categorical for classes, otherwise floats. Gaps are NaN."""

    def shown(self, data: Dataset) -> pd.Series:
        """`read` as a chart should show it."""
        return self.read(data)

    def remarks(self, data: Dataset) -> list[Note]:
        """How it was read, and which samples `read` leaves out."""
        return without_value(pd.isna(self.read(data).array), self.name)

    def strata(self, data: Dataset) -> Ints:
        """The groups of samples of which every fold and subsample should hold its share."""
        return np.zeros(len(data.frame), np.int64)

    def review(self, values: pd.Series) -> list[Note]:
        """Refuse known values from which nothing can be learned, and point out weak spots."""
        numbers = values.array.codes if isinstance(values.array, pd.Categorical) else values.to_numpy()
        if values.empty or (numbers == numbers[0]).all():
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
        if column.dtype == float and column.name == self.name and not np.isinf(values).any():
            return column
        return pd.Series(np.where(np.isfinite(values), values, np.nan), column.index, name=self.name)


def without_value(missing: np.ndarray, name: str) -> list[Note]:
    if not missing.any():
        return []
    return [DataNote(f"Left out {count(int(missing.sum()), 'sample')} with no value for {name}.")]
