"""How true the default blanket is on real tissue.

python -m benchmarks.tissue planted [--tuning] [--peers] [--panel GENES] [--draws D] [--seed S]
python -m benchmarks.tissue halves|rare|prediction [--tuning]
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import mbcore
from benchmarks.planting import HELD_OUT, KINDS, OUTCOMES, TARGET, TUNING, Planted, cohort, plant, standard
from mbcore.blankets.result import SURE

SMALL_SETS = ("alon", "khan", "pomeroy", "sorlie", "subramanian", "west")
COHORTS = sorted({*TUNING, *HELD_OUT} | {f"table_s1/{name}" for name in SMALL_SETS})
RARE_CASES, RARE_SHAPE = 8, (1100, 2000)
_TOTALS = {"accuracy": "mean", "sure": "sum", "sure and true": "sum", "none sure": "mean"}
# SuSiE names the best gene of each credible set; the lasso, its genes at the one-standard-error penalty.
_PEERS = """
given <- commandArgs(TRUE)
table <- matrix(readBin(given[1], "double", file.size(given[1]) / 8), as.integer(given[2]), byrow = TRUE)
x <- table[, -ncol(table)]; y <- table[, ncol(table)]
set.seed(0)
fit <- suppressWarnings(susieR::susie(x, y, L = 10))
cat(unlist(lapply(fit$sets$cs, function(set) set[which.max(fit$pip[set])])), "\\n")
cat(which(fit$pip >= 0.8), "\\n")
cat(which(coef(glmnet::cv.glmnet(x, y, nfolds = 5, nlambda = 40))[-1] != 0), "\\n")
"""


def peers(planted: Planted) -> list[list[str]]:
    """SuSiE's genes, its sure genes, and the lasso's genes."""
    with tempfile.TemporaryDirectory() as folder:
        table, script = Path(folder, "table"), Path(folder, "program.R")
        planted.frame.to_numpy(float).tofile(table)
        script.write_text(_PEERS, encoding="utf-8")
        command = [os.environ.get("RSCRIPT", "Rscript"), str(script), str(table), str(len(planted.frame))]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return [[planted.frame.columns[int(place) - 1] for place in line.split()] for line in lines]


def scores(genes: list[str], sure: list[str], truth: list[str]) -> dict[str, float]:
    return {
        "accuracy": mbcore.accuracy(genes, truth) if truth else np.nan,
        "sure": len(sure),
        "sure and true": len(set(sure) & set(truth)),
        "none sure": not sure,
    }


def planted_truths(sets: list[str], seeds: range, with_peers: bool, panel: int | None) -> None:
    runs = []
    for name in sets:
        for kind in KINDS:
            for seed in seeds:
                planted = plant(name, kind, seed, panel)
                found = mbcore.blanket(planted.frame, TARGET)
                table, case = found.table, {"set": Path(name).name, "kind": kind}
                if kind.startswith("effects"):  # a planted effect's own partners are unknown
                    table = table[table["role"] != "spouse"]
                sure = table["gene"][table["support"] >= SURE].tolist()
                own = scores(table["gene"].tolist(), sure, planted.truth)
                groups = found.groups[(found.groups["support"] >= SURE) & ~found.groups["group"].isin(sure)]
                holds = groups["gene"].isin(planted.truth).groupby(groups["group"]).any()
                claims = table[table["role"].isin(["parent", "child"])]
                is_right = claims["role"] == ("parent" if kind.startswith("causes") else "child")
                own |= {
                    "directions": len(claims),
                    "right": (is_right & claims["gene"].isin(planted.truth)).sum(),
                    "programme": len(found.programmes) > 0,
                    "groups": len(holds),
                    "true groups": holds.sum(),
                }
                runs.append({"method": "auto", **case, **own})
                if with_peers:
                    susie, sure, lasso = peers(planted)
                    runs.append({"method": "SuSiE", **case, **scores(susie, sure, planted.truth)})
                    runs.append({"method": "lasso", **case, **scores(lasso, [], planted.truth)})
    results = pd.DataFrame(runs).astype({"programme": float})
    print(
        results.pivot_table("accuracy", ["method", "set"], "kind", sort=False).round(0).to_string(),
        end="\n\n",
    )
    print(
        results.groupby(["method", "kind"])
        .agg(
            _TOTALS
            | {"programme": "mean"}
            | dict.fromkeys(["groups", "true groups", "directions", "right"], "sum")
        )
        .round(2)
        .to_string()
    )


def questions(name: str, random: np.random.Generator) -> list[tuple[str, pd.DataFrame, object]]:
    """A cohort's own outcome, if it has one, and two of its most variable genes."""
    table = cohort(name)
    genes = table.drop(columns=OUTCOMES, errors="ignore")
    variable = genes.std().nlargest(genes.shape[1] // 10).index
    asked: list = [("gene", genes, gene) for gene in random.choice(variable, 2, replace=False)]
    if "class" in table:
        asked.append(("outcome", table.astype({"class": "category"}), "class"))
    if "time" in table:
        asked.append(("outcome", table, mbcore.Survival("time", "event")))
    return asked


def halves(sets: list[str], seeds: range) -> None:
    """How many sure members of one half of the samples the other half names at all."""
    runs = []
    for name in sets:
        for seed in seeds:
            random = np.random.default_rng([seed, len(cohort(name))])
            for kind, table, target in questions(name, random):
                parts = np.array_split(random.permutation(len(table)), 2)
                first, second = (mbcore.blanket(table.iloc[rows], target) for rows in parts)
                for one, other in (first, second), (second, first):
                    sure = set(one.table["gene"][one.table["support"] >= SURE])
                    named = {*other.members, *other.groups["gene"], *other.near_misses["gene"]}
                    counts = {
                        "sure": len(sure),
                        "named again": len(sure & named),
                        "members again": len(sure & {*other.members}),
                    }
                    counts |= {
                        "programme": bool(len(one.programmes)),
                        "again": bool(len(one.programmes) and len(other.programmes)),
                    }
                    runs.append({"target": kind, "set": Path(name).name, "halves": 1, **counts})
    results = pd.DataFrame(runs).set_index(["target", "set"]).astype(int)
    print(results.groupby(["target", "set"]).sum().to_string(), results.groupby("target").sum(), sep="\n\n")


def rare(sets: list[str], seeds: range) -> None:
    """A few cases, in which three genes are shifted. Tall tables are stitched from blocks of real ones."""
    runs = []
    for seed in seeds:
        random, (samples, genes) = np.random.default_rng(seed), RARE_SHAPE
        tables = [cohort(name).drop(columns=OUTCOMES, errors="ignore").to_numpy() for name in sets]
        blocks = [
            standard(each[:, random.choice(each.shape[1], genes, replace=False)])
            for each in tables
            if each.shape[1] >= genes
        ]
        backgrounds = {
            "tissue": np.vstack(blocks)[:samples],
            "independent": random.standard_normal(RARE_SHAPE),
        }
        for background, values in backgrounds.items():
            for shift in (0, 2, 4):
                is_case = random.permutation(len(values)) < RARE_CASES
                frame = pd.DataFrame(values).add_prefix("g")
                truth = frame.columns[: 3 if shift else 0].tolist()
                frame.loc[is_case, truth] += shift
                table = mbcore.blanket(frame.assign(**{TARGET: is_case}), TARGET).table
                sure = table["gene"][table["support"] >= SURE].tolist()
                runs.append(
                    {"genes": background, "shift": shift, **scores(table["gene"].tolist(), sure, truth)}
                )
    print(pd.DataFrame(runs).groupby(["genes", "shift"]).agg(_TOTALS).round(2))


def prediction(sets: list[str]) -> None:
    """Five-fold accuracy of a support vector machine, on genes chosen within each training set."""
    runs = []
    for name in sets:
        if "class" not in (table := cohort(name)):
            continue
        for fitted, held_out in KFold(5, shuffle=True, random_state=0).split(table):
            train, test = table.iloc[fitted], table.iloc[held_out]
            found = mbcore.blanket(train.astype({"class": "category"}), "class")
            run = {"set": Path(name).name}
            for answer, genes in {"members": found.members, "with programmes": found.genes}.items():
                guess = train["class"].mode()[0]
                if genes:
                    guess = (
                        make_pipeline(StandardScaler(), SVC())
                        .fit(train[genes], train["class"])
                        .predict(test[genes])
                    )
                run[answer] = 100 * np.mean(guess == test["class"])
            runs.append(run)
    by_set = pd.DataFrame(runs).groupby("set").mean()
    print(by_set.round(1), by_set.mean().round(1).to_string(), sep="\n\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["planted", "halves", "rare", "prediction"])
    parser.add_argument("--tuning", action="store_true", help="use the sets that auto was tuned on")
    parser.add_argument("--peers", action="store_true", help="also run SuSiE and the lasso, in R")
    parser.add_argument("--panel", type=int, help="show the methods only so many genes")
    parser.add_argument("--draws", type=int, default=4, help="of each kind, in each set")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    sets, seeds = TUNING if options.tuning else HELD_OUT, range(options.seed, options.seed + options.draws)
    if options.what == "planted":
        planted_truths(sets, seeds, options.peers, options.panel)
    elif options.what == "halves":
        halves(sets, seeds)
    elif options.what == "rare":
        rare(sets, seeds)
    else:
        prediction(COHORTS)


if __name__ == "__main__":
    main()
