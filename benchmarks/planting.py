"""Known answers planted in real expression tables, which keep their own hidden factors."""

import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import mbcore
from benchmarks.harness import SHARED

TUNING = [f"table_s1/{name}" for name in ("golub", "singh", "gravier", "gordon")]
TUNING += ["grn/ecoli_precise_278", "grn/ecoli_m3d_524"]
HELD_OUT = [
    f"table_s1/{name}" for name in ("chiaretti", "chowdary", "christensen", "nakayama", "shipp", "su")
]
HELD_OUT += [f"survival/{name}" for name in ("chop", "dbcd", "gse3143", "gse4335")] + ["grn/yeast_gasch_173"]
KINDS = ("causes", "effects", "causes, hidden", "effects, hidden", "hidden only")
OUTCOMES = ["class", "time", "event"]
TARGET = "planted"
MODULE = 0.02  # of the genes that are kept out


class Planted(NamedTuple):
    frame: pd.DataFrame
    truth: list[str]


@cache
def cohort(name: str) -> pd.DataFrame:
    """A set's prepared genes, with its outcomes. Reading is slow, so it is kept in the temporary folder."""
    kept = Path(tempfile.gettempdir(), "mbcore-benchmarks", f"{Path(name).name}.npz")
    source = SHARED / "data" / "expression" / f"{name}.csv.gz"
    if not kept.exists():
        given = pd.read_csv(source, index_col=0, low_memory=False)
        data = mbcore.prepare(given.drop(columns=OUTCOMES, errors="ignore"))
        genes = data.frame[data.genes].select_dtypes("number")
        outcomes = {
            each: pd.factorize(given[each])[0] if each == "class" else given[each].to_numpy()
            for each in OUTCOMES
            if each in given
        }
        kept.parent.mkdir(exist_ok=True)
        np.savez(kept, values=genes.fillna(genes.median()), names=genes.columns.to_numpy(str), **outcomes)
    with np.load(kept) as saved:
        genes = pd.DataFrame(saved["values"], columns=saved["names"])
        outcomes = pd.DataFrame({each: saved[each] for each in OUTCOMES if each in saved})
    return pd.concat([genes.loc[:, genes.std() > 0], outcomes], axis=1)


def standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean(axis=0)) / values.std(axis=0)


def plant(name: str, kind: str, seed: int, panel: int | None = None) -> Planted:
    """Half of the genes, and a target tied to 2 to 5 of them, to a module of the other half, or to both.

    A `panel` shows only so many genes.
    """
    genes = cohort(name).drop(columns=OUTCOMES, errors="ignore")
    random, samples = np.random.default_rng([seed, KINDS.index(kind), len(genes)]), len(genes)
    shown, kept_out = np.array_split(random.permutation(genes.shape[1]), 2)
    shown = shown[:panel]
    hidden = _module(genes.to_numpy()[:, kept_out], random)
    values, noise = standard(genes.to_numpy()[:, shown]), random.standard_normal(samples)
    chosen = random.choice(len(shown), 0 if kind == "hidden only" else random.integers(2, 6), replace=False)
    if kind == "hidden only":
        target = hidden + 0.7 * noise
    elif kind.startswith("causes"):
        target = standard(values[:, chosen].sum(axis=1)) + 0.55 * noise
        if kind.endswith("hidden"):
            target += 0.7 * hidden
    else:
        target = (hidden + noise if kind.endswith("hidden") else noise) > 0
        values[:, chosen] += 10 / np.sqrt(samples) * target[:, None]
    frame = pd.DataFrame(values, columns=genes.columns[shown])
    return Planted(frame.assign(**{TARGET: target}), frame.columns[chosen].tolist())


def _module(values: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The mean of the genes closest to one of the most variable tenth."""
    centre = random.choice(np.argsort(-values.std(axis=0))[: values.shape[1] // 10])
    values = standard(values)
    closest = np.argsort(-values[:, centre] @ values)[: round(MODULE * values.shape[1])]
    return standard(values[:, closest].mean(axis=1))
