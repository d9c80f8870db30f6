"""Which kind of target a column's name and values suggest."""

import re

import numpy as np
import pandas as pd

from mbcore.core.errors import DataError
from mbcore.data.dataset import Dataset
from mbcore.data.numeric import few_whole_numbers, is_number
from mbcore.data.targets.base import Quantity, Target
from mbcore.data.targets.classes import Classes
from mbcore.data.targets.labels import labels_in, words_of
from mbcore.data.targets.split_times import is_split_time, split_times
from mbcore.data.targets.survival import Survival, event_values

MOST_CLASSES = 10
MOST_ENDINGS = 4  # ways in which follow-up can end
_TIME_WORDS = {"time", "times", "t", "days", "day", "weeks", "months", "month", "mo", "years", "year", "yrs"}
_EVENT_WORDS = {"event", "events", "e", "status", "stat", "ind", "indicator", "censor", "censored", "cens"}
_FILLERS = {"to", "in", "of", "ch1"}
_ENDPOINTS = {"os", "pfs", "pfi", "dfs", "dfi", "dss", "rfs", "efs", "dmfs", "tdm", "survival", "surv"}
_DEATH = {"vital", "death", "dead", "deceased"}
_ENDS = {"followup", "follow", "fu", "event", "relapse", "recurrence"}
_FOLLOWED = {"overall", "survival", "surv", "os", "follow", "up", "followup", "fu", "last"}


def as_target(data: Dataset, target: str | Target) -> Target:
    """A bare name becomes the kind of target that it suggests, and a follow-up time never a quantity."""
    if isinstance(target, Target):
        return target.resolved(data)
    name = data.resolve(target)
    if event := event_column(data, name):
        return Survival(name, event).resolved(data)
    if is_follow_up(data, name):
        others = [time for time in data.annotations if is_follow_up(data, time) and event_column(data, time)]
        choose = f"Choose {others[0]} instead, name" if others else "Name"
        raise DataError(
            f"{name} looks like a follow-up time, which misleads unless it is known whose follow-up ended in "
            f"an event. {choose} its event column, or treat it as a quantity."
        )
    return Classes(name) if is_class(data.column(name)) and not _is_counted(data, name) else Quantity(name)


def _is_counted(data: Dataset, name: str) -> bool:
    """Whether a column is a gene's counts, which in few samples take as few values as classes do."""
    column = data.column(name)
    if name not in data.genes or not _holds_numbers(column):
        return False
    return bool(column.max() > MOST_CLASSES and column.nunique() > column.count() / 2)


def is_class(column: pd.Series) -> bool:
    """Whether a column holds classes by default: text, booleans or at most ten distinct whole numbers."""
    if not _holds_numbers(column):
        return True
    values = column.to_numpy(float, na_value=np.nan)
    return few_whole_numbers(values[np.isfinite(values)][None], np.zeros(1, np.int64), MOST_CLASSES)


def is_follow_up(data: Dataset, name: str) -> bool:
    """Whether its name alone says that a column is a follow-up time. A plain "time" may be a time course."""
    words = words_of(name)
    named = words & _TIME_WORDS and words & (_ENDPOINTS | _DEATH | _ENDS) and not words & {"age", "of"}
    return bool(named or is_split_time(name)) and _holds_numbers(data.column(name))


def event_column(data: Dataset, time: str) -> str | None:
    """The column that says how this follow-up time ended, if the two are named as such pairs are."""
    words = words_of(time)
    if is_split_time(time):
        pair = split_times(data, time)
        return pair.status if pair else None
    if words == {"t"} or not words & (_TIME_WORDS | _ENDPOINTS):  # T is a gene
        return None
    if not _holds_numbers(data.column(time)) or len(labels_in(data.column(time))) <= MOST_ENDINGS:
        return None
    subject = words - _TIME_WORDS - _EVENT_WORDS - _FILLERS
    known = subject & (_ENDPOINTS | _FOLLOWED | _DEATH | _ENDS) or "to" in words
    hint = re.compile("|".join(map(re.escape, subject | _EVENT_WORDS - {"e"} | _DEATH | _FOLLOWED)))
    fits = []
    for name in (name for name in data.frame.columns.tolist() if hint.search(name.lower())):
        # Such as "treatment" beside "treatment_days".
        if subject and not known and not words_of(name) & _EVENT_WORDS:
            continue
        fit = name != time and _fit(subject, words_of(name))
        if fit and _may_end(subject, data.frame[name]):
            fits.append((-fit, name))
    return min(fits)[1] if fits else None


def _fit(subject: set[str], words: set[str]) -> int:
    """How well a column of these words suits a time about this subject: 0 for not at all."""
    own = words - _EVENT_WORDS - _FILLERS
    if own == subject and (subject or words & (_EVENT_WORDS - {"e"})):
        return 3 if "event" in words else 2
    return int(subject <= _FOLLOWED and bool(words) and own <= _DEATH | _FOLLOWED and words != {"e"})


def _may_end(subject: set[str], column: pd.Series) -> bool:
    """Beside a plain "time", a "status" such as infected or mock belongs to a time course."""
    if not 0 < len(labels_in(column)) <= MOST_ENDINGS:
        return False
    if subject & (_ENDPOINTS | _FOLLOWED) or words_of(str(column.name)) & {"event", "censor", "censored"}:
        return True
    return _holds_numbers(column) or bool(event_values(column))


def _holds_numbers(column: pd.Series) -> bool:
    return is_number((column.infer_objects() if column.dtype == object else column).dtype)
