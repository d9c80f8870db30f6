"""Random tables in random dialects come back as written; damaged files give a Dataset or a refusal."""

import csv
import gzip
import io
import os
import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mbcore
from mbcore.data.reading import describe
from tests.reading.files import read
from tests.reading.test_cases import CASES

ROUNDS = int(os.environ.get("MBCORE_FUZZ_ROUNDS", "60"))
MATRIX = 'gene,s1,s2,s3\ng1,1,2.5,3\ng2,4,NA,6\n"g,3",7,8,9\n'
GEO = """!Series_title\t"x"
!Sample_title\t"a rep1"\t"a rep2"\t"b rep1"\t"b rep2"
!Sample_geo_accession\t"GSM1"\t"GSM2"\t"GSM3"\t"GSM4"
!Sample_characteristics_ch1\t"age: 3"\t"sex: F"\t"age: 5"\t""
!series_matrix_table_begin
"ID_REF"\t"GSM1"\t"GSM2"\t"GSM3"\t"GSM4"
"1_at"\t1\t2\t3\t4
"2_at"\t5\tnull\t7\t8
!series_matrix_table_end
"""
ORIGINALS = {
    "delimited": ("content", MATRIX),
    "geo": ("content", GEO),
    "gct 1.2": ("content", "#1.2\n2\t2\nName\tDescription\ta\tb\ng1\tx\t1\t2\ng2\ty\t3\t4\n"),
    "gct 1.3": ("content", "#1.3\n2\t2\t1\t1\nid\tsymbol\ta\tb\ndose\tna\t1\t2\ng1\tX\t1\t2\ng2\tY\t3\t4\n"),
    **{
        name: ("content", (CASES / name).read_text(encoding="utf-8"))
        for name in (
            "olink_wide.csv",
            "nanostring_collector.csv",
            "mothur.shared",
            "dataset.soft",
            "counts_and_cpm.csv",
            "ratio_columns.csv",
        )
    },
    "long": ("content", "sample,gene,Ct,day\na,x,1,1\na,y,2,1\nb,x,3,2\nb,y,Undetermined,2\n"),
    "sif": ("truth", "g1 pd g2 g,3\ng2\n"),
    "cls": ("samples", "3 2 1\n# A B\n0 1 0\n"),
    "numeric cls": ("samples", "#numeric\n#dose\n1 2 3\n"),
    "sample sheet": ("samples", "id;group;age\ns1;a;3,5\ns2;b;4\ns3;b;\n"),
    "symbols": ("annotation", "id\tsymbol\ng1\tA\ng2\tB\n"),
    "edges": ("truth", "source,target\ng1,g2\n"),
    "adjacency": ("truth", ",g1,g2\ng1,0,1\ng2,0,0\n"),
}
PIECES = [*'\t\n\r\0\x01",;#! -.0:é', "\n\n", "1e999", "NA", "9" * 30, "²", "inf", "\ufeff"]


@settings(max_examples=100)
@given(
    seed=st.integers(0, 2**32),
    separator=st.sampled_from(",\t;| "),
    comma=st.booleans(),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    pack=st.sampled_from([bytes, gzip.compress]),
    turned=st.booleans(),
    tail=st.text("ab-_.,;|\"' ", max_size=3),
)
def test_round_trip(seed, separator, comma, quoting, ending, encoding, pack, turned, tail):
    generator = np.random.default_rng(seed)
    height, width = generator.integers(3, 12, 2)
    values = generator.normal(size=(height, width)) * 10.0 ** generator.integers(-8, 8, width)
    values[1, 1] = np.nan
    samples, genes = [f"sample{n}{tail}µ" for n in range(height)], [f"TP{n}{tail}x" for n in range(width)]
    frame = pd.DataFrame(values, samples, genes)
    written = frame.T if turned else frame
    writer = csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting, lineterminator=ending)
    writer.writerow(["gene" if turned else "sample", *written.columns])
    for name, row in zip(written.index, written.to_numpy().tolist(), strict=True):
        writer.writerow([name, *(repr(value).replace(".", "," if comma else ".") for value in row)])
    data = read(pack(text.getvalue().encode(encoding)), encoding="cp1252")  # which Unicode overrules
    pd.testing.assert_frame_equal(data.frame, frame, check_exact=True)


def damaged(text, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(text) + 1)
        stop = start + chance.choice([0, 1, 1, 3, 10, 40])
        text = text[:start] + chance.choice(["", chance.choice(PIECES), text[start:stop] * 2]) + text[stop:]
    return text


@pytest.mark.parametrize("kind", ORIGINALS)
def test_damage_gives_a_dataset_or_a_refusal(kind):
    (role, original), chance = ORIGINALS[kind], random.Random(kind)
    assert read(**{"content": MATRIX, role: original}).genes
    for _ in range(ROUNDS):
        text = damaged(original, chance)
        try:
            data = read(**{"content": MATRIX, role: text})
        except mbcore.DataError:
            continue
        assert data.frame.index.is_unique and data.frame.columns.is_unique, text
        assert data.genes and set(data.genes) <= set(data.frame.columns), text
        assert describe(data).startswith(f"{len(data.frame)} sample"), text


def test_geo_characteristics_go_by_their_key():
    frame = read(GEO).frame
    assert frame["age"].fillna(0).tolist() == [3, 0, 5, 0]
    assert frame["group from title"].tolist() == list("aabb")
