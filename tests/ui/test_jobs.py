import threading
import weakref
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from mbcore.core.errors import Cancelled
from mbcore.ui.runtime import jobs
from mbcore.ui.runtime.job_board import JobBoard, JobOrder, ResultCache


def page(work):
    import streamlit as st

    from mbcore.ui.frame import refusals
    from mbcore.ui.runtime import jobs

    setting = st.number_input("setting", value=1)
    with refusals():
        if result := jobs.run("slot", setting, lambda progress: work(setting, progress), doing="Working"):
            st.text(result)


@pytest.fixture(autouse=True)
def board(monkeypatch):
    job_board = JobBoard()
    monkeypatch.setattr(jobs, "job_board", lambda: job_board)
    yield job_board
    job_board.clear()


def started(work):
    return AppTest.from_function(page, args=(work,), default_timeout=60).run()


def endless_after_one(stopped):
    def work(setting, progress):
        if setting == 2:
            while not progress.stop[0]:
                stopped.wait(0.01)
            stopped.set()
        return f"answer {setting}"

    return work


def test_an_old_result_never_shows_under_new_settings_and_superseded_work_stops():
    app = started(endless_after_one(stopped := threading.Event()))
    assert app.text[0].value == "answer 1"
    assert not app.number_input[0].set_value(2).run().text
    assert app.number_input[0].set_value(3).run().text[0].value == "answer 3"
    assert stopped.wait(30)


def test_releasing_the_board_stops_its_jobs_and_forgets_their_partial_results(board):
    started(endless_after_one(stopped := threading.Event())).number_input[0].set_value(2).run()
    future = board.jobs["slot"].future
    board.clear()
    assert future.exception(30)
    assert stopped.is_set()
    assert board.results.get("slot 2") is None


@pytest.mark.parametrize(("failure", "words"), [(MemoryError, "more memory"), (KeyError, "fault in mbcore")])
def test_a_failed_job_is_a_sentence_and_the_next_one_runs(failure, words):
    def work(setting, progress):
        if setting == 1:
            raise failure
        return "fine"

    app = started(work)
    assert words in app.error[0].value
    assert not app.exception
    assert app.number_input[0].set_value(2).run().text[0].value == "fine"


def test_work_begun_early_is_not_done_again_and_goes_when_it_is_not_wanted(board, monkeypatch):
    monkeypatch.setattr(jobs, "has_company", lambda visitor: False)
    asked, begun, may_end = [], threading.Event(), threading.Event()
    app = started(lambda setting, progress: asked.append(setting) or f"answer {setting}")
    board.seconds["slot"] = 1

    def early(progress):
        begun.set()
        may_end.wait(30)
        return "early answer"

    for setting in (2, 0):
        jobs.look_ahead("slot", setting, early, public=False)
    unwanted = board.jobs["slot/slot 0"].future
    assert begun.wait(30)
    assert not app.number_input[0].set_value(2).run().text
    may_end.set()
    board.jobs["slot"].future.result(30)
    assert app.run().text[0].value == "early answer"
    assert asked == [1]
    assert unwanted.cancelled()


def test_a_job_that_an_overlapping_run_drops_is_asked_for_again(board):
    """As when a slider is dragged and the page switched: the run that was interrupted is still waiting."""
    calls = []

    def work(setting, progress):
        calls.append(setting)
        if len(calls) == 1:
            board.clear()
        return "answer"

    app = started(work)
    assert not app.error
    assert (app.text[0].value, calls) == ("answer", [1, 1])


def test_overlapping_runs_each_get_the_job_that_they_asked_for(board):
    def ask(setting):
        job = board.job_for(JobOrder("slot", setting, lambda progress: setting, public=False), workers)
        board.turn_to(str(setting % 3))
        with suppress(Cancelled, CancelledError):
            return setting, job.future.result(30)

    with ThreadPoolExecutor(2) as workers, ThreadPoolExecutor(4) as pages:
        answers = [*filter(None, pages.map(ask, range(500)))]
    assert answers
    assert all(asked == answered for asked, answered in answers)


def test_a_failed_job_lets_go_of_its_arrays():
    freed = threading.Event()

    def work(setting, progress):
        array = np.zeros(3)
        weakref.finalize(array, freed.set)
        raise MemoryError

    assert started(work).error
    assert freed.wait(30)


def test_memory_is_bounded_by_bytes():
    memory = ResultCache(1)
    for key in "abc":
        memory.put(key, bytes(400_000))
    memory.put("huge", bytes(2_000_000))
    assert [memory.get(key) is not None for key in ["a", "b", "c", "huge"]] == [False, True, True, False]
