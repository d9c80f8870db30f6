"""`graph` and `pc`, from a table to a graph."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.methods.declaration import choose, unused_options
from mbcore.core.methods.graphs import GRAPHS, PC
from mbcore.core.progress import Progress
from mbcore.data.dataset import Dataset
from mbcore.data.encoding import encode
from mbcore.data.targets import Target
from mbcore.data.variables import Variables
from mbcore.graphs.knowledge import as_arrows, as_tiers
from mbcore.graphs.result import Graph


def graph(
    data: Dataset | pd.DataFrame,
    method: str = "auto",
    *,
    target: str | Target | None = None,
    forbidden: Iterable[Sequence[str]] = (),
    required: Iterable[Sequence[str]] = (),
    tiers: Iterable[Sequence[str]] = (),
    progress: Progress | None = None,
    **options: Any,
) -> Graph:
    """Learn which variables are directly linked, and which way.

    "auto" searches over orders of the variables. In each order, every variable takes the earlier ones that
    best explain it, at a cost for each link. It allows for hidden factors, and has no threshold to set.

    Parameters
    ----------
    data : Dataset or DataFrame
        Measurements, categories or both.
    method : {"auto", "pc"}
    target : str or Target, optional
        A sample annotation that is named here becomes a node.
    forbidden, required : list of (str, str)
        Arrows, as (source, target). A pair that is forbidden both ways is not linked.
    tiers : list of list of str
        Groups of names in time order.
    progress : Progress, optional
    **options
        `around`, to search only so many links out from the target; `remove_factors`, which is True for
        "auto" and False for "pc"; and the other options of `pc`.

    Returns
    -------
    Graph

    Raises
    ------
    DataError
        If an option cannot be used, the required arrows form a cycle, or the graph would not fit in memory.

    References
    ----------
    Teyssier and Koller (2005), Ordering-based search: a simple and effective algorithm for learning Bayesian
    networks, UAI 21.

    Examples
    --------
    >>> import mbcore
    >>> found = graph(mbcore.example("asia", n=5000))
    >>> sorted(found.edges.query("target == 'either' and kind == 'directed'")["source"])
    ['lung', 'tub']
    """
    return graph_of(
        encode(data, target), progress or Progress(), method, forbidden, required, tiers, **options
    )


def graph_of(
    variables: Variables,
    progress: Progress,
    method: str,
    forbidden: Iterable[Sequence[str]] = (),
    required: Iterable[Sequence[str]] = (),
    tiers: Iterable[Sequence[str]] = (),
    **options: Any,
) -> Graph:
    """`graph`, for data that is already encoded."""
    chosen = choose(GRAPHS, method)
    notes = unused_options(options, [chosen], GRAPHS.values())
    settings = chosen.settings(options) | {
        "required": as_arrows("required", required),
        "forbidden": as_arrows("forbidden", forbidden),
        "tiers": as_tiers(tiers),
    }
    if settings["around"] and variables.target is None:
        raise DataError("around needs a target to search around. Name one, or search the whole graph.")
    found: Graph = chosen.run(variables, progress, settings)
    return replace(found, notes=[*found.notes, *notes])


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
        out from the target; `remove_factors=True`, to take out hidden factors first.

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
    knowledge: dict[str, Any] = {"forbidden": forbidden, "required": required, "tiers": tiers}
    return graph(data, PC.name, target=target, progress=progress, alpha=alpha, **knowledge, **options)
