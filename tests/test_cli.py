import io
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import mbcore
from mbcore.cli import main
from mbcore.evaluation import batches


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Genes in rows, and a sample sheet in another order."""
    monkeypatch.chdir(tmp_path)
    frame = mbcore.example("ecoli70", n=200).frame.rename(index="s{}".format)
    frame.T.rename_axis("gene").to_csv("matrix.tsv", sep="\t")
    groups = (frame["lacZ"] > frame["lacZ"].median()).map({True: "high", False: "low"})
    groups.rename("group").rename_axis("sample")[::-1].to_csv("samples.csv")
    return ["matrix.tsv", "--samples", "samples.csv"]


def test_inspect_says_what_was_read(files, capsys):
    assert main(["inspect", *files]) == 0
    printed = capsys.readouterr().out
    assert "200 samples" in printed
    assert "group" in printed


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["rank", "--epsilon", "0.01"], lambda data: mbcore.rank(data, "group", epsilon=0.01).table),
        (["blanket", "--method", "iamb"], lambda data: mbcore.blanket(data, "group", "iamb").table),
        (["pc", "--alpha", "0.05"], lambda data: mbcore.pc(data, 0.05, target="group").edges),
        (["batch", "--method", "mmmb"], lambda data: mbcore.batch(data, ["group"], "mmmb").edges),
    ],
)
def test_commands_give_the_library_result(files, arguments, expected):
    assert main([arguments[0], *files, "--target", "group", "--out", "out.csv", *arguments[1:]]) == 0
    table = expected(mbcore.prepare(mbcore.read("matrix.tsv", samples="samples.csv")))
    assert len(table)
    assert pd.read_csv("out.csv").iloc[:, :2].to_numpy().tolist() == table.iloc[:, :2].to_numpy().tolist()


def test_compare_scores_each_method(capsys):
    assert (
        main(
            ["compare", "--example", "asia", "--methods", "iamb", "incd", "--sizes", "100", "--repeats", "2"]
        )
        == 0
    )
    printed = capsys.readouterr().out
    assert "With 100 samples" in printed
    assert "incd" in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rank", "absent.csv", "--target", "x"], "absent.csv"),
        (["rank", "matrix.tsv"], "--target"),
        (["rank", "matrix.tsv", "--target", "LACZ"], "lacZ"),
        (["pc", "matrix.tsv", "--alpha", "2"], "alpha cannot be 2"),
        (["pc", "matrix.tsv", "--out", "graph.pdf"], ".graphml"),
        (["pc", "matrix.tsv", "--out", "nowhere/graph.csv"], "nowhere"),
        (["pc", "matrix.tsv", "--out", "matrix.tsv"], "overwrite"),
        (["pc", "mat*.tsv", "--out", "matrix.tsv"], "overwrite"),
        (["batch", "matrix.tsv", "--journal", "new.csv", "--out", "new.csv"], "overwrite"),
        (["rank", "absent.csv", "--out", "ranking.sif"], "not a graph"),
        (["pc", "matrix.tsv", "--no-prepare", "--top", "5"], "--top cannot be used with --no-prepare"),
        (["compare", "matrix.tsv", "--target", "lacZ", "--sizes", "50"], "--sizes cannot be used without"),
        (["compare", "matrix.tsv", "--targets", "lacZ", "lacA"], "one target"),
        (["compare", "matrix.tsv"], "--target"),
    ],
)
def test_a_refusal_is_one_message(files, capsys, arguments, cause):
    assert main(arguments) == 1
    printed = capsys.readouterr()
    assert not printed.out
    assert cause in printed.err
    assert printed.err.count("\n") == 1


def test_compare_judges_by_prediction_without_a_graph(files):
    options = ["--target", "group", "--methods", "incd", "--size", "2", "--seed", "1", "--out", "out.csv"]
    assert main(["compare", *files, *options]) == 0
    data = mbcore.prepare(mbcore.read("matrix.tsv", samples="samples.csv"))
    expected = mbcore.cross_validate(data, "group", ["incd"], size=2, seed=1).summary()
    pd.testing.assert_frame_equal(pd.read_csv("out.csv"), expected)


def test_pc_takes_prior_knowledge(files):
    knowledge = [
        "--required",
        "lacZ",
        "sucA",
        "--forbidden",
        "lacA",
        "lacY",
        "--tier",
        "lacZ",
        "--tier",
        "lacA",
    ]
    assert main(["pc", *files, *knowledge, "--out", "out.csv"]) == 0
    arrows = pd.read_csv("out.csv").query("kind == 'directed'")
    assert {("lacZ", "sucA"), ("lacZ", "lacA")} <= set(zip(arrows["source"], arrows["target"], strict=True))


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_targets_come_from_files_and_names_together(files, encoding):
    Path("names.txt").write_bytes("lacZ\r\n\r\nlacA \r\n".encode(encoding))
    assert (
        main(["batch", *files, "--method", "iamb", "--targets", "names.txt", "sucA", "--out", "o.csv"]) == 0
    )
    assert set(pd.read_csv("o.csv")["target"]) == {"lacZ", "lacA", "sucA"}


def test_a_list_that_is_not_text_is_refused(files, capsys):
    pd.DataFrame({"gene": ["lacZ"]}).to_excel("genes.xlsx")
    assert main(["pc", *files, "--genes", "genes.xlsx"]) == 1
    assert "genes.xlsx. It is not a text" in capsys.readouterr().err


def test_an_input_is_safe_under_another_name(files, capsys):
    Path("alias.csv").hardlink_to("samples.csv")
    assert main(["pc", *files, "--out", "alias.csv"]) == 1
    assert "overwrite" in capsys.readouterr().err


def test_an_unwritable_place_is_refused_before_reading(files, capsys):
    Path("folder.csv").mkdir()
    assert main(["pc", "absent.csv", "--out", "folder.csv"]) == 1
    assert "Cannot write folder.csv" in capsys.readouterr().err


def test_only_a_complete_result_replaces_a_file(files, capsys, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    command = ["batch", *files, "--method", "iamb", "--target", "lacZ", "--out", "edges.csv"]
    Path("edges.csv").write_bytes(b"earlier")
    with monkeypatch.context() as patch:
        patch.setattr(batches, "blanket", interrupt)
        assert main(command) == 1
    assert "Wrote edges.partial1.csv." in capsys.readouterr().err
    assert Path("edges.csv").read_bytes() == b"earlier"
    assert main(command) == 0
    assert "Replaced edges.csv." in capsys.readouterr().out


def test_greek_is_legible_in_a_windows_code_page(files, monkeypatch):
    frame = mbcore.example("ecoli70", n=50).frame.rename(columns={"lacA": "TNF-α", "lacY": "IL-1β"})
    frame.to_csv("greek.csv", index=False)
    monkeypatch.setattr(
        sys, "stdout", console := io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    )
    assert main(["rank", "greek.csv", "--target", "lacZ", "--method", "incd"]) == 0
    assert b"TNF-alpha" in console.buffer.getvalue()
    assert rb"IL-1\u03b2" in console.buffer.getvalue()


def test_names_cannot_steer_the_terminal(files, capsys):
    mbcore.example("ecoli70", n=50).frame.rename(columns={"lacA": "lacA\x1b[2J"}).to_csv(
        "odd.csv", index=False
    )
    assert main(["rank", "odd.csv", "--target", "lacZ", "--method", "incd"]) == 0
    printed = capsys.readouterr().out
    assert "[2J" in printed
    assert "\x1b" not in printed


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "mbcore", "rank", "--help"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--epsilon" in finished.stdout
    assert "numpy" not in finished.stderr


def test_the_commands_leave_scipy_stats_until_it_is_used():
    """Its import takes as long as most commands' work."""
    check = "import sys, mbcore.cli.commands; sys.exit('scipy.stats' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


@pytest.mark.parametrize(
    ("arguments", "target"),
    [
        ("fusion --classes BCR/ABL --against none", mbcore.Contrast("fusion", "BCR/ABL", "none")),
        ("fusion --order none BCR/ABL ALL1/AF4", mbcore.Ordered("fusion", ["none", "BCR/ABL", "ALL1/AF4"])),
        ("relapse_days --event relapse --event-value no", mbcore.Survival("relapse_days", "relapse", "no")),
    ],
)
def test_differential_takes_each_kind_of_target(arguments, target, tmp_path):
    command = ["differential", "--example", "leukemia-relapse", "--target", *arguments.split(), "--out"]
    expected = mbcore.differential(mbcore.example("leukemia-relapse"), target, fdr=0.5)
    assert main([*command, str(ranks := tmp_path / "all.rnk")]) == 0
    assert pd.read_table(ranks, header=None)[0].tolist() == expected.signed_ranks().index.tolist()
    assert main([*command, str(down := tmp_path / "down.txt"), "--direction", "down", "--fdr", "0.5"]) == 0
    assert down.read_text().splitlines() == expected.genes("down")


def test_header_role_and_scale_overrule_the_reading(tmp_path):
    rows = [f"{name},{row},{3 * row + 1},{row % 3},{7 - row}" for row, name in enumerate("abcdef")]
    (file := tmp_path / "bare.csv").write_text("\n".join(["first,1,2,3,4", *rows]))
    options = ["--orientation", "samples_in_rows", "--no-header", "--role", "V3", "ignore"]
    out = tmp_path / "out.csv"
    assert main(["inspect", str(file), *options, "--scale", "logged values", "--out", str(out)]) == 0
    table = pd.read_csv(out, index_col=0)
    assert (table.shape, "V3" in table, table.loc["first"].tolist()) == ((7, 3), False, [1, 3, 4])


def test_among_limits_the_candidates(tmp_path):
    out = tmp_path / "genes.txt"
    assert main(["rank", "--example", "ecoli70", "--among", "lacY", "asnA", "--out", str(out)]) == 0
    assert sorted(out.read_text().split()) == ["asnA", "lacY"]
