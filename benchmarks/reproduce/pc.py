"""Kalisch's two simulations: the best α, and consistency as the graph outgrows the sample."""

from itertools import product
from math import sqrt

import pandas as pd
import plotly.graph_objects as go

import mbcore
from benchmarks.reproduce.publishing import Setup, draw, publish
from mbcore.core.progress import Progress
from mbcore.data.examples import simulate
from mbcore.data.networks import random_dag
from mbcore.evaluation import alpha_path, compare_graphs
from mbcore.evaluation.summaries import intervals
from mbcore.figures.theme import PALETTE

ALPHAS = (0.00005, 0.0001, 0.0005, 0.001, 0.005, 0.01, 0.05, 0.1)
GENES, SAMPLES, NEIGHBOURS = (7, 15, 40, 70, 100), (30, 100, 300, 1000, 3000), (2, 5)
GROWTH = [(3 ** (step + 1), 50 * step) for step in range(1, 7)]  # p, n
GROWTH_ALPHA = 0.05
REPEATS = 10


def alpha(setup: Setup) -> None:
    tasks = list(product(range(setup.repeats or REPEATS), GENES, SAMPLES, NEIGHBOURS))
    runs = setup.rows("alpha", _path, tasks, ["repeat", "p", "n", "E[N]", "alpha", "shd"])
    overall = runs.groupby(["alpha", "repeat"], as_index=False)["shd"].mean()
    overall["excess"] = overall["shd"] - overall["repeat"].map(overall.groupby("repeat")["shd"].min())
    cells = runs.pivot_table("shd", ["p", "n", "E[N]"], "alpha")
    table = pd.DataFrame(
        {
            "Mean SHD": overall.groupby("alpha")["shd"].mean().map("{:.1f}".format),
            "Repeats where it is best": (overall["excess"] == 0).groupby(overall["alpha"]).sum(),
            "Settings where it is best": cells.idxmin(axis=1).value_counts().reindex(ALPHAS, fill_value=0),
        }
    )
    publish("alpha", table.rename(_decimal).rename_axis("α"))
    best = cells.groupby(["p", "E[N]"]).mean().idxmin(axis=1).map(_decimal).unstack(0)
    publish("alpha-by-p", best.rename(columns="p = {}".format))
    panels = {
        f"E[N] = {neighbours}": [
            go.Scatter(x=ALPHAS, y=shd / shd.min(), name=f"n = {n:,}", line_color=colour)
            for (n, shd), colour in zip(part.groupby("n").mean().iterrows(), PALETTE, strict=False)
        ]
        for neighbours, part in cells.groupby("E[N]")
    }
    draw("pc-alpha", panels, {"title": "α", "type": "log", "dtick": 1}, {"title": "SHD over its minimum"})


def growth(setup: Setup) -> None:
    repeats = range(setup.repeats or REPEATS)
    tasks = [(repeat, p, n, density) for repeat in repeats for p, n in GROWTH for density in (1, 0.2)]
    runs = setup.rows("growth", _rates, tasks, ["p", "n", "density", "TPR", "FPR"])
    columns = {}
    for (density, name), (rate, digits) in product(
        {1: "√n", 0.2: "0.2 √n"}.items(), {"TPR": 3, "FPR": 4}.items()
    ):
        means = intervals(runs[runs["density"] == density], ["p", "n"], rate)
        columns[f"{rate}, E[N] = {name}"] = {
            (row.p, row.n): f"{row.mean:.{digits}f} ± {row.high - row.mean:.{digits}f}"
            for row in means.itertuples()
        }
    publish("growth", pd.DataFrame(columns).rename_axis(["p", "n"]))


def _path(task: tuple[int, int, int, int], progress: Progress) -> list[list[float]]:
    repeat, p, n, neighbours = task
    seed = 100_000 * repeat + n
    path = alpha_path(simulate(random_dag(p, neighbours, seed), n, seed), ALPHAS, progress=progress)
    return [[*task, row.alpha, row.shd] for row in path.itertuples()]


def _rates(task: tuple[int, int, int, float], progress: Progress) -> list[list[float]]:
    repeat, p, n, density = task
    data = simulate(random_dag(p, density * sqrt(n), repeat), n, repeat)
    score = compare_graphs(mbcore.pc(data, GROWTH_ALPHA, progress=progress).edges, data.truth)
    return [[p, n, density, score.tpr, score.fpr]]


def _decimal(value: float) -> str:
    return f"{value:.5f}".rstrip("0")
