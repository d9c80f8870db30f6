"""Work that runs behind the page: bounded, cancellable, remembered, and dropped when superseded."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

import scipy.linalg  # noqa: F401 (loads its BLAS, so that the limit below covers it)
import streamlit as st
from threadpoolctl import threadpool_limits

from mbcore.core.compute import CORES
from mbcore.core.progress import Progress
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.job_board import Job, job_board
from mbcore.ui.runtime.throttle import has_company, note_activity

Output = TypeVar("Output")

PATIENCE = 0.9  # seconds that a page waits for an answer before it shows progress instead
_FELT, _TOO_DEAR = 0.35, 4.0  # seconds: between these, the neighbouring stops are worked out early
# Lanes, so that neither a genome-sized table nor minutes of resampling queue ahead of a class's sliders.
_QUICK = ThreadPoolExecutor(2 * CORES + 2, "mbcore-quick")
_LARGE = ThreadPoolExecutor(max(3, CORES // 2), "mbcore-large")
_LONG = ThreadPoolExecutor(max(2, CORES // 2), "mbcore-long")
_AHEAD = ThreadPoolExecutor(1, "mbcore-ahead")
# Idle BLAS threads spin, and would take the cores that the pages and the browser need.
threadpool_limits(1, "blas")
# A page gives up the interpreter at every NumPy call, and by default waits 5 ms to get it back from a job.
sys.setswitchinterval(0.0005)


def run(
    slot: str,
    key: object,
    work: Callable[[Progress], Output],
    *,
    doing: str,
    public: bool = False,
    large: bool = False,
    long: bool = False,
    meanwhile: Callable[[], None] | None = None,
) -> Output | None:
    """The result of `work`, or None after drawing its progress; the page reruns when it is ready.

    The `repr` of `key` must cover everything the result depends on: a new key supersedes the slot's job.
    `work` runs on another thread and must not use Streamlit. `meanwhile` draws a partial result.
    """
    mine, name = job_board(), f"{slot} {key!r}"
    note_activity(id(mine))
    if is_new := mine.keys.get(slot) != name:
        mine.supersede(slot, name)
    if (known := mine.memory_for(public).get(name)) is not None:
        return known
    if not_started := slot not in mine.jobs:
        mine.jobs[slot] = mine.start(_LONG if long else _LARGE if large else _QUICK, slot, name, work, public)
    if is_new or not_started:
        wait([mine.jobs[slot].future], PATIENCE)
    job = mine.jobs[slot]
    if job.progress.stop[0]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown("Cancelled. Change a setting, or start again.")
            st.button("Start again", key=f"again-{slot}", on_click=mine.drop, args=(slot,))
        return None
    if job.future.done():
        return job.future.result()
    _watch(job, slot, doing, meanwhile)
    return None


def look_ahead(slot: str, key: object, work: Callable[[Progress], object], *, public: bool) -> None:
    """Begin what `run` may be asked for next, if this slot is slow enough to feel and nobody else waits."""
    mine, name = job_board(), f"{slot} {key!r}"
    worthwhile = _FELT < mine.seconds.get(slot, 0) < _TOO_DEAR and not has_company(id(mine))
    if worthwhile and f"{slot}/{name}" not in mine.jobs and mine.memory_for(public).get(name) is None:
        mine.jobs[f"{slot}/{name}"] = mine.start(_AHEAD, slot, name, work, public)


@st.fragment(run_every=0.4)
def _watch(job: Job, slot: str, doing: str, meanwhile: Callable[[], None] | None) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        text = f"{doing}: {job.progress.message}" if job.progress.message else f"{doing}…"
        st.progress(min(max(float(job.progress.fraction), 0.0), 1.0), plain(text))
        st.button("Cancel", key=f"cancel-{slot}", on_click=job.cancel)
    if meanwhile:
        meanwhile()
    if job.progress.stop[0] or wait([job.future], 0.25).done:  # so that an answer need not wait for a poll
        st.rerun()
