"""A table of samples, with everything known about it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mbcore.core.errors import DataError
from mbcore.core.text import listing
from mbcore.data.design import Design
from mbcore.data.sparse import take_rows


class Call(NamedTuple):
    """One call of a public function or of `Dataset.take`, with arguments whose `repr` is Python source."""

    function: str
    arguments: tuple[Any, ...]
    options: dict[str, Any]


class Step(NamedTuple):
    """What one step of `prepare` did."""

    counts: dict[str, int]  # such as {"constant": 12, "barely expressed": 340}
    text: str


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A table of samples, as `read`, `example` and `prepare` return it.

    Attributes
    ----------
    frame : DataFrame
        Samples × variables: genes and sample annotations, with names as text.
        The genes of a large single-cell file are sparse columns until it is prepared.
    genes : list of str
        The expression columns. The others are `annotations`.
    notes : list of str
        What was skipped, merged or assumed, in plain words.
    truth : networkx.DiGraph or None
        The known graph, if there is one.
    steps : dict
        What each step of `prepare` changed, by its keyword.
    """

    frame: pd.DataFrame
    genes: list[str]
    notes: list[str] = field(default_factory=list)
    name: str = "your data"
    target: str | None = None  # a suggestion
    truth: nx.DiGraph | None = None  # truth.graph["partial"] is True if real links may be absent from it
    candidates: list[str] = field(default_factory=list)  # annotations that compete with the genes
    symbols: dict[str, str] = field(default_factory=dict)  # probe or gene id → symbol
    descriptions: dict[str, str] = field(default_factory=dict)  # by id or symbol, from the user's own files
    scale: str | None = None  # what the values are, if known: see `mbcore.data.scale`
    reading: dict[str, Any] = field(default_factory=dict)  # what `read` settled on
    recipe: list[Call] = field(default_factory=list)  # the calls that made this dataset
    # Genes that `prepare` filled in or set aside, as they were before, so that any can be the target.
    untouched: pd.DataFrame = field(default_factory=pd.DataFrame)
    steps: dict[str, Step] = field(default_factory=dict)  # by `prepare`'s keyword, if it changed anything
    adjusted: list[str] = field(default_factory=list)  # covariates whose effect `prepare` removed
    individual: str | None = None  # the annotation that says which samples are of one patient or donor
    design: Design | None = None  # of those two, and of the library sizes of single cells

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {len(self.frame):,} samples, {len(self.genes):,} genes>"

    @property
    def annotations(self) -> list[str]:
        return self.frame.columns.difference(self.genes, sort=False).tolist()

    def resolve(self, name: object) -> str:
        """The column that `name` means: itself, the symbol that replaced this id, or one of its `aliases`."""
        for spelling in (str(name), self.symbols.get(str(name))):
            if spelling and (spelling in self.frame.columns or spelling in self.untouched.columns):
                return spelling
        columns = dict.fromkeys([*self.frame.columns, *self.untouched.columns])
        spellings = [(column, column) for column in columns] + [
            (spelling, column)
            for id, symbol in self.symbols.items()
            for spelling, column in ((symbol, id), (id, symbol))
            if column in columns
        ]
        meant = {
            column: None
            for spelling, column in spellings
            if str(name) in spelling and str(name) in (spelling, *aliases(spelling))
        }
        if len(meant) == 1:
            return next(iter(meant))
        if meant:
            raise DataError(f"{name!r} may mean {listing(meant)}. Choose one of them.")
        folded = {column.casefold(): column for column in self.frame.columns}
        close = [folded[match] for match in get_close_matches(str(name).casefold(), folded)]
        hint = f"Close names: {listing(close)}." if close else f"The columns are {listing(self.frame)}."
        if "reduce" in self.steps:
            hint += " Only some genes of this large table were kept. To keep a target, name it in prepare."
        raise DataError(f"There is no column named {name!r}. {hint}")

    def column(self, name: str) -> pd.Series:
        """A column as a target must be: with its gaps, and whether or not it was set aside."""
        name = self.resolve(name)
        if name in self.adjusted:
            raise DataError(
                f"The genes are adjusted for {name}, which removes every link to it. "
                "Stop adjusting for it, or choose another target."
            )
        if name == self.individual:
            raise DataError(f"{name} says which samples belong together. Choose another target.")
        return self.untouched[name] if name in self.untouched.columns else self.frame[name]

    def take(self, rows: ArrayLike) -> "Dataset":
        """The samples at these positions, or those that this mask marks."""
        rows = np.arange(len(self.frame))[np.asarray(rows) if np.size(rows) else slice(0)]
        untouched = self.untouched.iloc[rows] if self.untouched.size else self.untouched
        return replace(
            self,
            frame=take_rows(self.frame, rows),
            untouched=untouched,
            design=self.design and self.design.take(rows),
            recipe=[*self.recipe, Call("take", (rows.tolist(),), {})],
        )


def as_dataset(data: Dataset | pd.DataFrame) -> Dataset:
    """A plain DataFrame becomes a Dataset in which every column is a variable."""
    if isinstance(data, Dataset):
        return data
    if not isinstance(data, pd.DataFrame):
        raise DataError(f"Expected a Dataset or a pandas DataFrame, not {type(data).__name__}.")
    given = data.columns.tolist()
    names = unique_names(map(str, given))
    if names == given:
        return Dataset(data, names)
    renamed = [new for new, old in zip(names, given, strict=True) if new != str(old)]
    notes = [f"Repeated names were numbered: {listing(renamed)}."] if renamed else []
    return Dataset(data.set_axis(names, axis=1), names, notes)


def aliases(name: str) -> list[str]:
    """The names that a compound name holds.

    >>> aliases("MIR4640///DDR1"), aliases("TP53 (7157)"), aliases("TP53|7157"), aliases("ENSG01.18")
    (['MIR4640', 'DDR1'], ['TP53'], ['TP53', '7157'], ['ENSG01'])
    """
    bare = re.sub(r" \(\d+\)$|^(ENS[A-Z]*\d+)\.\d+$", r"\1", name)
    return [part for part in re.split(r"\s*(?:///|[;|])\s*", bare) if part and part != name]


def unique_names(names: Iterable[str]) -> list[str]:
    """Number the repeats, so that nothing is dropped.

    >>> unique_names(["a", "b", "a"])
    ['a', 'b', 'a (2)']
    """
    result = list(names)
    taken = set(result)
    if len(taken) == len(result):
        return result
    seen: Counter[str] = Counter()
    for position, name in enumerate(result):
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            result[position] = f"{name} ({seen[name]})"
    return result
