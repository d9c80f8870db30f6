"""A first look at the data: a map of the samples, and the spread of the target."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mbcore.data.components import Components
from mbcore.data.targets import is_class
from mbcore.figures.theme import BLUE, FAINT, PALETTE, figure, text

HEIGHT = 360
SYMBOLS = ("circle", "diamond", "square")
MOST_GROUPS = len(SYMBOLS) * len(PALETTE)


def sample_map(components: Components, colour: pd.Series | None = None) -> go.Figure:
    """The samples on their first two principal components, coloured by an annotation or a gene."""
    x, y = components.scores.to_numpy().T
    size = 11 if len(x) <= 100 else 7 if len(x) <= 1000 else 4
    hover = components.scores.index.map(text).to_numpy(object)
    if colour is not None:
        hover = hover + "<br>" + np.array([_label(value) for value in colour], object)

    def dots(rows: np.ndarray, name: str, **marker: object) -> go.Scatter:
        marker = {"size": size, "opacity": 0.85, **marker}
        looks = {"mode": "markers", "hoverinfo": "text", "showlegend": bool(name), "marker": marker}
        return go.Scatter(x=x[rows], y=y[rows], name=name, hovertext=hover[rows], **looks)

    rest, traces = np.ones(len(x), bool), []
    legend = {"orientation": "v", "x": 1.02, "y": 1, "yanchor": "top"}
    if colour is not None and is_class(colour):
        for place, group in enumerate(_groups(colour).index):
            rows = (colour == group).to_numpy(bool, na_value=False)
            traces.append(dots(rows, _label(group), **_look(place)))
            rest &= ~rows
    elif colour is not None:
        values = colour.to_numpy(float, na_value=np.nan)
        rest = ~np.isfinite(values)
        bar = {"thickness": 12, "title": {"text": _label(colour.name), "side": "right"}}
        traces.append(dots(~rest, "", color=values[~rest], colorscale="Viridis", colorbar=bar))
        legend = {}  # above the plot, clear of the bar
    if rest.any():
        traces.insert(0, dots(rest, "other or unknown" if traces else "", color=FAINT if traces else BLUE))
    titles = [
        f"Component {place} ({share:.0%} of variance)" for place, share in enumerate(components.shares, 1)
    ]
    return figure(traces, HEIGHT, xaxis_title=titles[0], yaxis_title=titles[1], legend=legend, margin_t=10)


def target_spread(target: pd.Series, as_class: bool) -> go.Figure:
    """The samples in each class, or a histogram."""
    if as_class:
        sizes = _groups(target)
        places = list(range(len(sizes)))
        colours = [_look(place)["color"] for place in places]
        bars = go.Bar(x=sizes.to_numpy(), y=places, orientation="h", marker_color=colours, hoverinfo="x")
        axis = {"tickvals": places, "ticktext": list(map(_label, sizes.index)), "autorange": "reversed"}
        return figure([bars], HEIGHT, xaxis_title="Samples", yaxis=axis, bargap=0.3, margin_t=10)
    values = target.to_numpy(float, na_value=np.nan)
    sizes, edges = np.histogram(values[np.isfinite(values)], min(40, 4 + int(len(values) ** 0.5)))
    bars = go.Bar(x=(edges[1:] + edges[:-1]) / 2, y=sizes, marker_color=BLUE, hoverinfo="y")
    return figure(
        [bars], HEIGHT, xaxis_title=text(target.name), yaxis_title="Samples", bargap=0.05, margin_t=10
    )


def _groups(column: pd.Series) -> pd.Series:
    sizes = column.value_counts()
    return sizes[sizes > 0].head(MOST_GROUPS).sort_index()


def _look(place: int) -> dict[str, str]:
    return {"color": PALETTE[place % len(PALETTE)], "symbol": SYMBOLS[place // len(PALETTE)]}


def _label(value: object) -> str:
    return (
        "unknown" if pd.isna(value) else text(f"{value:g}" if isinstance(value, float) else str(value)[:40])
    )
