"""Heavy work rests now and then while other visitors are using the pages."""

import threading
import time

from mbcore.core.compute import CORES

_RECENT = 3.0  # seconds for which a visitor counts as active
_HEAVY = 5.0  # seconds after which a job is no longer the answer to a slider
_REST = 10 / CORES  # seconds of rest for each of work: most of a small machine, and little of a large one
_LONGEST_REST = 0.5  # so that a cancel still takes effect within a second
_last_two = ((0, 0.0), (0, 0.0))  # different visitors, the latest first, and when each asked for something
_thread = threading.local()


def note_activity(visitor: int) -> None:
    global _last_two
    latest, earlier = _last_two
    _last_two = (visitor, time.monotonic()), (earlier if latest[0] == visitor else latest)


def has_company(visitor: int) -> bool:
    return any(who != visitor and time.monotonic() - when < _RECENT for who, when in _last_two)


def give_way(visitor: int, began: float) -> None:
    """Called often, by each thread of this visitor's job."""
    if time.monotonic() - began > _HEAVY:
        total = time.thread_time()
        worked, _thread.total = total - getattr(_thread, "total", total), total
        if has_company(visitor):
            time.sleep(min(_REST * worked, _LONGEST_REST))
