from threadpoolctl import threadpool_info, threadpool_limits

from mbcore.core.compute import in_threads


def blas_threads(_=None):
    return [each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"]


def test_blas_is_serial_among_our_threads_and_gets_its_own_back(monkeypatch):
    monkeypatch.setattr("mbcore.core.compute.CORES", 2)
    with threadpool_limits(2, "blas"):
        before = blas_threads()
        assert all(min(inside, default=1) == 1 for inside in in_threads(blas_threads, range(2)))
        assert blas_threads() == before
