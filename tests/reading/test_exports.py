"""Tables as analysis programs export them, and as people lay them out in Excel."""

import io

import pytest
import xlsxwriter

import mbcore
from tests.reading.files import read, upload

GENES = ["TP53", "MYC", "JUN"]


def table(header, genes=GENES):
    """Each cell holds its column's number, and a tenth of its row's."""
    width = header.splitlines()[-1].count(",")
    rows = [[gene, *(str(column + row / 10) for column in range(width))] for row, gene in enumerate(genes, 1)]
    return "\n".join([header, *map(",".join, rows)])


def workbook(text, merged):
    with xlsxwriter.Workbook(content := io.BytesIO(), {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for cells in merged:
            sheet.merge_range(cells, "")
        for row, line in enumerate(text.splitlines()):
            sheet.write_row(row, 0, line.split(","))
    return content.getvalue()


@pytest.mark.parametrize(
    ("samples", "others"),
    [
        ("a,b", "baseMean,log2FoldChange,lfcSE,stat,pvalue,padj"),
        ("A,B", "logFC,logCPM,F,PValue,FDR"),
        ("a1,a2", "logFC,AveExpr,t,P.Value,adj.P.Val,B"),
        ("a,b", "KOvsWT_log2FoldChange,KOvsWT_padj,gene_chr,Gene start (bp),Gene % GC content"),
        ("WT_1,WT_2", "WT mean,WT SD,Fold change (KO/WT)"),
        ("WT mean,KO mean", "WT SD,KO SD"),
        ("WT_SD,WT_HFD,B,F", "baseMean"),
        ("a_count,b_count", "a_fpkm,b_fpkm"),
        ("a raw counts,b raw counts", "a normalized counts,b normalized counts"),
        ("Intensity 1,Intensity 2,Rest 1,Rest 2", "Length"),
        ("LFQ intensity A,LFQ intensity B", "Peptides,Peptides A,Score,Intensity,Intensity A,Intensity B,id"),
    ],
)
def test_statistics_and_second_measures_are_not_samples(samples, others):
    assert read(table(f"gene,{others},{samples}")).frame.index.tolist() == samples.split(",")


def test_statistics_alone_are_refused():
    with pytest.raises(mbcore.DataError, match="table of counts"):
        read(table(",logFC,AveExpr,t,P.Value,adj.P.Val,B"))


def test_proteins_without_decoys():
    proteins = ["P04637", "P01106;P01107", "REV__P05412", "CON__P02768"]
    assert read(table("Protein IDs,LFQ intensity A,LFQ intensity B", proteins)).genes == proteins[:2]


@pytest.mark.parametrize(
    ("header", "first"),
    [
        (",WT,,KO,\ngene,a,b,c,d", "a"),
        ("gene,WT,WT,KO,KO\n,a,b,c,d", "a"),
        ("gene,a,b,c,d\n,WT,WT,KO,KO", "a"),
        ("Table S1\n\n,WT,,KO,\ngene,1,2,1,2", "WT 1"),
        ("gene,WT,,KO,\n,rep 1,rep 2,rep 1,rep 2", "WT rep 1"),
        ("gene,WT,,KO,", "WT"),
    ],
)
def test_groups_in_the_header(header, first):
    for content in table(header), workbook(table(header), []):
        data = read(content)
        assert (data.genes, data.frame["group"].tolist()) == (GENES, ["WT", "WT", "KO", "KO"])
        assert (data.frame.index[0], data.frame["TP53"].tolist()) == (first, [0.1, 1.1, 2.1, 3.1])


def test_a_merged_cell_labels_all_of_its_rows():
    sheet = workbook("group,sample\nWT,a\n,b\nKO,c\n,d", ["A2:A3", "A4:A5"])
    assert read(table("gene,a,b,c,d"), sheet).frame["group"].tolist() == ["WT", "WT", "KO", "KO"]


def test_the_strands_of_star_are_one_sample():
    files = [upload(f"N_unmapped\t9\t9\t9\nTP53\t{n}\t1\t2\n", f"s{n}_ReadsPerGene.out.tab") for n in (3, 4)]
    assert mbcore.read(files).frame.to_dict() == {"TP53": {"s3": 3, "s4": 4}}


def test_the_row_numbers_of_gtex_are_not_genes():
    text = "#1.3\n2,2,2,0\nid,Name,Description,a,b\n0,ENSG1,TP53,1,2\n1,ENSG2,MYC,3,4\n"
    assert read(text.replace(",", "\t")).symbols == {"ENSG1": "TP53", "ENSG2": "MYC"}
