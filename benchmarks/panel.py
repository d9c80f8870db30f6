"""The panel against glmnet's lasso, on the same held-out folds of real tumour cohorts.

    python -m benchmarks.panel [SET ...]

Needs the public data sets, and R with glmnet. The panel's constants were chosen on the TUNING sets only.
"""

import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import mbcore
from benchmarks.harness import SHARED
from mbcore.data.encoding import encode
from mbcore.data.targets.survival import FollowUp
from mbcore.prediction import Panel
from mbcore.prediction.scores import concordance_score

TUNING = ["alon", "golub", "gravier", "pomeroy", "west", "chop"]
HELD_OUT = ["chowdary", "gordon", "shipp", "singh", "subramanian", "dbcd", "gse3143", "gse4335"]
SURVIVAL = {"chop", "dbcd", "gse3143", "gse4335"}
SEEDS = range(3)


def cohort(name: str) -> tuple[mbcore.Dataset, mbcore.Classes | mbcore.Survival]:
    folder = SHARED / "data/expression" / ("survival" if name in SURVIVAL else "table_s1")
    target = mbcore.Survival("time", "event") if name in SURVIVAL else mbcore.Classes("class")
    return mbcore.prepare(mbcore.read(folder / f"{name}.csv.gz"), target), target


def lasso(data: mbcore.Dataset, found: Panel) -> tuple[float, float]:
    """Its held-out score and its mean number of genes, with the panel's values, folds and measure."""
    samples, variables = found.predictions, encode(data, found.outcome)
    if found.classes:
        order = FollowUp(np.zeros(len(samples)), (samples["observed"] == found.classes[1]).to_numpy())
        outcome = pd.DataFrame({"class": order.event.astype(int)})
    else:
        order = FollowUp(samples["time"].to_numpy(), samples["event"].to_numpy())
        outcome = pd.DataFrame({"time": order.time, "event": order.event.astype(int)})
    with TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("values", "outcome", "scores")]
        np.delete(variables.values, variables.target_row, axis=0).T.tofile(files[0])
        outcome.assign(fold=samples["fold"]).to_csv(files[1], index=False)
        subprocess.run(["Rscript", Path(__file__).with_name("lasso.R"), *files], check=True)
        scores = pd.read_csv(files[2])
    risks, folds = scores["score"].to_numpy()[None], samples["fold"].to_numpy()
    return concordance_score(risks, [order], folds, np.arange(len(folds))).value, scores["genes"].mean()


def compare(name: str) -> pd.Series:
    data, target = cohort(name)
    rows = []
    for seed in SEEDS:
        found = mbcore.panel(data, target, seed=seed)
        genes = found.predictions["genes"].mean()
        rows.append((found.score, found.top_correlated, genes, *lasso(data, found)))
    return pd.DataFrame(rows, columns=["panel", "top correlated", "genes", "lasso", "lasso's genes"]).mean()


def seconds() -> float:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.standard_normal((200, 20_000))).add_prefix("g")
    frame["class"] = frame.iloc[:, :5].sum(axis=1) + random.standard_normal(200) > 0
    mbcore.panel(frame.iloc[:, -50:], "class")  # loads the compiled code
    start = time.process_time()
    mbcore.panel(frame, "class")
    return time.process_time() - start


def shuffled(name: str, runs: int = 50) -> str:
    data, target = cohort(name)
    columns, results = list(target.columns), []
    for seed in range(runs):
        mixed = data.frame[columns].sample(frac=1, random_state=seed).set_axis(data.frame.index)
        results.append(mbcore.panel(replace(data, frame=data.frame.assign(**mixed)), target))
    mean, claims = np.mean([each.score for each in results]), sum(each.beats_chance for each in results)
    return f"{name}, shuffled: {mean:.3f} on average; {claims} of {runs} intervals lie above chance"


def main(names: list[str]) -> None:
    print(f"200 × 20,000: {seconds():.1f} s of processor time")
    for group in [names] if names else [HELD_OUT, TUNING]:
        table = pd.DataFrame({name: compare(name) for name in group}).T
        table.loc["mean"] = table.mean()
        print(table.round(3).to_string(), flush=True)
    print(shuffled("alon"), shuffled("gse3143"), sep="\n")
    first, target = cohort("gse3143")
    tested = mbcore.panel(first, target).validate(cohort("gse4335")[0])
    print(f"gse3143 to gse4335: {tested.score:.2f} ({tested.low:.2f} to {tested.high:.2f})", *tested.notes)


if __name__ == "__main__":
    main(sys.argv[1:])
