import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from mbcore import DataError, example, prepare
from mbcore.data.examples import BUNDLED, EXAMPLES
from mbcore.data.networks import parse_gaussian, random_dag, random_feedback

SIZES = {
    "asia": (8, 8),
    "sachs": (11, 17),
    "child": (20, 25),
    "insurance": (27, 52),
    "alarm": (37, 46),
    "pigs": (441, 592),
    "link": (724, 1125),
    "ecoli70": (46, 70),
    "arth150": (107, 150),
    "sachs-cytometry": (11, 20),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_has_its_target_and_is_remade_by_its_recipe(name):
    data, entry = example(name), EXAMPLES[name]
    assert len(data.frame) == entry.samples
    assert data.column(data.target).nunique() > 1
    assert data.truth is None or set(data.truth) == set(data.genes)
    if name in SIZES:
        assert (len(data.truth), len(data.truth.edges)) == SIZES[name]
    (call,) = data.recipe
    assert example(*call.arguments, **call.options).frame.equals(data.frame)
    assert prepare(data).frame.equals(data.frame) == (name != "sachs-cytometry")


def test_asia_has_its_published_marginals_and_its_logical_or():
    yes = example("asia", n=200_000).frame == "yes"
    published = {"asia": 0.01, "tub": 0.0104, "lung": 0.055, "bronc": 0.45, "xray": 0.1103, "dysp": 0.436}
    assert yes.mean()[list(published)].to_dict() == pytest.approx(published, abs=0.003)
    assert yes["either"].equals(yes["tub"] | yes["lung"])


@pytest.mark.parametrize("name", ["alarm", "ecoli70"])
def test_more_samples_extend_the_same_seed_and_another_seed_differs(name):
    few = example(name, n=50, seed=3).frame
    assert example(name, n=80, seed=3).frame.head(50).equals(few)
    assert not example(name, n=50, seed=4).frame.equals(few)


def test_changing_an_example_leaves_the_next_one_whole():
    example("asia").truth.clear()
    assert len(example("asia", n=1).truth.edges) == 8


@pytest.mark.parametrize("make", [random_dag, random_feedback])
def test_each_gene_is_its_parents_plus_unit_noise(make):
    network = make(15, 3, seed=1)
    values = network.sample(50_000).to_numpy()
    noise = values - values @ nx.to_numpy_array(network.graph)
    assert np.cov(noise.T) == pytest.approx(np.eye(15), abs=0.03)


def test_the_random_dag_is_kalisch_and_buhlmanns():
    weights = nx.to_numpy_array(random_dag(1000, 4).graph)
    assert not np.tril(weights).any()
    present = weights[weights > 0]
    assert 2 * len(present) / 1000 == pytest.approx(4, abs=0.25)
    assert [present.min(), present.mean(), present.max()] == pytest.approx([0.1, 0.55, 1], abs=0.02)
    assert len(random_dag(6, 5).graph.edges) == 15


@pytest.mark.parametrize("seed", range(5))
def test_feedback_has_loops_that_settle(seed):
    graph = random_feedback(30, 4, seed).graph
    assert not nx.is_directed_acyclic_graph(graph)
    assert np.abs(np.linalg.eigvals(nx.to_numpy_array(graph))).max() < 1


def gaussian(**changes):
    nodes = {
        "a": {"coefficients": {"(Intercept)": [5]}, "variance": [4]},
        "b": {"coefficients": {"(Intercept)": [1], "a": [-2]}, "variance": [9]},
    }
    return json.dumps({"nodes": ["b", "a"], "cpds": nodes | changes})


def test_a_gaussian_network_has_its_means_and_variances():
    frame = parse_gaussian(gaussian()).sample(100_000)
    assert frame.mean().to_dict() == pytest.approx({"a": 5, "b": -9}, abs=0.05)
    assert frame.var().to_dict() == pytest.approx({"a": 4, "b": 25}, rel=0.02)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[1]", "not a Gaussian network"),
        (gaussian(a={"coefficients": {"(Intercept)": [0], "b": [1]}, "variance": [1]}), "loop"),
        (gaussian(a={"coefficients": {"(Intercept)": [0], "c": [1]}, "variance": [1]}), "for c"),
        (gaussian(a={"coefficients": {"(Intercept)": [0]}, "variance": [-1]}), "for a"),
    ],
)
def test_a_faulty_gaussian_network_is_refused(text, cause):
    with pytest.raises(DataError, match=cause):
        parse_gaussian(text)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("alarms", {}, "choices are leukemia"),
        ("alarm", {"n": 0}, "n cannot be 0"),
        ("link", {"n": 10**9}, "n cannot"),
        ("alarm", {"seed": -1}, "seed cannot"),
        ("alarm", {"p": 5}, "fixed graph"),
        ("random", {"p": 5, "neighbours": 9}, "0 to 4"),
        ("feedback", {"neighbours": 0}, "no chain"),
        ("leukemia", {"n": 39}, "1 to 38"),
    ],
)
def test_impossible_requests_are_refused(name, options, cause):
    with pytest.raises(DataError, match=cause):
        example(name, **options)


def test_leukemia_has_its_classes_and_known_markers():
    data = example("leukemia")
    assert data.frame["class"].value_counts().to_dict() == {"ALL": 27, "AML": 11}
    means = data.frame.groupby("class")[["CD33", "MPO", "CCND3"]].mean()
    assert means.idxmax().tolist() == ["AML", "AML", "ALL"]
    assert data.resolve("X95735_at") == "ZYX"


def test_precise_equals_the_published_values(shared):
    data = example("ecoli-precise")
    published = pd.read_csv(shared / "data/expression/grn/ecoli_precise_278.csv.gz", usecols=["fliA", "lacZ"])
    assert data.frame[published.columns].to_numpy() == pytest.approx(published.to_numpy(), abs=6e-4)
    assert data.truth.graph["partial"]
    assert data.truth.has_edge("fliA", "fliC")


def test_the_bundle_is_small_and_carries_its_licences():
    assert sum(file.stat().st_size for file in BUNDLED.rglob("*")) < 10_000_000
    for package in ("pgmpy", "cdt", "pymodulon", "multtest", "org.Hs.eg.db"):
        assert "Copyright" in (BUNDLED / "licences" / f"{package}.txt").read_text(encoding="utf-8")
