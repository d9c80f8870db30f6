"""The numbers that every method starts from, and the one policy for awkward columns.

Samples without a target are left out. Identifiers, constant and mostly missing columns are set aside.
Other gaps take the column's median, or its commonest category. Columns are sorted by name, so that
their order in the table never changes a result.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from mbcore.core.compute import Floats, Ints
from mbcore.core.errors import DataError
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset, as_dataset
from mbcore.data.equivalents import equivalent_rows
from mbcore.data.numeric import as_rows, codes_of, few_whole_numbers, fill_gaps, is_number, recode, survey

MOST_CLASSES = 10
MOST_MISSING = 0.5
FEWEST_SAMPLES = 4
FEW_SAMPLES = 8  # up to here only a marginal ranking is honest
TARGET_TYPES = ("class", "continuous")


@dataclass(frozen=True, eq=False)
class Variables:
    names: list[str]  # sorted
    values: Floats  # variables × samples: finite, and no row is constant
    levels: Ints  # 0 for a number; k for a category coded 0 to k − 1
    target: int | None  # its row
    equivalents: list[list[str]]  # groups that carry the same information, such as x and 0.5x
    notes: list[str]

    @property
    def samples(self) -> int:
        return self.values.shape[1]

    @cached_property
    def position(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    @property
    def target_row(self) -> int:
        """`target`, for the methods that cannot do without one."""
        if self.target is None:
            raise DataError("This method needs a target. Name the column to explain.")
        return self.target

    def without_copies(self) -> "Variables":
        """One variable of each equivalent group: the target if it is among them, else the first."""
        if not self.equivalents:
            return self
        target = None if self.target is None else self.names[self.target]
        keep = np.ones(len(self.names), bool)
        for group in self.equivalents:
            keep[[self.position[name] for name in group]] = False
            keep[self.position[target if target in group else group[0]]] = True
        return self.only(keep)

    def only(self, keep: np.ndarray) -> "Variables":
        """The variables that this mask marks, which include the target."""
        names = list(compress(self.names, keep))
        row = None if self.target is None else names.index(self.names[self.target])
        return replace(self, names=names, values=self.values[keep], levels=self.levels[keep], target=row)

    def reordered(self, order: Ints) -> "Variables":
        """What `encode` would give for the same samples in this order."""
        values = self.values.take(order, axis=1)
        recode(values, np.flatnonzero(self.levels))
        return replace(self, values=values)

    def as_categories(self) -> "Variables":
        """Every variable as a category, however it was typed."""
        numbers = np.flatnonzero(self.levels == 0)
        if not numbers.size:
            return self
        values, levels = self.values.copy(), self.levels.copy()
        levels[numbers] = recode(values, numbers)
        return replace(self, values=values, levels=levels)

    def is_discrete(self) -> bool:
        """Whether every variable is a category, or a few whole numbers such as genotype codes."""
        most = min(MOST_CLASSES, self.samples // 2)
        return few_whole_numbers(self.values, np.flatnonzero(self.levels == 0), most)


def encode(
    data: Dataset | pd.DataFrame, target: str | None = None, target_type: str | None = None
) -> Variables:
    """The genes, the added candidates and the target of `data`, ready for a method."""
    dataset = as_dataset(data)
    notes = [] if dataset is data else list(dataset.notes)
    if target is not None:
        target = dataset.resolve(target)
    names = sorted(
        dict.fromkeys([*dataset.genes, *dataset.candidates, *([] if target is None else [target])])
    )
    values, is_category = as_rows(dataset.frame, names, skip=target)
    if target is not None:
        row = names.index(target)
        values[row], is_category[row] = _target(dataset.column(target), target_type, notes)
        known = np.isfinite(values[row])
        if not known.all():
            notes.append(f"Left out {count(int((~known).sum()), 'sample')} with no value for {target}.")
            values = values.compress(known, axis=1)
    samples = values.shape[1]
    if samples < FEWEST_SAMPLES:
        raise DataError(f"Only {count(samples, 'sample')} can be used; at least {FEWEST_SAMPLES} are needed.")

    gaps, varies = survey(values, is_category)
    sparse = gaps > MOST_MISSING * samples
    for row in np.flatnonzero((gaps > 0) & ~sparse).tolist():
        fill_gaps(values[row], is_category[row])
    levels = np.zeros(len(names), np.int64)
    categories = np.flatnonzero(is_category & ~sparse)
    levels[categories] = recode(values, categories)
    reasons = {
        "missing in most samples": sparse,
        "with one value in every sample": ~varies & ~sparse,
        "with a different label for every sample": varies & (levels == samples - gaps) & ~sparse,
    }
    for reason, rows in reasons.items():
        if rows.any():
            found = list(compress(names, rows))
            notes.append(f"Set aside {count(len(found), 'column')} {reason}: {listing(found)}.")
    keep = ~np.any(list(reasons.values()), axis=0)
    if filled := int(gaps[keep].sum()):
        notes.append(
            f"Filled {count(filled, 'missing value')} in {count(int((gaps[keep] > 0).sum()), 'column')} "
            "with the column's median or commonest category."
        )
    if not keep.all():
        names, values, levels = list(compress(names, keep)), values[keep], levels[keep]
    if len(names) < 2:
        raise DataError(" ".join(["At least two columns that vary between samples are needed.", *notes]))

    equivalents = [[names[row] for row in group] for group in equivalent_rows(values)]
    if equivalents and samples > FEW_SAMPLES:
        groups = listing(" = ".join(group[:6]) + " = …" * (len(group) > 6) for group in equivalents)
        notes.append(f"These columns are equivalent, so the data cannot tell them apart: {groups}.")
    row_of_target = None if target is None else names.index(target)
    return Variables(names, values, levels, row_of_target, equivalents, notes)


def is_class(column: pd.Series) -> bool:
    """Whether a target is a class by default: text, booleans or at most ten distinct whole numbers."""
    if not is_number((column.infer_objects() if column.dtype == object else column).dtype):
        return True
    values = column.to_numpy(float, na_value=np.nan)
    return few_whole_numbers(values[np.isfinite(values)][None], np.zeros(1, np.int64), MOST_CLASSES)


def _target(column: pd.Series, target_type: str | None, notes: list[str]) -> tuple[Floats, bool]:
    """The target's values with NaN for gaps, and whether they are class codes."""
    name = column.name
    if target_type not in (None, *TARGET_TYPES):
        raise DataError(f"target_type cannot be {target_type!r}. Use 'class' or 'continuous'.")
    as_class = is_class(column) if target_type is None else target_type == "class"
    try:
        numeric = is_number(column.dtype) or not as_class
        values = column.to_numpy(float, na_value=np.nan) if numeric else codes_of(column.array)
    except (TypeError, ValueError):
        raise DataError(f"The target {name} holds text, so it can only be treated as a class.") from None
    values = values if numeric else np.where(values < 0, np.nan, values)
    kinds, sizes = np.unique(values[np.isfinite(values)], return_counts=True)
    if len(sizes) < 2:
        what = "the same value in every sample" if len(sizes) else "no values"
        raise DataError(f"The target {name} has {what}. Choose a target that varies.")
    if as_class and sizes.max() == 1:
        advice = "Treat it as continuous" if numeric else "Choose a column that groups the samples"
        raise DataError(f"The target {name} differs in every sample, like an identifier. {advice}.")
    if as_class and sizes.min() < 3:
        tiny = listing(column.iloc[(values == kind).argmax()] for kind in kinds[sizes < 3])
        notes.append(f"These classes of {name} have only one or two samples, too few to learn from: {tiny}.")
    return values, as_class
