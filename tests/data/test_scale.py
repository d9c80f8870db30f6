import numpy as np
import pandas as pd
import pytest

from mbcore import example, prepare, read
from mbcore.data import scale
from mbcore.data.dataset import as_dataset
from tests.data.tables import counts, logged, named

RANDOM = np.random.default_rng(0)
COUNTS, SHALLOW = counts()[0], counts(mean=3)[0]
LOW = counts(mean=0.5, dispersion=0.5)
LOW = LOW[0].div(LOW[1], axis=0).pipe(lambda frame: 25 * frame / frame.max(axis=None))
LFQ = (2 ** (logged() + 16)).round().mask(RANDOM.random((60, 80)) < 0.1, 0)
KINDS = {
    "counts": (COUNTS, scale.COUNTS),
    "ten genes of counts": (counts(p=10)[0], scale.COUNTS),
    "single cells": (counts(n=300, p=300, mean=0.1)[0], scale.COUNTS),
    "counts of even depth": (named(RANDOM.poisson(20, (40, 100))), scale.COUNTS),
    "estimated counts": (SHALLOW * RANDOM.choice([1, 0.917, 1.23], SHALLOW.shape), scale.COUNTS),
    "counts beside an outcome": (COUNTS.assign(y=RANDOM.normal(size=200)), scale.COUNTS),
    "TPM": (1e6 * SHALLOW.div(SHALLOW.sum(axis=1), axis=0), scale.ABUNDANCES),
    "low FPKM": (LOW, scale.ABUNDANCES),
    "low FPKM of eight samples": (LOW[:8], scale.ABUNDANCES),
    "low FPKM of twenty genes": (LOW.iloc[:, :20], scale.ABUNDANCES),
    "logs of low FPKM": (np.log2(LOW + 1), scale.LOGGED),
    "logged single cells": (np.log1p(counts(n=300, p=300, mean=0.1)[0]), scale.LOGGED),
    "intensities": (2 ** logged(), scale.INTENSITIES),
    "intensities less background": ((2 ** logged() - 60).round(), scale.INTENSITIES),
    "small intensities": (named(RANDOM.lognormal(0, 0.8, (40, 200))), scale.INTENSITIES),
    "LFQ with zeros": (LFQ, scale.INTENSITIES),
    "logged LFQ": (logged() + 17, scale.LOGGED),
    "steady intensities": (
        named(RANDOM.normal(1, 0.1, (8, 20)) * np.geomspace(20, 2000, 20)),
        scale.INTENSITIES,
    ),
    "FPKM of three samples": (
        named(RANDOM.lognormal(0, 0.3, (3, 40)) * np.geomspace(1, 15, 40)),
        scale.INTENSITIES,
    ),
    "five logs beside an age": (logged(p=5).assign(age=RANDOM.uniform(20, 80, 60)), scale.LOGGED),
    "genotypes beside an age": (
        named(RANDOM.binomial(2, 0.3, (50, 20))).assign(age=range(20, 70)),
        scale.CODES,
    ),
    "copy numbers": (named(RANDOM.integers(-2, 3, (50, 200))), scale.CODES),
    "logs": (logged(), scale.LOGGED),
    "logs beside survival": (logged().assign(days=RANDOM.integers(9, 3000, 60)), scale.LOGGED),
    "logged counts": (np.log2(SHALLOW + 1), scale.LOGGED),
    "z-scores": (named(RANDOM.standard_t(3, (50, 200))), scale.LOGGED),
    "methylation": (named(RANDOM.beta(0.4, 0.4, (50, 200))), scale.PROPORTIONS),
    "methylation in per cent": (named(100 * RANDOM.beta(0.4, 0.4, (50, 200))), scale.PROPORTIONS),
    "genotypes": (named(RANDOM.binomial(2, 0.1, (50, 200))), scale.CODES),
    "twenty levels": (named(RANDOM.integers(0, 20, (300, 9))), scale.CODES),
    "network labels": (example("child").frame, scale.CODES),
    "network codes": (example("child").frame.apply(lambda column: column.cat.codes), scale.CODES),
    "a dense Gaussian network": (example("random", p=100, neighbours=20).frame, scale.OTHER),
    "clinical values": (named(RANDOM.normal([60, 120, 200, 80], 14, (90, 4)).round()), scale.OTHER),
    "PCR cycles": (named(RANDOM.normal(28, 4, (30, 96))), scale.OTHER),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_recognised_and_changed_only_if_unlogged(kind):
    frame, expected = KINDS[kind]
    assert scale.guess_scale(as_dataset(frame)) == expected
    prepared = prepare(frame)
    assert prepared.frame.equals(frame[prepared.genes]) == (expected in scale.READY)
    assert prepared.frame.notna().all(axis=None)


@pytest.mark.parametrize("kind", KINDS)
def test_preparing_twice_changes_nothing(kind):
    once = prepare(KINDS[kind][0])
    twice = prepare(once)
    pd.testing.assert_frame_equal(twice.frame, once.frame)
    pd.testing.assert_frame_equal(prepare(once.frame).frame, once.frame)
    assert (twice.notes, twice.recipe) == (once.notes, once.recipe)


@pytest.mark.parametrize(("cells", "genes"), [(500, 2000), (5000, 200), (50_000, 20)])
@pytest.mark.parametrize("mean", [0.01, 0.05, 0.3])
def test_sparse_counts_are_not_categories(cells, genes, mean):
    frame = named(np.random.default_rng(0).poisson(mean, (cells, genes)))
    assert scale.guess_scale(as_dataset(frame)) == scale.COUNTS
    uneven = counts(cells, min(genes, 100), mean, seed=3)[0]
    assert scale.guess_scale(as_dataset(uneven)) == scale.COUNTS


def test_a_verdict_names_its_rule_and_evidence():
    verdict = scale.judge_scale(as_dataset(LFQ))
    assert verdict.rule == "Detection limit"
    assert f"{np.quantile(LFQ.to_numpy()[LFQ > 0], 0.1):,.0f}" in verdict.evidence


def test_the_target_does_not_change_the_scale():
    frame = counts(n=6, p=5, mean=15)[0]
    assert {prepare(frame, gene).scale for gene in frame} == {scale.LOGGED}


def test_a_sample_of_zeros_in_a_small_table_is_no_trouble():
    frame = named(np.array([[0, 0, 0], [1, 0, 400.5], [0, 1, 90.5], [1, 1, 0], [0, 0, 0]]))
    assert np.isfinite(prepare(frame).frame).all(axis=None)


@pytest.mark.parametrize("genes", [5, 10, 40])
def test_small_panels_of_real_counts_are_counts(airway, genes):
    for seed in range(15):
        panel = airway.sample(genes, axis=1, random_state=seed)
        assert scale.guess_scale(as_dataset(panel)) == scale.COUNTS


@pytest.fixture(scope="module")
def airway(shared):
    data = read(shared / "data/uploads/counts_data.csv")
    return data.frame.loc[:, data.frame.max() > 0]


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("uploads/featureCounts.txt", scale.COUNTS),
        ("uploads/counts_data.csv", scale.COUNTS),
        ("uploads/all_aml_train.gct", scale.INTENSITIES),
        ("uploads/sachs.2005.continuous.txt", scale.INTENSITIES),
        ("uploads/miRNA_HiSeq_gene.gz", scale.LOGGED),
        ("expression/table_s1/alon.csv.gz", scale.INTENSITIES),
        ("expression/table_s1/christensen.csv.gz", scale.PROPORTIONS),
        ("expression/table_s1/pomeroy.csv.gz", scale.LOGGED),
    ],
)
def test_real_files_are_recognised(shared, file, expected):
    assert scale.guess_scale(read(shared / "data" / file)) == expected


@pytest.mark.parametrize("file", ["fragpipe_combined_protein.tsv.gz", "proteinGroups_emmott.txt.gz"])
def test_zeros_in_real_proteomes_are_undetected_intensities(shared, file):
    data = read(shared / "data" / "exports" / file)
    assert scale.guess_scale(data) == scale.INTENSITIES
    zeros = np.count_nonzero(data.frame[data.genes] == 0)
    assert prepare(data).steps["undetected"].counts["values"] == zeros


def test_logs_of_weak_genes_with_gaps_for_zeros_are_not_logged_again():
    random = np.random.default_rng(0)
    reads = random.poisson(random.lognormal(random.uniform(-2, 0.5, 8), 1, (300, 8)))
    per_million = named(reads / random.uniform(2, 8, (300, 1)))
    assert scale.guess_scale(as_dataset(np.log2(per_million.where(per_million > 0) + 1))) == "logged values"
    assert scale.guess_scale(as_dataset(per_million)) == "TPM or FPKM"
