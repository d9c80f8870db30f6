"""How often a random panel of real genes is rightly logged or left alone: `python -m benchmarks.scales`."""

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED
from mbcore import read
from mbcore.data.dataset import as_dataset
from mbcore.data.scale import UNLOGGED, guess_scale

SIZES, DRAWS = (5, 10, 20, 40, 100), 20
# The rules were tuned on the other real sets.
HELD_OUT = {
    "counts": ["uploads/brca_male.csv", "uploads/BMDC_counts_FeatureCounts.xlsx"],
    "intensities": [f"expression/table_s1/{name}.csv.gz" for name in ("gordon", "shipp", "nakayama")],
    "logs": [
        *(
            f"expression/table_s1/{name}.csv.gz"
            for name in ("gravier", "sorlie", "su", "subramanian", "west")
        ),
        *(f"expression/survival/{name}.csv.gz" for name in ("dbcd", "gse3143", "gse4335")),
        "expression/riboflavin.csv.gz",
        "uploads/GSE19161_series_matrix.txt.gz",
        "uploads/test_l1000.gct",
        "uploads/10x_pbmc68k_reduced.h5ad",
    ],
}


def genes_of(file: str) -> pd.DataFrame:
    data = read(SHARED / "data" / file)
    genes = data.frame[data.genes].select_dtypes("number")
    return genes.loc[:, genes.std() > 0]


def shares_right(tables: list[pd.DataFrame], is_unlogged: bool) -> list[float]:
    def is_right(table: pd.DataFrame, size: int, seed: int) -> bool:
        panel = as_dataset(table.sample(size, axis=1, random_state=seed))
        return (guess_scale(panel) in UNLOGGED) == is_unlogged

    draws = [(table, seed) for table in tables for seed in range(DRAWS)]
    return [float(np.mean([is_right(table, size, seed) for table, seed in draws])) for size in SIZES]


if __name__ == "__main__":
    kinds = {kind: [genes_of(file) for file in files] for kind, files in HELD_OUT.items()}
    kinds["CPM"] = [1e6 * table.div(table.sum(axis=1), axis=0) for table in kinds["counts"]]
    kinds["logs of CPM"] = [np.log2(table + 1) for table in kinds["CPM"]]
    print("| Values | Sets |", " | ".join(f"{size} genes" for size in SIZES), "|")
    print("|---" + "|--:" * (len(SIZES) + 1) + "|")
    for kind, tables in kinds.items():
        shares = shares_right(tables, is_unlogged=not kind.startswith("logs"))
        print(f"| {kind} | {len(tables)} |", " | ".join(f"{share:.0%}" for share in shares), "|")
