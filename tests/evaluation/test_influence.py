from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mbcore
from mbcore import DataError
from mbcore.data.encoding import encode
from mbcore.data.networks import random_dag
from mbcore.evaluation import influence
from mbcore.graphs import cpdag
from mbcore.graphs.effects import effect_bounds


def population(dag, samples=2000):
    """Samples whose covariance is exactly the network's, and the total effect of each row on each column."""
    effects = np.linalg.inv(np.eye(len(dag)) - nx.to_numpy_array(dag))
    noise = np.random.default_rng(0).standard_normal((samples, len(dag)))
    white = np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(samples)
    return pd.DataFrame(white @ effects, columns=list(dag)), pd.DataFrame(effects, list(dag), list(dag))


def colliders(dag):
    skeleton = dag.to_undirected()
    return {
        (a, b, c) for c in dag for a in dag.pred[c] for b in dag.pred[c] if a < b and b not in skeleton[a]
    }


def equivalent_dags(dag):
    for flips in product([1, -1], repeat=len(dag.edges)):
        other = nx.empty_graph(dag, nx.DiGraph)
        other.add_edges_from(edge[::flip] for edge, flip in zip(dag.edges, flips, strict=True))
        if nx.is_directed_acyclic_graph(other) and colliders(other) == colliders(dag):
            yield other


def weighted(*edges):
    return nx.DiGraph([(a, b, {"weight": weight}) for a, b, weight in edges])


@given(st.integers(0, 999), st.sampled_from(["G2", "G5"]))
def test_bounds_span_the_effects_in_every_equivalent_dag(seed, target):
    dag = random_dag(5, 2, seed).graph
    frame, true = population(dag, 50)
    dags = list(equivalent_dags(dag))
    table = effect_bounds(encode(frame, target), cpdag(dag))
    assert len(table) == 4
    for row in table.itertuples():
        effects = [
            0 if target in parents else np.linalg.lstsq(frame[[row.gene, *parents]], frame[target])[0][0]
            for parents in {frozenset(each.pred[row.gene]) for each in dags}
        ]
        assert [row.low, row.high] == pytest.approx([min(effects), max(effects)], abs=1e-9)
        assert row.low - 1e-9 <= true.loc[row.gene, target] <= row.high + 1e-9


@pytest.fixture(scope="module")
def pathway():
    """a → m ← b, m → y → after, and a second route a → y."""
    return population(
        weighted(("a", "m", 0.8), ("b", "m", -0.6), ("m", "y", 0.7), ("a", "y", 0.5), ("y", "z", 0.9))
    )


def test_an_oriented_graph_gives_the_population_effects(pathway):
    frame, true = pathway
    result = influence(frame, "y", resamples=6)
    table = result.table.set_index("gene")
    for end in ("low", "high"):
        assert table[end].to_dict() == pytest.approx(true["y"].drop("y").to_dict(), abs=1e-9)
    assert result.candidates == ["a", "m", "b"]
    assert table["rank"].tolist() == [1, 2, 3, 4]
    shuffled = influence(frame.iloc[::-1, ::-1], target=result.target, **result.parameters)
    pd.testing.assert_frame_equal(shuffled.table, result.table)


def test_an_open_direction_reaches_zero_until_knowledge_settles_it():
    frame, _ = population(weighted(("x", "y", -2.0)))
    open_ended = influence(frame, "y", resamples=2)
    assert open_ended.table.loc[0, ["low", "high", "strength"]].tolist() == pytest.approx([-2, 0, 0])
    assert open_ended.candidates == []
    assert influence(frame, "y", resamples=2, forbidden=[("y", "x")]).candidates == ["x"]


@pytest.mark.parametrize(("labels", "sign"), [(("normal", "tumour"), 1), (("wild", "mutant"), -1)])
def test_with_two_classes_the_sign_points_to_the_later_label(pathway, labels, sign):
    frame = pathway[0][["a", "b"]].assign(kind=np.take(labels, (pathway[0]["m"] > 0).astype(int)))
    result = influence(frame, "kind", resamples=2)
    assert np.sign(result.table.set_index("gene")["low"]).to_dict() == {"a": sign, "b": -sign}
    assert any(f"kind is {max(labels)}" in note for note in result.notes)


def test_a_categorical_parent_is_adjusted_for():
    random = np.random.default_rng(0)
    batch = random.integers(3, size=3000)
    shift = np.take([0, 5, -3], batch)
    x = shift + random.standard_normal(3000)
    frame = pd.DataFrame({"batch": np.take(list("pqr"), batch), "x": x, "y": 2 * x - 4 * shift})
    edges = pd.DataFrame({"source": ["batch"], "target": "x", "kind": "directed"})
    assert effect_bounds(encode(frame, "y"), edges)[["gene", "low"]].to_numpy().tolist() == [
        ["x", pytest.approx(2)]
    ]


def test_copies_give_finite_bounds(pathway):
    table = influence(pathway[0].assign(twin=pathway[0]["a"] / 2), "y", resamples=2).table
    assert np.isfinite(table.iloc[:, 1:].to_numpy(float)).all()


def test_screening_keeps_the_most_correlated_and_those_named_in_knowledge(pathway):
    result = influence(pathway[0], "y", most_genes=1, resamples=2, forbidden=[("y", "b")])
    assert set(result.table["gene"]) == {"z", "b"}
    assert any("most correlated" in note for note in result.notes)


def test_noise_has_no_candidates():
    frame = pd.DataFrame(np.random.default_rng(0).standard_normal((80, 30))).add_prefix("g")
    assert influence(frame, "g0", resamples=20).candidates == []


def test_refusals(pathway):
    with pytest.raises(DataError, match="categories have no units"):
        influence(mbcore.example("asia", 100), "bronc")
    with pytest.raises(DataError, match="3 classes"):
        influence(pathway[0].assign(y=np.arange(2000) % 3), "y")
