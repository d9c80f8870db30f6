"""Pictures of a graph and its modules, of its dependence on α, of its effects, and of regulators."""

import math
from collections.abc import Iterable
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mbcore.core.text import count, listing
from mbcore.evaluation.steady_graph import how_often
from mbcore.figures import theme
from mbcore.figures.layout import Places, arrange
from mbcore.figures.network import KINDS, TARGET, EdgeStyle, NodeStyle, network_figure

SMALL_GRAPH = 60  # nodes that are readable all at once
MOST_MODULES, _TIES_OF_A_MODULE = 40, 2
STATUSES = {
    "right": EdgeStyle("Right", theme.GREEN),
    "unoriented": EdgeStyle("Right, direction unproven", theme.SKY),
    "reversed": EdgeStyle("Reversed", theme.PINK, "dashdot"),
    "extra": EdgeStyle("Extra", theme.RED, "dash"),
    "missing": EdgeStyle("Missing", theme.GREY, "dot"),
    "explained": EdgeStyle("Correlated, but explained otherwise", theme.YELLOW, "dot"),
}
TALK_ALPHAS = (0.001, 0.005)


def visible(nodes: list[str], edges: pd.DataFrame, centre: str | None, hops: int | None) -> nx.Graph:
    """The part to draw: all within `hops` of `centre`, or everything. A large graph hides unlinked nodes."""
    graph = nx.Graph(zip(edges["source"], edges["target"], strict=True))
    graph.add_nodes_from(nodes if len(nodes) <= SMALL_GRAPH else [])
    graph.add_nodes_from([centre] if centre else [])
    return nx.ego_graph(graph, centre, hops) if centre and hops else graph


def graph_figure(
    shown: nx.Graph, edges: pd.DataFrame, centre: str | None = None, places: Places | None = None
) -> go.Figure:
    """The `edges` within `shown`. Their status, if given, sets the colour, and their frequency the weight."""
    edges = edges[edges["source"].isin(list(shown)) & edges["target"].isin(list(shown))]
    statuses = edges["status"].fillna(edges["kind"]) if "status" in edges else edges["kind"]
    styles = list(map(_style, statuses, edges["kind"]))
    edges = edges.assign(style=styles, hover=[style.legend for style in styles])
    if "status" in edges:  # an arrowhead always stands for something that was found
        edges = edges.assign(kind=edges["kind"].mask(edges["status"] == "missing", "undirected"))
    if "frequency" in edges:
        rows = edges[["hover", "kind", "frequency", "forward"]].to_numpy()
        hover = [text if pd.isna(link[1]) else f"{text}. {how_often(*link)}" for text, *link in rows]
        edges = edges.assign(weight=edges["frequency"].fillna(0), hover=hover)
    near = set(shown[centre]) if centre else set()
    order = sorted(shown, key=lambda node: (node != centre, node not in near, -shown.degree[node], node))
    nodes = {
        node: TARGET._replace(legend=theme.text(node)) if node == centre else NodeStyle() for node in order
    }
    return _fitted(places or arrange(shown), edges, nodes)


def _fitted(places: Places, edges: pd.DataFrame, nodes: dict[str, NodeStyle], **texts: Any) -> go.Figure:
    """A layout is wider than tall, so on a narrow screen it is turned upright."""
    if not theme.is_narrow():
        return network_figure(places, edges, nodes, height=540, **texts)
    upright = {name: (y, -x) for name, (x, y) in places.items()}
    return network_figure(upright, edges, nodes, height=min(700, 300 + 25 * len(nodes)), **texts)


def _style(status: str, kind: str) -> EdgeStyle:
    """A conflict keeps its own line whatever the known graph says of it."""
    if kind == "conflict" and status in STATUSES:
        legend = "Extra" if status == "extra" else "Right link"
        return EdgeStyle(f"{legend}; tests disagree on direction", STATUSES[status].colour, "longdashdot")
    return (KINDS | STATUSES)[status]


def modules_figure(modules: dict[str, list[str]], edges: pd.DataFrame) -> go.Figure:
    """A disc for each of the largest modules, tied to those with which it shares most links."""
    modules = dict(islice(modules.items(), MOST_MODULES))
    home = {gene: name for name, genes in modules.items() for gene in genes}
    ends = pd.DataFrame({side: edges[side].map(home) for side in ("source", "target")}).dropna()
    ends = ends[ends["source"] != ends["target"]]
    both_ways = pd.concat([ends, ends.set_axis(["target", "source"], axis=1)])
    closest = both_ways.value_counts().groupby("source").head(_TIES_OF_A_MODULE)
    ties = nx.empty_graph(modules)
    ties.add_edges_from((a, b, {"links": links}) for (a, b), links in closest.items())
    drawn = pd.DataFrame(ties.edges(data="links"), columns=["source", "target", "links"])
    drawn = drawn.assign(
        kind="undirected",
        style=[EdgeStyle()] * len(drawn),
        weight=drawn["links"] / drawn["links"].max(),
        hover=[f"{count(links, 'link')} between these modules" for links in drawn["links"]],
    )
    largest = max(map(len, modules.values()))
    return _fitted(
        arrange(ties),
        drawn,
        {name: NodeStyle(scale=0.5 + math.sqrt(len(genes) / largest)) for name, genes in modules.items()},
        hover={name: listing(genes, 8) for name, genes in modules.items()},
        captions={name: f"+{len(genes) - 1}" for name, genes in modules.items()},
    )


def alpha_figure(path: pd.DataFrame, alpha: float) -> go.Figure:
    """Links, and errors where the truth is known, against α; from `alpha_path`."""
    curves = {
        "edges": ("Links found", theme.BLUE, "circle"),
        "shd": ("Wrong, missing or misdirected links (SHD)", theme.RED, "square"),
    }
    traces = [
        go.Scatter(
            x=path["alpha"], y=path[column], name=name, marker={"color": colour, "symbol": symbol, "size": 8}
        )
        for column, (name, colour, symbol) in curves.items()
        if column in path and path[column].notna().any()
    ]
    band = {"type": "rect", "x0": TALK_ALPHAS[0], "x1": TALK_ALPHAS[1], "yref": "paper", "y0": 0, "y1": 1}
    band |= {"fillcolor": theme.FAINT, "line_width": 0, "layer": "below", "showlegend": True}
    return theme.figure(
        traces,
        360,
        xaxis={"title": "Significance level α", "type": "log", "exponentformat": "power", "dtick": 1},
        yaxis={"title": "Number", "rangemode": "tozero"},
        shapes=[band | {"name": "Usually best (Kalisch): 0.001 to 0.005"}, theme.vertical_line(alpha)],
        showlegend=True,
    )


def influence_figure(table: pd.DataFrame, target: str) -> go.Figure:
    """The range of each gene's possible total effect on the target."""
    rows = np.arange(len(table))
    ends = np.column_stack([table["low"], table["high"], np.full(len(table), np.nan)])
    ranges = go.Scatter(
        x=ends.ravel(),
        y=np.repeat(rows, 3),
        mode="lines+markers",
        line={"color": theme.BLUE, "width": 4},
        marker_size=9,
        customdata=[[gene] for gene in np.repeat(table["gene"].to_numpy(), 3)],
        hovertext=np.repeat(list(_effects(table)), 3),
        hoverinfo="text",
    )
    xaxis = {"title": f"Possible effect on {theme.text(target)}", "rangemode": "tozero"}
    labels = [f"{gene} · {share:.0%} stable" for gene, share in table[["gene", "stability"]].to_numpy()]
    return theme.gene_rows([ranges], labels, xaxis=xaxis, shapes=[theme.vertical_line(0)])


def _effects(table: pd.DataFrame) -> Iterable[str]:
    for gene, low, high in table[["gene", "low", "high"]].to_numpy():
        yield f"{theme.text(gene)}: from {low:+.2f} to {high:+.2f}"


def regulation_figure(table: pd.DataFrame, named: str | None, chance: float) -> go.Figure:
    """A bar for each link, named after its `named` end, or after both."""
    ends = table[[named] if named else ["regulator", "target"]].to_numpy(object)
    labels, rises = np.array([" → ".join(each) for each in ends]), table["correlation"].to_numpy() >= 0
    ways = [
        ("Rise together: may activate", theme.BLUE, rises),
        ("One rises as the other falls: may repress", theme.ORANGE, ~rises),
    ]
    traces = [
        go.Bar(
            x=table["score"][rows],
            y=np.flatnonzero(rows),
            orientation="h",
            width=0.8,
            name=name,
            marker_color=colour,
            customdata=ends[rows, -1:],
            hovertext=list(map(theme.text, labels[rows])),
            hoverinfo="text+x",
        )
        for name, colour, rows in ways
    ]
    line = theme.vertical_line(chance) | {"name": "As far as chance reaches", "showlegend": True}
    xaxis = {"title": "How far the link stands out (standard deviations)", "rangemode": "tozero"}
    return theme.gene_rows(traces, labels.tolist(), xaxis=xaxis, shapes=[line], showlegend=True)
