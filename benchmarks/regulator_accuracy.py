"""`regulators` beside correlation and GENIE3's method: python -m benchmarks.regulator_accuracy

Average precision is over the pairs of a known regulator and a gene with some known regulator. GENIE3's method
is scikit-learn's random forest for each gene. It is slow, so it has fewer trees than its authors' 1,000, runs
on a sample of the genes, is compared on that sample, and has its time scaled to all of them.
"""

import time

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import average_precision_score

import mbcore
from benchmarks.harness import remembered
from benchmarks.reproduce.regulators import STUDIES, Study

TREES, SAMPLED = 200, 100


@remembered
def forests(frame: pd.DataFrame, among: list[str], targets: list[str]) -> tuple[pd.Series, float]:
    """Importances by (regulator, target), and the seconds that every gene would take."""
    frame, began, columns = frame / frame.std(), time.process_time(), {}
    for target in targets:
        others = [gene for gene in among if gene != target]
        forest = RandomForestRegressor(TREES, max_features="sqrt", random_state=0)
        columns[target] = pd.Series(forest.fit(frame[others], frame[target]).feature_importances_, others)
    return pd.DataFrame(columns).stack(), (time.process_time() - began) * frame.shape[1] / len(targets)


def row(study: Study, listed: bool) -> dict[str, float]:
    frame, pairs = study.read()
    among, targets = sorted(set(pairs["regulator"]) if listed else frame), sorted(set(pairs["gene"]))
    began = time.process_time()
    table = mbcore.regulators(frame, among).table
    seconds = time.process_time() - began
    table = table[table["target"].isin(targets)].set_index(["regulator", "target"])
    sample = sorted(np.random.default_rng(0).permutation(targets)[:SAMPLED].tolist())
    importances, their_seconds = forests(frame, among, sample)
    table = table.assign(true=table.index.isin(pd.MultiIndex.from_frame(pairs)), forest=importances)
    some = table.dropna()
    return {
        "correlation": average_precision_score(table["true"], table["correlation"].abs()),
        "regulators": average_precision_score(table["true"], table["score"]),
        "regulators, sample": average_precision_score(some["true"], some["score"]),
        "GENIE3, sample": average_precision_score(some["true"], some["forest"]),
        "seconds": seconds,
        "times faster": their_seconds / seconds,
    }


if __name__ == "__main__":
    mbcore.regulators(mbcore.example("ecoli70"), ["lacA"])  # so that importing is not timed
    rows = {study.title: row(study, listed=True) for study in STUDIES if study.title != "Sachs"}
    rows |= {f"{each.title}, no list": row(each, listed=False) for each in STUDIES if "DREAM" in each.title}
    print(pd.DataFrame(rows).T.round(4).to_string())
