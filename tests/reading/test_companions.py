"""The files that go with a matrix: sample sheets, gene annotations and known graphs."""

import pytest

import mbcore
from tests.reading.files import noted, read, upload

MATRIX = "gene,s1,s2,s3\ng1,1,2,3\ng2,4,5,7\ng3,9,8,8\n"


def groups(samples, sheet):
    return read(f"gene,{samples}\ng1,1,2\n", sheet).frame["group"].fillna("?").tolist()


def test_joined_by_name_with_the_unmatched_listed():
    data = read(MATRIX, "group,age,name\nc,30,s3\nx,1,s9\na,n.d.,s1\n")
    assert data.frame["group"].fillna("?").tolist() == ["a", "?", "c"]
    assert data.frame["age"].fillna(0).tolist() == [0, 0, 30]
    assert noted(data, "sheet lacks", "s2") and noted(data, "matrix lacks", "s9") and noted(data, "n.d.")


@pytest.mark.parametrize(
    ("samples", "first", "second"),
    [
        ("X2day,WT.1", "2day", "WT-1"),
        ("/a/WT_1/out.bam,/a/WT_11/out.bam", "WT_1", "WT_11"),
        ("a1,a2", "runs/a1.fastq.gz", "runs/a2.fastq.gz"),
        ("TCGA.A1.A0SD.01A.11R,TCGA.A1.A0SE.01A.11R", "TCGA-A1-A0SD", "TCGA-A1-A0SE-01"),
        ("WT_1,WT_10", "wt01", " WT 10 "),
        ("001,002", "1", "2"),
        ("CD4+,CD4-", "cd4+", "cd4-"),
    ],
)
def test_similar_names(samples, first, second):
    assert groups(samples, f"id,group\n{second},b\n{first},a\n") == ["a", "b"]


@pytest.mark.parametrize("sheet", ["id,group\n1,a\n2,b\n", "id,group\nWT,a\nKO,b\n"])
def test_doubtful_names_are_not_joined(sheet):
    with pytest.raises(mbcore.DataError, match=r"sheet\.csv.*WT_1"):
        groups("WT_1,WT_2", sheet)


def test_a_sample_listed_twice_keeps_only_what_agrees():
    assert groups("s1,s2", "id,group\ns1,a\ns1,b\ns2,c\ns2,c\n") == ["?", "c"]


def test_spellings_of_one_label_are_one_group_but_genotypes_stay_apart():
    data = read(MATRIX, "id,group,genotype\ns1,treated,AA\ns2,Treated.,Aa\ns3,treated,AA\n")
    assert data.frame[data.annotations].nunique().tolist() == [1, 2]
    assert noted(data, "Treated.")


@pytest.mark.parametrize(
    ("first", "second", "levels"),
    [("Wild type", "wild-type", 1), ("10 uM", "10uM", 1), ("1 mM", "1 MM", 2), ("ER-PR+", "ER+PR+", 2)],
)
def test_spacing_does_not_split_a_group(first, second, levels):
    assert len(set(groups("s1,s2", f"id,group\ns1,{first}\ns2,{second}\n"))) == levels


def test_a_sheet_with_samples_in_columns_or_without_titles():
    assert groups("s1,s2", "name,s2,s1\ngroup,b,a\n") == ["a", "b"]
    assert read(MATRIX, "s2,b\ns1,a\ns3,c\n").frame["column 2"].tolist() == list("abc")


def test_of_two_columns_that_fit_the_one_titled_as_names_is_used():
    assert groups("1,2", "batch,sample,group\n1,2,b\n2,1,a\n") == ["a", "b"]


@pytest.mark.parametrize(("labels", "classes"), [("0 0 1", "AAB"), ("B B A", "BBA"), ("y y x", "AAB")])
def test_cls_goes_by_order(labels, classes):
    assert read(MATRIX, f"3 2 1\n# A B\n{labels}\n").frame["class"].tolist() == list(classes)


def test_a_sample_is_left_out_after_its_label_is_joined():
    data = read(MATRIX, "3 2 1\n# A B\n0 0 1\n", roles={"s2": "ignore"})
    assert data.frame["class"].to_dict() == {"s1": "A", "s3": "B"}


def test_a_longer_name_is_another_sample_where_the_rest_match_exactly():
    assert groups("P1_normal,P2", "id,group\nP1,tumour\nP2,tumour\n") == ["?", "tumour"]
    sheet = "patient,sample,group\nTCGA-ZZ-0001,TCGA-ZZ-0001-01,a\nTCGA-ZZ-0002,TCGA-ZZ-0002-01,b\n"
    assert groups("TCGA-ZZ-0001-11A,TCGA-ZZ-0002-01A", sheet) == ["?", "b"]


@pytest.mark.parametrize("cell", ["[Not Available]", "[Discrepancy]", "[Unknown]", "-666"])
def test_placeholders_are_missing(cell):
    frame = read(MATRIX, f"id,stage,dose\ns1,I,1\ns2,{cell},{cell}\ns3,II,5\n").frame
    assert frame[["stage", "dose"]].isna().all(axis=1).tolist() == [False, True, False]


def test_cls_of_numbers_and_of_the_wrong_length():
    assert read(MATRIX, "#numeric\n#dose\n0.5 1 2\n").frame["dose"].tolist() == [0.5, 1, 2]
    with pytest.raises(mbcore.DataError, match="2 labels, but the matrix has 3"):
        read(MATRIX, "2 2 1\n# A B\n0 1\n")


@pytest.mark.parametrize(
    "table",
    [
        "g1,TP53\ng2,MYC\n",
        "Probe Set ID\tGene Symbol\tGene Title\ng1\tTP53\tp53\ng2\tMYC\tmyc\ng3\t---\t---\n",
        "^PLATFORM = GPL1\n#ID = x\n!platform_table_begin\nID\tGB\tgene_assignment\n"
        "g1\ta\tNM_1 // TP53 // p53\ng2\tb\tNM_2 // MYC // myc\ng3\tc\t---\n!platform_table_end\n",
    ],
)
def test_symbols(table):
    data = read(MATRIX, annotation=table)
    assert (data.symbols, data.genes) == ({"g1": "TP53", "g2": "MYC"}, ["g1", "g2", "g3"])


@pytest.mark.parametrize(
    "graph",
    [
        "source,target\ng1,g2\ng2,g3\ng2,other\n",
        "weight,to,from\n0.5,g2,g1\n0.7,g3,g2\n",
        "g1\tg2\ng2\tg3\n",
        "G1\tG2\t1\nG2\tG3\t1\nG1\tG3\t0\n",
        "g1 activates g2\ng2 activates g3\n",
        ",g3,g1,g2\ng2,1,0,0\ng3,0,0,0\ng1,0,0,1\n",
        "0 1 0\n0 0 1\n0 0 0\n",
    ],
)
def test_known_graph(graph):
    truth = read(MATRIX, truth=graph).truth
    assert (set(truth.edges), truth.graph["partial"]) == ({("g1", "g2"), ("g2", "g3")}, False)


def test_a_graph_of_few_of_the_genes_is_partial():
    assert read(MATRIX + "g4,1,1,2\ng5,1,3,2\n", truth="tf,target\ng1,g2\n").truth.graph["partial"]


def test_a_network_is_sampled():
    network = """network x {}
    variable A { type discrete [ 2 ] { a, b }; }
    variable B { type discrete [ 2 ] { c, d }; }
    probability ( A ) { table 0.5, 0.5; }
    probability ( B | A ) { (a) 1, 0; (b) 0, 1; }"""
    data = read(network, n=40, seed=3)
    assert (len(data.frame), list(data.truth.edges)) == (40, [("A", "B")])
    assert ((data.frame["A"] == "a") == (data.frame["B"] == "c")).all()


def test_an_upload_is_known_by_its_name_alone():
    data = mbcore.read(upload(MATRIX, "/srv/private/a.csv"), upload("id,x\ns1,2", "C:\\private\\b.csv"))
    assert data.recipe == [("read", ("a.csv",), {"samples": "b.csv"})]
    with pytest.raises(mbcore.DataError, match=r"^Cannot read a\.csv\. It is empty"):
        mbcore.read(upload("", "/srv/private/a.csv"))
