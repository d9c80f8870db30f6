import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mbcore import DataError, rank
from mbcore.core.methods.rankers import RANKERS
from mbcore.data.encoding import encode
from mbcore.rankers.moderated import moderated_f
from tests.rankers.definitions import assert_as_defined, table

every_ranker = pytest.mark.parametrize("method", RANKERS)
each_defined = pytest.mark.parametrize("method", ["exccd", "excd", "incd"])
each_kernel = pytest.mark.parametrize("kernel", ["rbf", "linear"])


def said(ranking):
    return " ".join(ranking.notes)


@every_ranker
def test_copies_are_named_as_equivalent_and_their_link_survives(method):
    frame = table(150, 12).assign(y=lambda frame: frame.g0 + 0.2 * frame.y)
    ranking = rank(frame.assign(half=frame.g0 / 2, most=0.8 * frame.g0), "y", method)
    assert "g0 = half = most" in said(ranking)
    assert "g0" in ranking.table.gene[:3].tolist()


@each_defined
@each_kernel
def test_proportions_that_sum_to_one(method, kernel):
    frame = table(50, 3).assign(c=lambda frame: 1 - frame.g0 - frame.g1)
    assert_as_defined(rank(frame, "y", method, kernel=kernel), frame)


@every_ranker
def test_constant_gene_and_identifier_are_set_aside_and_listed(method):
    ranking = rank(table(20, 3).assign(flat=2.0, barcode=[f"s{n}" for n in range(20)]), "y", method)
    assert sorted(ranking.table.gene) == ["g0", "g1", "g2"]
    assert "flat" in said(ranking)
    assert "barcode" in said(ranking)


def test_constant_target_is_refused_by_name():
    with pytest.raises(DataError, match="flat"):
        rank(table(20, 3).assign(flat=2.0), "flat")


@each_defined
@pytest.mark.parametrize("genes", [3, 40])
def test_genes_that_are_zero_in_nine_samples_of_ten(method, genes):
    frame = table(80, genes)
    frame.iloc[:, :-1] = frame.iloc[:, :-1].where(frame.iloc[:, :-1].rank(pct=True) > 0.9, 0)
    assert_as_defined(rank(frame, "y", method), frame)


@each_defined
@pytest.mark.parametrize("size", [1e3, 1e9])
@pytest.mark.parametrize("where", ["one gene", "each gene", "one sample", "the target", "the only gene"])
def test_huge_outlier(method, size, where):
    frame = table(40, 1 if where == "the only gene" else 4)
    cells = {
        "each gene": [(n, n) for n in range(4)],
        "one sample": [(0, n) for n in range(4)],
        "the target": [(0, 4)],
    }
    for cell in cells.get(where, [(0, 0)]):
        frame.iloc[cell] *= size
    assert_as_defined(rank(frame, "y", method), frame)


@each_defined
def test_two_samples_that_share_a_huge_placeholder(method):
    frame = table(30, 220)
    frame.iloc[:2, :-1] += 1e7
    assert_as_defined(rank(frame, "y", method), frame, tolerance=1e-7)


@each_defined
def test_repeated_samples_do_not_count_towards_the_kernels_width(method):
    frame = table(12, 5).sample(40, replace=True, random_state=0)
    assert_as_defined(rank(frame, "y", method), frame)


@each_defined
def test_units_do_not_matter(method):
    frame = table(30, 5)
    scaled = frame.assign(g0=frame.g0 * 1e100, g1=frame.g1 * 1e-100, g2=frame.g2 + 1e5, y=frame.y * 1e50)
    pd.testing.assert_frame_equal(rank(frame, "y", method).table, rank(scaled, "y", method).table)


@every_ranker
@pytest.mark.parametrize("samples", [4, 8])
def test_four_to_eight_samples_give_a_marginal_ranking_and_say_so(method, samples):
    frame = table(samples, 30)
    ranking = rank(frame, "y", method)
    assert ranking.method == "incd"
    assert "cannot tell a direct link from an indirect one" in said(ranking)
    assert_as_defined(ranking, frame)


@every_ranker
def test_44_samples_of_17000_genes_that_are_mostly_zero(method):
    random = np.random.default_rng(0)
    counts = random.poisson(4, (44, 17000)) * (random.random((44, 17000)) < 0.1)
    frame = pd.DataFrame(counts).add_prefix("g").assign(y=np.arange(44) % 2)
    frame["marker"] = frame.y * random.integers(8, 12, 44)
    ranking = rank(frame, "y", method)
    assert np.isfinite(ranking.table.score).all()
    assert ranking.table.gene[0] == "marker"


def test_missing_values_are_counted_and_samples_without_a_target_left_out():
    frame = table(30, 30)
    for place in range(30):
        frame.iloc[place, place] = [np.nan, np.inf, -np.inf][place % 3]
    frame.loc[:1, "y"] = np.nan
    ranking = rank(frame, "y")
    assert ranking.samples == 28
    assert "2 samples" in said(ranking)
    assert "28 missing values" in said(ranking)
    known = frame[2:].replace([np.inf, -np.inf], np.nan)
    assert_as_defined(ranking, known.fillna(known.median()))


@each_defined
@each_kernel
def test_nine_columns_of_twenty_levels(method, kernel):
    frame = pd.DataFrame(np.random.default_rng(0).integers(20, size=(70, 9))).astype(str).add_prefix("g")
    frame["y"] = table(70, 1).y
    assert_as_defined(rank(frame, "y", method, kernel=kernel), frame)


@every_ranker
def test_tumour_and_normal_with_a_class_of_one_sample(method):
    frame = table(60, 6).assign(y=lambda frame: np.where(frame.g4 > 0, "tumour", "normal"))
    frame.loc[0, "y"] = "metastasis"
    ranking = rank(frame, "y", method)
    assert ranking.table.gene[0] == "g4"
    assert "metastasis" in said(ranking)


@every_ranker
def test_shuffled_rows_and_columns_give_the_same_ranks(method):
    frame = table(40, 60, classes=3).assign(site=np.resize(list("abcab"), 40))
    shuffled = frame.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    first, second = rank(frame, "y", method), rank(shuffled, "y", method)
    pd.testing.assert_frame_equal(first.table, second.table, check_exact=True)
    assert first.signal == second.signal


@every_ranker
@each_kernel
def test_one_predictor(method, kernel):
    ranking = rank(table(30, 1), "y", method, kernel=kernel)
    assert ranking.table[["gene", "rank"]].to_numpy().tolist() == [["g0", 1]]
    assert np.isfinite(ranking.table.score[0])


@every_ranker
def test_target_independent_of_everything_is_pointed_out(method):
    ranking = rank(table(60, 20).assign(y=table(60, 1, seed=9).y), "y", method)
    assert ranking.signal > 0.05
    assert len(ranking.table) == 20


@given(st.integers(0, 10**6), st.sampled_from(list(RANKERS)), st.sampled_from(["rbf", "linear"]))
def test_awkward_tables_give_a_valid_ranking_or_a_refusal(seed, method, kernel):
    random = np.random.default_rng(seed)
    n = random.integers(3, 30)
    kinds = [
        lambda: random.standard_cauchy(n) ** 5,
        lambda: random.poisson(0.1, n),
        lambda: random.choice(["a", "b", "c", None], n),
        lambda: np.where(random.random(n) < 0.3, np.nan, random.random(n)),
        lambda: np.arange(n) % 2 == 0,
    ]
    frame = pd.DataFrame({f"g{place}": random.choice(kinds)() for place in range(random.integers(2, 8))})
    try:
        ranking = rank(frame, "g0", method, kernel=kernel, epsilon=random.choice([1e-10, 1e-4, 1e3]))
    except DataError:
        return
    assert np.isfinite(ranking.table[["score", "gain"]]).all(axis=None)
    assert 0 <= ranking.signal <= 1


def test_with_six_samples_large_changes_beat_tiny_tidy_ones():
    random, treated = np.random.default_rng(0), np.arange(6) % 2
    noise = random.normal(size=(6, 2000)) * 0.3 / np.sqrt(random.chisquare(8, 2000) / 8)
    frame = pd.DataFrame(8 + noise).add_prefix("g").assign(y=treated)
    assert rank(frame, "y").signal > 0.05
    frame["large"], frame["tiny"] = frame.pop("g0") + 4 * treated, 8 + 0.01 * treated
    ranking = rank(frame, "y")
    ranks = ranking.table.set_index("gene")["rank"]
    assert (ranking.method, ranks["large"]) == ("moderated", 1)
    assert ranks["tiny"] > 1000
    assert ranking.signal < 0.01


def test_the_moderated_test_is_calibrated_where_its_model_holds():
    random = np.random.default_rng(1)
    noise = random.normal(size=(6, 20_000)) / np.sqrt(random.chisquare(5, 20_000))
    _, p_values = moderated_f(encode(pd.DataFrame(noise).assign(y=list("aabbcc")), "y"))
    assert [(p_values < level).mean() for level in (0.01, 0.1)] == pytest.approx([0.01, 0.1], rel=0.15)
