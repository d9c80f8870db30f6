"""Every use of another library's private names. Each has a test, and an upper bound in requirements.txt."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pandas as pd
from numba.core.caching import FunctionCache
from numba.extending import register_jitable
from pandas._libs.sparse import IntIndex


def column_array(frame: pd.DataFrame, place: int) -> Any:
    """A column's own array. A Series for each column would take ten times as long as coding it."""
    return frame._get_column_array(place)


def sparse_column(values: Any, rows: Any, length: int) -> pd.arrays.SparseArray:
    """These values in these ascending rows, and zeros elsewhere. The public way would copy both arrays."""
    index = IntIndex(length, rows, check_integrity=False)
    return pd.arrays.SparseArray(values, index, dtype=pd.SparseDtype(values.dtype, 0))


def allocation_free(**options: Any) -> Any:
    """A decorator for a step of a kernel that makes no array, and so need not count references."""
    return register_jitable(_nrt=False, **options)


def cache_on_disk(kernel: Any, function: Callable[..., Any]) -> None:
    """As numba's `cache=True`, but a cache that is damaged, full or absent costs only a compilation."""
    with suppress(RuntimeError):  # no cache folder is writable
        kernel._cache = _ForgivingCache(function)


class _ForgivingCache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling damaged bytes can raise nearly anything
            self._forget()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except Exception:
            self._forget()  # or the index might name an older file in place of the unwritten one

    def _forget(self) -> None:
        with suppress(OSError):
            self.flush()
