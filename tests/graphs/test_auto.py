import pickle
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from mbcore import Cancelled, DataError, Dataset, Progress, example, graph, pc, prepare
from mbcore.data.encoding import encode
from mbcore.evaluation.metrics import compare_graphs
from mbcore.graphs.knowledge import Knowledge
from mbcore.graphs.orders.evidence import Categories, Measurements
from mbcore.graphs.orders.linear import cost, linear_toggles
from mbcore.graphs.orders.pools import make_pools
from mbcore.graphs.orders.search import _LEAST_ODDS, OrderSearch
from mbcore.graphs.orders.tables import table_toggles
from mbcore.graphs.orders.worth import Worth
from tests.designs.studies import DESIGNS, study
from tests.graphs.helpers import drawn, linear_table, links
from tests.independence.definitions import linked_table

DIAMOND = linear_table("ab ac bd cd de")


def errors(found, data):
    return compare_graphs(found.edges, data.truth, found.nodes).shd


def everyone_else(size):
    members = np.array([np.delete(np.arange(size), child) for child in range(size)])
    return make_pools(members, np.zeros(size, np.int64))


def confounded(genes, samples, factors, neighbours=2):
    data = example("random", p=genes, n=samples, neighbours=neighbours, seed=5)
    random = np.random.default_rng(5)
    hidden = random.standard_normal((samples, factors)) @ random.standard_normal((factors, genes))
    return data, data.frame / data.frame.std() + hidden / np.sqrt(factors)


def test_it_draws_the_equivalence_class_and_explains_it_without_the_data():
    found = pickle.loads(pickle.dumps(graph(DIAMOND)))
    assert drawn(found.edges) == {"a-b", "a-c", "b>d", "c>d", "d>e"}
    assert found.separating_set("a", "d") == ["b", "c"] and found.separating_set("a", "b") is None
    assert "explained by b and c" in found.why("a", "d")
    assert "allowing for c" in found.why("b", "d") and "b → d ← c is a collider" in found.why("b", "d")
    assert len(pickle.dumps(found)) < 5000


@pytest.mark.parametrize("classes", [[0] * 6, [0, 3, 0, 2, 4, 0]])
def test_the_linear_score_and_its_gains_equal_least_squares(classes):
    variables = encode(linked_table(1, 200, classes))
    evidence, pools, gains = Measurements.of(variables, Worth(200)), everyone_else(6), np.empty(5, np.float32)
    evidence.prepare(Progress())
    grams, blocks = evidence.scorer(pools, 3.0)[0], np.split(evidence.rows, evidence.starts[1:-1])

    def plain(child, mask):
        parents = [blocks[each] for slot, each in enumerate(pools.members[child]) if mask >> slot & 1]
        own, given = blocks[child].T, np.vstack([np.empty((0, 200)), *parents]).T
        left = own - given @ np.linalg.lstsq(given, own)[0]
        price = cost(grams, len(parents), given.shape[1], own.shape[1])
        return -100 * np.linalg.slogdet(left.T @ left)[1] - price

    for child in range(6):
        for mask in range(32):
            assert linear_toggles(grams, child, 5, mask, gains) == pytest.approx(plain(child, mask), abs=0.01)
            expected = np.array([plain(child, mask ^ 1 << slot) - plain(child, mask) for slot in range(5)])
            assert gains.clip(0) == pytest.approx(expected.clip(0), abs=0.01)


def test_the_gains_among_categories_are_differences_of_scores():
    pools = everyone_else(5)
    tables = Categories(encode(linked_table(1, 300, [2, 3, 4, 2, 3]))).scorer(pools, 2.0)[1]
    gains = np.empty((16, 4), np.float32)
    scores = np.array([table_toggles(tables, 2, pools.members[2], mask, gains[mask]) for mask in range(16)])
    toggled = np.arange(16)[:, None] ^ 1 << np.arange(4)
    assert gains == pytest.approx(scores[toggled] - scores[:, None], abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_the_search_reaches_the_best_of_all_graphs(seed):
    evidence = Measurements.of(encode(example("random", p=6, n=2000, neighbours=3, seed=seed)), Worth(2000))
    arrows = OrderSearch(6, Knowledge(), 6).run(evidence, Progress()).arrows
    pools, gains = everyone_else(6), np.empty(5, np.float32)
    grams = evidence.scorer(pools, np.log(_LEAST_ODDS))[0]

    def score(child, parents):
        return linear_toggles(grams, child, 5, sum(1 << each - (each > child) for each in parents), gains)

    def best(child, earlier):
        return max(score(child, some) for size in range(6) for some in combinations(earlier, size))

    optimum = max(
        sum(best(each, order[:at]) for at, each in enumerate(order)) for order in permutations(range(6))
    )
    assert sum(score(child, arrows[arrows[:, 1] == child, 0]) for child in range(6)) > optimum - 2


@pytest.mark.parametrize(("genes", "samples", "neighbours"), [(60, 500, 6), (300, 100, 4)])
def test_it_makes_far_fewer_errors_than_pc(genes, samples, neighbours):
    data = example("random", p=genes, n=samples, neighbours=neighbours, seed=3)
    found = graph(data)
    assert found.factors == 0 and errors(found, data) < 0.75 * errors(pc(data), data)


def test_it_makes_fewer_errors_than_pc_among_categories():
    data = example("child", n=2000, seed=3)
    assert errors(graph(data), data) < errors(pc(data), data)


@pytest.mark.parametrize(("genes", "samples"), [(60, 500), (400, 150)])
def test_hidden_factors_are_removed_unless_asked_not_to(genes, samples):
    data, table = confounded(genes, samples, 3)
    found, kept = graph(table), graph(table, remove_factors=False)
    assert found.factors >= 3 and "hidden factors" in " ".join(found.notes) and kept.factors == 0
    assert errors(found, data) < 0.5 * min(errors(kept, data), errors(pc(table), data))


def test_a_dense_networks_own_components_do_not_pass_for_factors():
    data, table = confounded(100, 500, 10, neighbours=8)
    found = graph(table)
    assert found.factors <= 11 and errors(found, data) < 0.5 * len(data.truth.edges)


def test_replicated_samples_of_a_tissue_count_for_less_and_a_factor_that_carries_the_target_is_named():
    random = np.random.default_rng(0)
    hidden = random.standard_normal((80, 3))
    values = (hidden @ random.standard_normal((3, 600)) + random.standard_normal((80, 600))).repeat(2, axis=0)
    table = pd.DataFrame(values + 0.3 * random.standard_normal(values.shape)).add_prefix("g")
    found = graph(table.assign(y=hidden[:, 0].repeat(2) + 0.1 * random.standard_normal(160)), target="y")
    notes = " ".join(found.notes)
    assert len(found.edges) <= 5 and "resemble each other" in notes and "of the variation in y" in notes
    assert "the hidden factors" in found.why("y", "g0")


def test_pc_removes_hidden_factors_when_asked_and_still_explains_itself():
    data, table = confounded(400, 150, 3)
    found = pc(table, remove_factors=True)
    assert errors(found, data) < 0.6 * errors(pc(table), data)
    a, b, _, p_value = found.edges.iloc[-1]
    assert f"p = {p_value:.2g}" in found.why(a, b)


@pytest.mark.parametrize("samples", [16, 40, 400])
@pytest.mark.parametrize("kind", ["normal", "skewed", "sparse counts", "genotypes"])
def test_independent_genes_give_a_nearly_empty_graph(kind, samples):
    random, shape = np.random.default_rng(0), (samples, 300)
    values = {
        "normal": random.standard_normal(shape),
        "skewed": random.lognormal(0, 1.5, shape),
        "sparse counts": np.log1p(random.poisson(0.15, shape) * random.uniform(1, 2, shape)),
        "genotypes": random.binomial(2, 0.4, shape),
    }[kind]
    assert len(graph(pd.DataFrame(values)).edges) <= 4


@pytest.mark.parametrize(("samples", "batches"), [(6, 1), (12, 1), (12, 3), (12, 6), (16, 8)])
def test_on_off_genes_that_match_by_luck_among_few_samples_are_not_linked(samples, batches):
    frame = pd.DataFrame(np.random.default_rng(0).poisson(0.3, (samples, 1000))).add_prefix("g")
    data = Dataset(frame.assign(batch=[f"b{each % batches}" for each in range(samples)]), list(frame))
    assert len(graph(prepare(data, adjust=["batch"]) if batches > 1 else frame).edges) <= 4


def test_small_hidden_causes_leave_the_links_without_directions():
    random = np.random.default_rng(0)
    operons = random.standard_normal((300, 40)).repeat(6, axis=1)
    found = graph(pd.DataFrame(operons + random.standard_normal(operons.shape)).add_prefix("g"))
    assert set(found.edges["kind"]) == {"undirected"}
    assert "No directions were inferred" in found.why(*found.edges.iloc[0, :2])


@pytest.mark.parametrize("design", DESIGNS)
def test_noise_gives_few_links_under_each_design_and_an_effect_is_found(design):
    assert sum(len(graph(study(design, seed), target="treated").edges) for seed in range(4)) <= 4
    assert {"treated", "g0"} in links(graph(study(design, 0, effect=15), target="treated").edges)


@pytest.mark.parametrize("classes", [[0] * 12, [0, 0, 3] * 4, [2, 3] * 5])
def test_the_order_of_columns_and_rows_changes_nothing(classes):
    table = linked_table(2, 150, classes)
    shuffled = table.sample(frac=1, random_state=0).sample(frac=1, axis=1, random_state=1)
    pd.testing.assert_frame_equal(graph(table).edges, graph(shuffled).edges)


@pytest.mark.parametrize("classes", [[0] * 10, [2, 3] * 5])
@pytest.mark.parametrize("seed", range(4))
def test_prior_knowledge_is_obeyed(classes, seed):
    table = linked_table(seed, 300, classes)
    a, b, c, d, *rest = np.random.default_rng(seed).permutation(table.columns).tolist()
    banned = next(each for each in links(graph(table).edges) if each not in ({a, b}, {b, c}))
    tiers = [[d, *rest[:2]], rest[2:]]
    found = graph(table, required=[(a, b), (b, c)], forbidden=permutations(banned), tiers=tiers)
    ways = found.to_networkx()
    assert {(a, b), (b, c)} <= set(ways.edges) and not {(b, a), (c, b)} & set(ways.edges)
    assert banned not in links(found.edges) and "prior knowledge" in found.why(*banned)
    assert not any(ways.has_edge(late, early) for early in tiers[0] for late in tiers[1])
    assert "you required it" in found.why(a, b) and "conflict" not in set(found.edges["kind"])


def test_a_neighbourhood_found_alone_matches_the_whole_graph():
    noise = pd.DataFrame(np.random.default_rng(1).standard_normal((300, 1000))).add_prefix("n")
    table = pd.concat([linear_table("ab bc xc cd de ef").head(300), noise], axis=1)
    near = graph(table, target="c", around=2)
    assert set(near.nodes) == set(nx.ego_graph(graph(table).to_networkx(), "c", 2, undirected=True))
    assert {"b>c", "x>c", "c>d", "d>e"} <= drawn(near.edges) and "closest to the target" in near.notes[0]


@pytest.mark.parametrize("kept", [0, 10**4])
def test_the_routes_for_genomes_give_the_same_graph(monkeypatch, kept):
    table = linear_table("ab ac bd cd de ef gf gh ih ij").head(800)
    table = table.assign(j=pd.qcut(table["j"], 3))
    expected = graph(table).edges
    monkeypatch.setattr("mbcore.graphs.orders.evidence._MOST_EXACT", 0)
    monkeypatch.setattr("mbcore.graphs.orders.evidence._MOST_KEPT", kept)
    monkeypatch.setattr("mbcore.graphs.orders.evidence._BLOCK", 1)
    pd.testing.assert_frame_equal(graph(table).edges, expected, atol=1e-9)


def test_options_are_checked_and_a_search_can_be_cancelled():
    assert "does not use alpha" in graph(DIAMOND, alpha=0.1).notes[-1]
    pd.testing.assert_frame_equal(graph(DIAMOND, "pc", alpha=0.1).edges, pc(DIAMOND, 0.1).edges)
    with pytest.raises(DataError, match="no method 'ges'"):
        graph(DIAMOND, "ges")
    with pytest.raises(Cancelled):
        graph(DIAMOND, progress=Progress(stop=bytearray([1])))


def test_a_handful_of_samples_gives_only_pairs_that_vary_together():
    found = graph(DIAMOND.head(8).assign(f=lambda table: table["a"] + 0.05 * table["e"]))
    assert "a-f" in drawn(found.edges) and set(found.edges["kind"]) == {"undirected"}
    assert "cannot tell direct links" in " ".join(found.notes)
