"""Blankets. The classics race bnlearn, which times itself, on the same table."""

import gzip
import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

import mbcore
from benchmarks.cases.rankers import expression, simulated
from benchmarks.harness import SHARED, Case, Timed
from mbcore.blankets.classics import LocalSearch
from mbcore.data.bif import parse_bif
from mbcore.data.encoding import encode
from mbcore.independence import make_test

Table = tuple[pd.DataFrame, str]
ALPHA = 0.01
_TIMED = """
suppressMessages(library(bnlearn))
given <- commandArgs(TRUE)
d <- read.csv(given[1], check.names = FALSE, stringsAsFactors = TRUE)
test <- if (is.factor(d[[1]])) "mi-adf" else "zf"
best <- Inf
for (run in 1:5) {
  began <- Sys.time()
  found <- suppressWarnings(get(given[2])(d, given[3], given[4], test = test, alpha = as.numeric(given[5])))
  best <- min(best, as.numeric(Sys.time() - began, units = "secs"))
}
cat(best, found, sep = "\\n")
"""


def in_r(program: str, frame: pd.DataFrame, *arguments: str) -> list[str]:
    """The lines that an R program prints. Its first argument is the table's file."""
    labels = frame.select_dtypes(exclude="number")
    frame = frame.assign(**{name: "s" + labels[name].astype(str) for name in labels})  # R must see text
    with tempfile.TemporaryDirectory() as folder:
        table, script = Path(folder, "table.csv"), Path(folder, "program.R")
        frame.to_csv(table, index=False)
        script.write_text(program, encoding="utf-8")
        command = [os.environ.get("RSCRIPT", "Rscript"), str(script), str(table), *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout.splitlines()


def bnlearn(function: str, method: str, table: Table) -> Timed:
    seconds, *found = in_r(_TIMED, table[0], function, table[1], method, str(ALPHA))
    return Timed(float(seconds), found)


def members(method: str, table: Table) -> list[str]:
    return mbcore.blanket(*table, method, alpha=None if method == "auto" else ALPHA).members


def neighbours(max_min: bool, table: Table) -> list[str]:
    """The first phase of HITON-MB or MMMB, which is all that `learn.nbr` does."""
    variables = encode(*table)
    search = LocalSearch(make_test(variables), variables.names, ALPHA)
    return [variables.names[row] for row in search.neighbourhood(variables.target_row, max_min).members]


def agreement(_: Table, ours: list[str], theirs: list[str] | None) -> str:
    return f"{len(set(ours) & set(theirs))} genes shared, of {len(ours)} and {len(theirs)}" if theirs else ""


def network(name: str, samples: int, target: str, **shape: int) -> Table:
    return mbcore.example(name, n=samples, **shape).frame, target


def gene() -> Table:
    text = gzip.decompress((SHARED / "data" / "networks" / "gene_fitted.bif.gz").read_bytes()).decode()
    return parse_bif(text).sample(500), "G467"


RACES = {
    "Alarm, 5,000 × 37": partial(network, "alarm", 5000, "HR"),
    "Gaussian, 1,000 × 1,000, 8 neighbours": partial(network, "random", 1000, "G500", p=1000, neighbours=8),
}
ALONE = {
    "Alarm, 500 × 37": partial(network, "alarm", 500, "HR"),
    "Gene, 500 × 801": gene,
    "Golub, 72 × 7,129, class target": partial(expression, "table_s1/golub", "class"),
    "200 × 20,000, continuous target": partial(simulated, 200, 20_000),
    "5,000 × 2,000, continuous target": partial(simulated, 5000, 2000),
}
CLASSICS = {
    "IAMB": (partial(members, "iamb"), partial(bnlearn, "learn.mb", "iamb")),
    "HITON-PC": (partial(neighbours, False), partial(bnlearn, "learn.nbr", "si.hiton.pc")),
    "MMPC": (partial(neighbours, True), partial(bnlearn, "learn.nbr", "mmpc")),
}

CASES = [
    *(Case(f"Auto, {work}", load, partial(members, "auto")) for work, load in ALONE.items()),
    *(
        Case(f"{label}, {work}", load, ours, {"bnlearn": theirs}, agreement)
        for label, (ours, theirs) in CLASSICS.items()
        for work, load in RACES.items()
    ),
    Case("HITON-MB, Link, 500 × 724", partial(network, "link", 500, "N21_a_f"), partial(members, "hiton-mb")),
    Case(
        "PC-simple, riboflavin, 71 × 4,088",
        partial(expression, "riboflavin", "q_RIBFLV"),
        partial(members, "pc-simple"),
    ),
]
