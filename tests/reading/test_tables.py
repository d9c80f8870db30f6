"""Tables as people save them."""

import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore.data.reading import Question
from tests.reading.files import noted, read, same

CLEAN = "gene,s1,s2,s3\ng1,1,2,3.5\ng2,4,5,6\ng3,7,8,9\n"
MESSY = {
    "title rows": "My experiment\nExported,2024-01-05\n\n" + CLEAN,
    "comments": "# made, by, a, long, tool\n" + CLEAN.replace("g2", "# skip\ng2"),
    "commented header": "#" + CLEAN,
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n") + ",,,\n",
    "empty row": CLEAN + "g4,,,\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": CLEAN.replace("\n", ",\n").replace("s3,", "s3"),
    "footer": CLEAN + "\nSource: the core facility\n",
    "spaces": CLEAN.replace(",", ", "),
    "aligned": CLEAN.replace(",", "   "),
    "short header": CLEAN.removeprefix("gene,"),
    "empty corner": CLEAN.removeprefix("gene"),
    "row numbers": '"","gene","s1","s2","s3"\n"1","g1",1,2,3.5\n"2","g2",4,5,6\n"3","g3",7,8,9\n',
    "entrez": "symbol,entrez,s1,s2,s3\ng1,11,1,2,3.5\ng2,25,4,5,6\ng3,,7,8,9\n",
    "length": "Geneid,Chr,Length,s1,s2,s3\ng1,1,100,1,2,3.5\ng2,2,200,4,5,6\ng3,X,300,7,8,9\n",
    "totals": CLEAN + "Total,12,15,18.5\n",
    "units": "sample,g1,g2,g3\n,ng,ng,ng\ns1,1,4,7\ns2,2,5,8\ns3,3.5,6,9",
    "units of samples": CLEAN.replace("g1", ",TPM,TPM,TPM\ng1"),
    "dashes for units": CLEAN.replace("g1", "-,-,-,-\ng1"),
    "titled units": CLEAN.replace("g1", "Units,[ng],[ng],[pg]\ng1"),
    "firehose": CLEAN.replace("g1", "gene_id,raw_count,raw_count,raw_count\ng1"),
    "header again": CLEAN.replace("g2", "gene,s1,s2,s3\ng2"),
    "htseq": CLEAN + "__no_feature,9,9,9\n__ambiguous,1,1,1\n",
    "decimal comma": CLEAN.replace(",", ";").replace(".", ","),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "old mac": CLEAN.replace("\n", "\r"),
    "samples in rows": "sample,g1,g2,g3\ns1,1,4,7\ns2,2,5,8\ns3,3.5,6,9",
}


def test_clean():
    expected = pd.DataFrame(
        [[1, 4, 7], [2, 5, 8], [3.5, 6, 9]], ["s1", "s2", "s3"], ["g1", "g2", "g3"], float
    )
    pd.testing.assert_frame_equal(read(CLEAN).frame, expected)


@pytest.mark.parametrize("kind", MESSY)
def test_same_as_the_clean_file(kind):
    same(read(MESSY[kind]), read(CLEAN))


@pytest.mark.parametrize(
    "samples", [["2day", "WT-1", "001"], ["1.10", "1.1", "1E5"], ["1", "2", "3"], ["5µM", "é", "#1"]]
)
def test_names_stay_as_typed(samples):
    genes = ["NA", "=1+1", "<b>x</b>", "![a](b)", "2310009E13"]
    frame = pd.DataFrame(np.arange(15.0).reshape(3, 5), samples, genes)
    for text in frame.to_csv(index_label="sample"), frame.T.to_csv(index_label="gene"):
        pd.testing.assert_frame_equal(read(text).frame, frame)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1252", "“WT”"),
        ("cp1253", "TNF-α"),
        ("cp1253", "Pparγ"),
        ("cp1253", "Nfκb"),
        ("cp1253", "PKCδ"),
        ("cp1253", "5μM"),
        ("cp932", "肝臓"),
        ("gbk", "对照"),
        ("cp1250", "kůže"),
        ("cp1251", "печень"),
        ("mac_roman", "Größe"),
    ],
)
def test_text_that_is_not_unicode_is_asked_about_with_its_own_words(encoding, name):
    table, sheet = CLEAN.replace("s1", name), f"id,group\n{name},é\n"
    with pytest.raises(Question, match=r"table\.csv") as asked:
        read(table.encode(encoding))
    assert asked.value.choices[encoding].startswith(name)
    same(read(table.encode(encoding), sheet, encoding=encoding), read(table, sheet))


@pytest.mark.parametrize("name", ["5µM", "Größe", "contrôle"])
def test_western_text_as_excel_saves_it_needs_no_question(name):
    table = CLEAN.replace("s1", name)
    same(read(table.encode("cp1252")), read(table))


def test_orientation_is_not_shape():
    values = np.random.default_rng(0).normal(size=(6, 500)) + 3 * np.arange(6)[:, None]
    frame = pd.DataFrame(values, list("abcdef"), [f"x{place}" for place in range(500)])
    assert read(frame.to_csv()).genes == read(frame.T.to_csv()).genes == list("abcdef")


def test_a_sample_sheet_settles_orientation_and_otherwise_the_user_is_asked():
    table = ",a1,a2\nb1,1,2\nb2,2,1\n"
    with pytest.raises(Question) as asked:
        read(table)
    assert [read(table, orientation=answer).genes for answer in asked.value.choices] == [
        ["b1", "b2"],
        ["a1", "a2"],
    ]
    assert read(table, "name,group\na1,x\na2,y").genes == ["b1", "b2"]


@pytest.mark.parametrize(
    ("row", "values"),
    [
        ('"1,046",2', [1046, 2]),
        ('"1,5","2,125"', [1.5, 2.125]),
        ("1,5;1.046", [1.5, 1046]),
        ("1,046\t2.5", [1046, 2.5]),
    ],
)
def test_commas_in_numbers(row, values):
    separator = next(mark for mark in ";\t," if mark in row)
    assert read("gene,s1,s2\ng1,".replace(",", separator) + row).frame["g1"].tolist() == values


def test_an_ambiguous_number_is_asked_about():
    table = "gene\ts1\ts2\ng1\t1,046\t12\n"
    with pytest.raises(Question, match="1,046"):
        read(table)
    assert [read(table, decimal=mark).frame.iloc[0, 0] for mark in ".,"] == [1046, 1.046]


@pytest.mark.parametrize("cell", ["n/a", "#DIV/0!", "oops"])
def test_a_slip_is_missing_and_reported(cell):
    for table in CLEAN, MESSY["samples in rows"]:
        data = read(table.replace("8", cell))
        assert data.frame["g3"].isna().tolist() == [False, True, False]
        assert noted(data, cell, "g3")


@pytest.mark.parametrize(("cell", "value"), [("<0.01", -1), ("< LOD", -1), ("-Inf", -1), ("Undetermined", 1)])
def test_beyond_detection_is_not_missing(cell, value):
    for table in CLEAN, MESSY["samples in rows"]:
        assert read(table.replace("8", cell)).frame["g3"].tolist() == [7, value * np.inf, 9]


def test_a_gene_that_is_never_detected_is_a_gene():
    assert read(CLEAN + "g4" + ",Undetermined" * 3).genes == ["g1", "g2", "g3", "g4"]


def test_repeats_and_dates_are_kept_and_pointed_out():
    data = read("gene,s1,s1\nA,1,2\nA,3,4\n2-Sep,5,6\n", "id,group\ns1,x\n")
    assert data.genes == ["A", "A (2)", "2-Sep"]
    assert data.frame["group"].to_dict() == {"s1": "x", "s1 (2)": "x"}
    assert noted(data, "A (2)") and noted(data, "s1 (2)") and noted(data, "Excel", "2-Sep")


def test_numeric_annotations_are_not_genes_unless_the_user_says_so():
    frame = pd.DataFrame(np.random.default_rng(0).poisson(50, (8, 20))).add_prefix("g")
    text = frame.assign(Age=range(40, 48), batch=[1, 2] * 4, viability=np.linspace(0, 1, 8)).to_csv(
        index=False
    )
    assert read(text).annotations == ["Age", "batch", "viability"]
    data = read(text, roles={"Age": "gene", "g0": "annotation", "batch": "ignore"})
    assert (data.annotations, data.genes[-1]) == (["g0", "viability"], "Age")
    with pytest.raises(mbcore.DataError, match="Agee"):
        read(text, roles={"Agee": "gene"})


def test_a_gene_named_like_an_annotation():
    assert read("sample,year,yeaR,thrA\ns1,2001,2,3\ns2,2002,5,6\n").genes == ["yeaR", "thrA"]


def test_an_annotation_row_below_the_header():
    data = read(CLEAN.replace("g1", "tissue,liver,lung,lung\ng1"))
    assert (data.frame["tissue"].tolist(), data.genes) == (["liver", "lung", "lung"], ["g1", "g2", "g3"])


def test_group_labels_above_the_sample_names():
    data = read("group,a,a,b,b\ngene,s1,s2,s3,s4\ng1,1,2,3,4\n")
    assert data.frame["group"].to_dict() == {"s1": "a", "s2": "a", "s3": "b", "s4": "b"}


@pytest.mark.parametrize("corner", ["", "id"])
def test_numbered_rows_are_samples(corner):
    assert read(f"{corner},A,B\n1,5,2\n2,3,4\n3,1,1\n").genes == ["A", "B"]


def test_names_from_another_column():
    table = "probe,Gene Symbol,s1,s2\n1_at,TP53,1,2\n2_at,MYC,3,4\n3_at,---,5,6\n"
    assert read(table).symbols == {"1_at": "TP53", "2_at": "MYC"}
    assert read(table, name_column="Gene Symbol").genes == ["TP53", "MYC", "---"]


@pytest.mark.parametrize("name", ["child", "insurance", "alarm", "link"])
def test_the_states_of_a_network_are_variables(name):
    frame = mbcore.example(name, n=100).frame
    data = read(frame.to_csv(index=False))
    assert data.genes == list(frame)
    np.testing.assert_array_equal(data.frame.astype(str), frame.astype(str))


def test_a_long_file_with_quoted_line_breaks():
    genes = [f'gene {place},\n"x"' for place in range(12_000)]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 12_000)), list("abcdef"), genes)
    pd.testing.assert_frame_equal(read(frame.T.to_csv(index_label="gene")).frame, frame, check_exact=True)


@pytest.mark.parametrize(("title", "order"), [("gène", 1), ("Cluster_ID", -1)])
def test_numeric_ids_under_an_unfamiliar_title_name_the_rows(title, order):
    random = np.random.default_rng(0)
    counts = pd.DataFrame(random.poisson(random.lognormal(4, 2, (60, 1)), (60, 6)), range(7000, 7060))
    data = read(counts.add_suffix("day")[::order].to_csv(index_label=title))
    assert data.frame.shape == (6, 60)
    assert data.frame.loc["2day", "7003"] == counts.loc[7003, 2]
