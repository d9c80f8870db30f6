"""One small result of every kind. A new kind adds a line to ANALYSES."""

from functools import cache

import numpy as np
import pandas as pd

import mbcore
from mbcore import Contrast, Ordered, Survival

SETS = {"lac": ["lacA", "lacY", "lacZ"], "other": ["aceB", "icdA", "ygcE", "lacA"]}
ANALYSES = {
    "rank": lambda data: mbcore.rank(data, Contrast("stage", "III", against="I"), epsilon=0.01),
    "blanket": lambda data: mbcore.blanket(data, "lacZ"),
    "pc": lambda data: mbcore.pc(data, 0.01, required=[("lacA", "lacY")], target="lacZ"),
    "graph": lambda data: mbcore.graph(data, forbidden=[("lacA", "lacY")], target="lacZ"),
    "regulators": lambda data: mbcore.regulators(data, ["lacA", "sucA"]),
    "differential": lambda data: mbcore.differential(data, Survival("time", "event")),
    "enrich": lambda data: mbcore.enrich(["lacA", "lacY", "lacZ"], data, SETS),
    "influence": lambda data: mbcore.influence(data, "lacZ", resamples=3),
    "gene_stability": lambda data: mbcore.gene_stability(
        data, Ordered("stage", ["I", "II", "III"]), "incd", size=3, resamples=3
    ),
    "edge_stability": lambda data: mbcore.edge_stability(data, alpha=0.01, resamples=3),
    "compare": lambda data: mbcore.compare(data, ["lacZ"], ["iamb", "incd"], [40], repeats=2),
    "cross_validate": lambda data: mbcore.cross_validate(data, "lacZ", ["iamb"], folds=2),
    "panel": lambda data: mbcore.panel(data, "stage", size=3),
    "validate": lambda data: ANALYSES["panel"](data).validate(data),
    "batch": lambda data: mbcore.batch(data, ["lacZ", mbcore.Classes("stage")], "iamb"),
}


def write_study(folder):
    """Files with a known graph, a batch, classes, a follow-up time and a gap."""
    example, random = mbcore.example("ecoli70", n=60), np.random.default_rng(0)
    genes = example.frame.rename(index="s{}".format).round(3)
    sheet = pd.DataFrame(
        {
            "batch": ["a", "b"] * 30,
            "stage": pd.qcut(genes["lacY"], 3, ["I", "II", "III"]),
            "time": random.exponential(20, 60).round(1) + 1,
            "event": random.integers(0, 2, 60),
        }
    )
    genes.iloc[0, 0] = np.nan
    genes.T.to_csv(folder / "genes.csv", index_label="gene")
    sheet.to_csv(folder / "samples.csv", index_label="sample")
    pd.DataFrame(example.truth.edges, columns=["source", "target"]).to_csv(folder / "truth.csv", index=False)


@cache
def study_in(folder):
    write_study(folder)
    data = mbcore.read(folder / "genes.csv", folder / "samples.csv", truth=folder / "truth.csv")
    return mbcore.prepare(data, adjust=["batch"])
