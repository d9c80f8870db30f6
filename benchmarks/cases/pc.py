"""PC with its arrows, beside andrey and pybnesian."""

from collections.abc import Callable
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

import mbcore
from benchmarks.harness import SHARED, Case

ALPHA = 0.01
Links = set[frozenset[str]]


def random(genes: int, samples: int, neighbours: int) -> pd.DataFrame:
    return mbcore.example("random", n=samples, p=genes, neighbours=neighbours).frame


def network(name: str, samples: int) -> pd.DataFrame:
    return mbcore.example(name, n=samples).frame


def expression(name: str) -> pd.DataFrame:
    return pd.read_csv(SHARED / "data" / "expression" / f"{name}.csv.gz", index_col=0)


def coexpressed(samples: int, genes: int) -> pd.DataFrame:
    """Three programmes that move every gene and 37 that each move a few: a third of all pairs correlate."""
    rng = np.random.default_rng(0)
    loadings = rng.standard_normal((40, genes))
    loadings[:3] *= np.array([[1], [0.6], [0.5]])
    loadings[3:] *= rng.random((37, genes)) < 0.08
    values = rng.standard_normal((samples, 40)) @ loadings
    values += rng.standard_normal((samples, genes)) * rng.uniform(0.5, 1.5, genes)
    values[:, 0] += values[:, 1:4].sum(axis=1)
    return pd.DataFrame(values, copy=False).add_prefix("g")


def andrey(frame: pd.DataFrame, max_depth: int | None = None) -> Links:
    import andrey

    discrete = isinstance(frame.dtypes.iloc[0], pd.CategoricalDtype)
    values = np.column_stack([frame[name].cat.codes for name in frame]) if discrete else frame.to_numpy()
    result = andrey.pc(values, alpha=ALPHA, indep_test="gsq" if discrete else "fisherz", max_depth=max_depth)
    return set(map(frozenset, frame.columns.to_numpy()[np.argwhere(result.structure.to_numpy())]))


def pybnesian(frame: pd.DataFrame) -> Links:
    import pybnesian

    discrete = isinstance(frame.dtypes.iloc[0], pd.CategoricalDtype)
    test = (pybnesian.MutualInformation if discrete else pybnesian.LinearCorrelation)(frame)
    graph = pybnesian.PC().estimate(test, alpha=ALPHA, use_sepsets=True)
    return set(map(frozenset, [*graph.arcs(), *graph.edges()]))


def links(graph: mbcore.Graph) -> Links:
    return set(map(frozenset, zip(graph.edges["source"], graph.edges["target"], strict=True)))


def same_skeleton(_frame: pd.DataFrame, graph: mbcore.Graph, theirs: Links | None) -> str:
    ours = links(graph)
    if theirs is None:
        return f"{len(ours):,} links"
    return (
        f"same {len(ours):,} links"
        if ours == theirs
        else f"{len(ours ^ theirs)} of {len(ours):,} links differ"
    )


def true_links(name: str, _frame: pd.DataFrame, graph: mbcore.Graph, _theirs: Links | None) -> str:
    truth: Links = set(map(frozenset, nx.edges(mbcore.example(name).truth)))
    ours = links(graph)
    return f"{len(ours & truth):,} of {len(truth):,} true links, {len(ours - truth):,} false"


def race(work: str, load: Callable[[], pd.DataFrame], *peers: Callable[[pd.DataFrame], Links]) -> Case:
    named = {peer.__name__: peer for peer in peers}
    return Case(f"PC, {work}, α = {ALPHA}", load, partial(mbcore.pc, alpha=ALPHA), named, same_skeleton)


def alone(work: str, load: Callable[[], pd.DataFrame], **options: Any) -> Case:
    return Case(f"PC, {work}", load, partial(mbcore.pc, **options), remark=same_skeleton)


CASES = [
    race("1,000 × 100, E[N] = 4", partial(random, 100, 1000, 4), andrey, pybnesian),
    race("1,000 × 1,000, E[N] = 2", partial(random, 1000, 1000, 2), andrey, pybnesian),
    alone("1,000 × 1,000, E[N] = 8", partial(random, 1000, 1000, 8)),
    race("E. coli M3D, 524 × 1,146", partial(expression, "grn/ecoli_m3d_524"), andrey),
    Case(
        f"PC with G², Alarm, 5,000 × 37, α = {ALPHA}",
        partial(network, "alarm", 5000),
        partial(mbcore.pc, alpha=ALPHA),
        {"pybnesian": pybnesian, "andrey": andrey},
        partial(true_links, "alarm"),
    ),
    Case(
        "PC with G², Pigs, 500 × 441",
        partial(network, "pigs", 500),
        mbcore.pc,
        {"andrey, depth ≤ 2": partial(andrey, max_depth=2)},
        partial(true_links, "pigs"),
    ),
    Case(
        "PC with G², Link, 500 × 724",
        partial(network, "link", 500),
        mbcore.pc,
        remark=partial(true_links, "link"),
    ),
    alone("riboflavin, 71 × 4,089", partial(expression, "riboflavin")),
    alone("E. coli PRECISE, 278 × 3,923", partial(expression, "grn/ecoli_precise_278")),
    alone("5,000 × 2,000, E[N] = 4", partial(random, 2000, 5000, 4)),
    alone("200 × 20,000, co-expressed", partial(coexpressed, 200, 20_000)),
    alone("180 × 55,000, one step around a target", partial(coexpressed, 180, 55_000), target="g0", around=1),
    alone("100 × 3,000, Qn test", partial(random, 3000, 100, 2), test="qn"),
    alone("1,000 × 300, Qn test", partial(random, 300, 1000, 2), test="qn"),
    alone("5,000 × 2,000, rank test", partial(random, 2000, 5000, 4), test="rank"),
]
