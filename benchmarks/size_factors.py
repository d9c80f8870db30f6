"""Size factors under one-sided change, beside DESeq2's and edgeR's: `python -m benchmarks.size_factors`.

Each figure is the false log2 fold change that the factors give to unchanged genes. It needs R with both.
"""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED
from mbcore import prepare, read
from tests.data.tables import one_sided

SEEDS = range(10, 13)
CHANGES = [(0, 1), (0.1, 8), (0.25, 2), (0.25, 8), (0.4, 8)]  # the share of genes that rise, and the fold
PEERS = """
for (file in commandArgs(TRUE)) {
  x <- as.matrix(read.csv(file))
  DESeq2 <- DESeq2::estimateSizeFactorsForMatrix(x)
  edgeR <- edgeR::calcNormFactors(x) * colSums(x)
  write.csv(cbind(DESeq2, edgeR), file, row.names = FALSE)
}"""


def thinned(real: pd.DataFrame, share: float, fold: float, seed: int) -> pd.DataFrame:
    """Real counts in which random genes keep one read in `fold` in the first half of the samples."""
    random, values = np.random.default_rng(seed), real.to_numpy(int).copy()
    genes, half = random.random(values.shape[1]) < share, len(values) // 2
    values[:half, genes] = random.binomial(values[:half, genes], 1 / fold)
    return pd.DataFrame(values)


def sizes_by_method(tables: list[pd.DataFrame]) -> list[pd.DataFrame]:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{place}.csv") for place in range(len(tables))]
        for table, file in zip(tables, files, strict=True):
            table.T.to_csv(file, index=False)
        script = Path(folder, "peers.R")
        script.write_text(PEERS)
        subprocess.run(["Rscript", script, *files], check=True, capture_output=True)
        return [
            pd.read_csv(file).assign(mbcore=own(table)) for table, file in zip(tables, files, strict=True)
        ]


def own(table: pd.DataFrame) -> np.ndarray:
    divided = prepare(table, filter=False, steady=False, log=False, symbols=False).frame
    return table.sum(axis=1).to_numpy() / divided.sum(axis=1).to_numpy()


def false_change(sizes: pd.DataFrame, right: pd.DataFrame | np.ndarray) -> pd.Series:
    errors, half = np.log2(right / sizes), len(sizes) // 2
    return errors[half:].mean() - errors[:half].mean()


if __name__ == "__main__":
    airway = read(SHARED / "data/uploads/counts_data.csv").frame
    runs = [(share, fold, seed) for share, fold in CHANGES for seed in SEEDS]
    simulated = [one_sided(share, fold, seed=seed) for share, fold, seed in runs]
    tables = [airway, *(table for table, _ in simulated), *(thinned(airway, *run) for run in runs)]
    unchanged, *found = sizes_by_method(tables)
    rights = [*(sizes[:, None] for _, sizes in simulated), *[unchanged] * len(runs)]
    labels = [(kind, *run[:2]) for kind in ("simulated", "airway") for run in runs]
    index = pd.MultiIndex.from_tuples(labels, names=["counts", "share", "fold"])
    changes = pd.DataFrame(map(false_change, found, rights), index)
    print(changes.groupby(index.names, sort=False).mean().round(2).to_string())
