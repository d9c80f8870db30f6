"""How accurate the blanket methods are, against networks whose true blankets are known.

python -m benchmarks.blanket_accuracy paper|gaussian|curved|shuffled [--tabu] [--match] [--seed S]
python -m benchmarks.blanket_accuracy FILE...    # networks as .bif.gz, or as Gaussian .json
"""

import argparse
import gzip
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

import mbcore
from benchmarks.cases.blankets import in_r
from benchmarks.cases.rankers import expression
from benchmarks.harness import SHARED
from mbcore.blankets import true_blanket
from mbcore.data.bif import parse_bif
from mbcore.data.networks import parse_gaussian, random_dag

SIZES = (50, 200, 500)
GROUPS = {
    "paper": [f"{name}.bif.gz" for name in ("child", "insurance", "alarm", "pigs", "link", "gene_fitted")],
    "gaussian": ["ecoli70.json", "magic-niab.json", "arth150.json"],
}
RIVALS = [(method, alpha) for method in ("iamb", "hiton-mb", "mmmb") for alpha in (0.01, 0.05)]
RANKERS = ("exccd", "excd", "incd")
DRAWS = 4  # tables of each size, among which a network's targets are divided
MOST_FOR_TABU = 200  # variables
REAL = {f"table_s1/{name}": "class" for name in ("alon", "chowdary", "golub", "khan", "nakayama", "west")}
REAL |= {"riboflavin": "q_RIBFLV", "grn/ecoli_precise_278": "lacZ"}
_TABU = """
suppressMessages(library(bnlearn))
d <- read.csv(commandArgs(TRUE)[1], check.names = FALSE, stringsAsFactors = TRUE)
write.table(arcs(tabu(d)), quote = FALSE, sep = "\\t", row.names = FALSE, col.names = FALSE)
"""


class World(NamedTuple):
    name: str
    graph: nx.DiGraph
    sample: Callable[[int, int], pd.DataFrame]  # of a size and a seed


def network(path: Path) -> World:
    if path.suffix == ".json":
        parsed = parse_gaussian(path.read_text(encoding="utf-8"))
    else:
        parsed = parse_bif(gzip.decompress(path.read_bytes()).decode())
    return World(path.name.split(".")[0], parsed.graph, parsed.sample)


def curved(genes: int, seed: int) -> World:
    """A random graph whose links are products, squares, saturating or straight."""
    graph = random_dag(genes, 2.5, seed).graph

    def sample(size: int, draw: int) -> pd.DataFrame:
        shapes, noise, columns = np.random.default_rng(seed), np.random.default_rng(draw), {}
        for gene in nx.topological_sort(graph):
            parents, total = [columns[parent] for parent in graph.pred[gene]], np.zeros(size)
            while parents:
                x, shape = parents.pop(), shapes.integers(4)
                term = (
                    x * parents.pop() if parents and not shape else [x * x, x * x, np.tanh(2 * x), x][shape]
                )
                total += shapes.choice([-1, 1]) * _standard(term)
            columns[gene] = _standard(total + noise.normal(0, 0.6, size))
        return pd.DataFrame(columns)

    return World(f"curved, {genes} genes", graph, sample)


def generated(seed: int) -> World:
    """A random network for tuning, of categories for an even seed. Its size and strength vary."""
    random = np.random.default_rng([seed, 7])
    graph = random_dag(random.choice([30, 60, 150]), random.uniform(2, 4), seed).graph
    strength, levels = (
        random.choice([0.4, 0.8, 1.5]),
        dict(zip(graph, random.integers(2, 5, len(graph)), strict=True)),
    )

    def sample(size: int, draw: int) -> pd.DataFrame:
        weights, noise, columns = np.random.default_rng(seed), np.random.default_rng(draw), {}
        for gene in nx.topological_sort(graph):
            if seed % 2:
                total = noise.standard_normal(size)
                for parent in graph.pred[gene]:
                    total += strength * weights.choice([-1, 1]) * weights.uniform(0.3, 1) * columns[parent]
                columns[gene] = _standard(total)
            else:
                odds = weights.standard_normal(levels[gene]) + noise.gumbel(size=(size, levels[gene]))
                for parent in graph.pred[gene]:
                    odds += weights.normal(0, 2 * strength, (levels[parent], levels[gene]))[columns[parent]]
                columns[gene] = odds.argmax(axis=1)
        return pd.DataFrame(columns) if seed % 2 else pd.DataFrame(columns).astype("category")

    return World("Gaussian" if seed % 2 else "discrete", graph, sample)


def _standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / values.std()


def questions(world: World, size: int, targets: int, seed: int) -> Iterator[tuple[pd.DataFrame, list[str]]]:
    """Fresh tables, each with its share of the random targets, less those that happen not to vary."""
    linked = [node for node in world.graph if world.graph.degree(node)]
    chosen = np.random.default_rng(seed).permutation(linked)[:targets].tolist()
    for draw in range(DRAWS):
        frame = world.sample(size, (seed * DRAWS + draw) * 10_000 + size)
        frame = frame.loc[:, frame.nunique() > 1]
        yield frame, [target for target in chosen[draw::DRAWS] if target in frame]


def rival(setting: str, frame: pd.DataFrame, target: str, true_size: int) -> list[str]:
    method, _, alpha = setting.partition(" ")
    options = {"alpha": float(alpha)} if alpha else {"size": true_size}
    return mbcore.blanket(frame, target, method, **options).members


def tabu(frame: pd.DataFrame) -> nx.DiGraph:
    graph = nx.DiGraph(line.split("\t") for line in in_r(_TABU, frame))
    graph.add_nodes_from(frame)
    return graph


def compete(worlds: list[World], targets: int, seed: int, with_tabu: bool, with_match: bool) -> None:
    settings = [f"{method} {alpha}" for method, alpha in RIVALS] + list(RANKERS)
    runs, claims = [], []
    for world in worlds:
        for size in SIZES:
            for frame, chosen in questions(world, size, targets, seed):
                learned = tabu(frame) if with_tabu and len(world.graph) <= MOST_FOR_TABU else None
                for target in chosen:
                    truth, table = true_blanket(world.graph, target), mbcore.blanket(frame, target).table
                    found = {"auto": table["gene"]}
                    found |= {each: rival(each, frame, target, len(truth)) for each in settings}
                    found |= {"tabu": true_blanket(learned, target)} if learned else {}
                    scores = {name: mbcore.accuracy(genes, truth) for name, genes in found.items()}
                    runs.append({"network": world.name, "n": size, **scores})
                    right = [_role_is_right(world.graph, target, *row) for row in table.to_numpy()[:, :3]]
                    claims.append(table.assign(true=table["gene"].isin(truth), right=np.array(right, bool)))
    cells = pd.DataFrame(runs).groupby(["network", "n"], sort=False).mean()
    best = cells[settings].mean().idxmax()
    by_size = cells.groupby("n").mean()
    print(
        cells.groupby("network", sort=False).mean().round(1).to_string(),
        by_size.round(1).to_string(),
        sep="\n\n",
    )
    print(f"\nauto {cells['auto'].mean():.1f}; the best rival, {best}, {cells[best].mean():.1f}")
    if with_match:
        for size, needed in samples_to_match(worlds, best, by_size["auto"], targets, seed).items():
            print(f"To match auto at n = {size}, it needs {needed}")
    members = pd.concat(claims)
    bands = pd.cut(members["support"], [0, 0.5, 0.8, 0.95, np.inf], right=False)
    calibration = members.groupby(bands, observed=True).agg(
        members=("true", "size"), support=("support", "mean"), true=("true", "mean")
    )
    roles = members[members["true"]].groupby("role")["right"].agg(["size", "mean"])
    print("", calibration.round(2), "", "Roles of the true members:", roles.round(2), sep="\n")


def _role_is_right(graph: nx.DiGraph, target: str, gene: str, role: str, via: str) -> bool:
    parent, child = graph.has_edge(gene, target), graph.has_edge(target, gene)
    spouse = graph.has_edge(gene, via) and graph.has_edge(target, via)
    return {"parent": parent, "child": child, "neighbour": parent or child, "spouse": spouse}.get(role, True)


def samples_to_match(
    worlds: list[World], setting: str, goals: pd.Series, targets: int, seed: int
) -> dict[int, str]:
    """Where the rival's accuracy reaches each goal, interpolated between 1, 2, 4 and 8 times the samples."""

    @cache
    def mean_accuracy(size: int) -> float:
        def of(world: World) -> float:
            truth = partial(true_blanket, world.graph)
            return np.mean([
                mbcore.accuracy(rival(setting, frame, target, len(truth(target))), truth(target))
                for frame, chosen in questions(world, size, targets, seed)
                for target in chosen
            ])  # fmt: skip

        return float(np.mean([of(world) for world in worlds]))

    needed = {}
    for size, goal in goals.items():
        steps = [step for step in range(4) if not step or mean_accuracy(size << step - 1) < goal]
        curve = np.maximum.accumulate([mean_accuracy(size << step) for step in steps])
        times = 2 ** np.interp(goal, curve, steps)
        needed[size] = f"{'over ' * int(curve[-1] < goal)}{times:.1f} times as many"
    return needed


def shuffled(repeats: int, seed: int) -> None:
    random, shares = np.random.default_rng(seed), {}
    for name, target in REAL.items():
        frame, _ = expression(name, target)
        tables = (
            frame.assign(**{target: random.permutation(frame[target].to_numpy())}) for _ in range(repeats)
        )
        shares[name] = np.mean([not mbcore.blanket(table, target).members for table in tables])
        print(f"{name}: {shares[name]:.0%} empty", flush=True)
    print(f"All {repeats * len(shares)} runs: {np.mean(list(shares.values())):.0%} empty")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", nargs="+")
    parser.add_argument("--targets", type=int, default=20, help="a network, or shuffles of a real set")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--tabu", action="store_true", help="also run bnlearn's tabu search")
    parser.add_argument("--match", action="store_true", help="find how many samples the best rival needs")
    options = parser.parse_args()
    first = options.what[0]
    if first == "shuffled":
        return shuffled(options.targets, options.seed)
    if first == "curved":
        worlds = [curved(genes, options.seed) for genes in (30, 200)]
    elif first in GROUPS:
        worlds = [network(SHARED / "data" / "networks" / name) for name in GROUPS[first]]
    else:
        worlds = [network(Path(name)) for name in options.what]
    return compete(worlds, options.targets, options.seed, options.tabu, options.match)


if __name__ == "__main__":
    main()
