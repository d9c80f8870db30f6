import numpy as np
import pandas as pd
import pytest

from mbcore import DataError, example, rank
from mbcore.rankers import exccd, excd, leaders
from tests.rankers.definitions import assert_as_defined, table


@pytest.fixture
def always_estimate(monkeypatch):
    monkeypatch.setattr(exccd, "_QUICK", 0)


def spearman(first, second):
    return first.set_index("gene")["rank"].corr(second.set_index("gene")["rank"])


def assert_promise_kept(data, target, epsilon):
    quick, exact = (rank(data, target, epsilon=epsilon, exact=exact) for exact in (False, True))
    assert quick.table.estimated.any()
    assert "estimated" in quick.notes[-1]
    assert not exact.table.estimated.any()
    assert not quick.table.estimated[:100].any()
    assert quick.table.gene[:100].tolist() == exact.table.gene[:100].tolist()
    sure = quick.table[~quick.table.estimated]
    np.testing.assert_allclose(sure.score, exact.table.set_index("gene").score[sure.gene], rtol=1e-11)
    assert spearman(quick.table, exact.table) >= 0.999


@pytest.mark.parametrize("epsilon", [1e-6, 1e-4, 1.0])
@pytest.mark.parametrize("kind", ["normal", "skewed", "sparse", "categories", "wild samples"])
def test_top_100_are_exact_and_the_tail_is_close(always_estimate, kind, epsilon):
    frame = table(70, 300)
    genes = frame.drop(columns="y")
    changed = {
        "normal": lambda: genes,
        "skewed": lambda: np.exp(2 * genes),
        "sparse": lambda: genes.clip(1.3),
        "categories": lambda: genes.round().clip(-1, 1).astype(str),
        "wild samples": lambda: genes.mul(np.where(genes.index < 2, 1e4, 1), axis=0),
    }[kind]()
    assert_promise_kept(changed.assign(y=frame.y), "y", epsilon)


@pytest.mark.parametrize("epsilon", [1e-6, 1e-2])
@pytest.mark.parametrize(("name", "target"), [("riboflavin", "q_RIBFLV"), ("table_s1/alon", "class")])
def test_promise_holds_on_real_data(shared, always_estimate, name, target, epsilon):
    frame = pd.read_csv(shared / "data" / "expression" / f"{name}.csv.gz", index_col=0)
    assert_promise_kept(frame.iloc[:, :2000], target, epsilon)


def test_bad_estimates_are_noticed_and_repaired(always_estimate, monkeypatch):
    honest = leaders.estimate

    def spoilt(fit, progress):
        good = honest(fit, progress)
        return good._replace(gain=good.gain * np.random.default_rng(0).uniform(0.3, 1.7, len(good.gain)))

    monkeypatch.setattr(leaders, "estimate", spoilt)
    assert_promise_kept(table(50, 500), "y", 1e-4)


def test_leaders_follow_the_definition(always_estimate):
    frame = table(40, 250)
    assert_as_defined(rank(frame, "y", exact=True), frame)


def test_copies_tie_in_the_estimated_tail(always_estimate):
    frame = table(40, 300)
    copies = (3.3 * frame.drop(columns="y") + 1).add_suffix("b")
    genes = rank(pd.concat([frame, copies], axis=1), "y").table.gene
    assert (genes[::2] + "b").tolist() == genes[1::2].tolist()


def test_many_samples_and_many_genes_are_estimated_and_say_so(monkeypatch):
    monkeypatch.setattr(exccd, "MANY_SAMPLES", 100)
    frame = table(250, 150, classes=2)
    quick = rank(frame, "y")
    assert quick.table.estimated.all()
    assert "approximate" in quick.notes[-1]
    assert spearman(quick.table, rank(frame, "y", exact=True).table) > 0.99


@pytest.mark.parametrize("method", ["exccd", "excd"])
def test_groups_of_samples_find_the_same_leaders_and_say_so(monkeypatch, method):
    monkeypatch.setattr(exccd, "MANY_SAMPLES", 100)
    monkeypatch.setattr(exccd, "SMALL_GROUP", 200)
    monkeypatch.setattr(excd, "GROUP", 200)
    frame = table(600, 10)
    quick, exact = rank(frame, "y", method), rank(frame, "y", method, exact=True)
    assert quick.table.estimated.all()
    assert "approximate" in quick.notes[-1]
    assert not exact.table.estimated.any()
    assert set(quick.table.gene[:2]) == set(exact.table.gene[:2]) == {"g0", "g1"}
    np.testing.assert_allclose(quick.table.score, exact.table.score, rtol=0.5)


def test_samples_beyond_the_most_groups_are_counted(monkeypatch):
    monkeypatch.setattr(exccd, "MANY_SAMPLES", 100)
    monkeypatch.setattr(exccd, "SMALL_GROUP", 200)
    monkeypatch.setattr(exccd, "MOST_SCORINGS", 30)
    ranking = rank(table(2000, 10), "y")
    assert "over 3 random groups" in ranking.notes[-1] and "600 of the 2,000" in ranking.notes[-1]
    assert set(ranking.table.gene[:2]) == {"g0", "g1"}


@pytest.mark.parametrize("name", ["alarm", "ecoli70"])
def test_sparing_a_copy_changes_neither_the_ranking_nor_the_table(monkeypatch, name):
    data = example(name, n=200)
    before, usual = data.frame.copy(), rank(data, data.target)
    monkeypatch.setattr("mbcore.rankers.ranking.LARGE_TABLE", 0)
    spared = rank(data, data.target)
    assert spared.table.equals(usual.table) and spared.signal == usual.signal and data.frame.equals(before)


@pytest.mark.parametrize("method", ["exccd", "excd"])
def test_exact_scores_that_cannot_fit_are_refused(method):
    with pytest.raises(DataError, match="GB of memory"):
        rank(table(40000, 3), "y", method, exact=True)


@pytest.mark.parametrize("options", [{"method": "incd"}, {"kernel": "linear"}])
def test_incd_and_linear_kernels_stay_exact_with_many_samples(options):
    ranking = rank(table(40000, 5), "y", **options)
    assert not ranking.table.estimated.any()
    assert set(ranking.table.gene[:2]) == {"g0", "g1"}


def test_exccd_puts_a_networks_blanket_first():
    data = example("alarm", n=500)
    parents = set(data.truth.predecessors("HR")) | set(data.truth.successors("HR"))
    assert parents <= set(rank(data, "HR").table.gene[:10])
