"""What the server keeps for one visitor: their jobs, and the results of earlier ones."""

import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from cachetools import LRUCache

from mbcore.core.progress import Progress
from mbcore.ui.runtime.session import visit_state
from mbcore.ui.runtime.weighing import weigh


class ResultCache:
    """The most recently used results, within a number of bytes."""

    def __init__(self, megabytes: int = 64) -> None:
        self._results: LRUCache[str, tuple[Any, int]] = LRUCache(megabytes << 20, lambda entry: entry[1])
        self._lock = threading.Lock()

    def get(self, key: str) -> Any:
        with self._lock:
            result, _ = self._results.get(key, (None, 0))
        return result

    def put(self, key: str, result: Any) -> None:
        size = weigh(result)
        with self._lock:
            if size <= self._results.maxsize:
                self._results[key] = result, size


_PUBLIC_RESULTS = ResultCache(128)


@dataclass(frozen=True)
class JobOrder:
    """Work that a page asks for."""

    slot: str  # holds one job at a time; "pc/stability" is a part of "pc"
    key: object  # its `repr` covers everything that the result depends on
    work: Callable[[Progress], Any]
    public: bool  # on bundled data, so that visitors may share the result

    @property
    def name(self) -> str:
        return f"{self.slot} {self.key!r}"

    @property
    def early_slot(self) -> str:
        return f"{self.slot}/{self.name}"


@dataclass
class Job:
    future: Future[Any] = field(default_factory=Future)
    progress: Progress = field(default_factory=Progress)
    awaited: bool = False  # a page has already waited for it

    @property
    def cancelled(self) -> bool:
        return bool(self.progress.stop[0])

    def cancel(self) -> None:
        self.progress.cancel()
        self.future.cancel()


class JobBoard:
    """One visitor's jobs and earlier results.

    A page that is being interrupted still runs beside the one that replaces it, so every change is locked.
    """

    def __init__(self, results: ResultCache | None = None) -> None:
        self.jobs: dict[str, Job] = {}
        self.results = results or ResultCache()
        self.seconds: dict[str, float] = {}  # what each slot's last job took
        self._asked: dict[str, str] = {}  # the name of each slot's last order
        self._subject = ""
        self._lock = threading.RLock()

    def job_for(self, order: JobOrder, pool: Executor) -> Job:
        """The job that fills this order: finished, under way or new. It supersedes the slot's others."""
        with self._lock:
            if self._asked.get(order.slot) != order.name:
                self._supersede(order)
            if (known := self._cache(order).get(order.name)) is not None:
                finished = Job()
                finished.future.set_result(known)
                return finished
            if order.slot not in self.jobs:
                self.jobs[order.slot] = self._start(order, pool)
            return self.jobs[order.slot]

    def start_early(self, order: JobOrder, pool: Executor) -> None:
        """Begin an order that may come next, and leave the slot's job alone."""
        with self._lock:
            if order.early_slot not in self.jobs and self._cache(order).get(order.name) is None:
                self.jobs[order.early_slot] = self._start(order, pool)

    def was_cancelled(self, slot: str) -> bool:
        """Whether the visitor pressed Cancel on this slot's job."""
        job = self.jobs.get(slot)
        return job is not None and job.cancelled

    def drop(self, slot: str) -> None:
        """Cancel and forget the slot's job, and those of its parts."""
        with self._lock:
            for each in list(self.jobs):
                if slot in (each, each.partition("/")[0]):
                    self.jobs.pop(each).cancel()

    def clear(self) -> None:
        with self._lock:
            for slot in list(self.jobs):
                self.drop(slot)

    def turn_to(self, subject: str) -> None:
        """Stop every job if they were for other data or another target."""
        with self._lock:
            if subject != self._subject:
                self._subject = subject
                self.clear()

    def _cache(self, order: JobOrder) -> ResultCache:
        return _PUBLIC_RESULTS if order.public else self.results

    def _supersede(self, order: JobOrder) -> None:
        """The slot's jobs stop, but for one that began on this order early."""
        early = self.jobs.pop(order.early_slot, None)
        if order.slot in self._asked:
            self.drop(order.slot)
        self._asked[order.slot] = order.name
        if early and not early.future.cancel():  # one that is still queued moves to its proper pool
            self.jobs[order.slot] = early

    def _start(self, order: JobOrder, pool: Executor) -> Job:
        progress = Progress(message="waiting for its turn")

        def work_and_remember() -> Any:
            progress.report(0, "")
            began = time.monotonic()
            result = order.work(progress)
            progress.check()  # a result that was cut short must not be remembered as the answer
            self.seconds[order.slot] = time.monotonic() - began
            self._cache(order).put(order.name, result)
            return result

        future = pool.submit(work_and_remember)
        future.add_done_callback(_clear_traceback)
        return Job(future, progress)


def _clear_traceback(future: Future[Any]) -> None:
    """The traceback of a failed or cancelled job would keep all of its arrays."""
    if not future.cancelled() and (failure := future.exception()):
        traceback.clear_frames(failure.__traceback__)


@st.cache_resource(scope="session", on_release=JobBoard.clear, show_spinner=False)
def job_board() -> JobBoard:
    """This visitor's. It is released when their tab closes, which stops their jobs. The results stay."""
    return JobBoard(visit_state(ResultCache))
