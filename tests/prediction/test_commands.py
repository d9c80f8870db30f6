"""`mbcore panel` and `mbcore enrich`."""

import pandas as pd

import mbcore
from mbcore.cli import main


def test_a_panel_is_tested_in_a_second_cohort(tmp_path, capsys):
    first, second, out = (str(tmp_path / name) for name in ("first.csv", "second.csv", "panel.xlsx"))
    for seed, path in enumerate((first, second)):
        frame = mbcore.example("ecoli70", n=60, seed=seed).frame.rename(index="s{}".format)
        frame.T.to_csv(path, index_label="gene")
    assert main(["panel", first, "--target", "lacZ", "--size", "2", "--cohort", second, "--out", out]) == 0
    assert "In the 60 samples of second.csv it holds up: R²" in capsys.readouterr().out
    sheets = pd.read_excel(out, sheet_name=None)
    assert (len(sheets["Result"]), len(sheets["Second cohort"])) == (2, 60)


def test_a_file_of_genes_is_tested_in_a_file_of_sets(tmp_path, capsys):
    genes, sets = tmp_path / "genes.txt", tmp_path / "sets.gmt"
    genes.write_text("lacA\nlacY\nlacZ\n")
    sets.write_text("lactose\t\tlacA\tlacY\tlacZ\n")
    assert main(["enrich", "--example", "ecoli70", "--list", str(genes), "--sets", str(sets)]) == 0
    assert "rich in lactose (3 genes)" in capsys.readouterr().out
