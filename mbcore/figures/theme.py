"""One look for every figure: colour-blind-safe (Okabe and Ito's palette), on light or dark ground."""

import html
from collections.abc import Collection, Sequence
from typing import Any

import plotly.graph_objects as go

BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW, GREY = PALETTE = (
    "#1F83C0",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
    "#C9BC1F",
    "#8A8F98",
)
FAINT = "rgba(138,143,152,0.35)"
DIVERGING = [[0, "#0072B2"], [0.5, "#F2F2F2"], [1, "#D55E00"]]

# Text and ground have no colour here, so the dashboard's theme can give them one.
_AXIS = {"automargin": True, "zeroline": False, "gridcolor": "rgba(138,143,152,0.2)"}
_TEMPLATE = {"layout": {"colorway": PALETTE, "xaxis": _AXIS, "yaxis": _AXIS}}
_TEXT = {"tickfont": {"size": 13}}

FONT = "Arial, Helvetica, sans-serif"  # journals ask for it, and every computer has it or its twin
# A saved figure fills a page's width. Its 12 to 14 pixel text is then 7 to 8 points, and a PNG has 380 dpi.
WIDTH, MILLIMETRES, PNG_SCALE = 900, 180, 3
WIDE = "wide"  # the `meta` of a figure whose labels need the full width, and shrink with it
ON_PAPER = {
    "template": _TEMPLATE,
    "paper_bgcolor": "white",
    "plot_bgcolor": "white",
    "margin": {"l": 24, "r": 24, "t": 40, "b": 60, "pad": 3},
    "font": {"family": FONT, "size": 14, "color": "#222"},
}


def figure(traces: Sequence[Any] = (), height: int = 420, **layout: Any) -> go.Figure:
    """A figure in the shared look. `layout` takes plotly's own names, such as xaxis_title."""
    base = {
        "template": _TEMPLATE,
        "height": height,
        "font": {"family": FONT, "size": 14},
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10, "pad": 3},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 13}},
        "hovermode": "closest",
        "xaxis": _TEXT,
        "yaxis": _TEXT,
    }
    return go.Figure(list(traces), base).update_layout(**layout)


def gene_rows(traces: Sequence[Any], genes: Collection[str], **layout: Any) -> go.Figure:
    """A figure with a gene at y = 0, 1, … from the top. By name, plotly would read 7157 as a value."""
    rows = {
        "tickvals": list(range(len(genes))),
        "ticktext": [text(gene) for gene in genes],
        "range": [len(genes) - 0.4, -0.6],
        "showgrid": False,
        "fixedrange": True,
    }
    return figure(traces, 110 + 21 * max(len(genes), 4), yaxis=rows, **layout)


def text(value: object) -> str:
    """Users' text, safe in any label: plotly would render some HTML in it.

    Put it in `hovertext` with hoverinfo="text", never in a `hovertemplate`.
    """
    return html.escape(str(value), quote=False)


def vertical_line(x: float) -> dict[str, Any]:
    """A shape that marks the current setting."""
    line = {"color": GREY, "dash": "dot"}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": line}
