"""The numbers that every method starts from."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from mbcore.core.compute import Floats, Ints
from mbcore.core.errors import DataError
from mbcore.core.memory import LARGE_TABLE
from mbcore.core.notes import DataNote, Note
from mbcore.core.result import FEW_SAMPLES, Basis
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.data.design import Design, indicators
from mbcore.data.numeric import few_whole_numbers, recode
from mbcore.data.scale import CODES, guess_scale
from mbcore.data.targets import MOST_CLASSES, Target


@dataclass(frozen=True, eq=False)
class Variables:
    """Made by `encode`. A sample here may be the average of an individual's repeats."""

    names: list[str]  # sorted
    values: Floats  # variables × samples: finite, no row constant, and the numbers adjusted for the design
    levels: Ints  # 0 for a number; k for a category coded 0 to k − 1
    outcome: Target | None
    design: Design
    dataset: Dataset
    rows: Ints  # each sample's position in the dataset
    used: int  # how many of the dataset's samples went into these
    equivalents: list[list[str]]  # groups that carry the same information, such as x and 0.5x
    notes: list[Note]
    wider: "Variables | None" = None  # all the variables, if `among` kept only some

    @property
    def whole(self) -> "Variables":
        return self.wider or self

    @property
    def limit(self) -> dict[str, list[str]]:
        """The argument that reproduces `among`, for a result's parameters."""
        return {"among": self.genes} if self.wider else {}

    @property
    def samples(self) -> int:
        return self.values.shape[1]

    @property
    def few(self) -> bool:
        """Whether the samples are too few to tell a direct link from an indirect one."""
        return self.design.effective_samples <= FEW_SAMPLES

    @property
    def basis(self) -> Basis:
        lost = self.used - self.design.effective_samples
        return Basis(outcome=self.outcome, samples=self.used, samples_lost=lost)

    @cached_property
    def position(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    @cached_property
    def target(self) -> int | None:
        """The target's row."""
        return self.names.index(self.outcome.name) if self.outcome else None

    @property
    def target_row(self) -> int:
        """`target`, for the methods that cannot do without one."""
        if self.target is None:
            raise DataError("This method needs a target. Name the column to explain.")
        return self.target

    @property
    def genes(self) -> list[str]:
        """Every name but the target's."""
        return self.names[: self.target_row] + self.names[self.target_row + 1 :]

    def terms(self, row: int) -> Floats:
        """A variable as centred, adjusted rows for a regression: itself, or all its classes but the first."""
        values = self.values[row]
        return self.design.residuals(indicators(values)[1:] if self.levels[row] else values[None])

    def contrasts(self, row: int) -> Floats:
        """Orthonormal rows that span a variable's `terms`."""
        terms = self.terms(row)
        return self.design.span(terms) if self.levels[row] else terms / np.linalg.norm(terms)

    def shown(self, row: int) -> pd.Series:
        """A variable by sample name, with a category's own labels. A gap shows as what it was filled with."""
        name, values = self.names[row], self.values[row]
        if self.levels[row]:
            given = self.outcome.read(self.dataset) if self.outcome and row == self.target else None
            column = self.dataset.frame[name] if given is None else given
            labels = column.iloc[self.rows].groupby(values).first()
            values = pd.Categorical(labels.loc[values]).remove_unused_categories()
        return pd.Series(values, self.dataset.frame.index[self.rows], name=name)

    def without_copies(self) -> "Variables":
        """One variable of each equivalent group: the target if it is among them, else the first."""
        if not self.equivalents:
            return self
        keep = np.ones(len(self.names), bool)
        for group in self.equivalents:
            rows = [self.position[name] for name in group]
            keep[rows] = False
            keep[self.target if self.target in rows else rows[0]] = True
        return self.only(keep)

    def only(self, keep: np.ndarray) -> "Variables":
        """The variables that this mask marks, which include the target."""
        groups = ([name for name in group if keep[self.position[name]]] for group in self.equivalents)
        return replace(
            self,
            names=list(compress(self.names, keep)),
            values=self.values[keep],
            levels=self.levels[keep],
            equivalents=[group for group in groups if len(group) > 1],
        )

    def among(self, genes: Iterable[str] | None) -> "Variables":
        """The target and these genes, by name or original id. None is all of them."""
        if genes is None:
            return self
        given = [genes] if isinstance(genes, str) else list(dict.fromkeys(map(str, genes)))
        names = [name if name in self.position else self.dataset.symbols.get(name, name) for name in given]
        absent = [name for name in names if name not in self.position]
        keep = np.zeros(len(self.names), bool)
        keep[[self.position.get(name, self.target_row) for name in names]] = keep[self.target_row] = True
        if keep.sum() < 2:
            raise DataError(
                f"None of the {count(len(given), 'candidate')} given is a gene that can be used. "
                f"Name them as the table does, such as {listing(self.genes[:3])}."
            )
        note = f"The search was limited to {keep.sum() - 1:,} of the {len(self.genes):,} genes."
        if absent:
            note += f" Not in the table, or set aside: {listing(absent)}."
        return replace(self.only(keep), wider=self, notes=[*self.notes, DataNote(note)])

    def standard_order(self) -> Ints:
        """An order of the samples that looks random but depends only on their contents.

        Rounding and every random choice then stay the same when the table's rows are shuffled.
        """
        random = np.random.default_rng(0)
        weights = random.standard_normal(len(self.names))
        keys = np.where(self.levels, 0, weights) @ self.values
        for row in np.flatnonzero(self.levels):
            codes = self.values[row].astype(int)
            keys += (
                weights[row] * np.bincount(codes)[codes]
            )  # a level's size, unlike its code, has no spelling
        return np.argsort(keys, kind="stable")[random.permutation(len(keys))]

    def in_standard_order(self) -> "Variables":
        order = self.whole.standard_order()
        is_done = self.values.size > LARGE_TABLE and (order == np.arange(len(order))).all()
        return self if is_done else self._in_order(order)

    def _in_order(self, order: Ints) -> "Variables":
        values = self.values.take(order, axis=1)
        recode(values, np.flatnonzero(self.levels))
        return replace(
            self,
            values=values,
            design=self.design.take(order),
            rows=self.rows[order],
            wider=self.wider and self.wider._in_order(order),
        )

    def as_categories(self) -> "Variables":
        """Every variable as a category, however it was typed."""
        numbers = np.flatnonzero(self.levels == 0)
        if not numbers.size:
            return self
        values, levels = self.values.copy(), self.levels.copy()
        levels[numbers] = recode(values, numbers)
        return replace(self, values=values, levels=levels)

    def is_discrete(self) -> bool:
        """Whether every variable is a category or a few whole numbers, and nothing is adjusted for."""
        most = min(MOST_CLASSES, self.samples // 2)
        numbers = np.flatnonzero(self.levels == 0)
        if not self.design.is_plain or not few_whole_numbers(self.values, numbers, most):
            return False
        # Sparse counts take few values too, but far apart.
        are_close = not numbers.size or np.median(np.ptp(self.values, axis=1)[numbers]) < MOST_CLASSES
        return bool(are_close) or guess_scale(self.dataset) == CODES
