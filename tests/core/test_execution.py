import os
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pandas as pd
import pytest

import mbcore
from mbcore import Cancelled, DataError, Progress
from mbcore.core import execution
from mbcore.core.compute import in_threads
from mbcore.core.execution import run_tasks
from mbcore.core.journal import run_kept
from mbcore.evaluation import batch, compare, edge_stability


def square(task, progress):
    return task * task


def test_outputs_come_in_the_order_of_the_tasks():
    progress, heard = Progress(), {}
    assert run_tasks(square, range(5), None, progress, "step", heard.__setitem__) == [0, 1, 4, 9, 16]
    assert heard == {task: task * task for task in range(5)}
    assert (progress.fraction, progress.message) == (1, "step 5 of 5")


def test_a_task_does_not_start_threads_of_its_own(monkeypatch):
    monkeypatch.setattr("mbcore.core.compute.CORES", 4)

    def threads(task, progress):
        return {threading.get_ident(), *in_threads(lambda _: threading.get_ident(), range(8))}

    assert [len(each) for each in run_tasks(threads, range(3), None, None, "")] == [1, 1, 1]


def test_tasks_that_would_not_fit_in_memory_together_take_turns():
    def thread(task, progress):
        threading.Event().wait(0.02)
        return threading.get_ident()

    assert len(set(run_tasks(thread, range(6), None, None, "", task_bytes=10**15))) == 1


def test_a_cancel_reaches_the_running_task_and_drops_the_waiting_ones():
    outer, started = Progress(), []

    def endless(task, progress):
        started.append(task)
        outer.cancel()
        while True:
            progress.check()
            threading.Event().wait(0.01)

    with ThreadPoolExecutor(1) as pool, pytest.raises(Cancelled):
        run_tasks(endless, range(50), pool, outer, "")
    assert started == [0]


def test_a_failure_is_raised_without_cancelling_the_caller():
    progress = Progress()
    with pytest.raises(ZeroDivisionError):
        run_tasks(lambda task, _: 1 / task, range(3), None, progress, "")
    assert not progress.stop[0]


def test_something_else_is_refused_as_an_executor():
    with pytest.raises(DataError, match="executor cannot be 4"):
        run_tasks(square, [1], 4, None, "")


def test_an_address_without_dask_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(DataError, match="pip install distributed"):
        run_tasks(square, [1], "nowhere", None, "")


def local_cluster(workers):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return distributed.LocalCluster(n_workers=workers, threads_per_worker=1, processes=True, **options)


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(workers=2) as running:
        yield running


def test_the_death_of_the_only_worker_keeps_what_it_had_finished():
    def dies_on_its_fourth(task, progress):
        os.environ["TASKS_BEGUN"] = os.environ.get("TASKS_BEGUN", "") + "x"
        if len(os.environ["TASKS_BEGUN"]) == 4:
            threading.Event().wait(1)  # for the first three to be fetched
            os._exit(1)
        return task * task

    with local_cluster(workers=1) as doomed:
        kept = run_kept(dies_on_its_fourth, range(8), doomed.scheduler_address, None, "", None)
    assert 1 <= len(kept) <= 3 and all(output == task * task for task, output in kept.items())
    assert "workers stopped" in kept.halt


class Counted:
    """Counts how often this process pickles it."""

    sent = 0

    def __reduce__(self):
        Counted.sent += 1
        return dict, ()


def test_a_cluster_gets_the_data_once(cluster):
    def times_sent(tasks):
        Counted.sent = 0
        work = partial(lambda data, task, progress: task, Counted())
        assert run_tasks(work, range(tasks), cluster.scheduler_address, None, "") == list(range(tasks))
        return Counted.sent

    assert times_sent(30) == times_sent(1) == 1


def test_a_cluster_gives_the_same_figures(cluster):
    data, address = mbcore.example("random", 200, p=10), cluster.scheduler_address
    for run in (
        lambda executor: edge_stability(data, resamples=6, executor=executor).table,
        lambda executor: batch(data, method="iamb", executor=executor).edges,
        lambda executor: compare(data, None, ["iamb"], [50], repeats=4, executor=executor).table,
    ):
        pd.testing.assert_frame_equal(run(address), run(None))


def test_a_client_stays_open_and_a_refusal_comes_back_as_it_is(cluster):
    with cluster.get_client() as client:
        with pytest.raises(DataError, match="alpha cannot be 7"):
            edge_stability(mbcore.example("random", 50, p=5), alpha=7, resamples=2, executor=client)
        assert run_tasks(square, [3], client, None, "") == [9]


def test_a_silent_address_is_refused(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(execution, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf, pytest.raises(DataError, match="No Dask scheduler answered"):
        deaf.bind(("127.0.0.1", 0))
        run_tasks(square, [1], f"tcp://127.0.0.1:{deaf.getsockname()[1]}", None, "")
