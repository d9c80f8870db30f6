import os
import subprocess
import sys

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from mbcore.core.compute import in_threads, serial_blas


def blas_threads(_=None):
    return [each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"]


def test_blas_is_serial_among_our_threads_and_gets_its_own_back(monkeypatch):
    monkeypatch.setattr("mbcore.core.compute.CORES", 2)
    with threadpool_limits(2, "blas"):
        before = blas_threads()
        if not before:
            pytest.skip("this BLAS has no setting for its threads")
        assert [min(inside) for inside in in_threads(blas_threads, range(2))] == [1, 1]
        assert blas_threads() == before


def test_the_last_of_two_overlapping_calls_restores_blas():
    with threadpool_limits(2, "blas"):
        before, first, second = blas_threads(), serial_blas(), serial_blas()
        first.__enter__()
        second.__enter__()
        inside = blas_threads()
        first.__exit__(None, None, None)
        assert blas_threads() == inside
        second.__exit__(None, None, None)
        assert blas_threads() == before


PROGRAM = """
import numpy as np
from mbcore.core.compute import jit
from mbcore.core.internals import allocation_free

@allocation_free(forceinline=True)
def step(values):
    return values[len(values)]

@jit
def beyond(values):
    return step(values)

try:  # the array is a view, so the place after its end is ours to read
    print(beyond(np.arange(9)[:3]), "cached" if beyond.stats.cache_hits else "compiled")
except IndexError:
    print("out of bounds")
"""


@pytest.fixture
def run(tmp_path):
    """What a fresh process prints, with a cache of its own."""

    def printed(checked="0", first=""):
        program = tmp_path / "program.py"
        if not program.exists():
            program.write_text(first + PROGRAM, encoding="utf-8")
        settings = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_BOUNDSCHECK": checked}
        return subprocess.check_output(
            [sys.executable, program], env=os.environ | settings, text=True
        ).strip()

    return printed


def test_a_damaged_cache_is_made_again_and_never_hides_the_bounds_check(run, tmp_path):
    assert run() == "3 compiled"
    for kind in ("nbc", "nbi"):
        (file,) = tmp_path.rglob(f"*.{kind}")
        file.write_bytes(b"")
        assert run() == "3 compiled"
    assert run() == "3 cached"
    assert run(checked="1") == "out of bounds"


def test_a_cache_that_cannot_grow_is_done_without(run, tmp_path):
    pytest.importorskip("resource")
    assert (
        run(first="import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))") == "3 compiled"
    )
    assert not list(tmp_path.rglob("*.nbc"))
