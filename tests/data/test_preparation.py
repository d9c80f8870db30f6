from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from mbcore import Cancelled, DataError, Dataset, Progress, Survival, differential, example, pc, prepare, rank
from mbcore.data.dataset import as_dataset
from mbcore.data.preparation import STEPS
from mbcore.data.scale import SCALES
from tests.data.tables import counts, logged, named, one_sided

RANDOM = np.random.default_rng(0)


def with_annotations(frame, **annotations):
    return Dataset(frame.assign(**annotations), frame.columns.tolist())


def untidy():
    frame = counts(n=40)[0].astype(float).assign(flat=7.0, rare=[50.0] + [0.0] * 39)
    frame.iloc[:30, 0] = np.nan
    frame.iloc[:3, 1] = np.nan
    return frame


@pytest.mark.parametrize(
    "kind",
    [
        {},
        {"mean": 2},
        {"dispersion": 0.001},
        {"p": 12},
        {"p": 8, "mean": 3},
        {"dominant": 3},
        {"mean": 3, "dominant": 3},
    ],
    ids=str,
)
@pytest.mark.parametrize("form", ["counts", "estimated"])
def test_independent_genes_in_uneven_libraries_give_a_near_empty_graph(kind, form):
    frame, _ = counts(**kind)
    if form == "estimated":
        frame = frame * np.random.default_rng(1).choice([1, 0.97, 1.04], frame.shape)
    p = frame.shape[1]
    by_chance = 0.005 * p * (p - 1) / 2
    assert len(pc(prepare(frame)).edges) <= 1.5 * by_chance + 2


def test_a_real_network_is_recovered_from_uneven_libraries():
    data, (_, sizes) = example("random", n=200, p=60, neighbours=1), counts(p=1)
    levels = 200 * np.exp(0.4 * data.frame) * sizes[:, None]
    found = pc(prepare(levels.apply(RANDOM.poisson))).edges
    pairs = zip(found["source"], found["target"], strict=True)
    real = [data.truth.to_undirected().has_edge(*pair) for pair in pairs]
    assert sum(real) > 0.7 * len(data.truth.edges)
    assert np.mean(real) > 0.7


def test_without_normalising_the_same_genes_look_linked():
    assert len(pc(prepare(counts(p=12)[0], normalise=False)).edges) > 10


def test_tpm_with_dominant_genes_gives_a_near_empty_graph():
    frame, _ = counts(dominant=2)
    assert len(pc(prepare(1e6 * frame.div(frame.sum(axis=1), axis=0))).edges) < 40


def test_large_counts_get_the_median_of_ratios():
    frame, sizes = counts(mean=5000)
    ratios = frame / np.exp(np.log(frame).mean())
    factors = ratios.median(axis=1) / np.exp(np.log(ratios.median(axis=1)).mean())
    expected = np.log2(frame.div(factors, axis=0) + 1).to_numpy()
    assert np.corrcoef(factors, sizes)[0, 1] > 0.99
    assert prepare(frame, steady=False).frame.to_numpy() == pytest.approx(expected, abs=1e-3)
    assert np.abs(prepare(frame).frame.to_numpy() - expected).mean() < 0.005


def test_a_change_survives_when_one_group_was_sequenced_deeper():
    frame, sizes = counts(n=20, mean=1000, dispersion=0.01)
    deep = sizes > np.median(sizes)
    frame.loc[deep, "g5"] *= 4
    gene = prepare(frame).frame["g5"]
    assert gene[deep].mean() - gene[~deep].mean() == pytest.approx(2, abs=0.2)


@pytest.mark.parametrize("form", ["counts", "TPM"])
def test_a_one_sided_change_does_not_shift_the_other_genes(form):
    frame, _ = one_sided(p=4000)
    if form == "TPM":
        frame = 1e6 * frame.div(frame.sum(axis=1), axis=0)
    unchanged = prepare(frame).frame.filter(frame.columns[1000:][frame.mean()[1000:] > 30])
    assert abs((unchanged[3:].mean() - unchanged[:3].mean()).median()) < 0.05


def test_zeros_of_a_sparse_gene_stay_zeros():
    frame, _ = counts(mean=0.5)
    sparse = frame.columns[(frame == 0).mean() > 0.5]
    assert (prepare(frame, filter=False).frame[sparse] == 0).equals(frame[sparse] == 0)


def test_intensities_keep_their_order_below_zero_and_become_log2_above():
    frame = 2 ** logged() - 60
    prepared = prepare(frame).frame
    assert prepared.rank().equals(frame.rank())
    high = frame.to_numpy() > 1000
    assert prepared.to_numpy()[high] == pytest.approx(np.log2(frame.to_numpy()[high]), abs=0.01)


def test_uninformative_genes_are_counted_and_gaps_take_the_median():
    frame = untidy()
    prepared = prepare(frame)
    assert prepared.steps["filter"].counts == {"mostly missing": 1, "constant": 1, "barely expressed": 1}
    assert set(frame) - set(prepared.genes) == {"g0", "flat", "rare"}
    assert prepared.steps["fill"].counts == {"values": 3, "genes": 1}
    assert (prepared.frame["g1"][:3] == prepared.frame["g1"][3:].median()).all()
    assert prepared.notes == [step.text for step in prepared.steps.values()]
    assert frame.equals(untidy())


def test_any_gene_can_still_be_the_target_with_its_gaps():
    prepared = prepare(prepare(untidy()))
    assert [rank(prepared, gene).samples for gene in ("g0", "g1")] == [10, 37]
    assert prepared.column("g0").max() < 20
    assert prepare(prepared, "g0").frame["g0"].isna().sum() == 30


def test_every_step_can_be_switched_off():
    frame = untidy()
    prepared = prepare(frame, **dict.fromkeys(STEPS, False))
    assert prepared.frame.equals(frame)
    assert not prepared.steps
    assert prepare(frame, fill=False).steps["filter"].counts["with gaps"] == 1


def test_gaps_in_genotypes_take_the_commonest_code():
    frame = named(RANDOM.binomial(2, 0.4, (7, 30))).assign(g0=[0, 0, 0, 1, 2, 2, np.nan])
    assert prepare(frame).frame["g0"].iloc[-1] == 0


def test_a_sample_without_reads_is_left_out():
    frame, _ = counts(n=20)
    frame.loc["s3"] = 0
    assert prepare(frame).frame.index.tolist() == frame.index.drop("s3").tolist()


@pytest.mark.parametrize("wrap", [as_dataset, pd.DataFrame])
@pytest.mark.parametrize(
    "outcome",
    [RANDOM.normal(size=200), RANDOM.integers(20, 90, 200), RANDOM.integers(0, 2, 200), [1e9, np.nan] * 100],
)
def test_an_outcome_stays_as_given_and_affects_nothing(outcome, wrap):
    frame, _ = counts()
    prepared = prepare(wrap(frame.assign(y=outcome)), "y", top=20).frame
    assert prepared["y"].equals(frame.assign(y=outcome)["y"])
    assert prepared.drop(columns="y").equals(prepare(frame, top=20).frame)


@pytest.mark.parametrize("target", [["time", "event"], "time", Survival("time", "event")], ids=str)
def test_every_column_of_an_outcome_stays_as_given(target):
    frame, _ = counts()
    outcome = pd.DataFrame(
        {"time": RANDOM.integers(1, 900, 200), "event": [0, 1, np.nan, 1] * 50}, frame.index
    )
    data = frame.join(outcome)
    prepared = prepare(data, target, top=20)
    assert prepared.frame[list(outcome)].equals(outcome)
    assert prepared.frame.drop(columns=list(outcome)).equals(prepare(frame, top=20).frame)
    assert prepare(data, *eval(repr(prepared.recipe[-1].arguments), {}), top=20).frame.equals(prepared.frame)


def test_a_gene_as_target_is_normalised_but_never_filled():
    frame, sizes = counts()
    frame["g3"] = frame["g3"].mask(np.arange(200) < 120)
    target = prepare(frame, "g3", top=5).frame["g3"]
    assert target.isna().sum() == 120
    assert abs(np.corrcoef(target[120:], sizes[120:])[0, 1]) < 0.3


def test_order_of_rows_and_columns_changes_nothing():
    frame = untidy()
    shuffled = frame.sample(frac=1, random_state=0).sample(frac=1, axis=1, random_state=0)
    pd.testing.assert_frame_equal(
        prepare(shuffled, top=30).frame, prepare(frame, top=30).frame, check_like=True
    )


def probes():
    frame = logged(p=4).set_axis(["weak", "strong", "other", "unknown"], axis=1)
    frame["strong"] = frame["weak"][::-1].to_numpy() + 1
    symbols = {"weak": "TP53", "strong": "TP53", "other": "MYC"}
    return replace(as_dataset(frame), symbols=symbols, truth=nx.DiGraph([("other", "strong")]))


def test_the_strongest_probe_takes_the_symbol_and_ids_still_resolve():
    data = probes()
    prepared = prepare(prepare(data))
    assert prepared.genes == ["TP53", "MYC", "unknown"]
    assert list(prepared.truth.edges) == [("MYC", "TP53")]
    for probe in data.genes:
        assert prepared.column(probe).tolist() == data.frame[probe].tolist()
    assert prepared.resolve("weak") == "TP53 (weak)"


@pytest.mark.parametrize(("target", "probe"), [("weak", "weak"), ("TP53", "strong")])
def test_the_target_is_named_by_id_or_symbol_and_its_twin_does_not_compete(target, probe):
    prepared = prepare(probes(), target)
    assert (prepared.target, len(prepared.genes)) == ("TP53", 3)
    assert prepared.frame["TP53"].tolist() == probes().frame[probe].tolist()


def test_repeated_names_follow_the_same_policy_except_for_dates_and_variants():
    frame = probes().frame.set_axis(["A", "A", "1-Mar", "1-Mar"], axis=1)
    prepared = prepare(frame)
    assert prepared.genes == ["A (2)", "1-Mar", "1-Mar (2)"]
    assert prepared.column("A").tolist() == frame.iloc[:, 0].tolist()
    assert prepare(frame, genes="a").genes == ["A (2)"]
    assert prepare(frame, "A").genes == ["A", "1-Mar", "1-Mar (2)"]
    assert len(prepare(replace(probes(), frame=probes().frame.round() % 3)).genes) == 4


@pytest.mark.parametrize("is_logged", [False, True])
def test_transcripts_are_summed(is_logged):
    amounts = counts(n=20, p=60)[0].rename(columns=lambda name: f"ENST{name[1:]:0>11}") + 0.5
    ids, frame = list(amounts), np.log2(amounts + 1) if is_logged else amounts
    data = replace(as_dataset(frame), symbols=dict.fromkeys(ids[:3], "TP53"))
    prepared = prepare(prepare(data, normalise=False), normalise=False)
    assert len(prepared.genes) == 58
    assert np.allclose(prepared.frame["TP53"], np.log2(amounts[ids[:3]].sum(axis=1) + 1))
    assert np.allclose(prepare(data, ids[1], normalise=False).frame["TP53"], np.log2(amounts[ids[1]] + 1))


def test_top_and_a_pasted_list_choose_genes():
    frame = logged()
    assert set(prepare(frame, top=7).genes) == set(frame.var().nlargest(7).index)
    listed = prepare(frame, "g9", genes="G1, g2\tg3 nothing\r\n'g4';")
    assert listed.genes == ["g1", "g2", "g3", "g4", "g9"]
    assert "Not in the data: nothing." in listed.steps["genes"].text
    assert prepare(probes(), genes=["other", "tp53"]).genes == ["TP53", "MYC"]
    assert set(prepare(example("asia"), "tub", genes="lung xray").genes) == {"tub", "lung", "xray"}


def test_samples_are_subset_before_anything_is_learned():
    frame, _ = counts()
    data = with_annotations(frame, dose=[0.0, 1.0, 2.0, np.nan] * 50)
    chosen = prepare(data, subset={"dose": [1, "2.0"]})
    assert chosen.frame[chosen.genes].equals(prepare(frame[data.frame["dose"] > 0]).frame)


def test_adjusting_leaves_the_mean_plus_the_least_squares_residual():
    frame, batch, age = logged(), np.repeat(list("abc"), 20), RANDOM.uniform(20, 80, 60)
    frame.iloc[:5, 0] = np.nan
    adjusted = prepare(with_annotations(frame, batch=batch, age=age), adjust=["batch", "age"])
    design = np.column_stack([pd.get_dummies(batch).to_numpy(float), age])
    for gene, rows in (("g0", slice(5, None)), ("g1", slice(None))):
        values = frame[gene].to_numpy()[rows]
        residual = values - design[rows] @ np.linalg.lstsq(design[rows], values)[0]
        assert adjusted.column(gene).to_numpy()[rows] == pytest.approx(residual + values.mean())
    with pytest.raises(DataError, match="adjusted for batch"):
        rank(adjusted, "batch")


def test_annotations_compete_only_when_added():
    data = with_annotations(logged(p=5), age=RANDOM.uniform(20, 80, 60))
    assert "age" not in set(rank(prepare(data), "g0").table["gene"])
    added = prepare(data, candidates="age")
    assert "age" in set(rank(added, "g0").table["gene"])
    assert added.frame["age"].equals(data.frame["age"])


def test_the_recipe_repeats_the_preparation():
    data = with_annotations(untidy(), batch=list("ab") * 20)
    prepared = prepare(data, "g2", log=False, adjust="batch", top=np.int64(9), genes=data.frame.columns[:30])
    call = prepared.recipe[-1]
    assert prepare(data, *call.arguments, **eval(repr(call.options), {})).frame.equals(prepared.frame)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"target": "batch", "adjust": "batch"}, "adjusted for batch"),
        ({"adjust": "name"}, "differs in every sample"),
        ({"adjust": "batch", "candidates": "batch"}, "both"),
        ({"adjust": "bach"}, "Close names: batch"),
        ({"subset": {"batch": "c"}}, "Use a and b"),
        ({"subset": {"name": ["s1", "s2"]}}, "at least 4"),
        ({"subset": "batch"}, "subset must"),
        ({"genes": "TP53"}, "None of the listed"),
        ({"top": 0}, "top cannot"),
        ({"scale": "raw"}, "raw counts"),
        ({"log": "no"}, "log cannot"),
    ],
)
def test_impossible_options_are_refused(options, cause):
    data = with_annotations(logged(), batch=list("ab") * 30, name=logged().index)
    with pytest.raises(DataError, match=cause):
        prepare(data, **options)


def test_it_can_be_cancelled():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        prepare(untidy(), progress=progress)


AWKWARD = st.sampled_from([0, 0, 1, 2, 0.5, 40, 900, 1e9, -3, np.nan, np.inf, -np.inf])


@given(
    arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=60), elements=AWKWARD),
    st.sampled_from([None, *SCALES]),
    st.sampled_from([None, "g0"]),
    st.booleans(),
)
def test_any_table_is_prepared_or_refused(values, scale, target, filter):
    try:
        prepared = prepare(named(values), target, scale=scale, filter=filter)
    except DataError:
        return
    genes = prepared.frame[[gene for gene in prepared.genes if gene != target]]
    assert not filter or prepared.scale == "simulated values" or np.isfinite(genes.to_numpy(float)).all()
    assert {*prepared.genes, *prepared.untouched} == set(named(values))


@pytest.fixture(scope="module")
def shallow_cells():
    frame = counts(n=3000, p=600, mean=0.3)[0]
    return prepare(frame, genes=list(frame.columns[:60]))


@pytest.mark.parametrize("test", ["fisher-z", "rank"])
def test_independent_genes_of_thousands_of_cells_are_linked_only_by_chance(shallow_cells, test):
    by_chance = 0.005 * 60 * 59 / 2
    assert len(pc(shallow_cells, test=test).edges) < 2.5 * by_chance
    assert len(pc(replace(shallow_cells, design=None), test="rank").edges) > 8 * by_chance


def test_groups_of_library_size_join_a_batch_and_outlast_a_second_call():
    frame = counts(n=900, p=500, mean=0.3)[0].assign(batch=[*"abc"] * 300)
    once = prepare(frame, adjust=["batch"])
    assert once.design.df == prepare(once, top=20).design.df == 900 - 30 - 2
    pd.testing.assert_frame_equal(prepare(once, adjust=["batch"]).frame, once.frame)
    assert prepare(prepare(frame, individual="batch"), top=20).design.df == 900 - 30
    assert "depth" not in prepare(counts(n=900, p=500)[0]).steps


@pytest.mark.parametrize("individual", [None, "donor"])
def test_a_few_independent_genes_of_many_cells_are_linked_only_by_chance(individual):
    frame = counts(n=10_000, p=30, mean=0.5, dispersion=1)[0].assign(donor=[*"abcd"] * 2500)
    data = prepare(frame if individual else frame.drop(columns="donor"), individual=individual)
    assert len(pc(data).edges) <= 6  # chance gives 2, and the measured sizes over 50
    again = prepare(frame.iloc[::-1, ::-1].drop(columns="donor"))
    np.testing.assert_allclose(again.frame.loc[data.frame.index, data.genes], data.frame[data.genes])


def test_donors_whose_cells_are_deeper_do_not_seem_to_have_more_of_every_gene():
    frame, sizes = counts(n=2000, p=200, mean=0.3, dispersion=0.5)
    frame = frame.iloc[np.argsort(sizes * np.random.default_rng(0).lognormal(0, 1, 2000))]
    frame = frame.assign(donor=np.repeat([*"abcdefghij"], 200), state=np.repeat(["ill", "well"], 1000))
    found = differential(prepare(frame, "state", individual="donor"), "state")
    assert len(found.table) > 190 and len(found.genes("both")) <= 2  # plain means give dozens


def test_rare_genes_do_not_wash_out_the_sizes_of_cells():
    random = np.random.default_rng(0)
    sizes = random.lognormal(0, 0.6, 1000)
    frame = named(random.poisson(np.outer(sizes, np.r_[np.full(10, 5), np.full(200, 0.005)])))
    found = prepare(frame, filter=False, log=False).frame.iloc[:, :10].sum(axis=1)
    assert abs(np.corrcoef(found, sizes)[0, 1]) < 0.3  # 0.95 before division
