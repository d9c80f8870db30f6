"""Seeded draws of samples that do not depend on the order of the table's rows or columns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mbcore.core.compute import Ints
from mbcore.core.methods.declaration import Parameter
from mbcore.data.dataset import Dataset, as_dataset
from mbcore.data.variables import encode, is_class

SEED = Parameter("seed", "Seed", "Another seed draws other samples.", 0, int, limits=(0, 2**32))


@dataclass(frozen=True, eq=False)
class Pool:
    """The samples that have a target, in standard order."""

    data: Dataset
    target: str | None
    target_type: str | None  # settled on all the samples, since a draw might suggest the other
    classes: Ints  # all zero unless the target is a class
    notes: list[str]

    def __len__(self) -> int:
        return len(self.classes)

    def subsample(self, share: float, seed: int, number: int) -> Dataset:
        """This share of the samples of each class, without replacement."""
        random = np.random.default_rng([seed, number])
        groups = (np.flatnonzero(self.classes == each) for each in np.unique(self.classes))
        drawn = [random.permutation(rows)[: max(1, round(share * len(rows)))] for rows in groups]
        return self.data.take(np.sort(np.concatenate(drawn)))

    def folds(self, folds: int, seed: int) -> Ints:
        """A fold for each sample, with every class spread evenly over the folds."""
        shuffled = np.random.default_rng(seed).permutation(len(self))
        return np.argsort(shuffled[np.argsort(self.classes[shuffled], kind="stable")]) % folds

    def is_flat(self, sample: Dataset) -> bool:
        """Whether the target lost all its variation in this draw."""
        return self.target is not None and sample.column(self.target).nunique() < 2


def pool_of(data: Dataset | pd.DataFrame, target: str | None, target_type: str | None) -> Pool:
    """Refuses what any method would refuse of this data and target."""
    notes = encode(data, target, target_type).notes
    dataset = as_dataset(data)
    if target is None:
        dataset = in_standard_order(dataset)
        return Pool(dataset, None, None, np.zeros(len(dataset.frame), np.int64), notes)
    target = dataset.resolve(target)
    dataset = in_standard_order(dataset.take(rows_with(dataset, target)), target)
    target_type = settle_type(dataset, target, target_type)
    labels = dataset.column(target) if target_type == "class" else np.zeros(len(dataset.frame))
    return Pool(dataset, target, target_type, pd.factorize(labels)[0], notes)


def rows_with(dataset: Dataset, target: str) -> Ints:
    """The positions of the samples that have a value for the target."""
    column = dataset.column(target)
    return np.flatnonzero(column.notna() & ~column.isin([np.inf, -np.inf]))


def settle_type(dataset: Dataset, target: str, target_type: str | None) -> str:
    return target_type or ("class" if is_class(dataset.column(target)) else "continuous")


def in_standard_order(dataset: Dataset, *targets: str) -> Dataset:
    """Rows sorted by their values, taking the columns by name until no two rows tie."""
    samples = len(dataset.frame)
    places = np.zeros(samples, np.int64)
    for name in sorted({*dataset.genes, *dataset.candidates, *targets}):
        column = dataset.column(name)
        codes = pd.factorize(column if column.dtype.kind in "fiub" else column.astype(str), sort=True)[0]
        distinct, places = np.unique(places * (samples + 1) + codes + 1, return_inverse=True)
        if len(distinct) == samples:
            break
    return dataset.take(np.argsort(places, kind="stable"))
