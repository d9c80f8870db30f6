import pickle
import re
import threading
from itertools import combinations, pairwise
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from mbcore import Cancelled, DataError, Progress, example, pc
from mbcore.data.encoding import encode
from mbcore.graphs import estimate_cost, trace
from mbcore.independence import make_test
from tests.graphs.helpers import drawn, linear_table, links
from tests.independence.definitions import linked_table

DIAMOND = linear_table("ab ac bd cd de")


def hub(leaves):
    """PC must try every subset of the leaves on each link, which never ends."""
    values = np.random.default_rng(0).standard_normal((5000, leaves + 1))
    values[:, 1:] += 0.5 * values[:, :1]
    return pd.DataFrame(values)


def test_why_explains_missing_links_links_and_arrows():
    graph = pc(DIAMOND)
    assert drawn(graph.edges) == {"a-b", "a-c", "b>d", "c>d", "d>e"}
    assert re.match(r"a and d are not linked: allowing for b and c, p = 0\.\d+,", graph.why("a", "d"))
    assert "b → d ← c is a collider" in graph.why("d", "b")
    assert "Meek's rule 1" in graph.why("d", "e")
    assert "No collider" in graph.why("a", "b")
    assert graph.separating_set("a", "b") is None
    with pytest.raises(DataError, match="'q' is not in this graph"):
        graph.why("a", "q")


@pytest.mark.parametrize("around", [None, 2])
@pytest.mark.parametrize("classes", [[0] * 14, [0, 0, 3] * 4, [2, 3] * 5])
def test_every_pair_has_a_set_that_separates_it_or_the_p_value_in_the_table(classes, around):
    table = linked_table(2, 500, classes)
    graph, variables = pc(table, 0.05, target="v03", around=around), encode(table)
    test, linked = make_test(variables), links(graph.edges)
    for a, b in combinations(graph.nodes, 2):
        if {a, b} not in linked:
            x, y, *given = (variables.position[name] for name in (a, b, *graph.separating_set(a, b)))
            assert test.log_p(x, [y], given)[0] >= np.log(0.05)
    assert graph.edges["p_value"].is_monotonic_increasing
    for a, b, _, p_value in graph.edges.to_numpy():
        told = re.search(r"weakest, .*?p = ([\d.e-]*\d)", graph.why(a, b))[1]
        assert float(told) == pytest.approx(p_value, rel=0.05, abs=1e-300)


def test_a_result_can_be_repeated_from_its_parameters_and_sent_to_another_process():
    graph = pc(DIAMOND, 0.01, iter([("b", "a")]), target="e", max_depth=2, test="rank")
    again = pickle.loads(pickle.dumps(pc(DIAMOND, target=graph.target, **graph.parameters)))
    pd.testing.assert_frame_equal(again.edges, graph.edges)
    assert again.why("a", "b") == graph.why("a", "b")


def test_to_networkx_has_an_edge_each_way_for_an_undirected_link():
    assert set(map("".join, pc(DIAMOND).to_networkx().edges)) == {"ab", "ba", "ac", "ca", "bd", "cd", "de"}


def test_a_search_that_was_cut_short_says_so():
    short, whole = pc(DIAMOND, max_depth=1), pc(DIAMOND, max_depth=2)
    assert links(short.edges) - links(whole.edges) == {frozenset("ad")}
    assert not short.complete and "cut short at depth 1" in short.notes[0]
    assert whole.complete and whole.notes == []


@pytest.mark.parametrize("hops", [1, 2])
def test_the_neighbourhood_of_the_target_matches_the_full_graph_when_the_data_are_clear(hops):
    table = linear_table("ab bc xc cd de ef yz")
    near, whole = pc(table, target="c", around=hops), pc(table)
    assert set(near.nodes) == set(nx.ego_graph(whole.to_networkx(), "c", hops, undirected=True))
    assert drawn(near.edges) == {edge for edge in drawn(whole.edges) if {edge[0], edge[2]} <= set(near.nodes)}
    assert "can differ" in near.notes[0]
    with pytest.raises(DataError, match="needs a target"):
        pc(table, around=hops)


def test_a_search_that_cannot_fit_in_memory_is_refused_with_the_alternatives(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=10**6))
    table = pd.DataFrame(np.random.default_rng(0).standard_normal((20, 6000)))
    with pytest.raises(DataError, match=r"6,000 variables.*neighbourhood.*fewer genes"):
        pc(table)
    assert "0" in pc(table, target="0", around=1).nodes


def test_a_graph_too_dense_to_hold_is_refused_and_one_too_dense_to_direct_says_so(monkeypatch):
    monkeypatch.setattr("mbcore.independence.base.MOST_LINKS", 5)
    with pytest.raises(DataError, match="smaller α"):
        pc(DIAMOND, max_depth=0)
    monkeypatch.setattr("mbcore.graphs.colliders._MOST_BYTES", 100)
    graph = pc(DIAMOND)
    assert set(graph.edges["kind"]) == {"undirected"}
    assert not graph.complete and "No directions" in graph.notes[0]


def test_progress_shows_depth_and_links_left_and_cancelling_ends_an_endless_search():
    class CancelLater(Progress):
        def report(self, fraction, message):
            super().report(fraction, message)
            if message.startswith("Depth 5"):
                threading.Timer(0.01, self.cancel).start()

    progress = CancelLater()
    with pytest.raises(Cancelled):
        pc(hub(60), progress=progress)
    assert re.fullmatch(r"Depth 5: \d+ links left", progress.message)


def test_the_forecast_tells_an_endless_search_from_a_short_one():
    assert estimate_cost(hub(60)).seconds > 60
    assert 0 < estimate_cost(hub(60), max_depth=1).seconds < 60


@pytest.mark.parametrize("table", [DIAMOND, example("asia", n=3000).frame, linked_table(0, 80, [0] * 9)])
def test_the_trace_goes_from_every_pair_to_the_graph_one_change_at_a_time(table):
    steps = trace(table, 0.05)
    assert len(steps[0].edges) == table.shape[1] * (table.shape[1] - 1) // 2
    assert drawn(steps[-1].edges) == drawn(pc(table, 0.05).edges)
    for before, step in pairwise(steps):
        assert len(drawn(before.edges) - drawn(step.edges)) == (step.kind not in ("test", "done"))


def test_the_trace_names_the_set_of_each_removal():
    removals = {step.pair: step.given for step in trace(DIAMOND) if step.kind == "removal"}
    assert removals["a", "d"] == ("b", "c") and removals["b", "c"] == ("a",)
