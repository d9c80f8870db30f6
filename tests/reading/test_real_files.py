"""Public files, against readings that were established without this code."""

import json

import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore.data.reading import describe
from tests.reading.files import upload

MATRICES = [
    "GSE19161_series_matrix.txt.gz",
    "GSE42872_series_matrix.txt.gz",
    "all_aml_train.gct",
    "test_l1000.gct",
    "featureCounts.txt",
    "brca_male.csv",
    "counts_data.csv",
    "data_expression_median.txt",
    "miRNA_HiSeq_gene.gz",
    "BMDC_counts_FeatureCounts.xlsx",
    "10x_pbmc68k_reduced.h5ad",
    "sachs.2005.continuous.txt",
]
EXPORTS = [
    "degust_example-results.csv.gz",
    "anole_genes.fpkm_tracking.gz",
    "fragpipe_combined_protein.tsv.gz",
    "proteinGroups_emmott.txt.gz",
    "npx_data1.xlsx",
    "RCCCollector1_rat_tcdd.csv",
    "GDS507.soft.gz",
    "GP_otu_table_rand_short.txt.gz",
    "10x",
    "filtered_feature_bc_matrix.h5",
]


@pytest.fixture
def uploads(shared):
    return shared / "data" / "uploads"


@pytest.fixture
def expectations(uploads):
    return json.loads((uploads / "EXPECTED.json").read_text(encoding="utf-8"))


def check_annotations(frame, expected):
    """The expectations count CMap's -666 as a value, which is read as missing."""
    for name, levels in expected.items():
        if isinstance(levels, str):
            has_code = name.startswith(("mfc_", "pert_", "x_")) and frame[name].isna().any()
            assert frame[name].nunique() + has_code == int(levels.split()[0]), name
        else:
            spelled = (
                frame[name].dropna().map(lambda value: value if isinstance(value, str) else f"{value:g}")
            )
            assert spelled.value_counts().to_dict() == {k: n for k, n in levels.items() if k != "-666"}, name


@pytest.mark.parametrize("name", MATRICES)
def test_upload(uploads, expectations, name):
    expected = expectations[name]
    sheet = expected.get("metadata_file")
    for samples in [uploads / sheet, None] if sheet else [None]:
        data = mbcore.read(uploads / name, samples)
        assert (len(data.frame), len(data.genes)) == (expected["n_samples"], expected["n_genes"])
        assert data.reading["orientation"] == expected["orientation"]
        assert data.frame.index[0] == expected["first_sample"]
        assert np.isnan(data.frame[data.genes].to_numpy()).sum() == expected["n_missing"]
        assert data.reading.get("gene_columns", []) == expected.get("gene_annotation_columns", [])
        for spot in expected["spot_values"]:
            assert data.frame.loc[spot["sample"], spot["gene"]] == spot["value"]
        check_annotations(data.frame, expected["phenotype_columns"])
        if samples:
            assert data.annotations == expected["phenotype_columns_via_metadata"]
            assert (
                data.frame[data.annotations].notna().any(axis=1).sum()
                == expectations[sheet]["n_matching_samples"]
            )


@pytest.mark.parametrize(
    "name", ["sample_info.csv", "data_clinical_samples.txt", "GSE99709_series_matrix.txt.gz"]
)
def test_sample_sheet(uploads, expectations, name):
    expected = expectations[name]
    if name.startswith("GSE"):
        samples = [f"GSM{2650749 + place}" for place in range(12)]
    else:
        sheet = pd.read_csv(uploads / name, sep="\t" if name.endswith("txt") else ",", comment="#")
        samples = list(sheet.get("SAMPLE_ID", sheet.index))
    matrix = "gene," + ",".join(samples) + "\nTP53" + ",1" * len(samples)
    check_annotations(mbcore.read(upload(matrix), uploads / name).frame, expected["phenotype_columns"])


@pytest.mark.parametrize("name", EXPORTS)
def test_export(shared, name):
    folder = shared / "data" / "exports"
    expected = json.loads((folder / "EXPECTED.json").read_text(encoding="utf-8"))[name]
    data = mbcore.read([folder / each for each in expected.get("files", [name])])
    assert (len(data.frame), len(data.genes)) == (expected["n_samples"], expected["n_genes"])
    for spot in expected["spot_values"]:
        assert data.frame.loc[spot["sample"], spot["gene"]] == spot["value"]
    assert set(expected.get("annotations", [])) <= set(data.annotations)


def test_a_plate_of_one_target_is_refused(shared):
    with pytest.raises(mbcore.DataError, match="long table of one gene or target only, RNase P"):
        mbcore.read(shared / "data" / "exports" / "quantstudio_example04.txt")


def test_another_matrix_of_an_anndata_file(uploads):
    scaled, raw = (mbcore.read(uploads / "10x_pbmc68k_reduced.h5ad", layer=each) for each in (None, "raw"))
    assert scaled.frame["HES4"].min() < 0 == raw.frame["HES4"].min()


def test_a_series_without_a_table_says_where_the_counts_are(uploads):
    with pytest.raises(mbcore.DataError, match=r"no expression table.*supplementary"):
        mbcore.read(uploads / "GSE99709_series_matrix.txt.gz")


def test_groups_from_titles(uploads):
    data = mbcore.read(uploads / "GSE42872_series_matrix.txt.gz")
    assert data.frame["group from title"].tolist() == ["Control"] * 3 + ["Vemurafenib"] * 3


def test_sentence(uploads):
    data = mbcore.read(uploads / "counts_data.csv", uploads / "sample_info.csv")
    assert describe(data) == "8 samples, 20,000 genes in rows, raw counts, 2 annotations."


def test_symbols_and_classes(uploads):
    assert mbcore.read(uploads / "test_l1000.gct").symbols["200814_at"] == "PSME1"
    data = mbcore.read(uploads / "all_aml_train.gct", uploads / "all_aml_train.cls")
    assert data.frame["class"].tolist() == [name[:3] for name in data.frame.index]
    assert (data.target, data.symbols) == ("class", {})
    assert data.descriptions["X95735_at"] == "Zyxin"


@pytest.mark.parametrize(
    "name", ["riboflavin", "table_s1/sorlie", "table_s1/alon", "grn/ecoli_m3d_524", "sachs_7466"]
)
def test_tidy_tables_agree_with_pandas(shared, name):
    path = shared / "data" / "expression" / f"{name}.csv.gz"
    plain = pd.read_csv(path, dtype=str).drop(columns=["sample", "class", "condition"], errors="ignore")
    data = mbcore.read(path)
    assert data.genes == list(plain)
    np.testing.assert_array_equal(data.frame[data.genes], plain.map(float))


def test_a_network_with_its_adjacency_matrix(shared):
    folder = shared / "data" / "networks" / "dsl-lab"
    data = mbcore.read(folder / "Child_s5000_v1.txt.gz", truth=folder / "Child_graph.txt.gz")
    assert data.frame.shape == (5000, 20)
    assert (data.truth.number_of_edges(), set(data.truth.succ["V11"])) == (25, {"V16", "V17"})
