"""Whether other visitors are using the pages, so that no core can be spared for guesses."""

import time

_RECENT = 10.0  # seconds for which a visitor counts as active
_last_two = ((0, 0.0), (0, 0.0))  # different visitors, the latest first, and when each asked for something


def note_activity(visitor: int) -> None:
    global _last_two
    latest, earlier = _last_two
    _last_two = (visitor, time.monotonic()), (earlier if latest[0] == visitor else latest)


def has_company(visitor: int) -> bool:
    return any(who != visitor and time.monotonic() - when < _RECENT for who, when in _last_two)
