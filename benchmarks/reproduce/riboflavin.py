"""The talk's application: stable candidates for riboflavin production, beside PC-simple's and a lasso's."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import ElasticNetCV, LassoCV
from sklearn.model_selection import KFold

import mbcore
from benchmarks.reproduce.publishing import DATA, Setup, publish
from mbcore.core.progress import Progress
from mbcore.evaluation import influence
from mbcore.evaluation.stable_effects import STABLE

TARGET = "q_RIBFLV"
SHUFFLES = 5


def riboflavin(setup: Setup) -> None:
    frame = pd.read_csv(DATA / "expression" / "riboflavin.csv.gz", index_col=0)
    found = influence(frame, TARGET, executor=setup.scheduler, progress=setup.progress)
    genes = frame.drop(columns=TARGET)
    standard, folds = (genes - genes.mean()) / genes.std(), KFold(10, shuffle=True, random_state=0)
    others = {
        f"PC-simple at {alpha}": mbcore.blanket(frame, TARGET, "pc-simple", alpha=alpha).members
        for alpha in (0.01, 0.05)
    }
    for name, model in {"Lasso": LassoCV, "Elastic net": ElasticNetCV}.items():
        weights = model(cv=folds, eps=0.01, max_iter=10_000).fit(standard, frame[TARGET]).coef_
        others[name] = genes.columns[weights != 0].tolist()

    top = found.table.head(max(10, len(found.candidates))).set_index("gene").rename_axis("Gene")
    table = top[["stability", "low", "high"]].map("{:.2f}".format).rename(columns=str.capitalize)
    for name, chosen in others.items():
        table[f"{name} ({len(chosen)} genes)"] = np.where(top.index.isin(chosen), "yes", "")
    publish("riboflavin", table, "stability.md")
    print("Candidates:", found.candidates, others)

    tasks = range(setup.repeats or SHUFFLES)
    columns = ["Shuffle", "Highest stability", f"Genes at {STABLE} or more"]
    publish(
        "riboflavin-shuffled",
        setup.rows("riboflavin", partial(_shuffled, frame), tasks, columns).set_index("Shuffle"),
        "stability.md",
    )


def _shuffled(frame: pd.DataFrame, seed: int, progress: Progress) -> list[list[float]]:
    noise = np.random.default_rng(seed).permutation(frame[TARGET])
    found = influence(frame.assign(**{TARGET: noise}), TARGET, progress=progress)
    return [[seed + 1, float(found.table["stability"].max()), len(found.candidates)]]
