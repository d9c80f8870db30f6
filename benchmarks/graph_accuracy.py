"""Auto beside PC, FLOP and bnlearn's tabu, for docs/graphs.md: python -m benchmarks.graph_accuracy [PART...]

The search was tuned on seeds below 10. Times are processor seconds; set NUMBA_NUM_THREADS=1 and
OPENBLAS_NUM_THREADS=1 to give every method one core. FLOP's and tabu's results are kept between runs.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

import mbcore
from benchmarks.harness import remembered
from mbcore.graphs import cpdag

SEEDS = range(21, 31)
NETWORKS = {
    "asia": 5000,
    "sachs": 5000,
    "child": 5000,
    "insurance": 5000,
    "alarm": 5000,
    "pigs": 500,
    "link": 500,
}
CLOSE = ("asia", "sachs")  # every method makes so few errors that it takes more draws to rank them
_TABU = """a <- commandArgs(TRUE)
d <- read.csv(a[1], colClasses = "factor", check.names = FALSE, na.strings = "")
write.csv(bnlearn::arcs(bnlearn::tabu(d[sapply(d, nlevels) > 1])), a[2], row.names = FALSE)"""

Row = dict[str, Any]


def simulated(p: int, n: int, neighbours: int, seed: int, hidden: int = 0) -> tuple[pd.DataFrame, nx.DiGraph]:
    """The talk's graph, standardised and shuffled. Hidden factors add as much variance again."""
    data, random = (
        mbcore.example("random", p=p, n=n, neighbours=neighbours, seed=seed),
        np.random.default_rng([seed, 3]),
    )
    values = (data.frame / data.frame.std()).to_numpy()
    if hidden:
        values = (
            values + random.standard_normal((n, hidden)) @ random.standard_normal((hidden, p)) / hidden**0.5
        )
    names = {name: f"x{number}" for name, number in zip(data.frame, random.permutation(p), strict=True)}
    frame = pd.DataFrame((values - values.mean(axis=0)) / values.std(axis=0), columns=list(names.values()))
    return frame.sort_index(axis=1), nx.relabel_nodes(data.truth, names)


def scored(learn: Callable[[Any], pd.DataFrame], frame: pd.DataFrame, truth: nx.DiGraph) -> tuple[int, float]:
    began = time.process_time()
    edges = learn(frame)
    seconds = time.process_time() - began
    return mbcore.compare_graphs(edges, truth).shd, seconds


def auto(frame: pd.DataFrame) -> pd.DataFrame:
    return mbcore.graph(frame).edges


def pc(frame: pd.DataFrame) -> pd.DataFrame:
    return mbcore.pc(frame).edges


def _flop(frame: pd.DataFrame) -> pd.DataFrame:
    import flopsearch

    marks, names = np.array(flopsearch.flop(np.ascontiguousarray(frame), 2.0, restarts=0)), frame.columns
    kinds = {1: "directed", 2: "undirected"}
    rows = [
        (names[a], names[b], kinds[marks[a, b]]) for a, b in np.argwhere(marks) if marks[a, b] == 1 or a < b
    ]
    return pd.DataFrame(rows, columns=["source", "target", "kind"])


@remembered
def flop(*case: int) -> tuple[int, float]:
    return scored(_flop, *simulated(*case))


@remembered
def tabu(name: str, seed: int) -> int:
    data = mbcore.example(name, n=NETWORKS[name], seed=seed)
    with tempfile.TemporaryDirectory() as folder:
        given, found = Path(folder, "data.csv"), Path(folder, "arcs.csv")
        data.frame.to_csv(given, index=False)
        subprocess.run([os.environ.get("RSCRIPT", "Rscript"), "-e", _TABU, given, found], check=True)
        return mbcore.compare_graphs(
            cpdag(nx.DiGraph(pd.read_csv(found).to_numpy().tolist())), data.truth
        ).shd


def tall() -> Iterator[Row]:
    for p, n in ((100, 200), (100, 1000), (250, 500), (1000, 2000)):
        for neighbours in (2, 4, 8):
            for seed in SEEDS[: {100: 10, 250: 3, 1000: 1}[p]]:
                ours, seconds = scored(auto, *simulated(p, n, neighbours, seed))
                theirs, their_seconds = flop(p, n, neighbours, seed)
                yield {
                    "case": (p, n, neighbours),
                    "Auto": ours,
                    "FLOP": theirs,
                    "s": seconds,
                    "FLOP s": their_seconds,
                }


def wide_or_hidden() -> Iterator[Row]:
    cases = [
        (1000, 150, 4, 0),
        (1000, 150, 4, 10),
        (100, 200, 4, 10),
        (100, 1000, 4, 10),
        (100, 200, 8, 10),
        (100, 1000, 8, 10),
        (250, 500, 2, 10),
        (250, 500, 8, 10),
    ]
    for p, n, neighbours, hidden in cases:
        for seed in SEEDS[:3]:
            data = simulated(p, n, neighbours, seed, hidden)
            ours, seconds = scored(auto, *data)
            yield {"case": (p, n, neighbours, hidden), "Auto": ours, "PC": scored(pc, *data)[0], "s": seconds}


def discrete() -> Iterator[Row]:
    for name, samples in NETWORKS.items():
        for seed in SEEDS[: 1 if samples == 500 else 10 if name in CLOSE else 3]:
            data = mbcore.example(name, n=samples, seed=seed)
            (ours, seconds), theirs = (scored(learn, data.frame, data.truth) for learn in (auto, pc))
            yield {"case": name, "Auto": ours, "PC": theirs[0], "tabu": tabu(name, seed), "s": seconds}


def genome() -> Iterator[Row]:
    frame, truth = simulated(20_000, 1100, 2, SEEDS[0], 30)
    hub, began = max(truth, key=truth.degree), time.process_time()
    mbcore.graph(frame, target=hub, around=2)
    near = time.process_time() - began
    shd, seconds = scored(auto, frame, truth)
    yield {"case": "genome", "true links": len(truth.edges), "Auto": shd, "s": seconds, "around=2 s": near}


if __name__ == "__main__":
    for table in (
        simulated(100, 150, 4, 0, 3)[0],
        mbcore.example("asia").frame,
    ):  # so that compiling is not timed
        auto(table)
    for part in (tall, wide_or_hidden, discrete, genome):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            print(pd.DataFrame(part()).groupby("case", sort=False).mean().round(3).to_string(), flush=True)
