"""Panels: honest scores, the model as it is printed, and other cohorts."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import r2_score, roc_auc_score

import mbcore
from mbcore import Contrast, DataError, Survival, panel
from mbcore.data.design import Design
from mbcore.data.targets.survival import FollowUp
from mbcore.export.answers.panel import validation_sentence
from mbcore.prediction.outcomes import QuantityOutcome
from mbcore.prediction.scores import concordance_score
from mbcore.prediction.selection import fit
from tests.designs.studies import study

SYMBOLS = ["ESR1", "ERBB2", "MKI67", "TP53", "MYC", "ACTB"]
IDS = [f"ENSG00000{number}" for number in ("091831", "141736", "148773", "141510", "136997", "075624")]
SURVIVAL = Survival("time", "event")


def cohort(seed, samples=120, noise=0.5, others=0):
    """The first three genes drive every target."""
    random = np.random.default_rng(seed)
    genes = SYMBOLS + [f"g{number}" for number in range(others)]
    frame = pd.DataFrame(8 + random.standard_normal((samples, len(genes))), columns=genes)
    level = (frame[SYMBOLS[:3]] - 8) @ [1, -1, 1] + noise * random.standard_normal(samples)
    death, end = random.exponential(np.exp(-level)), random.exponential(3, samples)
    frame = frame.assign(
        level=level,
        state=np.where(level > 0, "tumour", "normal"),
        grade=pd.cut(level, [-np.inf, -1, 1, np.inf], labels=["a", "b", "c"]).astype(str),
        time=np.minimum(death, end),
        event=(death < end).astype(int),
    )
    return mbcore.Dataset(frame, genes)


def changed(data, frame, genes=None):
    return replace(data, frame=frame, genes=genes or [gene for gene in data.genes if gene in frame])


@pytest.fixture(scope="module")
def found():
    return panel(cohort(0), "state", size=3)


@pytest.mark.parametrize(
    ("target", "measure", "least"),
    [("state", "AUC", 0.85), ("grade", "AUC", 0.7), ("level", "R²", 0.85), (SURVIVAL, "C-index", 0.7)],
)
def test_planted_genes_are_found_and_predict_a_new_cohort(target, measure, least):
    result = panel(cohort(0, others=200), target)
    assert set(result.genes[:3]) == set(SYMBOLS[:3])
    assert result.measure == measure
    assert result.chance < result.low < result.score < result.high <= 1
    assert min(result.score, result.validate(cohort(1, others=200)).score) > least


@pytest.mark.parametrize("target", ["state", "level", SURVIVAL])
def test_shuffled_targets_score_at_chance(target):
    results = []
    for seed in range(8):
        data = cohort(seed, samples=50, others=500)
        results.append(panel(replace(data, genes=data.genes[3:]), target))
    # Three standard errors. Choosing the genes on all the samples would score about 0.35 above chance.
    assert abs(np.mean([each.score - each.chance for each in results])) < 0.15
    assert sum(each.beats_chance for each in results) <= 1


@pytest.mark.parametrize(
    ("design", "target"),
    [
        ("pairs", "treated"),
        ("many batches", "treated"),
        ("many batches", "level"),
        ("repeats between", "treated"),
    ],
)
def test_noise_scores_at_chance_under_a_design(design, target):
    results = [panel(study(design, seed), target) for seed in range(10)]
    assert np.mean([each.score - each.chance for each in results]) < 0.13
    assert sum(each.beats_chance for each in results) <= 1


def test_a_samples_own_target_has_no_part_in_its_prediction():
    data = cohort(0, others=50)
    before = panel(data, "level").predictions
    features, design = data.frame[data.genes].to_numpy().T - 8, Design.independent(120)
    held, fits = (before["fold"] == 1).to_numpy(), []
    for values in (before["observed"], before["observed"].mask(held, 99)):
        arguments = (
            QuantityOutcome(values.to_numpy(), design),
            np.flatnonzero(~held),
            None,
            0,
            mbcore.Progress(),
        )
        fits.append(fit(features, *arguments)[0])
    np.testing.assert_array_equal(*(each.predict(features, np.flatnonzero(held), each.size) for each in fits))


def test_pairs_are_held_out_together():
    data = study("pairs", 0, effect=5)
    result = panel(data, "treated")
    assert result.genes[0] == "g0"
    assert (result.predictions.groupby(data.frame["donor"].to_numpy())["fold"].nunique() == 1).all()


def test_the_order_of_rows_and_columns_changes_nothing(found):
    data = cohort(0)
    other = panel(changed(data, data.frame.sample(frac=1, random_state=0).iloc[:, ::-1]), "state", size=3)
    pd.testing.assert_frame_equal(other.table, found.table)
    assert other.score == pytest.approx(found.score)


def test_the_table_is_the_model(found):
    other, table = cohort(1), found.table.set_index("gene")
    scores = ((other.frame[found.genes] - table["mean"]) / table["sd"]).clip(-3, 3)
    np.testing.assert_allclose(
        found.predict(other), expit(found.intercepts[0] + scores @ table["coefficient"])
    )


def test_scores_equal_scikit_learns(found):
    other, numeric = cohort(1), panel(cohort(0), "level")
    area = roc_auc_score(other.frame["state"] == "tumour", found.predict(other))
    assert found.validate(other).score == pytest.approx(area)
    assert numeric.validate(other).score == pytest.approx(
        r2_score(other.frame["level"], numeric.predict(other))
    )


def test_the_interval_of_an_auc_covers_the_truth():
    random, flags, covered = np.random.default_rng(0), np.arange(40) < 12, 0
    for _ in range(200):
        risks = random.standard_normal((1, 40)) + np.sqrt(2) * flags  # a true AUC of Φ(1)
        score = concordance_score(risks, [FollowUp(np.zeros(40), flags)], np.zeros(40, int), np.arange(40))
        low, high = score.interval()
        covered += low < 0.8413 < high
    assert 180 <= covered < 200


def test_another_platform_is_matched_without_its_labels(found):
    data = cohort(1)
    unlogged = (2 ** data.frame[SYMBOLS] * [1, 10, 100, 5, 50, 3]).set_axis(IDS, axis=1)
    tested = found.validate(unlogged.assign(state=data.frame["state"].str.upper()))
    assert tested.score == pytest.approx(found.validate(data).score, abs=0.02)
    assert "another scale" in tested.notes[0]
    np.testing.assert_array_equal(tested.predictions["predicted"], found.predict(unlogged))


def test_on_the_same_scale_a_sample_is_predicted_whatever_its_company(found):
    data = cohort(1)
    everyone = found.predict(data)
    assert found.predict(data.take([5])).iloc[0] == pytest.approx(everyone[5])
    with pytest.raises(DataError, match="another scale"):
        found.predict(data.frame[SYMBOLS].head(3) * 100)


def test_missing_genes_and_values_are_named(found):
    frame = cohort(1).frame.drop(columns="MKI67")
    frame.loc[0, "ESR1"] = np.nan
    tested = found.validate(frame)
    assert tested.missing == ["MKI67"]
    assert "MKI67" in tested.notes[0]
    assert "1 missing value" in tested.notes[1]
    assert tested.beats_chance


def test_the_first_cohort_again_is_pointed_out(found):
    tested = found.validate(cohort(0))
    assert "120 of these very samples" in tested.notes[0]
    assert "no fair test, since 120 samples" in validation_sentence(tested)


def test_a_cohort_may_name_its_target_and_classes_otherwise(found):
    data = cohort(1)
    other = data.frame[SYMBOLS].assign(kind=data.frame["state"].map({"tumour": "A", "normal": "B"}))
    assert found.validate(other, Contrast("kind", "A")).score == found.validate(data).score
    with pytest.raises(DataError, match="Say which class is which"):
        found.validate(other, "kind")


def test_row_numbers_are_not_matched_as_entrez_ids():
    data = cohort(0)
    numbered = data.frame[SYMBOLS].set_axis(["2099", "2064", "4288", "1", "2", "3"], axis=1)
    with pytest.raises(DataError, match="None of the panel's genes"):
        panel(numbered.assign(level=data.frame["level"]), "level").predict(data)


def test_categories_can_be_in_a_panel():
    result = panel(mbcore.example("alarm", n=500), "HR")
    assert result.validate(mbcore.example("alarm", n=500, seed=1)).score > 0.9


def test_among_limits_the_genes():
    assert set(panel(cohort(0), "level", among=["ESR1", "MYC"]).genes) <= {"ESR1", "MYC"}


def test_refusals_name_the_cause(found):
    data = cohort(0)
    rare = changed(data, data.frame.assign(state=["a"] * 116 + ["b"] * 4, event=[1] * 5 + [0] * 115))
    for call, message in [
        (lambda: panel(data.take(range(19)), "state"), "too few to hold some out"),
        (lambda: panel(rare, "state"), "two classes of at least 5"),
        (lambda: panel(rare, SURVIVAL), "needs 10 events"),
        (lambda: panel(data, "state", size=0), "size cannot be 0"),
        (lambda: found.validate(data.frame[SYMBOLS]), "no column named 'state'"),
        (lambda: found.validate(data, SURVIVAL), "predicts classes"),
        (lambda: found.validate(data.take(data.frame["state"] == "tumour")), "that differ in state"),
    ]:
        with pytest.raises(DataError, match=message):
            call()


def test_a_breast_cancer_panel_carries_over_to_another_platform(shared):
    first, second = (
        mbcore.read(shared / f"data/expression/survival/gse{each}.csv.gz") for each in (3143, 4335)
    )
    tested = panel(mbcore.prepare(first, SURVIVAL), SURVIVAL).validate(second)
    assert tested.samples == 115
    assert tested.low < tested.score < tested.high
    assert any("another scale" in note for note in tested.notes)


def test_a_cohort_may_still_go_by_the_probes_that_the_genes_were_named_from():
    data = mbcore.example("leukemia")
    found = mbcore.panel(data, "class", size=3)
    probes = data.frame.rename(columns={gene: probe for probe, gene in data.symbols.items()})
    assert "CST3" in found.genes and "CST3" not in probes
    assert found.validate(probes).score == found.validate(data.frame).score


def test_the_names_of_the_genes_change_nothing(found):
    data, new = cohort(0), dict(zip(SYMBOLS, "fbeadc", strict=True))
    other = panel(changed(data, data.frame.rename(columns=new), list(new.values())), "state", size=3)
    assert other.genes == [new[gene] for gene in found.genes]
    pd.testing.assert_frame_equal(other.predictions, found.predictions)


def test_symbols_that_set_a_spare_probe_aside_leave_the_folds_as_they_were():
    data = cohort(0, others=2)
    named = mbcore.prepare(replace(data, symbols={"g0": "A1BG", "g1": "A1BG"}))
    assert len(named.genes) == len(data.genes) - 1
    first, second = (panel(each, "state", size=3).predictions for each in (mbcore.prepare(data), named))
    pd.testing.assert_series_equal(first["fold"], second["fold"])
