"""What the server keeps for one visitor: their jobs, and the results of earlier ones."""

import pickle
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st
from cachetools import LRUCache

from mbcore.core.progress import Progress
from mbcore.ui.runtime.throttle import give_way


class ResultCache:
    """The most recently used results, within a number of bytes."""

    def __init__(self, megabytes: int) -> None:
        self._results: LRUCache[str, tuple[Any, int]] = LRUCache(megabytes << 20, lambda entry: entry[1])
        self._lock = threading.Lock()

    def get(self, key: str) -> Any:
        with self._lock:
            return self._results.get(key, (None,))[0]

    def put(self, key: str, result: Any) -> None:
        arrays: list[pickle.PickleBuffer] = []  # weighed where they lie, without a copy
        size = len(pickle.dumps(result, 5, buffer_callback=arrays.append))
        size += sum(memoryview(array).nbytes for array in arrays)
        with self._lock:
            if size <= self._results.maxsize:
                self._results[key] = result, size


@dataclass
class Job:
    future: Future[Any]
    progress: Progress

    def cancel(self) -> None:
        self.progress.cancel()
        self.future.cancel()


def _let_go(future: Future[Any]) -> None:
    """The traceback of a failed or cancelled job would keep all of its arrays."""
    if not future.cancelled() and (failure := future.exception()):
        traceback.clear_frames(failure.__traceback__)


@dataclass
class JobBoard:
    """One visitor's jobs, at most one a slot, and their earlier results."""

    jobs: dict[str, Job] = field(default_factory=dict)
    keys: dict[str, str] = field(default_factory=dict)  # what each slot was last asked for
    memory: ResultCache = field(default_factory=lambda: ResultCache(64))
    seconds: dict[str, float] = field(default_factory=dict)  # what each slot's last job took

    def memory_for(self, public: bool) -> ResultCache:
        return _PUBLIC if public else self.memory

    def start(
        self, lane: Executor, slot: str, name: str, work: Callable[[Progress], Any], public: bool
    ) -> Job:
        progress = Progress(
            message="waiting for its turn", rest=partial(give_way, id(self), time.monotonic())
        )

        def work_and_remember() -> Any:
            progress.report(0, "")
            began, result = time.monotonic(), work(progress)
            progress.check()  # a result that was cut short must not be remembered as the answer
            self.seconds[slot] = time.monotonic() - began
            self.memory_for(public).put(name, result)
            return result

        future = lane.submit(work_and_remember)
        future.add_done_callback(_let_go)
        return Job(future, progress)

    def supersede(self, slot: str, name: str) -> None:
        """The slot is now asked for `name`. Its jobs stop, but for one that began on that early."""
        early = self.jobs.pop(f"{slot}/{name}", None)
        if slot in self.keys:
            self.drop(slot)
        self.keys[slot] = name
        if early and not early.future.cancel():
            self.jobs[slot] = early

    def drop(self, slot: str) -> None:
        """Cancel the slot's job, and those of its parts, such as "pc/stability" for "pc"."""
        for each in list(self.jobs):
            if slot in (each, each.partition("/")[0]) and (job := self.jobs.pop(each, None)):
                job.cancel()

    def clear(self) -> None:
        for slot in list(self.jobs):
            self.drop(slot)


_PUBLIC = ResultCache(128)  # results on bundled data only


@st.cache_resource(scope="session", on_release=JobBoard.clear, show_spinner=False)
def job_board() -> JobBoard:
    """Released when the visitor's tab closes, which stops their jobs."""
    return JobBoard()
