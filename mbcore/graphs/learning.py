"""`pc`, from a table to a graph."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mbcore.core.compute import Ints
from mbcore.core.errors import DataError
from mbcore.core.methods.declaration import unused_options
from mbcore.core.methods.graphs import PC
from mbcore.core.notes import Caveat, Note, Unfinished
from mbcore.core.progress import Progress
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.data.encoding import encode
from mbcore.data.targets import Target
from mbcore.data.variables import Variables
from mbcore.graphs.colliders import too_dense, vote
from mbcore.graphs.graph import Graph
from mbcore.graphs.knowledge import Knowledge, as_arrows, as_tiers, read_knowledge
from mbcore.graphs.local import find_near
from mbcore.graphs.orientation import Orientation
from mbcore.graphs.skeleton import Search, Skeleton, find_skeleton, keys
from mbcore.independence import make_test


def pc(
    data: Dataset | pd.DataFrame,
    alpha: float | None = 0.005,
    forbidden: Iterable[Sequence[str]] = (),
    required: Iterable[Sequence[str]] = (),
    *,
    target: str | Target | None = None,
    tiers: Iterable[Sequence[str]] = (),
    progress: Progress | None = None,
    **options: Any,
) -> Graph:
    """Learn which variables are directly linked, and which way, by PC-stable.

    Every pair starts linked. A link goes when some set of neighbours makes its ends independent at level
    `alpha`. Colliders, found by majority, and Meek's rules then give the arrows.

    Parameters
    ----------
    data : Dataset or DataFrame
    alpha : float
        Smaller values keep fewer, surer links.
    forbidden, required : list of (str, str)
        Arrows, as (source, target). A pair that is forbidden both ways is not linked.
    target : str or Target, optional
        A sample annotation that is named here becomes a node.
    tiers : list of list of str
        Groups of names in time order.
    progress : Progress, optional
    **options
        `test`, the independence test; `max_depth`, the largest set; `around`, to search only so many links
        out from the target.

    Returns
    -------
    Graph

    Raises
    ------
    DataError
        If an option cannot be used, the required arrows form a cycle, or the graph would not fit in memory.

    References
    ----------
    Colombo and Maathuis (2014), Order-independent constraint-based causal structure learning, JMLR 15.

    Examples
    --------
    >>> import mbcore
    >>> graph = pc(mbcore.example("asia", n=2000))
    >>> graph.to_networkx().to_undirected().has_edge("smoke", "lung")
    True
    """
    unused_options(options, [PC], [PC])
    settings = PC.settings({"alpha": alpha, **options})
    arrows = {"required": as_arrows("required", required), "forbidden": as_arrows("forbidden", forbidden)}
    return PC.run(
        encode(data, target), progress or Progress(), {**settings, **arrows, "tiers": as_tiers(tiers)}
    )


def learn(variables: Variables, progress: Progress, **settings: Any) -> Graph:
    """`settings` are PC's parameters, and any prior knowledge."""
    names, hops = variables.names, settings["around"]
    required, forbidden, tiers = (settings.get(kind, []) for kind in ("required", "forbidden", "tiers"))
    knowledge, remarks = read_knowledge(required, forbidden, tiers, names, variables.dataset.resolve)
    search = plan_search(variables, settings, knowledge)

    if hops is None:
        skeleton, nodes = find_skeleton(search, progress), list(range(len(names)))
    elif variables.target is None:
        raise DataError("around needs a target to search around. Name one, or search the whole graph.")
    else:
        skeleton, nodes = find_near(search, variables.target, hops, progress)
    orientation = orient(skeleton, progress)
    edges = _edges(skeleton, orientation, nodes, names)

    remarks += _knowledge_notes(skeleton, orientation, names)
    return Graph(
        method=PC.name,
        **variables.basis,
        parameters=settings,
        notes=[*variables.notes, *_search_notes(skeleton, variables, hops), *map(Note, remarks)],
        nodes=[names[row] for row in nodes],
        edges=edges,
        complete=skeleton.complete and not too_dense(skeleton.pairs),
        test=search.test.name,
        depth=skeleton.depth,
        skipped=skeleton.skipped,
        _names=names,
        _skeleton=_Replay.of(skeleton, variables, settings),
        _orientation=orientation,
    )


@dataclass(frozen=True, eq=False)
class _Replay:
    """Gives the skeleton back with its test, which is a copy of the data and so is not kept."""

    found: dict[str, Any]
    dataset: Dataset
    target: Target | None
    settings: dict[str, Any]
    knowledge: Knowledge
    checksum: float

    @classmethod
    def of(cls, skeleton: Skeleton, variables: Variables, settings: dict[str, Any]) -> "_Replay":
        found = {name: value for name, value in vars(skeleton).items() if name != "search"}
        dataset = replace(variables.dataset, frame=variables.dataset.frame.copy(deep=False))
        return cls(
            found, dataset, variables.outcome, settings, skeleton.search.knowledge, variables.values.sum()
        )

    def __call__(self) -> Skeleton:
        variables = encode(self.dataset, self.target)
        if not np.isclose(variables.values.sum(), self.checksum, rtol=1e-12):
            raise DataError("The table was edited after this graph was learned. Learn the graph again.")
        return Skeleton(plan_search(variables, self.settings, self.knowledge), **self.found)


def plan_search(variables: Variables, settings: dict[str, Any], knowledge: Knowledge) -> Search:
    leaders: Ints = np.arange(len(variables.names))
    for group in variables.equivalents:
        leaders[[variables.position[name] for name in group]] = variables.position[group[0]]
    max_depth = 0 if variables.few else settings["max_depth"]
    return Search(make_test(variables, settings["test"]), settings["alpha"], knowledge, leaders, max_depth)


def orient(skeleton: Skeleton, progress: Progress) -> Orientation:
    # With only the empty set to vote, every triple would come out as a collider.
    votes = vote(skeleton, progress) if skeleton.search.allows(1) and not too_dense(skeleton.pairs) else None
    progress.check()
    return Orientation(skeleton.pairs, votes, skeleton.search.knowledge)


def _edges(skeleton: Skeleton, orientation: Orientation, nodes: list[int], names: list[str]) -> pd.DataFrame:
    """The links among `nodes`, the surest first."""
    shown = np.isin(skeleton.pairs, nodes).all(axis=1)
    pairs, log_p = skeleton.pairs[shown], skeleton.log_p[shown]
    order = np.lexsort((keys(*pairs.T), log_p))
    return pd.DataFrame(
        orientation.columns(pairs[order], names) | {"p_value": np.exp(log_p[order])}, copy=False
    )


def _search_notes(skeleton: Skeleton, variables: Variables, hops: int | None) -> Iterator[Note]:
    limit = skeleton.search.max_depth
    if variables.few:
        yield Caveat(
            f"{variables.used} samples cannot tell direct links from indirect ones, or show their "
            "direction. These links are only pairs that vary together, and some will do so by chance."
        )
    elif not skeleton.complete:
        yield Unfinished(f"The search was cut short at depth {limit}. A full search may remove more links.")
    if not variables.few and (limit == 0 or too_dense(skeleton.pairs)):
        yield Caveat("No directions were inferred: that needs a deeper search, or a smaller α.")
    if hops:
        yield Caveat(
            f"Only genes within {count(hops, 'link')} of the target were searched. Each was tested with sets "
            "of its own neighbours, some of which a full search would have dropped first, so a link or an "
            "arrow can differ from the full graph's, most often at the rim."
        )
    if skeleton.skipped:
        yield Note(
            f"{count(skeleton.skipped, 'test')} could not be run, for too few samples or because some "
            "variables determine others. No link was removed on such a test."
        )
    if untested := int(np.isnan(skeleton.log_p).sum()):
        yield Caveat(f"{count(untested, 'link')} could not be tested at all. Such a link is no evidence.")
    if not len(skeleton.pairs):
        yield Note(f"No link was found at α = {skeleton.search.alpha:g}.")


def _knowledge_notes(skeleton: Skeleton, orientation: Orientation, names: list[str]) -> list[str]:
    notes = []
    if len(unsupported := skeleton.pairs[skeleton.log_p >= math.log(skeleton.search.alpha)]):
        links = listing(f"{names[a]} – {names[b]}" for a, b in unsupported)
        notes.append(f"The data do not support these required links, which were kept: {links}.")
    if orientation.overruled:
        paths = listing(" – ".join(names[each] for each in triple) for triple in orientation.overruled)
        notes.append(f"Prior knowledge overruled the directions that the data suggest for {paths}.")
    return notes
