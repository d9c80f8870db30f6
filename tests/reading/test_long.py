"""Long tables, with a row for each pair of sample and gene."""

import io

import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore.data.reading import Question
from tests.reading.files import noted, read

GENES = ["Il6", "Tnf", "Actb", "Gapdh"]
WIDE = pd.DataFrame(np.random.default_rng(0).normal(25, 3, (6, 4)).round(2), list("abcdef"), GENES)
LONG = WIDE.rename_axis("who").reset_index().melt("who", var_name="what")


def titled(*titles, **more):
    return LONG.assign(**more).set_axis([*titles, *more], axis=1)


def check(data):
    pd.testing.assert_frame_equal(data.frame.loc[WIDE.index, GENES], WIDE, check_exact=True)
    assert len(data.frame) == len(WIDE) and sorted(data.genes) == sorted(GENES)


@pytest.mark.parametrize(
    "table",
    [
        titled("sample", "gene", "count"),
        titled("Tier", "name", "value"),
        titled("SampleID", "Assay", "NPX", Index=range(24), LOD=np.repeat([1.5, 2, 3, 4], 6), PlateID="p"),
        titled("Run", "Protein.Group", "PG.MaxLFQ", Q_Value=np.linspace(0, 0.01, 24)),
        titled("Sample", "Target", "Cq", Well=[f"A{n}" for n in range(24)], Content="Unkn"),
    ],
    ids=lambda table: table.columns[2],
)
def test_reshaped_in_any_order(table):
    check(read(table.to_csv(index=False)))
    check(read(table.sample(frac=1, random_state=0).iloc[:, ::-1].to_csv(index=False)))


def test_what_belongs_to_the_sample_is_an_annotation():
    data = read(titled("sample", "gene", "tpm", diet=["fat", "lean"] * 12).to_csv())
    assert data.frame["diet"].tolist() == ["fat", "lean"] * 3


def test_numbered_samples_under_an_unfamiliar_title():
    table = titled("lib", "gene", "n").assign(lib=[1, 2, 3, 4, 5, 6] * 4)
    np.testing.assert_array_equal(read(table.to_csv(index=False)).frame, WIDE)


def test_unclear_columns_are_asked_about():
    text = titled("sample", "gene", "left", right=np.arange(24) / 7).to_csv(index=False)
    with pytest.raises(Question) as asked:
        read(text)
    assert (asked.value.option, list(asked.value.choices)) == ("value_column", ["left", "right", "none"])
    check(read(text, value_column="left"))


def test_times_are_separate_samples_and_are_never_averaged():
    early, late = (titled("patient", "gene", "value", day=day) for day in (0, 7))
    data = read(pd.concat([early, late.assign(value=late["value"] + 1)]).to_csv(index=False))
    assert data.frame.loc[["a 0", "a 7"], "Il6"].tolist() == [WIDE["Il6"]["a"], WIDE["Il6"]["a"] + 1]
    assert data.annotations == ["patient", "day"]


def test_wells_are_averaged_and_blanks_left_out():
    wells = (
        "Well,Sample Name,Target Name,Task,CT\n1,a,Il6,UNKNOWN,20\n2,a,Il6,UNKNOWN,21\n3,a,Tnf,UNKNOWN,38\n"
        "4,a,Tnf,UNKNOWN,Undetermined\n5,b,Il6,UNKNOWN,22\n6,b,Tnf,UNKNOWN,Undetermined\n7,H2O,Tnf,NTC,39\n"
    )
    data = read(wells)
    assert data.frame[data.genes].to_dict() == {"Il6": {"a": 20.5, "b": 22}, "Tnf": {"a": 38, "b": np.inf}}
    assert noted(data, "averaged")


def test_a_workbook_of_a_qpcr_instrument_is_read_from_its_results():
    with pd.ExcelWriter(content := io.BytesIO(), engine="xlsxwriter") as book:
        pd.DataFrame(np.ones((200, 5))).to_excel(book, sheet_name="Amplification Data")
        pd.DataFrame([["Block Type", "96"]] * 44).to_excel(
            book, sheet_name="Results", header=False, index=False
        )
        table = titled("Sample Name", "Target Name", "CT", Well=range(24), Task="UNKNOWN")
        table.to_excel(book, sheet_name="Results", startrow=45, index=False)
    check(read(content.getvalue()))


def test_peptides_are_not_averaged_into_proteins():
    table = titled("sample", "protein", "intensity")
    with pytest.raises(mbcore.DataError, match="several values of intensity"):
        read(pd.concat([table, table.assign(intensity=range(24))]).to_csv(index=False))


def test_a_crossed_design_of_a_few_genes_is_not_long():
    design = pd.DataFrame({"donor": list("xyz") * 2, "treatment": ["drug"] * 3 + ["none"] * 3}, WIDE.index)
    check(read(design.join(WIDE).to_csv(index_label="sample")))


def test_several_peptides_of_some_proteins_are_not_averaged():
    proteins = ["TP53", "MYC", "JUN", "JUN"]
    rows = (f"{run},{name},{100 + place}\n" for run in ("r1", "r2") for place, name in enumerate(proteins))
    with pytest.raises(mbcore.DataError, match="several values"):
        read("Raw file,Proteins,Intensity\n" + "".join(rows))
