"""Stability, the α path, influence, batches and comparisons."""

from collections.abc import Callable
from functools import partial

import pandas as pd

import mbcore
from benchmarks.harness import SHARED, Case
from mbcore.data.dataset import Dataset
from mbcore.evaluation import (
    alpha_path,
    batch,
    compare,
    cross_validate,
    edge_stability,
    gene_stability,
    influence,
)


def network(n: int, p: int) -> Callable[[], Dataset]:
    return partial(mbcore.example, "random", n, p=p, neighbours=2)


def riboflavin() -> pd.DataFrame:
    return pd.read_csv(SHARED / "data" / "expression" / "riboflavin.csv.gz", index_col=0)


CASES = [
    Case("Edge stability, 100 resamples of 100 × 1,000", network(100, 1000), edge_stability),
    Case(
        "Gene stability of ExcCD, 100 resamples of riboflavin, 71 × 4,089",
        riboflavin,
        partial(gene_stability, target="q_RIBFLV", method="exccd"),
    ),
    Case("α path, 11 PC runs on 100 × 1,000", network(100, 1000), alpha_path),
    Case(
        "Influence, 100 resamples of riboflavin, 71 × 4,089",
        riboflavin,
        partial(influence, target="q_RIBFLV"),
        remark=lambda _, ours, __: f"{len(ours.candidates)} stable candidates",
    ),
    Case(
        "Batch, HITON-MB for every gene of 100 × 1,000", network(100, 1000), partial(batch, method="hiton-mb")
    ),
    Case("Compare, the page's default on Alarm", partial(mbcore.example, "alarm", 10_000), compare),
    Case(
        "Cross-validation, the page's default on riboflavin, 71 × 4,089",
        riboflavin,
        partial(cross_validate, target="q_RIBFLV"),
    ),
]
