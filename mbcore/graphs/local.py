"""The skeleton near one variable, without the correlations of every pair.

Each variable within reach searches its own links, with sets from its own neighbours. A link stays if
every end that was searched keeps it.
"""

import math
from collections import defaultdict
from typing import NamedTuple

import networkx as nx
import numpy as np

from mbcore.core.compute import Ints, in_threads
from mbcore.core.progress import Progress
from mbcore.core.text import count
from mbcore.graphs.skeleton import Search, Skeleton, partners


class _Side(NamedTuple):
    log_p: dict[int, float]  # by neighbour
    frozen: list[Ints]  # the neighbours with which depth 1, 2... began
    skipped: float
    complete: bool


def find_near(search: Search, target: int, hops: int, progress: Progress) -> tuple[Skeleton, list[int]]:
    """The variables within `hops` links of the target, and their links, those that lead further out too."""
    sides: dict[int, _Side] = {}
    near, graph = [target], nx.Graph()

    def visit(x: int) -> None:
        progress.report(0.9 * len(sides) / (len(near) + 1), f"Searched around {count(len(sides), 'gene')}")
        sides[x] = _search_side(search, x, progress)

    while waiting := [x for x in near if x not in sides]:
        in_threads(visit, waiting)
        graph = nx.empty_graph([target])
        for x, side in sides.items():
            for y, log_p in side.log_p.items():
                if y not in sides or x in sides[y].log_p:
                    graph.add_edge(x, y, log_p=np.fmax(log_p, sides[y].log_p[x]) if y in sides else log_p)
        near = sorted(nx.single_source_shortest_path_length(graph, target, hops))

    links = sorted((min(x, y), max(x, y), log_p) for x, y, log_p in graph.edges(near, data="log_p"))
    frozen = defaultdict(list)
    for x in near:
        for depth, neighbours in enumerate(sides[x].frozen[1:], start=2):
            frozen[depth].append(np.column_stack([np.full(len(neighbours), x), neighbours]))
    skeleton = Skeleton(
        search,
        pairs=np.array([link[:2] for link in links], np.int64).reshape(-1, 2),
        log_p=np.array([link[2] for link in links], float),
        skipped=int(sum(sides[x].skipped for x in near)),
        depth=max(len(sides[x].frozen) for x in near),
        complete=all(sides[x].complete for x in near),
        frozen={depth: np.concatenate(rows) for depth, rows in frozen.items()},
        one_way=True,
    )
    return skeleton.with_required(progress), near


def _search_side(search: Search, x: int, progress: Progress) -> _Side:
    neighbours, log_p = search.marginal(x)
    required, log_alpha = partners(search.knowledge.linked, x), math.log(search.alpha)
    frozen: list[Ints] = []
    skipped, is_open = float(np.isnan(log_p).sum()), log_p < log_alpha
    while (depth := len(frozen) + 1) < len(neighbours) and is_open.any() and search.allows(depth):
        pool = neighbours[search.distinct(np.full(len(neighbours), x), neighbours)]
        found, not_run = search.test.weakest(x, neighbours[is_open], pool, depth, search.alpha, progress)
        skipped += not_run[~(found >= log_alpha)].sum()
        if not np.isnan(found).all():
            frozen.append(neighbours)
        log_p[is_open] = np.fmax(log_p[is_open], found)
        is_open[is_open] = found < log_alpha
        kept = np.flatnonzero(~(log_p >= log_alpha) | np.isin(neighbours, required))
        kept = kept[np.argsort(log_p[kept], kind="stable")]
        neighbours, log_p, is_open = neighbours[kept], log_p[kept], is_open[kept]
    complete = depth >= len(neighbours) or not is_open.any()
    return _Side(dict(zip(neighbours.tolist(), log_p.tolist(), strict=True)), frozen, skipped, complete)
