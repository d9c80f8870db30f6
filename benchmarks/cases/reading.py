"""Reading a CSV file, beside the library readers, which return bare columns and interpret nothing."""

import atexit
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

import mbcore
from benchmarks.harness import SHARED, Case


def written(samples: int, genes: int, genes_in_rows: bool) -> Path:
    """Logged values to four decimals, written piece by piece so that the peak is the reader's."""
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    names = [f"S{place}" for place in range(samples)], [f"G{place}" for place in range(genes)]
    rows, columns = names[::-1] if genes_in_rows else names
    random, path = np.random.default_rng(0), Path(folder.name) / "table.csv"
    with path.open("w", encoding="utf-8") as file:
        file.write(",".join(["", *columns]) + "\n")
        for row in rows:
            cells = pa.array(random.normal(8, 2, len(columns)).round(4)).cast(pa.string())
            file.write(",".join([row, *cells.to_numpy(zero_copy_only=False)]) + "\n")
    return path


def with_arrow(path: Path) -> pa.Table:
    blocks = pyarrow.csv.ReadOptions(block_size=min(2**25, 1 + path.stat().st_size // pa.cpu_count()))
    return pyarrow.csv.read_csv(path, blocks)


def synthetic(samples: int, genes: int, genes_in_rows: bool) -> Case:
    work = f"Read CSV, {samples:,} × {genes:,}, genes in {'rows' if genes_in_rows else 'columns'}"
    peers = {"pyarrow": with_arrow, "pandas": pd.read_csv} if genes_in_rows else {"pyarrow": with_arrow}
    return Case(work, partial(written, samples, genes, genes_in_rows), mbcore.read, peers)


CASES = [
    Case(
        "Read riboflavin.csv.gz, 71 × 4,089",
        lambda: SHARED / "data" / "expression" / "riboflavin.csv.gz",
        mbcore.read,
        {"pyarrow": pyarrow.csv.read_csv, "pandas": pd.read_csv},
    ),
    synthetic(500, 20_000, genes_in_rows=True),
    synthetic(500, 20_000, genes_in_rows=False),
]
