"""Symbols, descriptions and searches from the bundled annotation."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from mbcore import Dataset
from mbcore.genes import bundled_symbols, describe, known_regulators, search
from mbcore.genes.names import annotation
from mbcore.genes.organisms import BUNDLED, ORGANISMS, read_table

TP53, MYC, ERBB2 = "ENSG00000141510", "ENSG00000136997", "ENSG00000141736"


def dataset(names, **known):
    names = list(map(str, names))
    return Dataset(pd.DataFrame(np.zeros((2, len(names))), columns=names), names, **known)


def entrez_ids(organism, count):
    ids = "|".join(read_table(organism.key)["ids"].to_pylist()).split("|")
    return np.random.default_rng(0).choice([each for each in ids if each.isdigit()], count, replace=False)


@pytest.mark.parametrize(
    ("gene_id", "symbol"),
    [
        (TP53, "TP53"),
        (f"{TP53}.18", "TP53"),
        ("ENSMUSG00000059552", "Trp53"),
        ("ENSRNOG00000047466", "Bdnf"),
        ("ENSDARG00000035559", "tp53"),
        ("FBgn0003996", "w"),
        ("WBGene00000912", "daf-16"),
        ("b0344", "lacZ"),
    ],
)
def test_ids_get_their_symbols(gene_id, symbol):
    assert bundled_symbols(dataset([gene_id])) == {gene_id: symbol}


@pytest.mark.parametrize("organism", ORGANISMS, ids=str)
def test_the_organism_is_recognised_from_entrez_ids_and_from_symbols(organism):
    by_id = dataset(entrez_ids(organism, 500))
    symbols = bundled_symbols(by_id)
    assert len(symbols) == 500
    assert annotation(by_id).organism is annotation(dataset(symbols.values())).organism is organism


@pytest.mark.parametrize("first", [0, 1, 1000, 11_000, 100_000, 944_000, 124_900_000])
@pytest.mark.parametrize("length", [3, 20, 500, 20_000])
@pytest.mark.parametrize("kept", [1, 0.3])
def test_row_numbers_are_not_entrez_ids(first, length, kept):
    numbers = np.arange(first, first + length)
    data = dataset(numbers[np.random.default_rng(0).random(length) < kept])
    assert bundled_symbols(data) == {}
    assert annotation(data).organism is None


@pytest.mark.parametrize("names", [["b1", "b2", "b3"], ["HR", "CO", "BP", "age"], ["gene_1", "gene_2"], []])
def test_other_names_are_left_alone(names):
    data = dataset(names)
    assert (bundled_symbols(data), known_regulators(data), annotation(data).organism) == ({}, [], None)


def test_a_users_own_annotation_wins():
    data = dataset([TP53, MYC], symbols={TP53: "guardian"}, descriptions={MYC: "my favourite"})
    assert bundled_symbols(data) == {MYC: "MYC"}
    assert describe(TP53, data).symbol == "guardian"
    assert describe("MYC", data).description == "my favourite"
    assert search("favourite", data) == [MYC]


def test_two_ids_of_one_symbol_stay_apart_in_any_order():
    ids = [f"{TP53}.1", f"{TP53}.1_PAR_Y", MYC]
    names = bundled_symbols(dataset(ids))
    assert names == bundled_symbols(dataset(ids[::-1]))
    assert names == {ids[0]: "TP53", ids[1]: f"TP53 ({ids[1]})", MYC: "MYC"}


def test_a_symbol_never_takes_an_annotations_name():
    data = Dataset(pd.DataFrame({TP53: [1.0], "TP53": ["mutant"]}), [TP53])
    assert bundled_symbols(data) == {TP53: f"TP53 ({TP53})"}


def test_a_trait_is_not_taken_for_the_gene_that_has_its_name_as_a_synonym():
    data = dataset(["TP53", "RENBP", "MYC", "age"])
    data.frame["AGE"] = 50
    assert describe("age", data).symbol == describe("AGE", data).symbol == ""


def test_old_and_joined_symbols_are_described():
    data = dataset(["AARS", "TP53", "MYC", "DDR1 /// MIR4640", "unknown"])
    assert [describe(gene, data).symbol for gene in data.genes] == ["AARS1", "TP53", "MYC", "DDR1", ""]


def test_search_covers_ids_synonyms_and_descriptions_closest_first():
    data = dataset(["TP53BP1", "MDM2", "TP53", "ERBB2"], symbols={"201746_at": "TP53"})
    assert search("tp53", data) == ["TP53", "TP53BP1"]
    assert search("201746_AT", data) == search(TP53, data) == search("7157", data) == ["TP53"]
    assert search("HER2", data) == search("tyrosine kinase", data) == ["ERBB2"]
    assert search("(*", data) == search("no such gene", data) == []
    assert search("e", data, ["age"]) == ["age"]


@pytest.mark.parametrize(
    ("regulators", "others"),
    [
        (["TP53", "GATA3"], ["ACTB", "EGFR"]),
        ([TP53], [ERBB2]),
        (["Trp53", "Pou5f1"], ["Actb", "Alb"]),
        (["crp", "rpoS", "lexA", "hns"], ["lacZ", "recA"]),
        (["CRP", "RPOS", "LEXA"], ["LACZ", "RECA"]),
    ],
)
def test_known_regulators(regulators, others):
    assert known_regulators(dataset(others + regulators)) == regulators


def test_the_bundle_is_small():
    assert sum(file.stat().st_size for file in BUNDLED.rglob("*")) < 15e6


def test_a_table_of_symbols_is_prepared_without_loading_anything():
    program = (
        "import pyarrow.parquet, mbcore; pyarrow.parquet.ParquetFile = None;"
        "mbcore.prepare(mbcore.example('ecoli70', n=20))"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
