"""Graph files for Cytoscape, Gephi and Graphviz. Every column of the edge table becomes an attribute."""

import io
import re

import networkx as nx
import pandas as pd

_DOT_LOOKS = {
    "member": {"dir": "none", "style": "dotted"},
    "directed": {},
    "undirected": {"dir": "none"},
    "conflict": {"dir": "both", "style": "dashed"},
}


def graphml(nodes: list[str], edges: pd.DataFrame) -> bytes:
    """Few programs read a mix of arrows and plain links, so among arrows a plain link is one each way."""
    graph = nx.DiGraph() if (edges["kind"] == "directed").any() else nx.Graph()
    graph.add_nodes_from((node, {"name": node}) for node in nodes)
    for edge in edges.to_dict("records"):
        attributes = _attributes(edge) | {"interaction": edge["kind"]}  # Cytoscape's name for it
        graph.add_edge(edge["source"], edge["target"], **attributes)
        if edge["kind"] != "directed":
            graph.add_edge(edge["target"], edge["source"], **attributes)
    file = io.BytesIO()
    nx.write_graphml(graph, file, named_key_ids=True)
    return file.getvalue()


def sif(nodes: list[str], edges: pd.DataFrame) -> bytes:
    """SIF has no attributes: it holds each edge's kind, and GraphML holds the rest."""
    linked = {*edges["source"], *edges["target"]}
    rows = [
        *edges[["source", "kind", "target"]].to_numpy(),
        *([node] for node in nodes if node not in linked),
    ]
    return "".join("\t".join(re.sub(r"\s", " ", cell) for cell in row) + "\n" for row in rows).encode()


def dot(nodes: list[str], edges: pd.DataFrame) -> bytes:
    lines = [f"  {_quoted(node)};" for node in nodes]
    for edge in edges.to_dict("records"):
        attributes = _attributes(edge) | _DOT_LOOKS[edge["kind"]]
        listed = ", ".join(f"{name}={_quoted(value)}" for name, value in attributes.items())
        lines.append(f"  {_quoted(edge['source'])} -> {_quoted(edge['target'])} [{listed}];")
    return "\n".join(["digraph mbcore {", *lines, "}\n"]).encode()


def _attributes(edge: dict[str, object]) -> dict[str, object]:
    return {
        name: value for name, value in edge.items() if name not in ("source", "target") and pd.notna(value)
    }


def _quoted(value: object) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", str(value)) + '"'
