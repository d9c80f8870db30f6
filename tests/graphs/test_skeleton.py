from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mbcore import example, pc
from mbcore.data.encoding import encode
from mbcore.independence import make_test, screen
from mbcore.independence.fisher import Mixed
from tests.graphs.helpers import drawn, links, plain_skeleton
from tests.independence.definitions import linked_table

REFERENCE = Path(__file__).parents[1] / "reference"


def assert_equals_pcalg(table, path):
    for alpha, rows in pd.read_csv(path).groupby("alpha"):
        assert links(pc(table, alpha).edges) == set(map(frozenset, zip(rows["a"], rows["b"], strict=True)))


@pytest.mark.parametrize("name", ["gaussian-dense", "gaussian-wide"])
def test_skeletons_equal_pcalg(name):
    assert_equals_pcalg(pd.read_csv(REFERENCE / f"{name}.csv"), REFERENCE / f"{name}.skeleton.csv")


@pytest.mark.parametrize("name", ["sachs_853", "grn/ecoli_m3d_524"])
def test_skeletons_equal_pcalg_on_real_data(shared, name):
    table = pd.read_csv(shared / f"data/expression/{name}.csv.gz").select_dtypes("number")
    assert_equals_pcalg(table, shared / f"reference/{Path(name).name}.skeleton.csv")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("test", "samples", "classes"),
    [
        ("fisher-z", 300, [0] * 12),
        ("fisher-z", 9, [0] * 12),
        ("mixed", 300, [0, 3, 0, 0, 2, 0, 4, 0, 0, 3, 0]),
        ("g2", 1000, [2, 3, 4] * 3),
        ("g2", 60, [2, 3, 5] * 2),
        ("qn", 80, [0, 0, 3, 0, 0, 0, 0]),
    ],
)
def test_links_and_their_p_values_equal_the_definition(test, samples, classes, seed):
    table = linked_table(seed, samples, classes)
    variables = encode(table)
    knowledge = {"forbidden": [("v00", "v02"), ("v02", "v00")], "required": [("v01", "v04")]} if seed else {}
    expected = plain_skeleton(make_test(variables, test), 0.1, *([[(0, 2)], [(1, 4)]] if seed else []))
    graph = pc(table, 0.1, test=test, **knowledge)
    found = {
        tuple(sorted(variables.position[name] for name in row[:2])): row[3] for row in graph.edges.to_numpy()
    }
    assert found.keys() == expected.keys()
    for pair in found.keys() - {(1, 4)}:
        assert found[pair] == pytest.approx(np.exp(expected[pair]), rel=1e-6, abs=0, nan_ok=True)


def test_depth_one_is_exact_when_correlations_are_too_close_to_one_for_single_precision():
    rng = np.random.default_rng(0)
    table = linked_table(0, 200, [0] * 50) * 0.002 + rng.standard_normal((200, 1))
    test = make_test(encode(table))
    log_p = np.fmax.reduce([[test.log_p(x, range(50), [k]) for x in range(50)] for k in range(50)])
    expected = np.exp(log_p[np.triu(log_p < np.log(0.01), 1)])
    assert 0 < len(expected) < 1225
    np.testing.assert_allclose(pc(table, 0.01, max_depth=1).edges["p_value"], np.sort(expected), rtol=1e-5)


@pytest.mark.parametrize("modules", [1, 12])
def test_depth_one_is_exact_when_only_the_closest_genes_are_tried(modules):
    rng = np.random.default_rng(modules)
    values = rng.standard_normal((modules, 150))[rng.integers(modules, size=300)] * rng.random((300, 1))
    values += rng.standard_normal((300, 150))
    values[100:] += values[:200]
    r, critical = np.corrcoef(values), stats.norm.isf(0.05 / 2)
    banned = [(x, x + 100) for x in range(0, 200, 3)]  # close, yet no neighbour
    marginal = np.arctanh(abs(r - np.eye(300))) * np.sqrt(150 - 3)
    linked = marginal > critical
    for x, y in banned:
        linked[x, y] = linked[y, x] = False
    expected = []
    for x, y in np.argwhere(np.triu(linked)):
        a, b = r[np.ix_([x, y], np.setdiff1d(np.flatnonzero(linked[x] | linked[y]), [x, y]))]
        partial = abs(r[x, y] - a * b) / np.sqrt((1 - a * a) * (1 - b * b))
        expected.append(min(marginal[x, y], np.arctanh(partial.min()) * np.sqrt(150 - 4)))
    expected = np.sort(2 * stats.norm.sf([z for z in expected if z > critical]))
    forbidden = [(f"g{x}", f"g{y}") for pair in banned for x, y in (pair, pair[::-1])]
    graph = pc(pd.DataFrame(values.T).add_prefix("g"), 0.05, forbidden, max_depth=1)
    np.testing.assert_allclose(graph.edges["p_value"], expected, rtol=1e-7)


@pytest.mark.parametrize("seed", range(5))
def test_the_weakest_pair_among_many_neighbours_is_found(seed):
    rng = np.random.default_rng(seed)
    test = make_test(encode(pd.DataFrame(rng.standard_normal((200, 40)) @ rng.normal(0.1, 1, (40, 32)))))
    log_p = {given: test.log_p(0, [1], given)[0] for given in combinations(range(2, 32), 2)}
    found = test.separate(0, 1, range(2, 32), 2, min_size=2)
    assert found.given == max(log_p, key=log_p.get)


@pytest.mark.parametrize("classes", [[0] * 150, [0, 0, 3] * 4])
def test_depth_zero_alone_keeps_the_pairs_that_vary_together(classes):
    table = linked_table(0, 30, classes)
    test = make_test(encode(table))
    log_p = np.concatenate([test.log_p(x, range(x)) for x in range(test.size)])
    expected = np.sort(np.exp(log_p[log_p < np.log(0.05)]))
    np.testing.assert_allclose(pc(table, 0.05, max_depth=0).edges["p_value"], expected)


def test_the_graph_is_the_same_however_the_work_is_stored_and_divided(monkeypatch):
    table = linked_table(0, 150, [0] * 149 + [3])
    expected = pc(table).edges
    monkeypatch.setattr(Mixed, "keeps_correlations", lambda _: False)
    monkeypatch.setattr(screen, "_PAIRS_PER_TASK", 2000)
    monkeypatch.setattr("mbcore.independence.batches._TESTS_PER_TASK", 100)
    monkeypatch.setattr("mbcore.core.compute.CORES", 3)
    pd.testing.assert_frame_equal(pc(table).edges, expected)


@pytest.mark.parametrize("name", ["ecoli70", "alarm"])
def test_renaming_the_columns_changes_nothing_else(name):
    table = example(name, n=500).frame
    renamed = table.set_axis(np.random.default_rng(0).permutation(table.columns), axis=1)
    back = dict(zip(renamed, table, strict=True))
    graph, other = pc(table, 0.05), pc(renamed, 0.05)
    edges = other.edges.assign(source=other.edges["source"].map(back), target=other.edges["target"].map(back))
    assert drawn(edges) == drawn(graph.edges)
    assert other.skipped == graph.skipped


def test_pigs_is_recovered_with_the_default_settings():
    data = example("pigs", n=500)
    found = links(pc(data).edges)
    assert len(found & set(map(frozenset, data.truth.edges))) >= 580
    assert len(found) < 620
