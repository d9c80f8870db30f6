"""Every tab's work, by its secret key. That of a tab which has gone is kept for a while, within a budget."""

import os
import threading
from collections.abc import Callable
from functools import cache
from weakref import WeakValueDictionary

from cachetools import TTLCache

from mbcore.core.memory import free_memory
from mbcore.ui.runtime.state import Tab
from mbcore.ui.runtime.weighing import weigh

_HOURS = 24
_EXAMPLE_BYTES = 128 << 20  # kept apart, so that visitors who only try examples push out nobody's upload


class TabStore:
    def __init__(self, seconds: float, budget: int) -> None:
        self.seconds = seconds
        self._open: WeakValueDictionary[str, Tab] = WeakValueDictionary()  # Streamlit holds these
        self._uploads: TTLCache[str, Tab] = TTLCache(budget, seconds, getsizeof=_weight)
        self._examples: TTLCache[str, Tab] = TTLCache(min(budget, _EXAMPLE_BYTES), seconds, getsizeof=_weight)
        self._lock = threading.Lock()

    def add(self, tab: Tab) -> None:
        with self._lock:
            self._open[tab.key] = tab

    def claim(self, key: str, visit: str, is_connected: Callable[[str], bool]) -> Tab | None:
        """The tab of this key, for a new visit. A duplicate of a tab that is still open gets a copy."""
        with self._lock:
            tab = self._uploads.pop(key, None) or self._examples.pop(key, None) or self._open.get(key)
            if tab is None:
                return None
            if is_connected(tab.visit):
                tab = tab.duplicate()
            tab.visit = visit
            self._open[tab.key] = tab
            return tab

    def put_away(self, visit: str) -> None:
        """Take over the tab of a visit that has ended. The longest absent make room for it."""
        with self._lock:
            for tab in [each for each in self._open.values() if each.visit == visit]:
                del self._open[tab.key]
                shelf = self._uploads if tab.upload else self._examples
                tab.weight = weigh(tab)
                if tab.weight <= shelf.maxsize:
                    shelf[tab.key] = tab

    def expire(self) -> None:
        with self._lock:
            self._uploads.expire()
            self._examples.expire()


def _weight(tab: Tab) -> int:
    return tab.weight


@cache
def tab_store() -> TabStore:
    hours, megabytes = os.getenv("MBCORE_KEEP_HOURS", _HOURS), os.getenv("MBCORE_KEEP_MB")
    return TabStore(3600 * float(hours), int(1e6 * float(megabytes)) if megabytes else free_memory() // 2)
