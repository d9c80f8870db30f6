from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import mbcore
from mbcore.figures.graph import graph_figure, visible
from mbcore.figures.layout import arrange


def forest(seed):
    return nx.relabel_nodes(nx.gnm_random_graph(80, 60, seed), "g{}".format)


@pytest.mark.parametrize("seed", range(3))
def test_components_are_laid_out_apart(seed):
    graph = forest(seed)
    places = arrange(graph)
    points = [np.array([places[node] for node in part]) for part in nx.connected_components(graph)]
    assert len(points) > 1
    for a, b in combinations(points, 2):
        assert ((a.max(axis=0) < b.min(axis=0)) | (b.max(axis=0) < a.min(axis=0))).any()


@pytest.mark.parametrize("seed", range(3))
def test_placed_nodes_stay_when_the_graph_grows(seed):
    graph = forest(seed)
    before = arrange(graph.subgraph(list(graph)[:50]))
    after = arrange(graph, before)
    assert len(before) == 50 and set(after) == set(graph)
    assert {node: after[node] for node in before} == before


def test_a_path_is_drawn_straight_with_unit_edges():
    places = arrange(nx.path_graph(list("abcdef")))
    assert np.linalg.norm(np.subtract(places["a"], places["f"])) == pytest.approx(5, rel=0.05)


def test_each_arrowhead_points_from_source_to_target():
    graph = mbcore.pc(mbcore.example("alarm"))
    shown = visible(graph.nodes, graph.edges, None, None)
    places = arrange(shown)
    (heads,) = [
        trace for trace in graph_figure(shown, graph.edges, None, places).data if trace.marker.standoff
    ]
    arrows = graph.edges[graph.edges["kind"] == "directed"]
    assert len(arrows) > 10
    for source, target, x, y, angle in zip(
        arrows["source"], arrows["target"], heads.x, heads.y, heads.marker.angle, strict=True
    ):
        step = np.subtract(places[target], places[source])
        assert (x, y) == places[target]
        assert [np.sin(np.radians(angle)), np.cos(np.radians(angle))] == pytest.approx(
            step / np.linalg.norm(step)
        )
