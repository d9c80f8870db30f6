"""A gene against the target."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mbcore.association.card import Association
from mbcore.figures import theme
from mbcore.figures.survival import survival_curves

_HEIGHT = 300


def association_figure(found: Association) -> go.Figure:
    """Two numbers as a scatter, a number and a category as boxes, two categories as a grid, or survival."""
    if found.follow_up is not None:
        return survival_curves(found.gene, found.follow_up, str(found.target.name))
    if found.excess is not None:
        return _grid(found.excess, found.gene, found.target)
    x, y = (found.target, found.gene) if found.target.dtype == "category" else (found.gene, found.target)
    looks = {
        "y": y.to_numpy(),
        "marker": {"color": theme.BLUE, "size": 7 if len(x) < 300 else 4, "opacity": 0.7},
        "hovertext": [theme.text(sample) for sample in x.index],
        "hoverinfo": "text",
    }
    left_over = ", what is left" if found.given else ""
    if x.dtype == "category":
        trace = go.Box(x=x.cat.codes.to_numpy(), boxpoints="all", pointpos=0, jitter=0.6, **looks)
        xaxis = _category_axis(x.name, x.cat.categories)
    else:
        trace = go.Scatter(x=x.to_numpy(), mode="markers", **looks)
        xaxis = {"title": theme.text(x.name) + left_over}
    return theme.figure([trace], _HEIGHT, xaxis=xaxis, yaxis_title=theme.text(y.name) + left_over, margin_t=5)


def _grid(excess: pd.DataFrame, gene: pd.Series, target: pd.Series) -> go.Figure:
    reach = max(len(gene) * 0.03, np.abs(excess.to_numpy()).max())
    cells = go.Heatmap(
        z=excess.to_numpy(),
        text=[[f"{round(cell):+d}".replace("+0", "0") for cell in row] for row in excess.to_numpy()],
        texttemplate="%{text}",
        zmin=-reach,
        zmax=reach,
        colorscale=theme.DIVERGING,
        showscale=False,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    return theme.figure(
        [cells],
        _HEIGHT,
        title={"text": "Samples more (+) or fewer (−) than by chance", "font_size": 13},
        xaxis=_category_axis(", ".join(excess.columns.names), excess.columns.to_flat_index()),
        yaxis=_category_axis(target.name, excess.index),
    )


def _category_axis(title: object, labels: pd.Index) -> dict[str, object]:
    ticks = {"tickvals": np.arange(len(labels)), "ticktext": [_tick(label) for label in labels]}
    return {"title": theme.text(title), "showgrid": False, **ticks}


def _tick(label: object) -> str:
    return "<br>".join(map(theme.text, label if isinstance(label, tuple) else [label]))
