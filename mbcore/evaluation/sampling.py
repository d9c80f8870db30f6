"""Seeded draws of samples that follow the design, and not the order of the table's rows or columns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mbcore.core.compute import Ints
from mbcore.core.methods.declaration import Parameter
from mbcore.core.notes import Note
from mbcore.core.result import Basis
from mbcore.data.dataset import Dataset
from mbcore.data.design import Design
from mbcore.data.encoding import encode, read_variables
from mbcore.data.targets import Target

SEED = Parameter("seed", "Seed", "Another seed draws other samples.", 0, int, limits=(0, 2**32))


@dataclass(frozen=True, eq=False)
class Pool:
    """The samples that have a target, in standard order."""

    source: Dataset
    rows: Ints  # their positions in it
    target: Target | None  # settled on all the samples, since a draw might suggest another kind
    design: Design
    strata: Ints
    basis: Basis
    notes: list[Note]

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, places: Ints | slice = slice(None)) -> Dataset:
        return self.source.take(self.rows[places])

    def subsample(self, share: float, seed: int, number: int) -> Dataset:
        return self.take(self.design.subsample(share, self.strata, np.random.default_rng([seed, number])))

    def folds(self, folds: int, seed: int) -> Ints:
        return self.design.folds(folds, self.strata, seed)


def pool_of(data: Dataset | pd.DataFrame, target: str | Target | None) -> Pool:
    """Refuses what any method would refuse of this data and target."""
    variables = encode(data, target)
    dataset, outcome = variables.dataset, variables.outcome
    every_sample = read_variables(dataset, outcome) if dataset.design else variables
    order = every_sample.standard_order()
    rows = every_sample.rows[order]
    strata = pd.factorize(outcome.strata(dataset)[rows])[0] if outcome else np.zeros_like(rows)
    return Pool(
        dataset, rows, outcome, every_sample.design.take(order), strata, variables.basis, variables.notes
    )
