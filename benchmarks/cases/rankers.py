"""The rankers against the paper's loop, which is timed on a sample of the genes and scaled."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

import mbcore
from benchmarks.harness import SHARED, Case, Timed
from mbcore.core.methods.rankers import RANKERS
from mbcore.rankers import epsilon_path

Table = tuple[mbcore.Dataset | pd.DataFrame, str]


def simulated(samples: int, genes: int, classes: int = 0) -> Table:
    """Genes that share 20 hidden factors, and a target that four of them drive."""
    random = np.random.default_rng(0)
    values = random.standard_normal((samples, genes))
    values += random.standard_normal((samples, 20)) @ random.normal(0, 0.2, (20, genes))
    target = (
        values[:, 0] + values[:, 1] - values[:, 2] + values[:, 3] ** 2 / 2 + random.standard_normal(samples)
    )
    frame = pd.DataFrame(values, columns=[f"g{gene}" for gene in range(genes)], copy=False)
    frame["y"] = pd.qcut(target, classes, labels=False) if classes else target
    return frame, "y"


def network(name: str, samples: int) -> Table:
    data = mbcore.example(name, n=samples)
    return data, data.target


def expression(name: str, target: str) -> Table:
    return pd.read_csv(SHARED / "data" / "expression" / f"{name}.csv.gz", index_col=0), target


def papers_loop(method: str, table: Table) -> Timed:
    """For each gene: build the kernel, centre it by two products, solve or multiply, take the trace."""
    frame, target = table
    began = time.perf_counter()
    x, y = frame.drop(columns=target).to_numpy(float), frame[target].to_numpy()
    x = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)
    n, genes = x.shape
    centring = np.eye(n) - 1 / n
    target_kernel = _rbf(y) if y.dtype == float else np.where(y[:, None] == y, 1.0, -1.0)
    target_kernel = centring @ target_kernel @ centring
    products = x @ x.T
    squared = np.maximum(products.diagonal()[:, None] + products.diagonal() - 2 * products, 0)
    width = np.median(np.sqrt(squared[np.triu_indices(n, 1)]))
    prepared, scores = time.perf_counter(), []
    while len(scores) < genes and time.perf_counter() - prepared < 1:
        gene = x[:, len(scores)]
        kernel = (
            _rbf(gene)
            if method == "incd"
            else np.exp(((gene[:, None] - gene) ** 2 - squared) / (2 * width**2))
        )
        kernel = centring @ kernel @ centring
        if method == "exccd":
            scores.append(np.trace(np.linalg.solve(kernel + n * 1e-4 * np.eye(n), target_kernel)))
        else:
            scores.append(np.trace(target_kernel @ kernel))
    seconds = prepared - began + (time.perf_counter() - prepared) * genes / len(scores)
    return Timed(seconds, pd.Series(scores, frame.columns.drop(target)[: len(scores)]))


def _rbf(values: np.ndarray) -> np.ndarray:
    apart = pdist(values[:, None])
    return np.exp(-((values[:, None] - values) ** 2) / (2 * np.median(apart[apart > 0]) ** 2))


def _agreement(_: Table, ours: mbcore.Ranking, theirs: pd.Series | None) -> str:
    estimated = f"{ours.table.estimated.mean():.1%} estimated" if ours.table.estimated.any() else "all exact"
    if theirs is None:
        return estimated
    worst = (ours.table.set_index("gene").score[theirs.index] / theirs - 1).abs().max()
    return f"{estimated}; the sampled scores differ by at most {worst:.0e} of their size"


def _case(method: str, work: str, load: Callable[[], Table], peer: bool = False) -> Case:
    peers = {"the paper's loop": partial(papers_loop, method)} if peer else {}
    label = f"{RANKERS[method].label}, {work}"
    return Case(label, load, lambda table: mbcore.rank(*table, method), peers, _agreement)


CASES = [
    *(
        _case(method, work, load, peer)
        for method in ("exccd", "excd", "incd")
        for work, load, peer in [
            ("riboflavin, 71 × 4,088", partial(expression, "riboflavin", "q_RIBFLV"), True),
            ("907 × 4,297, continuous target", partial(simulated, 907, 4297), True),
            ("180 × 54,613, 4 classes", partial(simulated, 180, 54613, 4), True),
            ("5,000 × 2,000, continuous target", partial(simulated, 5000, 2000), False),
        ]
    ),
    _case("exccd", "Alarm, 500 × 37", partial(network, "alarm", 500)),
    _case("elimination", "riboflavin, 71 × 4,088", partial(expression, "riboflavin", "q_RIBFLV")),
    Case(
        "ExcCD at 13 values of ε, riboflavin",
        partial(expression, "riboflavin", "q_RIBFLV"),
        lambda table: epsilon_path(*table),
    ),
]
