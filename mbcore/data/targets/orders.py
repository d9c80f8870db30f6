"""The order in which to propose the classes of a stage, a grade or a dose."""

import re

import pandas as pd

from mbcore.data.targets.labels import labels_in, words_of

_MOST_LEVELS = 20
_ORDERED_WORDS = {"stage", "grade", "dose", "dosage", "concentration", "severity", "gleason"}
_DEGREES = {"low": 1, "mild": 1, "medium": 2, "intermediate": 2, "moderate": 2, "high": 3, "severe": 3}
_NOTHING = {"control", "vehicle", "untreated", "dmso", "none"}
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5}
_PREFIXES = {"p": 1e-12, "n": 1e-9, "u": 1e-6, "µ": 1e-6, "μ": 1e-6, "m": 1e-3, "": 1}


def proposed_order(column: pd.Series) -> list[str]:
    """The classes of a stage, grade or dose, lowest first, without such as "GX". Empty for other columns.

    >>> proposed_order(pd.Series(["Stage IV", "Stage IIB", "Stage I", "Stage IIA", "unknown"]))
    ['Stage I', 'Stage IIA', 'Stage IIB', 'Stage IV']
    >>> proposed_order(pd.Series(["1 uM", "control", "10 nM"], name="dose"))
    ['control', '10 nM', '1 uM']
    """
    labels = labels_in(column)
    named = bool(words_of(str(column.name)) & _ORDERED_WORDS)
    places = {label: place for label in labels if (place := _place(label.strip().lower(), named))}
    if not 3 <= len(places) <= _MOST_LEVELS or 2 * len(places) <= len(labels):
        return []
    return sorted(places, key=places.__getitem__)


def _place(label: str, named: bool) -> tuple[float, str] | None:
    """Without a telling column name, a bare number or numeral may as well name a cluster."""
    if label in _DEGREES or label in _NOTHING:
        return _DEGREES.get(label, -1), ""
    if dose := re.fullmatch(r"(\d*\.?\d+) ?([pnuµμm]?)(m|g(/\w+)?|gy)", label):
        return float(dose[1]) * _PREFIXES[dose[2]], ""
    step = re.fullmatch(r"(stage|grade|[pc]?[gtn])?[ _]?(\d*\.?\d+|iv|v|i{1,3})([a-c]?\d?)", label)
    if step and (named or step[1] in ("stage", "grade") or (step[1] and step[3])):
        return float(_ROMAN.get(step[2], step[2])), step[3]
    return None
