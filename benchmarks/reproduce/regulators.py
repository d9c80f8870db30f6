"""Strobl and Visweswaran's Figure 4: where each regulator's known targets fall in the rankings."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

import mbcore
from benchmarks.reproduce.publishing import DATA, Setup, draw, p_value, publish
from mbcore.core.progress import Progress
from mbcore.data.dataset import Dataset
from mbcore.evaluation.selection import Selector, label
from mbcore.evaluation.summaries import intervals, paired_p
from mbcore.figures.experiments import curves

SIZES = (25, 50, 100, 200, 300, 400, 500)
MOST_REGULATORS = 60


def by_support(data: Dataset, target: str) -> list[str]:
    """`auto`'s members and near misses by support. The other genes follow by correlation."""
    found = mbcore.blanket(data, target)
    supported = pd.concat([found.table, found.near_misses]).sort_values(
        "support", ascending=False, kind="stable"
    )
    return list(
        dict.fromkeys([*supported["gene"], *Selector("correlation", {})(data, target, None, Progress())])
    )


FAST = {name: name for name in ("exccd", "excd", "incd", "correlation")}
SLOW = {"trees": "trees", "auto": by_support}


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
    panels, ranks, recalls, tests = {}, {}, {}, {}
    for study in STUDIES:
        data, known = study.load()
        samples = len(data.frame)
        sizes = [size for size in SIZES if size < 0.9 * samples]
        options = {"repeats": setup.repeats or 1}
        known = {mbcore.Quantity(target): genes for target, genes in known.items()}
        runs = pd.concat(
            [
                setup.compare(data, known, FAST, sizes, **options).table,
                setup.compare(data, known, FAST | SLOW, [samples], **options).table,
            ]
        )
        panels[study.title] = curves(
            intervals(runs, ["method", "samples"], "mean_rank"), FAST | SLOW, (1, None)
        )
        whole = runs[runs["samples"] == samples]
        row = f"{study.title}, {samples} × {len(data.genes):,}, {len(known)} regulators"
        ranks[row] = dict(_marked(whole, "mean_rank"))
        recalls[row] = dict(_marked(whole, "recall"))
        wide = runs.pivot_table("mean_rank", ["samples", "target"], "method")
        for size in (sizes[0], sizes[2] if len(sizes) > 2 else sizes[1], samples):
            gaps = {other: (wide["exccd"] - wide[other]).loc[size] for other in ("excd", "incd")}
            tests[study.title, size] = {
                heading: cell
                for other, gap in gaps.items()
                for heading, cell in {
                    f"ExcCD − {label(other)}": f"{gap.mean():+.1f}",
                    f"p against {label(other)}": p_value(paired_p(gap, "t")),
                }.items()
            }
    publish("regulators-rank", pd.DataFrame(ranks).T.rename_axis("Data"))
    publish("regulators-recall", pd.DataFrame(recalls).T.rename_axis("Data"))
    publish("regulators-tests", pd.DataFrame(tests).T.rename_axis(["Data", "n"]))
    axis = {"title": "Samples", "type": "log", "tickvals": (25, 50, 100, 200, 500)}
    draw("regulators", panels, axis, {"title": "Mean rank"})


def _marked(runs: pd.DataFrame, measure: str) -> Iterator[tuple[str, str]]:
    """Each method's mean, starred if it differs from plain correlation's by a paired t-test at 0.05."""
    wide = runs.pivot_table(measure, "target", "method", sort=False)
    for method in wide:
        star = "\\*" * (paired_p(wide[method] - wide["correlation"], "t") < 0.05)
        yield label(method), f"{wide[method].mean():,.1f}{star}"
