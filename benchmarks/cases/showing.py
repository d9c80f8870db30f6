"""From a result to a picture or a file, and whole commands in a fresh process."""

import subprocess
import sys
from functools import partial

import networkx as nx

import mbcore
from benchmarks.harness import SHARED, Case
from mbcore.export.answer import Answer, present
from mbcore.export.formats import FORMATS
from mbcore.figures.graph import graph_figure

RIBOFLAVIN = [str(SHARED / "data/expression/riboflavin.csv.gz"), "--target", "q_RIBFLV"]


def connected_graph(links: int) -> nx.Graph:
    return nx.relabel_nodes(nx.connected_watts_strogatz_graph(links // 2, 4, 0.1, seed=0), "gene{}".format)


def draw(graph: nx.Graph) -> str:
    return graph_figure(graph, nx.to_pandas_edgelist(graph).assign(kind="directed")).to_json()


def ranking(genes: int) -> Answer:
    data = mbcore.example("random", n=50, p=genes)
    return present(mbcore.rank(data, data.target, "excd"), data)


def command(arguments: list[str]) -> None:
    subprocess.run([sys.executable, "-m", "mbcore", *arguments], capture_output=True, check=True)


CASES = [
    Case("Lay out and draw, 5,000 links", partial(connected_graph, 5000), draw),
    *(
        Case(f"{FORMATS[kind].label}, ranking of 20,000 genes", partial(ranking, 20_000), FORMATS[kind].write)
        for kind in ("html", "xlsx")
    ),
    Case("Command: `mbcore --help`", lambda: ["--help"], command),
    *(
        Case(f"Command: `mbcore {name}`, riboflavin", partial(list, [name, *RIBOFLAVIN]), command)
        for name in ("rank", "differential", "blanket", "pc")
    ),
]
