"""The ways in which a column could be a target, each with a sensible start, for people to choose among."""

from mbcore.data.dataset import Dataset
from mbcore.data.numeric import is_number
from mbcore.data.targets.base import Quantity, Target
from mbcore.data.targets.classes import Classes, Contrast, Ordered
from mbcore.data.targets.labels import labelled, labels_in, names_a_reference
from mbcore.data.targets.orders import proposed_order
from mbcore.data.targets.recognition import MOST_ENDINGS, event_column, is_class, is_follow_up
from mbcore.data.targets.survival import Survival, event_values

_MOST_LABELS = 200  # to pick from


def readings(data: Dataset, name: str) -> list[Target]:
    column = data.column(name)
    labels, is_numeric = labels_in(column), is_number(column.dtype)
    found: list[Target] = []
    if is_class(column) or 2 * len(labels) <= min(len(column), _MOST_LABELS):
        found.append(Classes(name))
        if 2 <= len(labels) <= _MOST_LABELS:
            by_size = labelled(column).value_counts().index
            found.append(Contrast(name, min(by_size, key=names_a_reference)))
        if 3 <= len(labels) <= _MOST_LABELS:
            found.append(Ordered(name, proposed_order(column) or labels))
    if is_numeric:
        found.append(Quantity(name))
    if name in data.annotations or is_follow_up(data, name):
        if is_numeric and len(labels) > MOST_ENDINGS:
            found += [Survival(name, event) for event in event_columns(data, name)[:1]]
        else:  # it may be the event of a pair
            found += [Survival(time, name) for time in data.annotations if event_column(data, time) == name][
                :1
            ]
    return found


def event_columns(data: Dataset, time: str) -> list[str]:
    """The annotations that could say how this follow-up ended, the likeliest first."""
    usual, sizes = event_column(data, time), data.frame[data.annotations].nunique()
    names = [name for name in data.annotations if name != time and 2 <= sizes[name] <= MOST_ENDINGS]
    return sorted(names, key=lambda name: (name != usual, not event_values(data.frame[name])))
