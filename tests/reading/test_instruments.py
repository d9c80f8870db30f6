"""The exports of instruments, as they are written and as they are once someone has edited them."""

from pathlib import Path

import numpy as np
import pytest

import mbcore
from mbcore.data.reading import Question
from mbcore.data.scale import OTHER, guess_scale
from tests.reading.files import read, same, upload

CASES = Path(__file__).parent / "cases"
WELLS = [
    (sample, gene, repeat) for sample in ("ctl", "drug") for gene in ("a", "b", "c") for repeat in (0, 1)
]


def edited(name, columns=slice(None), keep=lambda row: True):
    rows = [line.split(",") for line in (CASES / name).read_text(encoding="utf-8").splitlines()]
    return "\n".join(",".join(np.array(row)[columns]) for row in rows if keep(row))


def same_values(first, second):
    assert sorted(first.genes) == sorted(second.genes)
    assert first.frame[first.genes].to_dict() == second.frame[first.genes].to_dict()


@pytest.mark.parametrize("name", ["olink_wide.csv", "nanostring_collector.csv"])
def test_the_order_of_columns_does_not_matter(name):
    same_values(read(edited(name, slice(None, None, -1))), read(edited(name)))


def test_nanostring_without_its_classes_or_its_titles():
    name = "nanostring_collector.csv"
    same_values(read(edited(name, slice(1, None))), read(edited(name)))
    same(read(edited(name, keep=lambda row: row[0] != "Code Class")), read(edited(name)))


def test_olink_without_its_names_or_its_samples_is_refused():
    with pytest.raises(mbcore.DataError, match="lost the column"):
        read(edited("olink_wide.csv", slice(1, None)))
    with pytest.raises(mbcore.DataError, match="before its samples"):
        read(edited("olink_wide.csv", keep=lambda row: not row[0].startswith(("P0", "P1"))))


def test_somascan():
    text = (
        "^HEADER\n!Version,1.2\n^COL_DATA\n!Name,SeqId,EntrezGeneSymbol\n^ROW_DATA\n^TABLE_BEGIN\n"
        ",,,SeqId,1-1,2-7\n,,,EntrezGeneSymbol,TP53,MYC\n,,,Dilution,20,0.5\nPlateId,SampleId,Age,,,\n"
        "p1,ann,61,,476.5,310.1\np1,bo,55,,474.4,293.5\n"
    )
    data = read(text.replace(",", "\t"))
    assert data.frame.loc["bo"].to_dict() == {"PlateId": "p1", "Age": 55, "1-1": 474.4, "2-7": 293.5}
    assert (data.genes, data.symbols) == (["1-1", "2-7"], {"1-1": "TP53", "2-7": "MYC"})


def test_biomark_chambers_without_signal_are_not_averaged_in():
    top = "Chip Run Filename,run.bml\n\nChamber,Sample,FAM-MGB,Ct,Ct\nID,Name,Name,Value,Quality\n"
    cycles = {"a": (7, 9), "b": (999, 33), "c": (999, 999)}
    data = read(top + "".join(f"{s}-{g}{r},{s},{g},{cycles[g][r]},0.9\n" for s, g, r in WELLS))
    assert data.frame.loc["drug"].to_dict() == {"a": 8, "b": 33, "c": np.inf}


def test_cycles_under_titles_with_a_level_are_neither_logs_nor_intensities():
    header = "Assay.Assay Name,ThroughHole.Ct,ThroughHole.Tm,SampleInfo.SampleID\n"
    data = read(header + "".join(f"{g},{9 + n},{80 + n / 7},{s}\n" for n, (s, g, _) in enumerate(WELLS)))
    assert data.frame["a"].to_dict() == {"ctl": 9.5, "drug": 15.5}
    assert guess_scale(data) == OTHER


def test_relative_quantities_of_replicate_wells():
    rows = (f"{g},{s},{n / 8},{n // 2 / 4}\n" for n, (s, g, _) in enumerate(WELLS))
    assert read("Target Name,Sample Name,rq,rqMean\n" + "".join(rows)).frame.shape == (2, 3)


def test_a_plate_without_names_is_refused():
    rows = (f"A{n + 1},{s} {g},{20 + n / 3}\n" for n, (s, g, _) in enumerate(WELLS))
    with pytest.raises(mbcore.DataError, match="Cp for each well"):
        read("Pos,Name,Cp\n" + "".join(rows))


def test_stacked_comparisons_are_not_samples():
    rows = (f"{g},{s}{r},{n / 3},{n / 20}\n" for n, (s, g, r) in enumerate(WELLS))
    with pytest.raises(mbcore.DataError, match="comparisons"):
        read("gene,contrast,log2FoldChange,pvalue\n" + "".join(rows))


def sample_files(header):
    return [upload(f"gene,{header}\nTP53,{n},{10 * n}\nMYC,7,8\n", f"s{n}.csv") for n in (1, 2)]


def test_one_measure_of_each_file():
    assert mbcore.read(sample_files("cov,FPKM")).frame["TP53"].to_dict() == {"s1": 10, "s2": 20}
    with pytest.raises(Question, match="Which of their columns"):
        mbcore.read(sample_files("left,right"))
    assert mbcore.read(sample_files("left,right"), measure="left").frame["TP53"].tolist() == [1, 2]


def test_a_stray_semicolon_in_every_line_is_no_separator():
    assert read("gene,at(a;b),s1,s2,x,y,z\nTP53,1;2,3,4,u,v,w\nMYC,5;6,7,8,u,v,w\n").frame.shape == (2, 2)


def test_an_unknown_header_of_several_rows_is_refused():
    samples = "".join(f"s{n},{n}.5,{n}.25\n" for n in range(5))
    with pytest.raises(mbcore.DataError, match="span several rows"):
        read("sample,TP53,MYC\nDilution,20,5\nOrganism,Human,Human\nCheck,PASS,FLAG\n" + samples)
    assert len(read("sample,TP53,MYC\nlabel,tumour protein,oncogene\nunit,ng,pg\n" + samples).frame) == 5
