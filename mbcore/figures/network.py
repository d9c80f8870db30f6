"""Drawing nodes and edges: the one picture behind every graph, blanket and lesson."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mbcore.figures import theme
from mbcore.figures.labels import half_size, label_sides
from mbcore.figures.layout import Places

_MARGINS = 20  # pixels
_BOX_PAD, _LEGEND_LINE = 5, 20  # pixels
_FEW_NODES = 1000


class NodeStyle(NamedTuple):
    legend: str = ""  # left out of the legend if empty
    colour: str = theme.BLUE
    symbol: str = "circle"
    scale: float = 1.0
    boxed: bool = False  # the name stands in the node, where no edge can cross it


class EdgeStyle(NamedTuple):
    legend: str = ""
    colour: str = theme.GREY
    dash: str = "solid"


TARGET = NodeStyle("Target", theme.ORANGE, "diamond", 1.4)
KINDS = {
    "directed": EdgeStyle("Arrow: likely cause → effect"),
    "undirected": EdgeStyle("Linked, direction unknown", theme.SKY),
    "conflict": EdgeStyle("Linked, tests disagree on direction", theme.PINK, "dashdot"),
}


def network_figure(
    places: Places,
    edges: pd.DataFrame,
    nodes: Mapping[str, NodeStyle] | None = None,
    *,
    hover: Mapping[str, str] | None = None,
    captions: Mapping[str, str] | None = None,
    height: int = 520,
) -> go.Figure:
    """Draw `nodes` (by default all of `places`), which keep their order as their claim to a label.

    `edges` has source, target and kind, and may have style (an EdgeStyle), weight (0 to 1) and hover.
    `captions` follow the names in the labels.
    The view spans all of `places`, drawn or not, so it stays still while nodes come and go.
    """
    nodes = dict.fromkeys(places, NodeStyle()) if nodes is None else nodes
    everywhere = np.reshape(list(places.values()) or [(0, 0)], (-1, 2))
    rim = np.maximum([0.6, 0.4], 0.04 * np.ptp(everywhere, axis=0))  # for the outermost labels
    low, high = everywhere.min(axis=0) - rim, everywhere.max(axis=0) + rim
    pixels = min((theme.width() - _MARGINS) / (high - low)[0], (height - 70) / (high - low)[1])  # per unit
    size = float(np.clip(0.28 * pixels, 5, 24))
    traces = [
        *_edge_traces(edges, nodes, places, size),
        *_node_traces(nodes, places, size, hover or {}),
    ]
    gap = "\n" if theme.is_narrow() else " "
    labels = {name: f"{_short(name)}{gap}{(captions or {}).get(name, '')}".rstrip() for name in nodes}
    labelled = label_sides(
        labels, places, zip(edges["source"], edges["target"], strict=True), pixels, size / 2
    )
    boxed = [name for name in nodes if nodes[name].boxed]
    labelled = {name: side for name, side in labelled.items() if name not in boxed}
    traces.append(
        go.Scatter(
            **_xy([places[name] for name in labelled]),
            meta="labels",
            mode="markers+text",
            marker={"size": [size * nodes[name].scale for name in labelled], "opacity": 0},
            text=[theme.text(labels[name]).replace("\n", " <br>") for name in labelled],
            textposition=list(labelled.values()),
            textfont={"size": 14 if size > 14 else 12},
            hoverinfo="skip",
            showlegend=False,
            cliponaxis=len(nodes) > _FEW_NODES,  # unclipped, each step of a pan visits every point
        )
    )
    if theme.is_narrow():  # the legend then takes a line for each entry, which must not shrink the drawing
        height += _LEGEND_LINE * sum(bool(trace.showlegend) for trace in traces)
    return theme.figure(
        traces,
        height,
        xaxis={"visible": False, "range": [low[0], high[0]]},
        yaxis={"visible": False, "range": [low[1], high[1]], "scaleanchor": "x"},
        dragmode="pan",
        showlegend=True,
        legend={"itemclick": False, "itemdoubleclick": False},
        annotations=[_box(name, places[name], nodes[name].colour) for name in boxed],
    )


def _box(name: str, place: tuple[float, float], colour: str) -> dict[str, Any]:
    width, height = 2 * half_size(_short(name))
    looks = {"bgcolor": colour, "font_color": "black", "borderpad": _BOX_PAD, "showarrow": False}
    size = {"width": width + 2 * _BOX_PAD, "height": height + 2}
    return {"x": place[0], "y": place[1], "text": theme.text(_short(name)), **looks, **size}


def _radius(name: str, style: NodeStyle, size: float, step: np.ndarray) -> float:
    """Pixels from a node's middle to its rim, along this step."""
    if not style.boxed:
        return size * (0.1 + 0.55 * style.scale)
    half = half_size(_short(name)) + np.array([2 * _BOX_PAD + 2, _BOX_PAD + 3])
    return float(np.linalg.norm(step) / (abs(step) / half).max())


def _edge_traces(
    edges: pd.DataFrame, nodes: Mapping[str, NodeStyle], places: Places, size: float
) -> list[Any]:
    if edges.empty:
        return []
    defaults = {"style": [KINDS.get(kind) for kind in edges["kind"]], "weight": 0.4, "hover": ""}
    edges = edges.assign(**{name: value for name, value in defaults.items() if name not in edges})
    traces = []
    for order, style in enumerate(sorted(set(edges["style"]))):
        rows = edges[[each == style for each in edges["style"]]]
        start, end = (np.array([places[name] for name in rows[side]]) for side in ("source", "target"))
        weight = np.ceil(rows["weight"].to_numpy(float) * 5).clip(1) / 5  # a trace has a single width
        for each in np.unique(weight):
            path = np.stack([start, end, start * np.nan], axis=1)[weight == each]
            line = {
                "color": style.colour,
                "dash": style.dash,
                "width": (0.8 + 2.8 * each) * min(1, size / 12),
            }
            legend = {"name": style.legend, "showlegend": bool(style.legend and each == weight.max())}
            traces.append(
                go.Scatter(
                    **_xy(path), mode="lines", line=line, hoverinfo="skip", legendrank=2000 + order, **legend
                )
            )
        arrow = (rows["kind"] == "directed").to_numpy()
        if arrow.any():
            heads = zip(rows["target"][arrow], (end - start)[arrow], strict=True)
            radii = [_radius(name, nodes[name], size, step) for name, step in heads]
            traces.append(_arrowheads(start[arrow], end[arrow], radii, style.colour, size))
        signs = np.where(arrow, "→", "—")
        traces.append(  # lines cannot be hovered or clicked, so each has a dot that can
            go.Scatter(
                **_xy((start + end) / 2),
                mode="markers",
                marker={"color": style.colour, "size": size * 0.3},
                customdata=rows[["source", "target"]].to_numpy(object),
                hovertext=[
                    f"{theme.text(source)} {sign} {theme.text(target)}<br>{theme.text(extra or style.legend)}"
                    for source, sign, target, extra in zip(
                        rows["source"], signs, rows["target"], rows["hover"], strict=True
                    )
                ],
                hoverinfo="text",
                showlegend=False,
            )
        )
    return traces


def _arrowheads(start: np.ndarray, end: np.ndarray, radii: list[float], colour: str, size: float) -> Any:
    marker = {"color": colour, "size": max(6, size * 0.7), "angle": np.degrees(np.arctan2(*(end - start).T))}
    marker |= {"symbol": "arrow", "standoff": radii, "line": {"color": colour, "width": size / 10}}
    return go.Scatter(**_xy(end), mode="markers", marker=marker, hoverinfo="skip", showlegend=False)


def _node_traces(
    nodes: Mapping[str, NodeStyle], places: Places, size: float, hover: Mapping[str, str]
) -> list[Any]:
    traces = []
    for order, style in enumerate(dict.fromkeys(nodes.values())):
        names = [name for name in nodes if nodes[name] == style]
        outline = {"width": 2.5 if "open" in style.symbol else 0}
        marker = {"color": style.colour, "symbol": style.symbol, "size": size * style.scale, "line": outline}
        traces.append(
            go.Scatter(
                **_xy([places[name] for name in names]),
                mode="markers",
                marker=marker,
                meta="nodes",
                text=[theme.text(_short(name)) for name in names],  # for the page to show on zooming in
                customdata=[[name] for name in names],
                hovertext=[
                    f"<b>{theme.text(name)}</b><br>{theme.text(hover.get(name, ''))}" for name in names
                ],
                hoverinfo="text",
                name=style.legend,
                showlegend=bool(style.legend),
                legendrank=order + 1,
            )
        )
    return traces[::-1]  # the first, such as the target, on top


def _short(name: str) -> str:
    return name if len(name) <= 24 else f"{name[:23]}…"


def _xy(points: Any) -> dict[str, np.ndarray]:
    x, y = np.reshape(points, (-1, 2)).T
    return {"x": x, "y": y}
