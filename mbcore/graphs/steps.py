"""PC one step at a time, for teaching: the real search, with a record of every test that it asks for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mbcore.core.compute import Floats
from mbcore.core.errors import DataError
from mbcore.core.methods.graphs import PC
from mbcore.core.progress import Progress
from mbcore.data.dataset import Dataset
from mbcore.data.encoding import encode
from mbcore.graphs.explanation import direction_text, given_text, p_text, reason_text
from mbcore.graphs.knowledge import Knowledge
from mbcore.graphs.learning import orient, plan_search
from mbcore.graphs.orientation import Orientation
from mbcore.graphs.skeleton import find_skeleton
from mbcore.independence.base import IndependenceTest, Numbers

MOST_VARIABLES = 12

_Event = tuple[str, str, tuple[int, int], tuple[int, ...]]  # a step's kind, text, pair and set


@dataclass(frozen=True, eq=False)
class TraceStep:
    """One thing that PC did, and the graph after it."""

    kind: str  # "start", "test" (the link stays), "removal", "collider", "meek", "conflict" or "done"
    text: str
    edges: pd.DataFrame  # source, target and kind, after this step
    pair: tuple[str, ...] = ()  # the link that it is about; an arrow's source comes first
    given: tuple[str, ...] = ()  # the set of a test, or the other variables that a rule looked at


class _Recorder(IndependenceTest):
    def __init__(self, test: IndependenceTest) -> None:
        self.size, self._test = test.size, test
        self.tests: dict[tuple[int, int, tuple[int, ...]], float] = {}  # both ends may ask for the same

    def log_p(self, x: int, others: Numbers, given: Numbers = ()) -> Floats:
        log_p = self._test.log_p(x, others, given)
        for y, value in zip(map(int, others), log_p.tolist(), strict=True):
            self.tests.setdefault((min(x, y), max(x, y), tuple(sorted(given))), value)
        return log_p


def trace(data: Dataset | pd.DataFrame, alpha: float = 0.005) -> list[TraceStep]:
    """Every test, removal and arrow of `pc` on a small table, in order.

    Parameters
    ----------
    data, alpha
        As in `pc`.

    Returns
    -------
    list of TraceStep

    Raises
    ------
    DataError
        With more than 12 variables.

    Examples
    --------
    >>> import mbcore
    >>> trace(mbcore.example("asia"))[0].text
    'PC starts with every pair linked.'
    """
    variables = encode(data)
    names = variables.names
    if len(names) > MOST_VARIABLES:
        raise DataError(f"{len(names):,} variables are too many to follow. Keep at most {MOST_VARIABLES}.")
    search = plan_search(variables, PC.settings({"alpha": alpha}), Knowledge())
    recorder = _Recorder(search.test)
    skeleton = find_skeleton(replace(search, test=recorder), Progress())
    orientation = orient(replace(skeleton, search=search), Progress())

    links = {
        (a, b): (names[a], names[b], "undirected")
        for a, b in np.transpose(np.triu_indices(len(names), 1)).tolist()
    }

    def snapshot() -> pd.DataFrame:
        return pd.DataFrame(list(links.values()), columns=["source", "target", "kind"])

    steps = [TraceStep("start", "PC starts with every pair linked.", snapshot())]
    for kind, text, (a, b), given in [*_tests(recorder, alpha, names), *_arrows(orientation, names)]:
        if kind == "removal":
            del links[a, b]
        elif kind != "test":
            links[min(a, b), max(a, b)] = (
                names[a],
                names[b],
                "conflict" if kind == "conflict" else "directed",
            )
        edges = steps[-1].edges if kind == "test" else snapshot()
        steps.append(TraceStep(kind, text, edges, (names[a], names[b]), tuple(names[each] for each in given)))
    return [
        *steps,
        TraceStep(
            "done",
            "No rule gives another arrow. Any link without one could point either way.",
            steps[-1].edges,
        ),
    ]


def _tests(recorder: _Recorder, alpha: float, names: list[str]) -> Iterator[_Event]:
    for (a, b, given), log_p in recorder.tests.items():
        asked = f"{names[a]} and {names[b]}, {given_text(given, names)}"
        if math.isnan(log_p):
            yield "test", f"{asked}: the test cannot be run, so the link stays.", (a, b), given
        elif log_p < math.log(alpha):
            yield "test", f"{asked}: {p_text(log_p)}, below α, so the link stays.", (a, b), given
        else:
            yield "removal", f"{asked}: {p_text(log_p)}, not below α, so the link goes.", (a, b), given


def _arrows(orientation: Orientation, names: list[str]) -> Iterator[_Event]:
    for arrow, reason in orientation.arrows.items():
        yield reason.rule.split()[0], reason_text(reason, names), arrow, reason.through
    for link in orientation.conflicts:
        yield "conflict", direction_text(*link, orientation, names), link, ()
