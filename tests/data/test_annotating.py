import pandas as pd
import pytest

import mbcore
from mbcore.data.annotating import annotate, suggested_groups


@pytest.mark.parametrize(
    ("names", "groups"),
    [
        ("ctrl1 ctrl2 ctrl10 drug1 drug2", "ctrl ctrl ctrl drug drug"),
        ("WT_0h_1 WT_0h_2 WT_6h_1 WT_6h_2", "WT_0h WT_0h WT_6h WT_6h"),
        ("WT_A.bam WT_B.bam KO_LPS_A.bam KO_LPS_B.bam", "WT WT KO_LPS KO_LPS"),
        ("WT-1_S1 WT-2_S2 KO-1_S3 KO-2_S4", "WT WT KO KO"),
        ("1_WT 2_WT 3_KO 4_KO", "WT WT KO KO"),
        ("GSM101 GSM102 GSM103 GSM104", ""),
        ("liver lung heart", ""),
        ("1 2 3 4", ""),
        ("only", ""),
    ],
)
def test_groups_are_suggested_from_names(names, groups):
    assert suggested_groups(names.split()) == groups.split()


def test_a_correction_changes_only_the_named_samples_and_not_its_input():
    data = mbcore.example("leukemia")
    before, (first, second) = data.frame["class"].copy(), data.frame.index[:2]
    after = annotate(data, "class", {first: " other ", second: ""}).frame["class"]
    assert after.iloc[0] == "other"
    assert pd.isna(after.iloc[1])
    assert after.iloc[2:].tolist() == before.iloc[2:].tolist()
    assert data.frame["class"].equals(before)


@pytest.mark.parametrize(
    ("name", "sample", "refusal"), [("TP53", "s1", "is a gene"), ("group", "s9", "no sample s9")]
)
def test_refusals(name, sample, refusal):
    with pytest.raises(mbcore.DataError, match=refusal):
        annotate(pd.DataFrame({"TP53": [1.0]}, ["s1"]), name, {sample: "WT"})
