"""The pictures of the Learn page."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mbcore.figures import theme
from mbcore.figures.graph import STATUSES
from mbcore.figures.layout import Places
from mbcore.figures.network import EdgeStyle, NodeStyle, network_figure
from mbcore.graphs import TraceStep
from mbcore.lessons.models import PathVerdict, Relation

OTHER = NodeStyle(colour=theme.GREY)
ASKED = NodeStyle(colour=theme.BLUE)
FIXED = NodeStyle("Held fixed", theme.ORANGE, "square")
HIDDEN = NodeStyle("Not measured", theme.GREY)
_TOOLS = ["zoom", "pan", "select", "lasso", "zoomin", "zoomout", "autoscale", "resetscale"]
_PLAIN = EdgeStyle()
_ERRORS = {
    "missing": ("Real links missed", theme.GREY, "circle"),
    "extra": ("False links", theme.RED, "square"),
}
_LINKS = {"right": "Found", "missing": "Missed", "extra": "False"}


def sketch(
    places: Places, edges: pd.DataFrame, nodes: Mapping[str, NodeStyle] | None = None, height: int = 330
) -> go.Figure:
    """A small graph, without the dots by which edges are clicked."""
    edges = edges if "style" in edges else edges.assign(style=[_PLAIN] * len(edges))
    figure = network_figure(places, edges, nodes, height=height)
    figure.update_traces(visible=False, selector=lambda trace: np.shape(trace.customdata)[1:] == (2,))
    if all(len(name) == 1 for name in places):  # a letter fits inside its node, clear of the arrows
        figure.update_traces(marker_size=28, selector={"mode": "markers", "hoverinfo": "text"})
        figure.update_traces(marker={"standoff": 16, "size": 14}, selector={"marker.symbol": "arrow-wide"})
        letters = {"size": 16, "weight": "bold"}
        figure.update_traces(
            textposition="middle center", textfont=letters, selector={"mode": "markers+text"}
        )
    return _still(figure).update_layout(hovermode=False, margin={"b": 45, "autoexpand": False})


def arrows(graph: nx.DiGraph) -> pd.DataFrame:
    return _edges(graph.edges, "directed", _PLAIN)


def roles(genes: Iterable[str], asked: Collection[str], fixed: Collection[str]) -> dict[str, NodeStyle]:
    return {gene: ASKED if gene in asked else FIXED if gene in fixed else OTHER for gene in genes}


def scatter(relation: Relation, given: Sequence[str], height: int) -> go.Figure:
    """The pair, shaded by B, on axes that stay put when something is held fixed."""
    x, y = relation.first, relation.second
    reach = [float(relation.samples[each.name].abs().max()) * 1.05 for each in (x, y)]
    shades = {
        "color": relation.samples["B"].to_numpy(),
        "colorscale": [[0, theme.BLUE], [0.3, theme.BLUE], [0.7, theme.ORANGE], [1, theme.ORANGE]],
        "cmid": 0,
        "colorbar": {"title": "B", "thickness": 10, "len": 0.6, "outlinewidth": 0},
    }
    points = go.Scatter(
        x=x.to_numpy(), y=y.to_numpy(), mode="markers", marker={"size": 7, "opacity": 0.8, **shades}
    )
    ends = np.array([x.min(), x.max()])
    line = {"color": theme.GREY, "width": 3}
    trend = go.Scatter(x=ends, y=np.polyval(np.polyfit(x, y, 1), ends), mode="lines", line=line)
    less = f", less what {given[0]} predicts" if given else ""
    return _still(
        theme.figure(
            [points, trend],
            height,
            xaxis={"title": f"{x.name}{less}", "range": [-reach[0], reach[0]]},
            yaxis={"title": f"{y.name}{less}", "range": [-reach[1], reach[1]]},
            showlegend=False,
            hovermode=False,
            margin_t=5,
        )
    )


def separation_stages(
    places: Places, graph: nx.DiGraph, found: PathVerdict, nodes: Mapping[str, NodeStyle]
) -> list[go.Figure]:
    """The graph; its ancestral part; that with parents married; and that without directions."""
    kept = {gene: nodes[gene]._replace(legend="") for gene in found.ancestral}
    married = _edges(found.marriages, "undirected", EdgeStyle("Married", theme.PINK, "dash"))
    path = list(pairwise(found.path))
    rest = nx.restricted_view(found.moral, [], path).edges
    undirected = [
        _edges(rest, "undirected", _PLAIN),
        _edges(path, "undirected", EdgeStyle("Open path", theme.GREEN)),
    ]
    return [
        sketch(places, arrows(graph), nodes),
        sketch(places, arrows(found.ancestral), kept),
        sketch(places, pd.concat([arrows(found.ancestral), married]), kept),
        sketch(places, pd.concat(undirected), kept),
    ]


def step_figure(places: Places, step: TraceStep, height: int) -> go.Figure:
    """The graph after one step of PC, with the link that the step was about in colour."""
    is_test = step.kind in ("test", "removal")
    current = EdgeStyle("Tested: stays" if is_test else "New arrow", theme.GREEN)
    about = step.edges[["source", "target"]].isin(step.pair).all(axis=1)
    edges = step.edges.assign(style=[current if each else _PLAIN for each in about], weight=0.4 + 0.6 * about)
    if step.kind == "removal":
        edges = pd.concat(
            [edges, _edges([step.pair], "undirected", EdgeStyle("Tested: removed", theme.RED, "dot"))]
        )
    return sketch(places, edges, roles(places, step.pair or places, step.given if is_test else ()), height)


def judged_figure(places: Places, links: pd.DataFrame, height: int) -> go.Figure:
    styles = [STATUSES[status]._replace(legend=_LINKS[status]) for status in links["status"]]
    return sketch(places, links.assign(style=styles), height=height)


def error_curves(
    title: str, settings: Sequence[float], links: Sequence[pd.DataFrame], current: float, height: int
) -> go.Figure:
    """Missed and false links at each stop of a slider."""
    traces = [
        go.Scatter(
            y=[int((each["status"] == status).sum()) for each in links],
            name=name,
            marker={"color": colour, "symbol": symbol, "size": 9},
            hoverinfo="y",
            cliponaxis=False,
        )
        for status, (name, colour, symbol) in _ERRORS.items()
    ]
    ticks = {
        "tickvals": list(range(len(settings))),
        "ticktext": [np.format_float_positional(each, trim="-") for each in settings],
    }
    return _still(
        theme.figure(
            traces,
            height,
            xaxis={"title": title, "showgrid": False, **ticks},
            yaxis={"title": "Links", "rangemode": "tozero", "dtick": 2},
            shapes=[theme.vertical_line(settings.index(current))],
        )
    )


def _edges(pairs: Iterable[tuple[str, ...]], kind: str, style: EdgeStyle) -> pd.DataFrame:
    weight = 0.4 if style == _PLAIN else 1.0
    rows = [(*pair, kind, style, weight) for pair in pairs]
    return pd.DataFrame(rows, columns=["source", "target", "kind", "style", "weight"]).astype(
        {"weight": float}
    )


def _still(figure: go.Figure) -> go.Figure:
    """Without zooming, so that the mouse wheel scrolls the page."""
    return figure.update_layout(dragmode=False, modebar_remove=_TOOLS)
