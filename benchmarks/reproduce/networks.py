"""Strobl and Visweswaran's Figures 2 and 3, and the same experiment on networks with feedback loops."""

import gzip
import json
from dataclasses import replace
from functools import cache, partial

import networkx as nx
import numpy as np
import pandas as pd

import mbcore
from benchmarks.reproduce.publishing import DATA, Setup, draw, p_value, publish
from mbcore.data.bif import parse_bif
from mbcore.data.dataset import Dataset
from mbcore.evaluation.cross_validation import held_out_scores
from mbcore.evaluation.sampling import pool_of
from mbcore.evaluation.selection import label
from mbcore.evaluation.summaries import intervals, paired_p
from mbcore.figures.experiments import curves

NETWORKS = ("Child", "Insurance", "Alarm", "Pigs", "Link", "Gene")
SIZES = (25, 50, 100, 200, 300, 400, 500)
REPEATS = 20
ALPHA = 0.05
CONDITIONING_SIZES = (2, 3, 4, 5)
RANKERS = ("exccd", "excd", "incd")
AXIS = {"title": "Samples", "type": "log", "tickvals": (25, 50, 100, 200, 500)}


def classic(method: str, data: Dataset, target: str, **options: int) -> set[str]:
    return set(mbcore.blanket(data, target, method, alpha=ALPHA, **options).members)


def at_each_size(method: str, data: Dataset, target: str) -> list[frozenset[str]]:
    """The sizes between are taken to agree when the smallest and the largest do, as they mostly do."""

    @cache
    def at(size: int) -> frozenset[str]:
        return frozenset(classic(method, data, target, max_given=size))

    least, *_, most = CONDITIONING_SIZES
    return [at(least if at(least) == at(most) else size) for size in CONDITIONING_SIZES]


def tuned(method: str, data: Dataset, target: str) -> set[str]:
    """The blanket at the conditioning size whose genes predict best in 5-fold cross-validation."""
    blankets, scores = at_each_size(method, data, target), np.zeros(len(CONDITIONING_SIZES))
    if len(set(blankets)) > 1:
        pool = pool_of(data, target)
        folds = pool.folds(5, seed=0)
        for fold in range(5):
            found = at_each_size(method, pool.take(np.flatnonzero(folds != fold)), target)
            score = {
                genes: held_out_scores(pool, pool.target, sorted(genes), folds == fold).sum()
                for genes in set(found)
            }
            scores += [score[genes] for genes in found]
    return set(blankets[scores.argmax()])


METHODS = {name: name for name in RANKERS} | {
    "iamb": partial(classic, "iamb"),
    "hiton-mb": partial(tuned, "hiton-mb"),
    "mmmb": partial(tuned, "mmmb"),
    "auto": "auto",
}


def paper_network(name: str) -> Dataset:
    """States stay the whole numbers of the files, which the authors' program takes as measurements."""
    folder = DATA / "networks"
    facts = json.loads((folder / "paper_targets.json").read_text(encoding="utf-8"))[name.lower()]
    if name == "Link":  # the paper's samples are not available
        network = parse_bif(gzip.decompress((folder / "link.bif.gz").read_bytes()).decode())
        frame, truth = (
            network.sample(5000).apply(lambda column: column.cat.codes),
            nx.DiGraph(network.graph.edges),
        )
        return Dataset(frame, list(frame), name=name, target=facts["name"], truth=truth)
    files = sorted((folder / "dsl-lab").glob(f"{name}*_s500*"))
    values = np.vstack([np.loadtxt(file, np.int8) for file in files])
    values = np.unique(values, axis=0) if len(files) > 1 else values  # the 500-row files overlap
    names = facts.get("dsl_lab_column_names") or [f"G{number + 1}" for number in range(values.shape[1])]
    arrows = np.loadtxt(next((folder / "dsl-lab").glob(f"{name}*_graph*")))
    truth = nx.from_pandas_adjacency(pd.DataFrame(arrows, names, names), nx.DiGraph)
    return Dataset(pd.DataFrame(values, columns=names), names, name=name, target=facts["name"], truth=truth)


def networks(setup: Setup) -> None:
    repeats = setup.repeats or REPEATS
    results = {
        name: setup.compare(paper_network(name), None, METHODS, SIZES, repeats=repeats, replace=True)
        for name in NETWORKS
    }
    runs = pd.concat({name: result.table for name, result in results.items()}, names=["Network"]).reset_index(
        0
    )
    means = runs.groupby(["samples", "Network", "method"], sort=False)[["accuracy", "mean_rank"]].mean()
    publish("networks-accuracy", _by_size(runs))
    for measure in ("mean_rank", "accuracy"):
        wide = means[measure].unstack(sort=False).dropna(axis=1)
        publish(f"networks-{measure}-tests", _against_exccd(wide, lower_wins=measure == "mean_rank"))
        if measure == "mean_rank":
            table = wide.loc[500].map("{:.1f}".format).rename(columns=label)
            for other in RANKERS[1:]:
                tests = {
                    name: each.paired("exccd", other, measure).iloc[-1] for name, each in results.items()
                }
                table[f"p, ExcCD against {label(other)}"] = pd.DataFrame(tests).loc["p_value"].map(p_value)
            publish("networks-at-500", table)
        panels = {name: curves(each.summary(measure), METHODS, (0, None)) for name, each in results.items()}
        title = measure.replace("_", " ").capitalize()
        draw(f"networks-{measure.replace('_', '-')}", panels, AXIS, {"title": title, "rangemode": "tozero"})


def feedback(setup: Setup) -> None:
    """Each repeat is a new network, whose target is its best-connected gene on a loop."""
    methods = {name: partial(classic, name) for name in ("iamb", "hiton-mb", "mmmb")}
    tables = []
    for seed in range(setup.repeats or REPEATS):
        data = replace(mbcore.example("feedback", 5000, seed, p=50, neighbours=2), name="feedback")
        looped = [
            gene for loop in nx.strongly_connected_components(data.truth) if len(loop) > 1 for gene in loop
        ]
        target = max(sorted(looped), key=data.truth.degree)
        tables.append(
            setup.compare(data, target, METHODS | methods, (25, 50, 100, 200, 500), repeats=1).table
        )
    summary = intervals(pd.concat(tables), ["method", "samples"], "accuracy")
    summary["cell"] = [f"{row.mean:.0f} ± {row.high - row.mean:.0f}" for row in summary.itertuples()]
    table = summary.set_index(["samples", "method"])["cell"].unstack(sort=False)
    publish("feedback", table.rename(columns=label).rename_axis("n"))


def _by_size(runs: pd.DataFrame) -> pd.DataFrame:
    by_network = runs.pivot_table("accuracy", ["samples", "Network"], "method", sort=False)
    return by_network.groupby("samples").mean().map("{:.0f}".format).rename(columns=label).rename_axis("n")


def _against_exccd(wide: pd.DataFrame, lower_wins: bool) -> pd.DataFrame:
    """As the paper tests: the six networks' means, paired."""
    leads = wide.drop(columns="exccd").rsub(wide["exccd"], axis=0) * (-1 if lower_wins else 1)
    cells = leads.groupby("samples").agg(lambda lead: f"{(lead > 0).sum()} of 6, p = {paired_p(lead):.3f}")
    return cells.rename(columns=label).rename_axis("n")
