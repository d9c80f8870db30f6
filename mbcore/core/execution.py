"""Running independent tasks on this machine's threads, any `concurrent.futures` executor, or Dask."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from mbcore.core.compute import CORES, mark_worker, serial_blas
from mbcore.core.errors import DataError, Halted
from mbcore.core.memory import free_memory
from mbcore.core.progress import Progress

if TYPE_CHECKING:
    from distributed import Client

Workers: TypeAlias = "Executor | Client | str | None"  # text is the address of a Dask scheduler
Task = TypeVar("Task")
Output = TypeVar("Output")

CONNECT_SECONDS = 10
_POLL_SECONDS = 0.1
_MEMORY_SHARE = 0.15


def run_tasks(
    work: Callable[[Task, Progress], Output],
    tasks: Sequence[Task],
    executor: Workers,
    progress: Progress | None,
    label: str,
    finished: Callable[[Task, Output], None] | None = None,
    task_bytes: int = 0,
) -> list[Output]:
    """`work` of each task, in order. `finished` hears of each one as it ends, on the calling thread.

    `work` carries the data, as a `functools.partial` does, and goes to a cluster once. Tasks must hold
    their own seeds, so that the results cannot depend on who runs them or when. Of tasks that each need
    `task_bytes` of memory, only so many run at once on this machine as leave most of it free.
    If the workers die, `Halted` is raised.
    """
    progress = progress or Progress()
    # Its own flag: a failure stops the other tasks without cancelling the caller.
    running = Progress()
    outputs: dict[int, Output] = {}
    with serial_blas(), _halting_on(BrokenExecutor, CancelledError), ExitStack() as stack:
        progress.report(0, f"{label} 0 of {len(tasks):,}")
        at_once = int(_MEMORY_SHARE * free_memory() / max(task_bytes, 1))
        fills_cores = executor is not None or at_once >= CORES
        pool, shipped = _open(executor, work, stack, max(1, min(at_once, CORES)))
        futures: dict[Future[Output], int] = {}
        stack.callback(_abandon, futures, running)
        for place, task in enumerate(tasks):
            progress.check()
            futures[pool.submit(_run, shipped, task, running, fills_cores)] = place
        for future in _as_they_end(list(futures), progress):
            place = futures[future]
            outputs[place] = future.result()
            if finished:
                finished(tasks[place], outputs[place])
            progress.report(len(outputs) / len(tasks), f"{label} {len(outputs):,} of {len(tasks):,}")
    return [outputs[place] for place in range(len(tasks))]


@contextmanager
def _halting_on(*losses: type[BaseException]) -> Iterator[None]:
    try:
        yield
    except losses as error:
        raise Halted(
            "The workers stopped before the work was done, perhaps for lack of memory. "
            "Start them again, then repeat the run."
        ) from error


def _run(
    work: Callable[[Task, Progress], Output], task: Task, progress: Progress, fills_cores: bool
) -> Output:
    if fills_cores:
        mark_worker()
    progress.check()
    return work(task, progress.quiet())


def _as_they_end(futures: list[Future[Output]], progress: Progress) -> Iterator[Future[Output]]:
    """Like `as_completed`, but a cancel is noticed while every task is still running."""
    ended: SimpleQueue[Future[Output]] = SimpleQueue()
    for future in futures:
        future.add_done_callback(ended.put)
    left = len(futures)
    while left:
        progress.check()
        with suppress(Empty):
            yield ended.get(timeout=_POLL_SECONDS)
            left -= 1


def _abandon(futures: dict[Future[Any], int], running: Progress) -> None:
    for future in futures:
        future.cancel()
    running.cancel()


def _open(executor: Workers, work: Any, stack: ExitStack, threads: int) -> tuple[Executor, Any]:
    """The executor to submit to, and `work` in the form in which to hand it over."""
    if executor is None:
        pool = ThreadPoolExecutor(threads)
        stack.callback(pool.shutdown, wait=False)  # a cancel need not wait for a step that cannot stop
        return pool, work
    if isinstance(executor, Executor):
        return executor, work
    client = stack.enter_context(_connect(executor)) if isinstance(executor, str) else executor
    if not hasattr(client, "get_executor"):
        raise DataError(
            f"executor cannot be {executor!r}. Use a concurrent.futures executor, a Dask client or the "
            "address of a Dask scheduler."
        )
    from distributed import KilledWorker
    from distributed.comm import CommClosedError

    stack.enter_context(_halting_on(KilledWorker, CommClosedError))
    if not client.nthreads():
        raise DataError("The Dask cluster has no workers. Start at least one, then try again.")
    return client.get_executor(pure=False), client.scatter([work], broadcast=True, hash=False)[0]


def _connect(address: str) -> "Client":
    try:
        from distributed import Client
    except ImportError:
        raise DataError("Running on a cluster needs Dask. Install it with: pip install distributed") from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DataError(
            f"No Dask scheduler answered at {address}. Check that it is running, and that the address "
            "has the form tcp://host:8786."
        ) from error
