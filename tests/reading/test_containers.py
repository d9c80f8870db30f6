"""Compression, archives, binary formats, and the limits on each."""

import bz2
import gzip
import io
import lzma
import tarfile
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import xlsxwriter

import mbcore
from mbcore.data.reading import limits, source
from tests.reading.files import noted, read, same, upload

TEXT = b"gene,s1,s2,s3\nTP53,1,2,3.5\nMYC,4,5,6\n"
FRAME = pd.read_csv(io.BytesIO(TEXT), index_col=0)


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def tarred(members):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        for name, member in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(member)
            archive.addfile(entry, io.BytesIO(member))
    return content.getvalue()


def workbook(**sheets):
    with pd.ExcelWriter(content := io.BytesIO(), engine="xlsxwriter") as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name)
    return content.getvalue()


def h5ad(folder):
    import anndata
    import scipy.sparse

    cells = pd.DataFrame(index=pd.Index(FRAME.columns, dtype=object))
    genes = pd.DataFrame(index=pd.Index(FRAME.index, dtype=object))
    anndata.AnnData(scipy.sparse.csr_matrix(FRAME.T.to_numpy()), cells, genes).write_h5ad(folder / "a.h5ad")
    return (folder / "a.h5ad").read_bytes()


PACKED = {
    "gzip": lambda _: gzip.compress(TEXT),
    "bzip2": lambda _: bz2.compress(TEXT),
    "xz": lambda _: lzma.compress(TEXT),
    "zstd": lambda _: pa.compress(TEXT, "zstd", asbytes=True),
    "zip": lambda _: zipped({"a.csv": TEXT, "__MACOSX/._a.csv": b"\0"}),
    "tar": lambda _: tarred({"a.csv": TEXT}),
    "excel": lambda _: workbook(counts=FRAME),
    "parquet": lambda _: FRAME.to_parquet(),
    "h5ad": h5ad,
}


@pytest.mark.filterwarnings("ignore:.*infer_string")  # anndata's writer, under pandas 3
@pytest.mark.parametrize("kind", PACKED)
def test_read_whole_refused_if_cut_or_too_large(kind, tmp_path, monkeypatch):
    content = PACKED[kind](tmp_path)
    same(read(content), read(TEXT))
    with pytest.raises(mbcore.DataError, match="damaged"):
        read(content[: len(content) // 2])
    monkeypatch.setattr(limits, "MOST_CELLS", 5)
    with pytest.raises(mbcore.DataError, match="limit of 5 cells"):
        read(content)


def test_what_unpacks_past_the_limit_is_never_held(monkeypatch):
    content = gzip.compress(b"1,2\n" * 2**24, 1)
    monkeypatch.setattr(limits, "MOST_BYTES", 2**25)
    monkeypatch.setattr(source, "KEPT_UNPACKED", 2**20)
    tracemalloc.start()
    with pytest.raises(mbcore.DataError, match="limit"):
        read(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**24


def test_a_stray_cell_in_the_far_corner_of_a_sheet():
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD1048576", 1)
    with pytest.raises(mbcore.DataError, match="limit"):
        read(content.getvalue())


def test_a_far_cell_that_is_only_formatted():
    with xlsxwriter.Workbook(content := io.BytesIO(), {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for row, line in enumerate(TEXT.decode().split()):
            sheet.write_row(row, 0, line.split(","))
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))
    same(read(content.getvalue()), read(TEXT))


def test_an_archive_in_an_archive():
    inner = zipped({"a.csv": TEXT})
    same(read(zipped({"inner.zip": inner})), read(TEXT))
    with pytest.raises(mbcore.DataError, match=r"a\.zip.*archive within an archive"):
        read(zipped({"a.zip": inner, "b.zip": inner}))


def test_sheets():
    design = pd.DataFrame({"group": list("cba")}, ["s3", "s2", "s1"])
    book = workbook(design=design, counts=FRAME, halved=FRAME[:1] / 2)
    data = read(book, book)
    assert (data.frame["group"].tolist(), data.genes) == (list("abc"), ["TP53", "MYC"])
    assert noted(data, "largest sheet, counts")
    np.testing.assert_array_equal(read(book, sheet="halved").frame["TP53"], [0.5, 1, 1.75])


def test_one_file_a_sample():
    htseq = [upload(f"A\t{n}\nB\t7\n__no_feature\t9\n", f"s{n}.counts.txt") for n in (1, 2)]
    quant = "Name\tLength\tEffectiveLength\tTPM\tNumReads\nB\t90\t80\t5.5\t7\nA\t90\t80\t3.5\t{}\n"
    salmon = upload(tarred({f"run/s{n}/quant.sf": quant.format(n).encode() for n in (1, 2)}))
    for data in mbcore.read(htseq), mbcore.read(salmon):
        assert data.frame.to_dict() == {"A": {"s1": 1, "s2": 2}, "B": {"s1": 7, "s2": 7}}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\n \n", "no table"),
        (b"%PDF-1.7\n1,2\n", "PDF"),
        (bytes(range(256)), "not"),
        (b"gene,s1,s2\n", "no rows"),
        (b'gene,s1\n"TP53,1\nJUN,1\nMYC",2\n', "quotation mark"),
        (b"gene,about,s1\nA,x,1\nB,y, z,2\nC,x,3\n", "'B' has more cells"),
        (b"#1.2\n3\t2\nName\tDescription\ta\tb\ng1\tx\t1\t2\ng2\ty\t3", "complete"),
        (b"2 2 1\n# A B\n0 1\n", "sample sheet"),
    ],
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(mbcore.DataError, match=rf"table\.csv.*{cause}"):
        read(content)


def test_reading_can_be_cancelled():
    progress = mbcore.Progress()
    progress.cancel()
    with pytest.raises(mbcore.Cancelled):
        read(TEXT, progress=progress)


def test_a_path_that_does_not_exist(tmp_path):
    with pytest.raises(mbcore.DataError, match=r"absent\.csv\. No such file"):
        mbcore.read(tmp_path / "absent.csv")
