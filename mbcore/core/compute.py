"""Compiling hot loops and spreading them over the processor's cores."""

import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from mbcore.core.internals import cache_on_disk

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Item = TypeVar("Item")
Output = TypeVar("Output")

CORES: int = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
CACHED = 2**18  # values that stay in the processor's cache between passes
_BOUNDS_CHECKED = bool(numba.config.BOUNDSCHECK)  # type: ignore[attr-defined]
_LIBRARIES = ThreadpoolController()
_blas_lock, _blas_limit, _blas_users = threading.Lock(), ExitStack(), 0
_worker = threading.local()


def jit(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Compile a serial loop that releases the GIL. Use as `@jit` or `@jit(fastmath=True)`.

    numba's own `parallel=True` aborts the process when two users enter it at once; use `in_threads`.
    """
    if function is None:
        return partial(jit, **options)
    # numba's cache notices an edit to this file only, but a kernel holds copies of its neighbours.
    function.__qualname__ += _digest(Path(function.__code__.co_filename).parent)
    if _BOUNDS_CHECKED:  # nor does it notice NUMBA_BOUNDSCHECK
        function.__qualname__ += "_checked"
    kernel = numba.njit(nogil=True, error_model="numpy", **options)(function)
    cache_on_disk(kernel, function)
    return kernel


@cache
def _digest(folder: Path) -> str:
    sources = b"".join(file.read_bytes() for file in sorted(folder.glob("*.py")))
    return f"_{zlib.crc32(sources):08x}"


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep matrix products on the calling thread.

    BLAS's own threads wait for each other by spinning, which is up to ten times slower on a busy machine.
    The setting belongs to the whole process, so the last of any overlapping calls restores it.
    """
    global _blas_users
    with _blas_lock:
        if not _blas_users:
            _blas_limit.enter_context(_LIBRARIES.limit(limits=1, user_api="blas"))
        _blas_users += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if not _blas_users:
                _blas_limit.close()


def in_threads(function: Callable[[Item], Output], items: Iterable[Item]) -> list[Output]:
    """`function` of each item, in order, on every core. A nested call stays on its own thread."""
    items = list(items)
    if min(CORES, len(items)) < 2 or getattr(_worker, "busy", False):
        return [function(item) for item in items]
    with serial_blas(), ThreadPoolExecutor(CORES, initializer=mark_worker) as pool:
        return list(pool.map(function, items))


def spans(length: int, step: int) -> Iterator[slice]:
    """Slices of `step` items each, or at least one, that together cover `length`."""
    step = max(step, 1)
    return (slice(start, min(start + step, length)) for start in range(0, length, step))


def mark_worker() -> None:
    """Declare that this thread is one of a pool that already fills the cores."""
    _worker.busy = True
