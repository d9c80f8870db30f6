"""How much memory an object holds."""

import pickle
import threading
from typing import Any

_LOCKS = (type(threading.Lock()), type(threading.RLock()))


class _Tally:
    size = 0

    def write(self, part: Any) -> None:
        self.size += memoryview(part).nbytes


class _Scales(pickle.Pickler):
    def persistent_id(self, thing: object) -> str | None:
        """What cannot be pickled, and weighs next to nothing."""
        is_code = isinstance(thing, type(weigh)) and "<" in thing.__qualname__
        return "" if is_code or isinstance(thing, _LOCKS) else None


def weigh(thing: object) -> int:
    """The bytes of its pickle, which is counted and not kept. Arrays are weighed where they lie.

    >>> import numpy as np
    >>> weigh({"twice": [np.zeros(10**6)] * 2, "code": lambda: 0}) // 10**6
    8
    """
    tally = _Tally()
    _Scales(tally, 5, buffer_callback=tally.write).dump(thing)
    return tally.size
