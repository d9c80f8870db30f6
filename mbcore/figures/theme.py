"""One look for every figure: colour-blind-safe (Okabe and Ito's palette), on light or dark ground."""

import html
import textwrap
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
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
_NARROWEST, _NARROW = 270, 600  # pixels; below the second, a figure is laid out upright
_TITLE_LETTERS, _ROW_LETTERS = 30, 26  # in one line of such a figure
_width = ContextVar("width", default=WIDTH)
ON_PAPER = {
    "template": _TEMPLATE,
    "paper_bgcolor": "white",
    "plot_bgcolor": "white",
    "margin": {"l": 24, "r": 24, "t": 40, "b": 60, "pad": 3},
    "font": {"family": FONT, "size": 14, "color": "#222"},
}


@contextmanager
def drawn_for(pixels: int) -> Iterator[None]:
    """Figures made inside are laid out for this width, such as a phone's. Their text keeps its size."""
    before = _width.set(max(pixels, _NARROWEST))
    try:
        yield
    finally:
        _width.reset(before)


def width() -> int:
    return _width.get()


def is_narrow() -> bool:
    return width() < _NARROW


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
    made = go.Figure(list(traces), base).update_layout(**layout)
    if is_narrow():
        corner = {
            "x": 0,
            "xanchor": "left",
            "xref": "container",
            "y": 1,
            "yanchor": "top",
            "yref": "container",
        }
        made.update_layout(legend={"orientation": "h", **corner})
        if title := made.layout.xaxis.title.text:
            made.layout.xaxis.title.text = _wrapped(title, _TITLE_LETTERS)
    return made


def _wrapped(label: str, letters: int) -> str:
    return "<br>".join(textwrap.wrap(label, letters, break_long_words=False, break_on_hyphens=False))


def gene_rows(traces: Sequence[Any], genes: Collection[str], **layout: Any) -> go.Figure:
    """A figure with a gene at y = 0, 1, … from the top. By name, plotly would read 7157 as a value."""
    labels = [text(gene) for gene in genes]
    if is_narrow():
        labels = [_wrapped(label, _ROW_LETTERS) for label in labels]
    lines = 1 + max((label.count("<br>") for label in labels), default=0)
    row = 12 + 15 * lines if is_narrow() else 21  # pixels; a finger needs more than a mouse
    rows = {
        "tickvals": list(range(len(genes))),
        "ticktext": labels,
        "range": [len(genes) - 0.4, -0.6],
        "showgrid": False,
        "fixedrange": True,
    }
    return figure(traces, 110 + row * max(len(genes), 4), yaxis=rows, **layout)


def text(value: object) -> str:
    """Users' text, safe in any label: plotly would render some HTML in it.

    Put it in `hovertext` with hoverinfo="text", never in a `hovertemplate`.
    """
    return html.escape(str(value), quote=False)


def vertical_line(x: float) -> dict[str, Any]:
    """A shape that marks the current setting."""
    line = {"color": GREY, "dash": "dot"}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": line}
