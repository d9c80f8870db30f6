"""How a workload is declared and timed."""

import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import joblib

SHARED = Path(os.environ.get("MBCORE_SHARED", Path(__file__).parents[2] / "shared"))
# A decorator that keeps a slow peer's result on disk.
remembered = joblib.Memory(Path(tempfile.gettempdir(), "mbcore-peers"), verbose=0).cache


class Timed(NamedTuple):
    """A peer returns this when it times itself: in another language, or on a sample of the work."""

    seconds: float
    result: Any = None


@dataclass(frozen=True)
class Case:
    work: str
    load: Callable[[], Any]  # makes the input, untimed
    ours: Callable[[Any], Any]  # the whole public call
    peers: dict[str, Callable[[Any], Any]] = field(default_factory=dict)
    remark: Callable[[Any, Any, Any], str] | None = None  # (input, our result, fastest peer's) → agreement


def timed(call: Callable[[Any], Any], data: Any) -> Timed:
    """The best of up to seven runs. A call that takes over ten seconds is run once."""
    runs: list[Timed] = []
    began = time.perf_counter()
    while len(runs) < 7 and time.perf_counter() - began < (10 if len(runs) < 2 else 2):
        start = time.perf_counter()
        result = call(data)
        runs.append(result if isinstance(result, Timed) else Timed(time.perf_counter() - start, result))
        runs[:-1] = [Timed(run.seconds) for run in runs[:-1]]  # earlier results would inflate the peak
    return Timed(min(run.seconds for run in runs), runs[-1].result)


def measure(case: Case, with_peers: bool) -> list[str]:
    """One row of the table. Run it in a fresh process, whose peak memory is then this case's."""
    data = case.load()
    ours = timed(case.ours, data)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    row = [case.work, f"{ours.seconds:.3g}", f"{peak:,.0f}"]
    peers = {name: timed(call, data) for name, call in case.peers.items()} if with_peers else {}
    if not peers:
        remark = case.remark(data, ours.result, None) if case.remark and not case.peers else ""
        return [*row, "", "", "", remark]
    name, best = min(peers.items(), key=lambda peer: peer[1].seconds)
    ratio = best.seconds / ours.seconds
    remark = case.remark(data, ours.result, best.result) if case.remark else ""
    return [*row, name, f"{best.seconds:.3g}", f"{ratio:,.{0 if ratio >= 10 else 1}f}×", remark]
