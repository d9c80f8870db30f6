"""Class labels as text, so that 2, 2.0 and "2" name the same class."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

_REFERENCES = {
    "control",
    "ctrl",
    "untreated",
    "vehicle",
    "dmso",
    "mock",
    "placebo",
    "sham",
    "baseline",
    "pre",
}
_REFERENCES |= {"normal", "healthy", "wt", "wild", "wildtype", "negative", "no", "non", "none", "before"}
_RUN_TOGETHER = r"\b(os|pfs|dfs|rfs|fu|surv)(time|stat|status|event)\b"


def label_of(value: object) -> str:
    """
    >>> label_of(2.0), label_of(0.5), label_of(True)
    ('2', '0.5', 'True')
    """
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def as_labels(values: Any) -> tuple[str, ...]:
    """One label or several, in order and without repeats."""
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return tuple(dict.fromkeys(map(label_of, values if several else [values])))


def categories(column: pd.Series) -> pd.Series:
    """A column as classes, in which an infinite number is a gap."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column
    if column.dtype.kind == "f":
        column = column.where(np.isfinite(column))
    return column.astype("category")


def labelled(column: pd.Series) -> pd.Series:
    """Each sample's label, or NaN."""
    classes = categories(column)
    labels = np.array([*map(label_of, classes.cat.categories), np.nan], object)
    return pd.Series(labels[classes.cat.codes], column.index, object, column.name)


def labels_in(column: pd.Series) -> list[str]:
    """The labels that occur, in the column's own order."""
    return list(as_labels(categories(column).cat.remove_unused_categories().cat.categories))


def names_a_reference(label: object) -> bool:
    """
    >>> names_a_reference("Solid Tissue Normal"), names_a_reference("treated")
    (True, False)
    """
    return bool(words_of(str(label)) & _REFERENCES)


def words_of(name: str) -> set[str]:
    """
    >>> words_of("OS.time") == words_of("os_Time") == words_of("OStime") == {"os", "time"}
    True
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).lower()
    return set(re.sub(_RUN_TOGETHER, r"\1 \2", spaced).split())
