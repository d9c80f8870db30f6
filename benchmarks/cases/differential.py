"""Differential tables, beside limma and a loop over `survival::coxph`."""

import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import mbcore
from benchmarks.harness import Case, Timed
from mbcore.association import Differential

SAMPLES, GENES = 500, 20_000
LOOPED = 500  # genes; the loop's time is scaled up from these
READ = f"""s <- read.csv("samples.csv")
x <- matrix(readBin("genes.bin", "double", {SAMPLES * GENES}), {GENES})
"""
LIMMA = """library(limma)
seconds <- system.time(
  p <- topTable(eBayes(lmFit(x, model.matrix(~group, s)), trend = TRUE), 2, Inf, sort.by = "none")$P.Value)
"""
COXPH = f"""library(survival); y <- Surv(s$time, s$event); invisible(coxph(y ~ x[1, ]))
seconds <- {GENES / LOOPED} * system.time(p <- sapply(1:{LOOPED}, function(g) {{
  fit <- coxph(y ~ x[g, ]); 2 * pnorm(-abs(coef(fit) / sqrt(fit$var[1]))) }}))
"""
WRITE = "cat(format(c(seconds[3], p), digits = 12))"


def cohort() -> mbcore.Dataset:
    random = np.random.default_rng(0)
    genes = pd.DataFrame(random.normal(random.uniform(4, 12, GENES), 1, (SAMPLES, GENES))).add_prefix("g")
    samples = {
        "group": np.resize(["a", "b"], SAMPLES),
        "time": np.ceil(1000 * random.exponential(size=SAMPLES)),
        "event": random.integers(0, 2, SAMPLES),
    }
    return mbcore.Dataset(pd.concat([pd.DataFrame(samples), genes], axis=1), list(genes))


def in_r(code: str, data: mbcore.Dataset) -> Timed:
    with tempfile.TemporaryDirectory() as folder:
        data.frame[data.annotations].to_csv(Path(folder, "samples.csv"))
        data.frame[data.genes].to_numpy().tofile(Path(folder, "genes.bin"))
        command = [os.environ.get("RSCRIPT", "Rscript"), "-e", READ + code + WRITE]
        seconds, *p_values = map(float, subprocess.check_output(command, cwd=folder).split())
    return Timed(seconds, pd.Series(p_values, data.genes[: len(p_values)]))


def agreement(data: mbcore.Dataset, ours: Differential, theirs: pd.Series) -> str:
    gap = (ours.table.set_index("gene")["p_value"] / theirs - 1).abs().max()
    return f"p-values differ by at most {gap:.0e} of their size"


CASES = [
    Case(
        f"Differential table, {kind}, {SAMPLES} × {GENES:,}",
        cohort,
        partial(mbcore.differential, target=target),
        {peer: partial(in_r, code)},
        agreement,
    )
    for kind, target, peer, code in [
        ("two classes", "group", "limma", LIMMA),
        ("survival", "time", "a coxph loop", COXPH),
    ]
]
