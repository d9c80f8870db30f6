from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore import DataError
from mbcore.evaluation import alpha_path, compare_graphs, edge_stability, gene_stability
from mbcore.evaluation.sampling import pool_of


@pytest.fixture(scope="module")
def collider():
    """a → y ← b, y → c, and four genes of noise."""
    frame = pd.DataFrame(np.random.default_rng(0).standard_normal((300, 8)), columns=list("abcypqrs"))
    frame["y"] += frame["a"] + frame["b"]
    frame["c"] += frame["y"]
    return frame


@pytest.mark.parametrize(
    ("method", "options"), [("auto", {}), ("iamb", {"alpha": 0.001}), ("incd", {"size": 3})]
)
def test_true_members_are_stable_and_noise_is_not(collider, method, options):
    result = gene_stability(collider, "y", method, resamples=10, **options)
    assert set(result.table.query("frequency > 0.5")["gene"]) == set("abc")
    again = gene_stability(collider, target=result.target, method=result.method, **result.parameters)
    pd.testing.assert_frame_equal(again.table, result.table)


def test_frequency_is_the_share_of_subsamples(collider):
    pool = pool_of(collider, "y")
    found = [mbcore.blanket(pool.subsample(2 / 3, 5, each), "y", "incd", size=5).members for each in range(8)]
    table = gene_stability(collider, "y", "incd", size=5, resamples=8, seed=5).table
    assert dict(table.to_numpy()) == (pd.Series(found).explode().value_counts() / 8).to_dict()
    assert table["frequency"].min() < 1


def test_edges_have_frequency_and_a_direction(collider):
    table = edge_stability(collider, resamples=10).table
    firm = table[table["frequency"] > 0.8]
    assert set(firm["source"] + firm["target"]) == {"ay", "by", "yc"}
    assert (firm["forward"] > 0.7).all()
    assert (table["forward"] + table["backward"] <= table["frequency"] + 1e-9).all()


def test_a_search_that_was_cut_short_says_so(collider):
    assert "cut short in 100%" in edge_stability(collider, resamples=2, max_depth=0).notes[0]
    assert not alpha_path(collider, [0.01], max_depth=0)["complete"][0]


def test_prior_knowledge_holds_in_every_subsample(collider):
    table = edge_stability(collider, resamples=4, required=[("q", "p")]).table.set_index(["source", "target"])
    assert table.loc["q", "p"].tolist() == [1, 1, 0]


@pytest.mark.parametrize("name", ["asia", "random"])
def test_neither_order_nor_workers_change_the_figures(name):
    data = mbcore.example(name, 120)
    shuffled = data.frame.sample(frac=1, random_state=1).iloc[:, ::-1]
    for run in (
        lambda frame, **more: edge_stability(frame, alpha=0.05, resamples=6, **more).table,
        lambda frame, **more: (
            gene_stability(frame, data.target, "iamb", alpha=0.05, resamples=6, **more).table
        ),
    ):
        with ThreadPoolExecutor(3) as pool:
            pd.testing.assert_frame_equal(run(data.frame), run(shuffled, executor=pool))
        assert not run(data.frame).equals(run(data.frame, seed=1))


def test_subsamples_keep_every_class_and_no_sample_without_a_target(collider):
    pool = pool_of(collider.assign(kind=["rare"] * 3 + [None] * 27 + ["common"] * 270), "kind")
    for number in range(5):
        sample = pool.subsample(2 / 3, 0, number).frame
        assert sample["kind"].value_counts(dropna=False).to_dict() == {"common": 180, "rare": 2}
        assert sample.index.is_unique


def test_a_target_that_goes_flat_in_some_subsamples_is_no_failure(collider):
    spike = np.r_[0.5, np.zeros(299)]
    table = gene_stability(collider.assign(y=spike), "y", "correlation", size=1, resamples=20).table
    assert 0 < table["frequency"].sum() < 1


def test_nothing_found_is_an_empty_table(collider):
    noise = collider[list("pqrs")]
    assert edge_stability(noise, alpha=1e-9, resamples=2).table.shape == (0, 5)
    assert gene_stability(noise, "p", "iamb", alpha=1e-9, resamples=2).table.shape == (0, 2)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (12, {}, "too few"),
        (99, {"resamples": 0}, "resamples cannot"),
        (99, {"alfa": 0.1}, "no option alfa"),
    ],
)
def test_refusals(collider, rows, options, message):
    with pytest.raises(DataError, match=message):
        gene_stability(collider.head(rows), "y", "iamb", **options)


def test_the_alpha_path_is_a_pc_run_at_each_level():
    data = mbcore.example("random", 100, p=15, neighbours=3)
    path = alpha_path(data, [0.2, 0.0001])
    assert path["alpha"].tolist() == [0.0001, 0.2]
    for row in path.itertuples():
        edges = mbcore.pc(data, row.alpha).edges
        assert (row.edges, row.shd) == (len(edges), compare_graphs(edges, data.truth).shd)
    assert alpha_path(data.frame, [0.01])["shd"].isna().all()
