"""What a long command says while it works. It goes to standard error, and a quick command says nothing."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mbcore.core.progress import Progress
from mbcore.data.dataset import Dataset

EVERY = 10.0  # seconds between two lines of progress
_FEW_GENES = 500  # the forecast would take longer than the search


def forecast(data: Dataset, settings: dict[str, Any]) -> None:
    """Warn before a long run of PC."""
    from mbcore.graphs.cost import LONG_SEARCH, estimate_cost

    if len(data.genes) > _FEW_GENES and (cost := estimate_cost(data, **settings)).seconds > LONG_SEARCH:
        advice = "mbcore graph is usually far quicker; so are --remove-factors, --around 1 and --max-depth 1"
        print(f"PC may take {cost.duration}. {advice}.", file=sys.stderr)


@contextmanager
def reported_progress() -> Iterator[Progress]:
    progress, done = Progress(), threading.Event()

    def report() -> None:
        while not done.wait(EVERY):
            print(f"{progress.fraction:4.0%} {progress.message}", file=sys.stderr)

    threading.Thread(target=report, daemon=True).start()
    try:
        yield progress
    finally:
        done.set()
        progress.cancel()  # after Ctrl+C, the threads that are still searching
