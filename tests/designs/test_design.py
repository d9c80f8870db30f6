import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mbcore
from mbcore.association.card import association, with_direction
from mbcore.core.notes import DataNote
from mbcore.data.design import likely_individuals
from mbcore.data.encoding import encode
from mbcore.evaluation.sampling import pool_of
from tests.designs.studies import DESIGNS, study


def paired(pairs, genes=60, seed=0):
    random = np.random.default_rng(seed)
    values = random.normal(size=(2 * pairs, genes)) + 3 * random.normal(size=(pairs, genes)).repeat(2, axis=0)
    frame = pd.DataFrame(values).add_prefix("g")
    annotated = frame.assign(donor=np.arange(pairs).repeat(2), drug=["no", "yes"] * pairs)
    return mbcore.Dataset(annotated, list(frame), scale="logged values")


@pytest.mark.parametrize("option", [{"adjust": ["donor"]}, {"individual": "donor"}])
@pytest.mark.parametrize("pairs", [4, 15, 120])
def test_the_card_gives_the_paired_t_test(pairs, option):
    data = paired(pairs)
    values = data.frame["g0"].to_numpy()
    expected = stats.ttest_rel(values[::2], values[1::2]).pvalue
    assert association(mbcore.prepare(data, **option), "g0", "drug").p_value == pytest.approx(expected)


def test_repeats_between_individuals_give_the_t_test_of_their_means():
    data = study("repeats between", 0)
    means = data.frame.groupby(["treated", "donor"])["g0"].mean()
    expected = stats.ttest_ind(means["no"], means["yes"]).pvalue
    assert association(data, "g0", "treated").p_value == pytest.approx(expected)


def test_the_difference_is_the_linear_models():
    data = study("many batches", 0, effect=2)
    model = pd.get_dummies(data.frame["donor"], dtype=float).assign(on=1.0 * (data.frame["treated"] == "yes"))
    expected = np.linalg.lstsq(model, data.frame["g0"])[0][-1]
    row = with_direction(pd.DataFrame({"gene": ["g0"]}), data, "treated").iloc[0]
    assert (row["highest"], row["difference"]) == ("yes", pytest.approx(expected))


def test_four_pairs_of_noise_seldom_claim_a_signal():
    rankings = [
        mbcore.rank(mbcore.prepare(paired(4, 500, seed), adjust="donor"), "drug") for seed in range(40)
    ]
    assert {(each.samples, each.effective_samples, each.few) for each in rankings} == {(8, 5, True)}
    assert sum(each.signal < 0.05 for each in rankings) <= 6


@pytest.mark.parametrize("target", ["sex", "age"])
def test_a_covariate_that_determines_the_target_is_refused(target):
    data = paired(15)
    data.frame["sex"], data.frame["age"] = data.frame["donor"] % 2, 30.5 + data.frame["donor"]
    with pytest.raises(mbcore.DataError, match=f"donor determines {target}"):
        mbcore.rank(mbcore.prepare(data, adjust=["donor"]), target)
    assert mbcore.rank(mbcore.prepare(data, individual="donor"), target).effective_samples == 15


def test_samples_without_a_partner_are_left_out_and_counted():
    data = paired(15).take(np.r_[:24, 24:30:2])
    adjusted = mbcore.prepare(data, adjust=["donor"])
    assert (len(adjusted.frame), adjusted.steps["unpaired"].counts) == (24, {"left out": 3})
    declared = mbcore.rank(mbcore.prepare(data, individual="donor"), "drug")
    assert declared.samples == 24
    assert any(isinstance(note, DataNote) and "Left out 3 samples" in note for note in declared.notes)


def test_a_few_repeats_do_not_cost_the_other_individuals():
    data = paired(30).take(np.r_[:4, 4:32:2, 33:60:2])
    assert encode(mbcore.prepare(data, individual="donor"), "drug").samples == 30


@pytest.mark.parametrize("design", DESIGNS)
def test_folds_and_subsamples_keep_a_donor_whole(design):
    pool = pool_of(study(design, 0), "treated")
    donors = pool.take().frame["donor"]
    assert (pd.Series(pool.folds(5, 0)).groupby(donors.to_numpy()).nunique() == 1).all()
    drawn = pool.subsample(2 / 3, 0, 0).frame["donor"].value_counts()
    assert drawn.equals(donors.value_counts()[drawn.index])
    assert 0.55 < len(drawn) / donors.nunique() < 0.75


def test_shuffles_stay_within_blocks_and_reach_every_order():
    design = mbcore.prepare(paired(3), adjust="donor").design
    orders = design.shuffles(200, np.random.default_rng(0))
    assert (design.blocks[orders] == design.blocks).all()
    assert len(np.unique(orders, axis=0)) == 8 == round(np.exp(design.log_arrangements(np.arange(6))))


@pytest.mark.parametrize("design", DESIGNS)
def test_the_order_of_the_rows_changes_nothing(design):
    data = study(design, 0, effect=3)
    shuffled = data.take(np.random.default_rng(0).permutation(len(data.frame)))
    for call in (mbcore.rank, mbcore.blanket):
        pd.testing.assert_frame_equal(call(data, "treated").table, call(shuffled, "treated").table)


def test_many_classes_and_categorical_genes_are_adjusted():
    random = np.random.default_rng(0)
    batch = np.repeat([0, 1, 2], 100)
    kind = np.where(batch == 0, 0, random.integers(1, 4, 300))  # one class is a batch of its own
    table = {"batch": batch, "kind": kind, "real": (kind + (random.random(300) < 0.2)) % 4}
    frame = pd.DataFrame(table | {"bystander": np.where(random.random(300) < 0.8, batch, 1)}).astype(str)
    data = mbcore.prepare(frame, adjust="batch")
    assert mbcore.blanket(data, "kind").members == mbcore.blanket(data, "kind", "iamb").members == ["real"]
    with pytest.raises(mbcore.DataError, match="cannot allow for covariates"):
        mbcore.pc(data, test="g2")


def test_a_column_of_patients_is_proposed():
    data = paired(8)
    data.frame["patient age"], data.frame["line"] = data.frame["donor"] + 40, list("aabbccddeeffgghh")
    assert likely_individuals(data) == ["donor", "line"]


def test_a_gene_in_the_airway_study_has_its_paired_p_value(shared):
    uploads = shared / "data" / "uploads"
    data = mbcore.read(uploads / "counts_data.csv", samples=uploads / "sample_info.csv")
    found = association(mbcore.prepare(data, adjust="cellLine"), "CACNB2", "dexamethasone")
    assert 1e-6 < found.p_value < 1e-4


def test_normal_tissue_that_only_some_patients_have_is_not_averaged_in():
    data = paired(12)
    frame = data.frame.assign(tissue=["tumour", "normal"] * 12, age=40.5 + data.frame["donor"])

    def samples(rows, **options):
        study = mbcore.Dataset(frame.iloc[rows], data.genes, scale="logged values")
        return encode(mbcore.prepare(study, "age", individual="donor", **options), "age").samples

    some = np.r_[:12, 12:24:2]
    with pytest.raises(mbcore.DataError, match="for 6 of them that would average normal"):
        samples(some)
    assert samples(some, subset={"tissue": ["tumour"]}) == samples(some, adjust=["tissue"]) == 12
    assert samples(np.arange(24)) == 12  # the same mix in everyone
