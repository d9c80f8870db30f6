"""Strobl and Visweswaran's Figure 4: where each regulator's known targets fall in the rankings."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

import mbcore
from benchmarks.reproduce.publishing import DATA, Setup, draw, p_value, publish
from mbcore.data.dataset import Dataset
from mbcore.evaluation.selection import label
from mbcore.evaluation.summaries import intervals, paired_p
from mbcore.figures.experiments import curves

SIZES = (25, 100)  # and then all the samples
MOST_REGULATORS = 60
METHODS = {name: name for name in ("exccd", "excd", "incd", "correlation")}


@dataclass(frozen=True)
class Study:
    title: str
    values: str
    edges: str
    logged: bool = True

    def read(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The values as given, and the known pairs (regulator, gene) among them."""
        frame = pd.read_csv(DATA / "expression" / f"{self.values}.csv.gz").drop(
            columns="sample", errors="ignore"
        )
        frame = frame if self.logged else np.log(frame)
        edges = pd.read_csv(DATA / "expression" / f"{self.edges}.csv", keep_default_na=False)
        if "evidence" in edges:  # as the paper does
            edges = edges[edges["evidence"] == "Strong"]
        pairs = edges.iloc[:, :2].set_axis(["regulator", "gene"], axis=1)
        return frame, pairs[pairs.isin(set(frame)).all(axis=1) & (pairs["regulator"] != pairs["gene"])]

    def load(self) -> tuple[Dataset, dict[str, list[str]]]:
        """The values, and each regulator's known targets."""
        frame, pairs = self.read()
        known = pairs.groupby("regulator")["gene"].agg(list)
        known = known.sample(min(len(known), MOST_REGULATORS), random_state=0)
        return Dataset(frame, list(frame), name=self.values.replace("/", "-")), known.to_dict()


STUDIES = (
    Study("E. coli M3D", "grn/ecoli_m3d_524", "grn/ecoli_m3d_524_regulondb"),
    Study("E. coli PRECISE", "grn/ecoli_precise_278", "grn/ecoli_precise_278_trn"),
    Study("Yeast stress", "grn/yeast_gasch_173", "grn/yeast_gasch_173_macisaac"),
    Study("DREAM4 1", "dream4/multifactorial_1", "dream4/multifactorial_1_gold"),
    Study("DREAM4 2", "dream4/multifactorial_2", "dream4/multifactorial_2_gold"),
    Study("Sachs", "sachs_853", "sachs_edges_17", logged=False),
)


def regulators(setup: Setup) -> None:
    panels, ranks, recalls = {}, {}, {}
    for study in STUDIES:
        data, known = study.load()
        samples = len(data.frame)
        sizes = [size for size in SIZES if size < 0.9 * samples]
        known = {mbcore.Quantity(target): genes for target, genes in known.items()}
        runs = setup.compare(data, known, METHODS, [*sizes, samples], repeats=setup.repeats or 1).table
        panels[study.title] = curves(intervals(runs, ["method", "samples"], "mean_rank"), METHODS, (1, None))
        whole = runs[runs["samples"] == samples]
        row = f"{study.title}, {samples} × {len(data.genes):,}, {len(known)} regulators"
        ranks[row] = dict(_marked(whole, "mean_rank"))
        recalls[row] = dict(_marked(whole, "recall"))
        wide = whole.pivot_table("mean_rank", "target", "method")
        for other in ("excd", "incd"):
            ranks[row][f"p, ExcCD against {label(other)}"] = p_value(
                paired_p(wide["exccd"] - wide[other], "t")
            )
    publish("regulators-rank", pd.DataFrame(ranks).T.rename_axis("Data"))
    publish("regulators-recall", pd.DataFrame(recalls).T.rename_axis("Data"))
    axis = {"title": "Samples", "type": "log", "tickvals": (25, 50, 100, 200, 500)}
    draw("regulators", panels, axis, {"title": "Mean rank"})


def _marked(runs: pd.DataFrame, measure: str) -> Iterator[tuple[str, str]]:
    """Each method's mean, starred if it differs from plain correlation's by a paired t-test at 0.05."""
    wide = runs.pivot_table(measure, "target", "method", sort=False)
    for method in wide:
        star = "\\*" * (paired_p(wide[method] - wide["correlation"], "t") < 0.05)
        yield label(method), f"{wide[method].mean():,.1f}{star}"
