import csv
import io
import re
from dataclasses import replace
from itertools import product

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

import mbcore
from mbcore.export.answer import present
from mbcore.export.formats import DOCUMENTS, FORMATS, GRAPHS
from mbcore.export.tables import delimited

AWKWARD = ["=1+1", "<b>x</b>", "![a](b)", 'say "hi"\\', "@SUM(A1)", "{=A1}", "TNF-α", "</script><script>x()"]


@pytest.fixture(scope="module")
def chain():
    """Each gene drives the next, so every one has a link."""
    values = np.random.default_rng(0).normal(size=(400, len(AWKWARD))).cumsum(axis=1)
    return mbcore.prepare(pd.DataFrame(values, columns=AWKWARD))


def written(result, data, extension):
    return FORMATS[extension].write(present(result, data))


def test_a_name_is_never_a_formula_in_csv(chain):
    ranking = mbcore.rank(chain, "TNF-α", "excd")
    rows = list(csv.DictReader(io.StringIO(written(ranking, chain, "csv").decode("utf-8-sig"))))
    assert {row["gene"] for row in rows} == {"'" * (name[0] in "=@") + name for name in AWKWARD} - {"TNF-α"}
    assert [float(row["score"]) for row in rows] == ranking.table["score"].tolist()


def test_a_title_is_never_a_formula_in_csv():
    assert delimited(pd.DataFrame({"=1+1": [-1], "TP53": [2]})) == b"'=1+1,TP53\n-1,2\n"


def test_a_name_is_never_a_formula_in_excel(chain):
    ranking = mbcore.rank(chain, "TNF-α")
    book = openpyxl.load_workbook(io.BytesIO(written(ranking, chain, "xlsx")))
    assert [cell.value for cell in book["Result"]["A"][1:]] == ranking.table["gene"].tolist()
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]


def test_graph_files_hold_every_edge_with_its_kind(chain):
    graph = mbcore.pc(chain)
    expected = set(graph.edges[["source", "kind", "target"]].itertuples(index=False, name=None))
    assert len(expected) == len(AWKWARD) - 1

    loaded = nx.read_graphml(io.BytesIO(written(graph, chain, "graphml")))
    assert {(a, kind, b) for a, b, kind in loaded.edges(data="kind")} == expected
    assert {
        tuple(line.split("\t")) for line in written(graph, chain, "sif").decode().splitlines()
    } == expected
    name = r'"((?:[^"\\]|\\.)*)"'
    arrows = re.findall(rf"{name} -> {name} \[kind={name}", written(graph, chain, "dot").decode())
    assert {
        tuple(re.sub(r"\\(.)", r"\1", part) for part in (a, kind, b)) for a, b, kind in arrows
    } == expected


def test_a_blanket_graph_carries_support(chain):
    found = mbcore.blanket(chain, "![a](b)")
    loaded = nx.read_graphml(io.BytesIO(written(found, chain, "graphml")))
    assert sorted(support for *_, support in loaded.edges(data="support")) == sorted(found.table["support"])


def test_the_report_shows_names_as_text(chain):
    page = written(mbcore.rank(chain, "=1+1"), chain, "html").decode()
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert "<b>x</b>" not in page
    assert "<script>x()" not in page


@pytest.mark.parametrize("extension", [*DOCUMENTS, *GRAPHS])
def test_an_empty_answer_exports(extension, tmp_path):
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(60, 3)), columns=list("abc"))
    for result in (mbcore.blanket(noise, "a", "iamb", alpha=1e-6), mbcore.pc(noise, 1e-6)):
        mbcore.save(result, noise, path := tmp_path / f"empty.{extension}")
        assert (path.stat().st_size == 0) == (extension == "txt")


@pytest.mark.parametrize(
    "analyse",
    [
        lambda data: mbcore.rank(data, "=1+1", epsilon=0.01),
        lambda data: mbcore.blanket(data, 'say "hi"\\'),
        lambda data: mbcore.blanket(data, "TNF-α", "incd", size=2),
        lambda data: mbcore.pc(data, 0.05, required=[("=1+1", "<b>x</b>")], max_depth=0),
        lambda data: mbcore.pc(data, target="=1+1", forbidden=[(gene, "=1+1") for gene in data.genes[1:]]),
        lambda data: mbcore.influence(data, "=1+1", resamples=5),
    ],
)
def test_the_snippet_reproduces_the_result(analyse, chain, tmp_path):
    chain.frame.rename(index="s{}".format).T.to_csv(file := tmp_path / "it's.csv")
    data = mbcore.prepare(mbcore.read(file, orientation="genes_in_rows"), top=8)
    result, namespace = analyse(data), {}
    exec(written(result, data, "py"), namespace)
    pd.testing.assert_frame_equal(present(namespace["result"], data).table, present(result, data).table)


def test_a_ranking_is_refused_as_a_graph(chain, tmp_path):
    with pytest.raises(mbcore.DataError, match="not a graph"):
        mbcore.save(mbcore.rank(chain, "=1+1"), chain, tmp_path / "ranking.sif")
    assert not list(tmp_path.iterdir())


def test_the_code_repeats_a_subset_and_the_kind_of_target(tmp_path):
    data = mbcore.prepare(mbcore.example("ecoli70", n=80).take(range(10, 60)))
    data.frame["lacZ"] = data.frame["lacZ"].round().clip(-2, 2)
    result = mbcore.rank(data, mbcore.Quantity("lacZ"))
    mbcore.save(result, data, tmp_path / "code.py")
    namespace = {}
    exec((tmp_path / "code.py").read_text(encoding="utf-8"), namespace)
    assert namespace["data"].frame.index.equals(data.frame.index)
    assert "mbcore.Quantity(name='lacZ')" in (tmp_path / "code.py").read_text(encoding="utf-8")


def test_a_graph_headed_as_on_screen_reads_back(tmp_path):
    data = mbcore.example("ecoli70", n=500)
    data.frame.rename(index="s{}".format).to_csv(file := tmp_path / "genes.csv", index_label="sample")
    answer, arrows = present(mbcore.pc(data), data), []
    assert {"directed", "undirected"} <= set(answer.table["kind"])
    for with_titles, extension in product([False, True], ["csv", "xlsx"]):
        links = tmp_path / f"links.{extension}"
        links.write_bytes(FORMATS[extension].write(replace(answer, with_titles=with_titles)))
        arrows.append(set(mbcore.read(file, truth=links).truth.edges))
    assert arrows == [arrows[0]] * 4 and len(arrows[0]) > len(answer.table)
