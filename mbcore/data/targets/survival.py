"""A time to an event, which for some samples had not yet come when follow-up ended."""

import re
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from mbcore.core.compute import Floats, Ints
from mbcore.core.errors import DataError
from mbcore.core.notes import Caveat, DataNote, Note
from mbcore.core.text import count, listing
from mbcore.data.cox import Cox
from mbcore.data.dataset import Dataset
from mbcore.data.design import Design, Untestable, varies_within
from mbcore.data.targets.base import Target, without_value
from mbcore.data.targets.labels import as_labels, labelled, labels_in
from mbcore.data.targets.split_times import split_times

FEWEST_EVENTS = 3
_MOSTLY = 0.9
_ENOUGH_EVENTS = 20  # two genes, at the customary ten events each
_EVENT = re.compile(
    r"1(:.*)?|true|yes|y|event|dead|death|died|deceased|dod|(recur|relaps|progress)[a-z/]*", re.IGNORECASE
)
_NO_EVENT = re.compile(
    r"0(:.*)?|false|no|n|none|no.?event|alive|living|censored|ned|[a-z]+.?free", re.IGNORECASE
)
_UNKNOWN = re.compile(r"not (reported|available|known)|unknown", re.IGNORECASE)


class FollowUp(NamedTuple):
    """An entry for each sample. A time is NaN if either column has a gap."""

    time: Floats
    event: np.ndarray

    def take(self, rows: Ints) -> "FollowUp":
        return FollowUp(self.time[rows], self.event[rows])


@dataclass(frozen=True)
class Survival(Target):
    """A follow-up time, and whether it ended in an event such as death. Higher means a greater hazard.

    The methods see each sample's Peto–Prentice score under the design, from −1 for outliving everyone to 1
    for the earliest event. Without a true link that averages zero, however early follow-up ends, so a gene
    that is tied only to the censoring is not tied to the target.

    Parameters
    ----------
    name : str
        The column of times. A bare name such as "OS.time" means survival, with its usual event column.
        TCGA's "days_to_death" and "days_to_last_follow_up" are merged, whichever is named.
    event : str
        The column that says how follow-up ended.
    event_value : label or list of labels, optional
        The values that mean an event; all others are censored. Needed only if they are not plain, as 1 and
        0, 2 and 1, or "dead" and "alive" are.

    Raises
    ------
    DataError
        When it is used: if a time is negative or is text, or the value that means an event is in doubt.

    References
    ----------
    Peto and Peto (1972), JRSS A 135:185. Prentice (1978), Biometrika 65:167.

    Examples
    --------
    >>> import mbcore
    >>> frame = mbcore.example("ecoli70", n=60).frame.assign(days=range(60), state=["dead", "alive"] * 30)
    >>> mbcore.rank(frame, Survival("days", "state")).outcome
    Survival(name='days', event='state', event_value=('dead',))
    """

    event: str
    event_value: Any = None
    # The columns of the events' times and of the others', where `resolved` finds that they are two.
    times: tuple[str, ...] = field(default=(), repr=False, compare=False, kw_only=True)
    comes_last = True
    by_mean = True

    def __post_init__(self) -> None:
        if self.event_value is not None:
            object.__setattr__(self, "event_value", as_labels(self.event_value))
        if self.event == self.name:
            raise DataError("Survival needs two columns: the time, and whether it ended in an event.")

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([self.name, self.event, *self.times]))

    @property
    def title(self) -> str:
        return f"survival ({self.name})"

    def resolved(self, data: Dataset) -> Self:
        event = data.resolve(self.event)
        values = self.event_value or event_values(data.column(event))
        if not values:
            raise DataError(
                f"It is not clear which value of {event} means that the event happened: it holds "
                f"{listing(labels_in(data.column(event))) or 'nothing'}. Name the event's value."
            )
        found = replace(super().resolved(data), event=event, event_value=values, times=())
        if pair := split_times(data, found.name):
            is_event = labelled(data.column(event)).isin(values).to_numpy()
            has_died = np.isfinite(_times(data, pair.death))
            if is_event[has_died].sum() > _MOSTLY * has_died.sum():  # or else the event is not death
                return replace(found, times=(pair.death, pair.last_seen))
        return found

    def follow_up(self, data: Dataset) -> FollowUp:
        own = self.resolved(data)
        labels = labelled(data.column(own.event))
        event = labels.isin(own.event_value).to_numpy()
        of_event, of_censored = own.times or (own.name, own.name)
        time = np.where(event, _times(data, of_event), _times(data, of_censored))
        is_known = labels.isin([label for label in labels.dropna().unique() if not _UNKNOWN.fullmatch(label)])
        time = np.where(np.isfinite(time) & is_known, time, np.nan)
        if (time < 0).sum() > (time >= 0).sum() / 20:  # a few are slips in the records, and are left out
            raise DataError(f"{self.name} has negative values, so it cannot be a follow-up time.")
        return FollowUp(np.where(time < 0, np.nan, time), event)

    def read(self, data: Dataset) -> pd.Series:
        everyone = self.follow_up(data)
        known = np.flatnonzero(~np.isnan(everyone.time))
        self._require_events(everyone, data)
        design = (data.design or Design.independent(len(data.frame))).take(known)
        people = design.units if data.individual else np.arange(len(known))
        if data.individual:
            if varies_within(np.vstack(everyone.take(known)), people).any():
                raise DataError(
                    f"Samples of one {data.individual} differ in {self.name} or {self.event}. "
                    f"Keep one sample of each, or adjust for {data.individual} instead."
                )
            design = design.averaged(people)
        time, event = everyone.take(known[np.unique(people, return_index=True)[1]])
        residuals = np.full(len(data.frame), np.nan)
        surviving = np.exp(-Cox(time, event, design).expected)
        residuals[known] = ((1 + event) * surviving - 1)[people].round(12)
        return pd.Series(residuals, data.frame.index, name=self.name)

    def remarks(self, data: Dataset) -> list[Note]:
        time, event = self.follow_up(data)
        known = ~np.isnan(time)
        own, events = self.resolved(data), int(event[known].sum())
        opening = f"{self.name} is a follow-up time."
        if own.times:
            opening = "Follow-up is {} for those who died, and {} for the others.".format(*own.times)
        notes: list[Note] = [
            DataNote(
                f"{opening} It ended in an event ({self.event} = {' or '.join(own.event_value)}) for "
                f"{events:,} of {count(int(known.sum()), 'sample')}; the others are censored."
            ),
            *without_value(~known, f"{self.name} or {self.event}"),
        ]
        if events < _ENOUGH_EVENTS:
            notes.append(Caveat(f"With only {events} events, only a very strong link to survival can show."))
        return notes

    def strata(self, data: Dataset) -> Ints:
        return self.follow_up(data).event.astype(np.int64)

    def _require_events(self, everyone: FollowUp, data: Dataset) -> None:
        known, labels = ~np.isnan(everyone.time), data.column(self.event)
        if (events := int(everyone.event[known].sum())) < FEWEST_EVENTS:
            raise Untestable(
                f"Survival needs at least {FEWEST_EVENTS} events with a time, and there are {events}. "
                f"{self.event} holds {listing(labels_in(labels))}, and an event was taken to be "
                f"{' or '.join(self.resolved(data).event_value)}."
            )
        censored = labels.notna().to_numpy() & ~everyone.event
        if censored.sum() > 1 and not known[censored].any():
            raise DataError(
                f"{self.name} is given only for the samples with an event, so all the survivors would be "
                "left out. Use a column that also holds their time to last follow-up."
            )


def _times(data: Dataset, name: str) -> Floats:
    try:
        return data.column(name).to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError):
        raise DataError(f"{name} holds text, so it cannot be a follow-up time.") from None


def event_values(column: pd.Series) -> tuple[str, ...]:
    """The labels that mean an event, or none if that is in doubt.

    >>> event_values(pd.Series(["0:LIVING", "1:DECEASED"])), event_values(pd.Series([0, 1, 2]))
    (('1:DECEASED',), ())
    """
    labels = [label for label in labels_in(column) if not _UNKNOWN.fullmatch(label)]
    events = tuple(label for label in labels if _EVENT.fullmatch(label.strip()))
    # Under "censored" or "alive", a 1 or a yes may mean either.
    reversible = re.search("cens|alive|living", str(column.name), re.IGNORECASE)
    if reversible and any(label.lower() in ("1", "true", "yes", "y") for label in labels):
        return ()
    if sorted(labels) == ["1", "2"]:  # as in R's survival package
        return ("2",)
    plain = all(label in events or _NO_EVENT.fullmatch(label.strip()) for label in labels)
    return events if plain else ()
