"""Survival on real tables: planted genes, a gene that drives the censoring, and shuffled follow-up.

python -m benchmarks.survival
"""

from dataclasses import replace

import numpy as np
import pandas as pd

import mbcore
from benchmarks.harness import SHARED

COHORTS = "chop", "dbcd"  # those with enough samples
SAMPLES, PLANTED, DRAWS, SHUFFLES = 240, 3, 15, 40


def planted(genes: pd.DataFrame, seed: int, effect: float) -> dict[str, float]:
    """Three genes have this log hazard ratio per standard deviation, and a fourth ends follow-up early."""
    random = np.random.default_rng(seed)
    frame = genes.iloc[random.permutation(len(genes))[:SAMPLES]]
    *causes, censor = chosen = random.choice(genes.columns, PLANTED + 1, replace=False).tolist()
    scores = (frame[chosen] - frame[chosen].mean()) / frame[chosen].std()
    death = random.exponential(size=SAMPLES) / np.exp(effect * scores[causes].sum(axis=1))
    leaving = random.exponential(size=SAMPLES) / np.exp(scores[censor])
    uncensored = mbcore.blanket(frame.assign(y=np.log(death)), "y").members
    frame = frame.assign(time=np.minimum(death, leaving), event=death < leaving)
    members = mbcore.blanket(frame, "time").members
    figures = {"censored": 1 - frame["event"].mean(), "accuracy": mbcore.accuracy(members, causes)}
    figures["accuracy on the log of the uncensored time"] = mbcore.accuracy(uncensored, causes)
    figures |= {"members": len(members), "censor a member": censor in members}
    for method in ("exccd", "excd", "incd"):
        figures[f"censor in {method}'s top 10"] = censor in set(
            mbcore.rank(frame, "time", method).table["gene"][:10]
        )
    return figures


def false_alarms(data: mbcore.Dataset, target: mbcore.Survival) -> int:
    """In how many shuffles of the follow-up anything is discovered."""
    alarms = 0
    for seed in range(SHUFFLES):
        order = np.random.default_rng(seed).permutation(len(data.frame))
        moved = {name: data.frame[name].to_numpy()[order] for name in target.columns}
        alarms += bool(mbcore.differential(replace(data, frame=data.frame.assign(**moved)), target).genes())
    return alarms


def main() -> None:
    for name in COHORTS:
        data = mbcore.prepare(mbcore.read(SHARED / f"data/expression/survival/{name}.csv.gz"))
        runs = {
            title: pd.DataFrame(planted(data.frame[data.genes], seed, effect) for seed in range(DRAWS)).mean()
            for title, effect in {"hazard ratio 2": np.log(2), "no effect": 0}.items()
        }
        print(name, pd.DataFrame(runs).round(2), sep="\n")
    uploads = SHARED / "data/uploads"
    kidney = mbcore.read(uploads / "miRNA_HiSeq_gene.gz", samples=uploads / "KIRC_clinicalMatrix.gz")
    alarms = false_alarms(mbcore.prepare(kidney), mbcore.Survival("OS.time", "OS"))
    print(f"TCGA kidney miRNAs: discoveries in {alarms} of {SHUFFLES} shuffles")


if __name__ == "__main__":
    main()
