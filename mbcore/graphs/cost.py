"""A quick forecast of how long `pc` will take, from timed runs on ever larger samples of the variables."""

import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mbcore.core.compute import CORES, Ints, mark_worker
from mbcore.core.methods.graphs import PC
from mbcore.core.progress import Progress
from mbcore.data.dataset import Dataset
from mbcore.data.encoding import encode
from mbcore.data.targets import Target
from mbcore.data.variables import Variables
from mbcore.graphs.knowledge import Knowledge
from mbcore.graphs.learning import as_searched, orient, plan_search
from mbcore.graphs.local import find_near
from mbcore.graphs.skeleton import find_skeleton
from mbcore.independence import choose_test
from mbcore.independence.screen import BYTES_PER_PAIR

_SMALLEST = 16  # variables
_ENOUGH = 0.12  # seconds: a run this long is a basis for the forecast
_DEADLINE = 2.0
_GROWTH = 4.5  # twice the variables are four times the pairs, and somewhat more to test each with
LONG_SEARCH = 15  # seconds that are worth a warning


@dataclass(frozen=True)
class Cost:
    """A forecast: rough `seconds`, infinite if even a trial run did not finish, for so many `variables`."""

    seconds: float
    variables: int

    @property
    def duration(self) -> str:
        """
        >>> Cost(200, 5000).duration
        'roughly 3 minutes'
        """
        if self.seconds < 90:
            return f"roughly {self.seconds:.0f} seconds"
        if self.seconds < 3600:
            return f"roughly {self.seconds / 60:.0f} minutes"
        return "hours" if math.isfinite(self.seconds) else "minutes or hours"


def estimate_cost(
    data: Dataset | pd.DataFrame,
    alpha: float | None = 0.005,
    *,
    target: str | Target | None = None,
    test: str | None = "auto",
    max_depth: int | None = None,
    around: int | None = None,
    remove_factors: bool = False,
) -> Cost:
    """About how long `pc` will take. The forecast itself takes about half a second, or a few for `around`.

    Parameters
    ----------
    data, alpha, target, test, max_depth, around, remove_factors
        As in `pc`.

    Returns
    -------
    Cost

    Raises
    ------
    DataError
        Where `pc` would.

    Examples
    --------
    >>> import mbcore
    >>> estimate_cost(mbcore.example("alarm")).variables
    37
    """
    options = {"test": test, "max_depth": max_depth, "around": around, "remove_factors": remove_factors}
    settings = PC.settings({"alpha": alpha, **options})
    targeted = as_searched(encode(data, target), settings)
    variables = replace(targeted, outcome=None)
    settings["test"], total = choose_test(variables, settings["test"]), len(variables.names)
    order = np.random.default_rng(0).permutation(total)
    _compile(_subset(variables, order[:4]), settings)
    if around:  # a hub among its neighbours decides the time, so only the search itself can tell
        search = plan_search(targeted, settings, Knowledge())
        return Cost(_timed(partial(find_near, search, targeted.target_row, around)), total)
    for halvings in range(max(int(math.log2(total / _SMALLEST)), 0), -1, -1):
        seconds = _timed(partial(_search, _subset(variables, order[: total >> halvings]), settings))
        if seconds > _ENOUGH:
            break
    # Memory is shared, so the cores do not divide the time in full.
    return Cost(seconds * _GROWTH**halvings / math.sqrt(CORES), total)


def pair_bytes(data: Dataset, around: int | None) -> int:
    """The memory that one run of `pc` needs for all its pairs, which at genome size outweighs the rest."""
    return 0 if around else BYTES_PER_PAIR * len(data.genes) ** 2


def _subset(variables: Variables, rows: Ints) -> Variables:
    return variables.only(np.isin(np.arange(len(variables.names)), rows))


def _compile(variables: Variables, settings: dict[str, Any]) -> None:
    """A first run may have to compile, which must not count."""
    search = plan_search(variables, settings, Knowledge())
    search.marginal(0)
    _search(variables, settings, Progress())


def _search(variables: Variables, settings: dict[str, Any], progress: Progress) -> None:
    orient(find_skeleton(plan_search(variables, settings, Knowledge()), progress), progress)


def _timed(work: Callable[[Progress], object]) -> float:
    """Processor time on one thread, which other people's work does not distort."""
    progress = Progress()

    def run() -> float:
        began = time.thread_time()
        work(progress)
        return time.thread_time() - began

    with ThreadPoolExecutor(1, initializer=mark_worker) as pool:
        began, trial = time.process_time(), pool.submit(run)
        while wait([trial], _DEADLINE).not_done:
            if time.process_time() - began > _DEADLINE:  # not merely starved by other programs
                progress.cancel()
                return math.inf
        return trial.result()
