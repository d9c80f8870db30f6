"""The bundled examples: simulated networks, whose graph is known, and real measurements."""

import gzip
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.text import count, listing
from mbcore.data.bif import parse_bif
from mbcore.data.dataset import Call, Dataset
from mbcore.data.networks import Network, check_whole, parse_gaussian, random_dag, random_feedback
from mbcore.data.scale import SIMULATED

BUNDLED = Path(__file__).with_name("bundled")
GENERATORS: dict[str, Callable[..., Network]] = {"random": random_dag, "feedback": random_feedback}


@dataclass(frozen=True)
class Example:
    name: str
    label: str
    story: str
    target: str  # a suggestion; a generated network has its own for each size and seed
    credit: str
    samples: int = 500  # by default
    measured: int | None = None  # how many samples real data has
    file: str = ""  # a network
    partial_truth: bool = False
    p: int | None = None  # the default size of a generated network
    neighbours: float | None = None

    @property
    def simulated(self) -> bool:
        return self.measured is None


EXAMPLES = {
    name: Example(name, **entry)
    for name, entry in tomllib.loads((BUNDLED / "examples.toml").read_text(encoding="utf-8")).items()
}


def example(
    name: str, n: int | None = None, seed: int = 0, *, p: int | None = None, neighbours: float | None = None
) -> Dataset:
    """Load a bundled dataset: samples simulated from a network, or real measurements.

    Parameters
    ----------
    name : str
        A key of `EXAMPLES`, such as "alarm" or "leukemia".
    n : int, optional
        How many samples to simulate, or to pick at random from real data. Each example has a default.
    seed : int
        The same seed gives the same samples.
    p : int, optional
        The number of genes, for the generated networks "random" and "feedback".
    neighbours : float, optional
        How many links each of those genes has on average.

    Returns
    -------
    Dataset
        With a suggested `target` and, where the graph is known, its `truth`.

    Raises
    ------
    DataError
        If the name is unknown, a number is out of range, or a fixed graph is given `p` or `neighbours`.

    Examples
    --------
    >>> example("alarm", n=100)
    <Dataset 'alarm': 100 samples, 37 genes>
    """
    if name not in EXAMPLES:
        raise DataError(f"There is no example {name!r}. The choices are {listing(EXAMPLES, most=20)}.")
    entry = EXAMPLES[name]
    shape = {key: value for key, value in {"p": p, "neighbours": neighbours}.items() if value is not None}
    if shape and name not in GENERATORS:
        raise DataError(f"{name} has a fixed graph. Only {listing(GENERATORS)} take p and neighbours.")
    n = entry.samples if n is None else n
    if not entry.simulated:
        dataset = _measured(entry, n, seed)
    elif name in GENERATORS:
        network = GENERATORS[name](**{"p": entry.p, "neighbours": entry.neighbours, **shape}, seed=seed)
        dataset = replace(simulate(network, n, seed), target=_central(network.graph))
    else:
        dataset = replace(simulate(_network(entry.file), n, seed), target=entry.target)
    return replace(dataset, name=name, recipe=[Call("example", (name,), {"n": n, "seed": seed, **shape})])


def simulate(network: Network, n: int, seed: int = 0) -> Dataset:
    """Samples of a network, with its graph as the truth."""
    truth = nx.DiGraph()
    truth.add_nodes_from(network.graph)
    truth.add_edges_from(network.graph.edges.data())
    return Dataset(network.sample(n, seed), list(truth), truth=truth, scale=SIMULATED)


@cache
def _network(file: str) -> Network:
    parse = parse_bif if ".bif" in file else parse_gaussian
    with gzip.open(BUNDLED / file, "rt", encoding="utf-8") as stream:
        return parse(stream.read())


def _central(graph: nx.DiGraph) -> str:
    """The gene best supplied with both parents and children."""
    return max(graph, key=lambda gene: sorted([len(graph.pred[gene]), len(graph.succ[gene])]))


def _measured(entry: Example, n: int, seed: int) -> Dataset:
    folder = BUNDLED / entry.name
    samples = pd.read_csv(folder / "samples.csv.gz", index_col=0, encoding="utf-8")
    check_whole("n", n, 1, len(samples))
    check_whole("seed", seed, 0, 2**64)
    with np.load(folder / "values.npz") as stored:
        genes, ids = stored["genes"].tolist(), stored["ids"].tolist()
        values = pd.DataFrame(stored["values"].T / stored["unit"], samples.index, genes)
    symbols = {name: gene for name, gene in zip(ids, genes, strict=True) if name != gene}
    dataset = Dataset(pd.concat([samples, values], axis=1), genes, target=entry.target, symbols=symbols)
    if (folder / "truth.csv.gz").exists():
        truth = nx.DiGraph(partial=entry.partial_truth)
        truth.add_nodes_from(genes)
        truth.add_edges_from(pd.read_csv(folder / "truth.csv.gz", encoding="utf-8").to_numpy().tolist())
        dataset = replace(dataset, truth=truth)
    if n == len(samples):
        return dataset
    rows = np.sort(np.random.default_rng(seed).permutation(len(samples))[:n])
    return replace(dataset.take(rows), notes=[f"Picked {count(n, 'sample')} of {len(samples):,} at random."])
