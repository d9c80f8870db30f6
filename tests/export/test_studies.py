import ast
import dataclasses
import importlib
import io
import json
import pickle
import pkgutil
import zipfile

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore.core.result import Result
from mbcore.data.dataset import Call, Dataset
from mbcore.data.reading import limits
from mbcore.export.answer import present
from mbcore.export.formats import FORMATS, documents_for
from mbcore.export.snippet import Pasted, snippet
from mbcore.export.study import SavedStudy, open_study, study_bytes
from mbcore.export.study.values import family
from tests.export.results import ANALYSES, study_in

CODE = "x'); __import__('os').remove('y') #\n\"\"\"</script><img src=x onerror=go()>"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return study_in(tmp_path_factory.mktemp("study"))


@pytest.fixture(scope="module")
def results(data):
    return {name: analyse(data) for name, analyse in ANALYSES.items()}


@pytest.fixture
def file(results, data, tmp_path):
    mbcore.save(results["pc"], data, path := tmp_path / "lac.mbcore")
    return path


def assert_same(first, second):
    if isinstance(first, pd.DataFrame):
        pd.testing.assert_frame_equal(first, second, check_exact=True)
    elif isinstance(first, nx.DiGraph):
        assert nx.utils.graphs_equal(first, second)
    elif dataclasses.is_dataclass(first):
        assert type(first) is type(second)
        for field in dataclasses.fields(first):
            if field.compare and not field.name.startswith("_") and field.name != "recipe":
                assert_same(getattr(first, field.name), getattr(second, field.name))
    else:
        np.testing.assert_equal(first, second)


def rewrite(path, edit=None, **replaced):
    """Change a study's document in place with `edit`, or its arrays by number."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(members["study.json"])
    if edit:
        edit(document)
    members["study.json"] = json.dumps(document)
    if "array" in replaced:
        members["arrays/0.npy"] = replaced["array"]
    with zipfile.ZipFile(path, "w", replaced.get("compression", zipfile.ZIP_DEFLATED)) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def reopened(study):
    return open_study(io.BytesIO(study_bytes(study)))


def run(code):
    exec(code, namespace := {})
    return namespace["result"]


def test_every_kind_of_result_is_among_those_tested(results):
    for module in pkgutil.walk_packages(mbcore.__path__, "mbcore."):
        if not module.name.startswith(("mbcore.ui", "mbcore.__main__")):
            importlib.import_module(module.name)
    untested = set(family(Result)) - {kind for result in results.values() for kind in type(result).__mro__}
    assert not untested, "add an analysis to tests/export/results.py"


@pytest.mark.parametrize("name", ANALYSES)
def test_a_result_comes_back_as_it_was(name, results, data, tmp_path):
    mbcore.save(results[name], data, tmp_path / "study.mbcore")
    result, loaded = mbcore.load(tmp_path / "study.mbcore")
    assert_same(result, results[name])
    assert_same(loaded, data)
    assert list(map(type, result.notes)) == list(map(type, results[name].notes))
    assert loaded.recipe[:-1] == data.recipe
    assert present(result, loaded).sentence == present(results[name], data).sentence


@pytest.mark.parametrize("name", ANALYSES)
def test_the_code_reproduces_a_result_from_the_files_and_from_the_study(
    name, results, data, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    mbcore.save(results["panel"], data, "panel.mbcore")  # which a validation needs
    mbcore.save(results[name], data, tmp_path / "study.mbcore")
    for answer in (present(results[name], data), present(*mbcore.load(tmp_path / "study.mbcore"))):
        pd.testing.assert_frame_equal(present(run(snippet(answer)), data).table, answer.table)
    assert "genes.csv" not in snippet(answer)


@pytest.mark.parametrize("name", ANALYSES)
def test_a_result_is_written_in_the_formats_that_suit_it_and_refused_in_others(name, results, data):
    answer = present(results[name], data)
    for ending in FORMATS.keys() - {"png", "svg", "tsv", "rnk", "mbcore"}:
        if ending in documents_for(answer):
            assert FORMATS[ending].write(answer) or (ending == "txt" and not answer.genes)
        else:
            with pytest.raises(mbcore.DataError, match="This result is not a"):
                FORMATS[ending].write(answer)


def test_a_reopened_panel_predicts_as_it_did(results, data):
    panel, other = reopened(SavedStudy(data, results["panel"])).result, data.take(range(20))
    assert panel.predict(other).equals(results["panel"].predict(other))


@pytest.mark.parametrize("name", ["pc", "graph"])
def test_a_reopened_graph_explains_itself(name, file, results, data):
    mbcore.save(results[name], data, file)
    graph, _ = mbcore.load(file)
    graph = pickle.loads(pickle.dumps(graph))
    for pair in (("lacA", "lacY"), ("lacZ", "aceB")):
        assert graph.why(*pair) == results[name].why(*pair)
    with zipfile.ZipFile(file) as archive:
        text = archive.read("study.json").decode()
    assert '"_' not in text
    assert "mbcore." not in text


def test_a_graph_that_its_data_no_longer_gives_is_not_explained(file):
    rewrite(file, lambda document: document["study"]["result"]["parameters"].update(alpha=1e-9))
    with pytest.raises(mbcore.DataError, match="now gives another result"):
        mbcore.load(file)[0].why("lacA", "lacY")


def test_every_type_of_column_comes_back():
    frame = pd.DataFrame(
        {
            "float": [1.5, np.nan, -np.inf],
            "text": ["α", None, np.nan],
            "single": np.float32([1, 2, 3]),
            "whole": [1, 2, 2**62],
            "flag": [True, False, True],
            "classes": pd.Categorical(["b", None, "a"], ["b", "a", "unused"], ordered=True),
            "coded": pd.Categorical([2, 1, 2]),
            "gappy": pd.array([1, None, 3], "Int64"),
            "maybe": pd.array([True, None, False], "boolean"),
            "string": pd.array(["NA", None, ""], "string"),
            "mixed": [1, "1", ["a", 2.0]],
            "day": pd.to_datetime(["2020-01-01", None, "2021-05-05"]),
            "$type": [0.1, 0.2, 0.3],
        },
        pd.Index(["s1", "s1", "007"], name="sample"),
    )
    for table in (frame, frame.iloc[:0], frame.iloc[:, :0], frame.reset_index(drop=True)):
        loaded = reopened(SavedStudy(Dataset(table, [], symbols={"$type": "table"}))).data
        pd.testing.assert_frame_equal(loaded.frame, table, check_exact=True)
        assert loaded.symbols == {"$type": "table"}


def test_bins_come_back_as_their_labels():
    frame = pd.DataFrame({"age": pd.cut([1, 5], [0, 2, 9])})
    assert reopened(SavedStudy(Dataset(frame, []))).data.frame["age"].tolist() == ["(0, 2]", "(2, 9]"]


def test_a_users_own_method_is_left_out(data):
    result = mbcore.compare(data, ["lacZ"], {"mine": lambda data, target: ["lacA"]}, [40], repeats=2)
    study = reopened(SavedStudy(data, result))
    assert study.result.verdict == result.verdict
    assert "methods={'mine': ...}" in snippet(present(study.result, study.data))


def test_a_pasted_table_is_in_the_code_but_not_in_the_report(data):
    text = data.frame[data.genes[:4]].T.to_csv(sep="\t", index_label="gene")
    pasted = mbcore.read(io.StringIO(text))
    pasted = dataclasses.replace(pasted, recipe=[Call("read", (Pasted.of("pasted table", text),), {})])
    answer = present(mbcore.rank(pasted, pasted.genes[0]), pasted)
    assert_same(run(FORMATS["py"].write(answer)), answer.result)
    assert text.split()[-1] not in FORMATS["html"].write(answer).decode()


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.999])
def test_a_file_that_was_cut_short_is_refused_by_name(file, share):
    file.write_bytes(file.read_bytes()[: int(share * file.stat().st_size)])
    with pytest.raises(mbcore.DataError, match=r"lac\.mbcore is damaged"):
        mbcore.load(file)


def test_a_changed_byte_is_refused_or_changes_nothing(file, results, data):
    content, refused = file.read_bytes(), 0
    for place in np.random.default_rng(0).integers(len(content), size=40):
        file.write_bytes(content[:place] + bytes([content[place] ^ 16]) + content[place + 1 :])
        try:
            result, loaded = mbcore.load(file)
        except mbcore.DataError:
            refused += 1
        else:
            assert_same(result, results["pc"])
            assert_same(loaded, data)
    assert refused > 30


def test_an_absent_file_is_named(tmp_path):
    with pytest.raises(mbcore.DataError, match=r"none\.mbcore cannot be opened: No such file"):
        mbcore.load(tmp_path / "none.mbcore")


@pytest.mark.parametrize(
    "edit",
    [
        lambda document: document.update(version=2),
        lambda document: document["study"]["result"].update({"$type": "Forecast"}),
        lambda document: document["study"]["result"].update({"$type": "os.system"}),
        lambda document: document["study"]["result"].update(colour="red"),
        lambda document: document["study"]["result"].update(_repeat="x"),
    ],
)
def test_what_this_release_does_not_know_is_refused_as_newer(file, edit):
    rewrite(file, edit)
    with pytest.raises(mbcore.DataError, match=r"lac\.mbcore was saved by a newer release"):
        mbcore.load(file)


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_CELLS", "MOST_FILES"])
def test_the_size_limits_apply(file, limit, results, data, monkeypatch):
    monkeypatch.setattr(limits, limit, {"MOST_FILES": 2}.get(limit, 1000))
    with pytest.raises(mbcore.DataError, match=r"lac\.mbcore cannot be opened.*the limit of"):
        mbcore.load(file)
    before = file.read_bytes()
    with pytest.raises(mbcore.DataError, match="the limit of"):
        mbcore.save(results["rank"], data, file)
    assert file.read_bytes() == before


def saved_array(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


@pytest.mark.parametrize(
    "change",
    [
        {"array": saved_array(np.array([{"a pickle"}]))},
        {"array": saved_array(np.zeros(3)).replace(b"(3,)     ", b"(999999,)")},
        {"array": saved_array(np.zeros(3))},
        {"compression": zipfile.ZIP_BZIP2},
        {"edit": lambda document: document["study"]["data"]["genes"].append("absent")},
        {"edit": lambda document: document["study"]["data"]["design"].update(blocks=[10**12])},
        {"edit": lambda document: document["study"].update(as_read=document["study"]["data"])},
        {"edit": lambda document: document["study"]["result"]["parameters"].update({CODE: 1})},
        {"edit": lambda document: document["study"]["result"]["parameters"].update(executor="elsewhere")},
        {"edit": lambda document: document["study"]["result"]["parameters"].update(journal="notes.txt")},
    ],
)
def test_a_file_that_mbcore_would_not_write_is_refused(file, change):
    rewrite(file, **change)
    with pytest.raises(mbcore.DataError, match="is damaged"):
        mbcore.load(file)


def test_text_in_a_study_never_becomes_code(file):
    def plant(document):
        data, result = document["study"]["data"], document["study"]["result"]
        data.update(name=CODE, notes=[CODE])
        data["recipe"].append({"$type": "Call", "function": CODE, "arguments": [], "options": {CODE: 1}})
        result["parameters"].update(alpha=CODE, tiers={CODE: [CODE]})
        result.update(notes=[CODE])

    rewrite(file, plant)
    answer = present(*mbcore.load(file))
    calls = [node.func for node in ast.walk(ast.parse(snippet(answer))) if isinstance(node, ast.Call)]
    assert list(map(ast.unparse, calls)) == ["mbcore.load", "mbcore.pc", "print"]
    assert "<img src=x" not in FORMATS["html"].write(answer).decode()
