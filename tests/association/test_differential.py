from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore import Contrast, DataError, Dataset, Ordered, differential
from mbcore.export.answer import present
from mbcore.export.answers.differential import signed_files
from tests.designs.studies import DESIGNS, study

REFERENCE = Path(__file__).parents[1] / "reference"
EXPECTED = pd.read_csv(REFERENCE / "cohort.expected.csv", index_col=["model", "gene"])


def cohort(adjust=()):
    frame = pd.read_csv(REFERENCE / "cohort.csv")
    data = Dataset(frame, list(frame.filter(regex=r"^g\d")), scale="other measurements")
    return mbcore.prepare(data, adjust=adjust)


@pytest.mark.parametrize("model", EXPECTED.index.unique("model"))
def test_it_equals_limma_and_coxph(model):
    target, *adjust = model.split()
    expected = EXPECTED.loc[model].dropna(axis=1)
    table = differential(cohort(adjust), target).table
    assert table["p_value"].is_monotonic_increasing
    found = table.set_index("gene").loc[expected.index, expected.columns]
    np.testing.assert_allclose(found, expected, rtol=2e-4)


@pytest.mark.parametrize("design", DESIGNS)
def test_noise_gives_even_p_values_and_few_discoveries(design):
    tables = [
        differential(data, target).table
        for data in (study(design, seed) for seed in range(10))
        for target in ("treated", "level")
    ]
    assert (pd.concat(tables)["p_value"] < 0.05).mean() == pytest.approx(0.05, abs=0.015)
    assert sum((table["fdr"] <= 0.05).any() for table in tables) <= 3


def test_the_reference_is_the_control_unless_a_contrast_says_otherwise():
    data = cohort()
    data.frame["arm"] = data.frame["arm"].replace({"control": "untreated", "drug": "treated"})
    usual, turned = differential(data, "arm"), differential(data, Contrast("arm", "untreated"))
    assert usual.classes == ["untreated", "treated"]
    assert {"g3", "g4", "g5"} & set(usual.genes("up"))
    assert (usual.genes("up"), usual.genes("down")) == (turned.genes("down"), turned.genes("up"))


def test_ordered_classes_give_the_slope_of_a_step():
    data = cohort()
    slope = np.polyfit(data.frame["kind"].map({"b": 0, "a": 1, "c": 2}), data.frame["g7"], 1)[0]
    table = differential(data, Ordered("kind", ["b", "a", "c"])).table
    assert table.set_index("gene")["effect"]["g7"] == pytest.approx(slope)


def test_several_classes_have_no_up_or_down():
    with pytest.raises(DataError, match="Choose a contrast"):
        differential(cohort(), "kind").genes("up")


def test_categories_are_tested_without_an_effect():
    data = mbcore.example("asia", n=2000)
    result = differential(data, "smoke")
    assert result.genes()[0] == "bronc"
    assert result.table["effect"].isna().all()
    assert present(result, data).figure().data


def test_the_lists_and_the_rnk_file_follow_the_table():
    result = differential(cohort(), "arm", fdr=0.2)
    files = {ending: write().decode().splitlines() for ending, (_, write) in signed_files(result).items()}
    assert sorted(files["_up.txt"] + files["_down.txt"]) == sorted(result.table.query("fdr <= 0.2")["gene"])
    genes, scores = zip(*(line.split("\t") for line in files[".rnk"]), strict=True)
    assert (len(genes), genes[0]) == (60, files["_up.txt"][0])
    assert list(scores) == sorted(scores, key=float, reverse=True)


def test_every_ranked_gene_gets_its_direction_and_effect():
    data = mbcore.example("leukemia")
    table = present(mbcore.rank(data, "class", "incd"), data).table
    assert ((table["effect"] > 0) == (table["highest"] == "AML")).all()
    assert table[["highest", "p_value", "fdr"]].notna().all(axis=None)
