"""Where to draw the nodes of a graph. One unit is about the length of an edge."""

import networkx as nx
import numpy as np
from scipy.sparse.csgraph import shortest_path
from scipy.spatial import KDTree

from mbcore.core.compute import Floats, jit

Places = dict[str, tuple[float, float]]

ASPECT = 1.9  # of the chart
_PAIRS = 400_000  # distances honoured in one component; beyond this, only those to sampled nodes and edges
_ROOM = 0.6  # least distance between nodes


def arrange(graph: nx.Graph, placed: Places | None = None) -> Places:
    """Places for every node, with components apart. Nodes in `placed` stay exactly where they are."""
    places = dict(placed or {})
    graph = graph.to_undirected(as_view=True)
    fresh = []
    for names in sorted(map(sorted, nx.connected_components(graph)), key=lambda names: (-len(names), names)):
        known = sum(name in places for name in names)
        if not known:
            fresh.append((names, _upright(_embed(graph, names, {}))))
        elif known < len(names):
            places.update(zip(names, map(tuple, _embed(graph, names, places)), strict=True))
    return places | _shelve(fresh, places)


def _embed(graph: nx.Graph, names: list[str], placed: Places) -> Floats:
    """Points whose distances follow those in the graph (stress minimisation by stochastic descent)."""
    size = len(names)
    if size <= 2 and not placed:
        return np.array([[0.0, 0.0], [1.0, 0.0]])[:size]
    random = np.random.default_rng(0)
    links = nx.to_scipy_sparse_array(graph, names, weight=None)
    pivots = random.permutation(size)[: max(30, _PAIRS // size)]
    hops = shortest_path(links.astype(float), unweighted=True, indices=pivots)
    first, second = links.nonzero()
    terms = np.vstack(
        [
            np.column_stack([np.repeat(pivots, size), np.tile(np.arange(size), len(pivots)), hops.ravel()]),
            np.column_stack([first, second, np.ones(len(first))]),
        ]
    )
    terms = terms[random.permutation(np.flatnonzero(terms[:, 2] > 0))]
    free = np.array([name not in placed for name in names], float)
    points = np.array(
        [placed.get(name, point) for name, point in zip(names, random.random((size, 2)), strict=True)]
    )
    _descend(points, free, terms, np.geomspace(hops.max() ** 2, 0.02, 30))
    taken = set(names)
    others = np.reshape([place for name, place in placed.items() if name not in taken], (-1, 2))
    return _spread(np.vstack([points, others]), np.r_[free, np.zeros(len(others))])[:size]


@jit(fastmath=True)
def _descend(points: Floats, free: Floats, terms: Floats, rates: Floats) -> None:
    for rate in rates:
        for term in range(len(terms)):
            a, b, hops = int(terms[term, 0]), int(terms[term, 1]), terms[term, 2]
            dx, dy = points[a, 0] - points[b, 0], points[a, 1] - points[b, 1]
            apart = np.sqrt(dx * dx + dy * dy) + 1e-9
            step = min(rate / hops**2, 1.0) * (apart - hops) / (2 * apart)
            points[a, 0] -= free[a] * step * dx
            points[a, 1] -= free[a] * step * dy
            points[b, 0] += free[b] * step * dx
            points[b, 1] += free[b] * step * dy


def _spread(points: Floats, free: Floats) -> Floats:
    """Push apart nodes that sit on each other."""
    for _ in range(20):
        a, b = KDTree(points).query_pairs(_ROOM * 0.95, output_type="ndarray").T
        if not len(a):
            break
        offset = points[a] - points[b]
        apart = np.linalg.norm(offset, axis=1, keepdims=True) + 1e-9
        push = np.zeros_like(points)
        np.add.at(push, np.r_[a, b], np.vstack([offset, -offset]) * np.tile((_ROOM / apart - 1) / 2, (2, 1)))
        points = points + np.clip(push, -_ROOM, _ROOM) * free[:, None]
    return points


def _upright(points: Floats) -> Floats:
    """Turned so that the long side lies along the chart's, and stretched towards its shape."""
    centred = points - points.mean(axis=0)
    turned = centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1]
    width, height = np.ptp(turned, axis=0) + 1e-9
    return turned * [np.clip(ASPECT * height / width, 1, 1.6), 1]


def _shelve(components: list[tuple[list[str], Floats]], placed: Places) -> Places:
    """Pack components in rows, largest first, below whatever is already placed."""
    boxes = [np.ptp(points, axis=0) + np.array([1.3, 1.0]) for _, points in components]
    taken = np.reshape(list(placed.values()), (-1, 2))
    left, top = (taken[:, 0].min(), taken[:, 1].min() - 1) if placed else (0.0, 0.0)
    widths = [np.ptp(taken[:, 0]) if placed else 0, *(box[0] for box in boxes)]
    width = max(*widths, np.sqrt(ASPECT * sum(box.prod() for box in boxes)))
    places: Places = {}
    x = row_height = 0.0
    for (names, points), box in zip(components, boxes, strict=True):
        if x + box[0] > width + 1e-9:
            x, top, row_height = 0.0, top - row_height, 0.0
        corner = np.array([left + x - points[:, 0].min(), top - points[:, 1].max()])
        places.update(zip(names, map(tuple, points + corner), strict=True))
        x, row_height = x + box[0], max(row_height, box[1])
    return places
