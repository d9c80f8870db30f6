from pathlib import Path

import pytest

import mbcore
from mbcore.cli import main


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command):
    return main(command.split())


@pytest.mark.parametrize(
    "command",
    ["rank", "batch --targets smoke --method iamb", "compare --methods iamb --sizes 50 --repeats 2"],
)
def test_a_saved_result_is_shown_as_it_was_found(command):
    for out in ("study.mbcore", "direct.csv"):
        assert run(f"{command} --example asia --out {out}") == 0
    assert run("show study.mbcore --out shown.csv") == 0
    assert Path("shown.csv").read_bytes() == Path("direct.csv").read_bytes()


def test_a_study_stands_in_for_the_files_with_its_preparation_and_target():
    data, target = mbcore.prepare(mbcore.example("alarm"), top=20), mbcore.Contrast("BP", "LOW")
    mbcore.save(mbcore.rank(data, target), data, "first.mbcore")
    assert run("blanket first.mbcore --method iamb --out second.mbcore") == 0
    found, again = mbcore.load("second.mbcore")
    assert (found.outcome, again.genes) == (target, data.genes)
    assert found.members == mbcore.blanket(data, target, "iamb").members


@pytest.mark.parametrize(
    ("command", "refusal"),
    [
        ("show data.mbcore", "holds data but no result"),
        ("rank data.mbcore --top 3", "--top cannot be used with a study"),
        ("rank data.mbcore --out data.mbcore", "would overwrite the input"),
        ("compare data.mbcore --out genes.txt", "not a list of genes"),
    ],
)
def test_refusals(command, refusal, capsys):
    assert run("inspect --example asia --out data.mbcore") == 0
    assert run(command) == 1
    assert refusal in capsys.readouterr().err
