"""Preparing counts, and sampling the bundled networks."""

from functools import partial

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED, Case
from mbcore import example, prepare, read


def counts(samples: int, genes: int, typical: float = 20) -> pd.DataFrame:
    """Negative binomial counts of independent genes, in libraries whose sizes vary tenfold."""
    random = np.random.default_rng(0)
    sizes = 10 ** random.uniform(-0.5, 0.5, samples)
    values = np.empty((genes, samples))
    for row, mean in zip(values, typical * random.lognormal(0, 2.5, genes), strict=True):
        row[:] = random.negative_binomial(5, 5 / (5 + mean * sizes))
    return pd.DataFrame(values.T, columns=[f"g{gene}" for gene in range(genes)], copy=False)


CASES = [
    *(
        Case(f"Prepare counts, {n:,} × {p:,}", partial(counts, n, p, typical), prepare)
        for n, p, typical in [(500, 20_000, 20), (5000, 2000, 0.2)]
    ),
    Case(
        "Prepare intensities, chowdary, 104 × 22,283",
        partial(read, SHARED / "data/expression/table_s1/chowdary.csv.gz"),
        prepare,
    ),
    Case("Sample Link, 50,000 × 724", lambda: "link", partial(example, n=50_000)),
]
