"""Work that runs behind the page: bounded, cancellable, remembered, and dropped when superseded."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import Literal, TypeVar

import streamlit as st

from mbcore.core.compute import CORES
from mbcore.core.progress import Progress
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.company import has_company, note_activity
from mbcore.ui.runtime.job_board import Job, JobOrder, job_board

Output = TypeVar("Output")
# Lanes, so that neither a genome-sized table nor minutes of resampling queue ahead of a class's sliders.
Lane = Literal["quick", "large", "long", "early"]

PATIENCE = 0.9  # seconds that a page waits for an answer before it shows progress instead
_FELT, _TOO_DEAR = 0.35, 4.0  # seconds: between these, the neighbouring stops are worked out early
_THREADS: dict[Lane, int] = {
    "quick": 2 * CORES + 2,
    "large": max(3, CORES // 2),
    "long": max(2, CORES // 2),
    "early": 1,
}


def run(
    slot: str,
    key: object,
    work: Callable[[Progress], Output],
    *,
    doing: str,
    public: bool = False,
    lane: Lane = "quick",
    meanwhile: Callable[[], None] | None = None,
) -> Output | None:
    """The result of `work`, or None after drawing its progress; the page reruns when it is ready.

    The `repr` of `key` must cover everything the result depends on: a new key supersedes the slot's job.
    `work` runs on another thread and must not use Streamlit. `meanwhile` draws a partial result.
    """
    board = job_board()
    note_activity(id(board))
    job = board.job_for(JobOrder(slot, key, work, public), _pool(lane))
    if not job.awaited:
        job.awaited = True
        wait([job.future], PATIENCE)
    done = job.future.done()  # asked first, because a cancel also ends the job
    if not job.cancelled:
        if done:
            return job.future.result()
        _show_progress(job, slot, doing, meanwhile)
    elif board.was_cancelled(slot):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown("Cancelled. Change a setting, or start again.")
            st.button("Start again", key=f"again-{slot}", on_click=board.drop, args=(slot,))
    else:
        st.rerun()  # an overlapping run of the page dropped the job; the later of the two asks again
    return None


def look_ahead(slot: str, key: object, work: Callable[[Progress], object], *, public: bool) -> None:
    """Begin what `run` may be asked for next, if this slot is slow enough to feel and nobody else waits."""
    board = job_board()
    if _FELT < board.seconds.get(slot, 0) < _TOO_DEAR and not has_company(id(board)):
        board.start_early(JobOrder(slot, key, work, public), _pool("early"))


@cache
def _pool(lane: Lane) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_THREADS[lane], f"mbcore-{lane}")


@st.fragment(run_every=0.4)
def _show_progress(job: Job, slot: str, doing: str, meanwhile: Callable[[], None] | None) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        text = f"{doing}: {job.progress.message}" if job.progress.message else f"{doing}…"
        st.progress(min(max(float(job.progress.fraction), 0.0), 1.0), plain(text))
        st.button("Cancel", key=f"cancel-{slot}", on_click=job.cancel)
    if meanwhile:
        meanwhile()
    if job.cancelled or wait([job.future], 0.25).done:  # so that an answer need not wait for a poll
        st.rerun()
