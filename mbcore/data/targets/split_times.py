"""TCGA's clinical tables give the time to death in one column, and the survivors' follow-up in another."""

import re
from typing import NamedTuple

from mbcore.data.dataset import Dataset

# Matched against bare letters. Each source adds its own words, as in demographic.days_to_death.
_DEATH = re.compile("daystodeath|deathdaysto")
_LAST_SEEN = re.compile("daystolast(followup|contact)|lastcontactdaysto")
_VITAL = re.compile("vitalstatus")


class SplitTimes(NamedTuple):
    death: str
    last_seen: str
    status: str | None


def is_split_time(name: str) -> bool:
    return bool(_DEATH.search(_letters(name)) or _LAST_SEEN.search(_letters(name)))


def split_times(data: Dataset, time: str) -> SplitTimes | None:
    """The columns that go with this one, if it is one of such a pair. Of several alike, the fullest."""
    if not is_split_time(time):
        return None

    def column(kind: re.Pattern[str]) -> str | None:
        found = sorted(name for name in data.frame.columns if kind.search(_letters(name)))
        return max(found, key=lambda name: (name == time, data.frame[name].count()), default=None)

    death, last_seen = column(_DEATH), column(_LAST_SEEN)
    return SplitTimes(death, last_seen, column(_VITAL)) if death and last_seen else None


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())
