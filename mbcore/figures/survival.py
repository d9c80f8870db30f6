"""Kaplan–Meier curves, with the numbers at risk."""

from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mbcore.association.survival import kaplan_meier
from mbcore.data.targets.survival import FollowUp
from mbcore.figures import theme

_COLOURS = theme.BLUE, theme.RED, theme.GREEN, theme.PINK, theme.ORANGE, theme.GREY
_CURVES, _ROW, _AXIS = 230, 20, 62  # heights in pixels
_MOST_TICKS = 6


def survival_curves(gene: pd.Series, follow_up: FollowUp, time_name: str) -> go.Figure:
    """A curve for the samples on each side of a gene's median, or for each of its commonest categories."""
    groups = _groups(gene)
    ticks = _ticks(follow_up.time.max())
    traces = []
    for row, ((name, samples), colour) in enumerate(zip(groups.items(), cycle(_COLOURS))):
        own = follow_up.take(samples)
        at_risk = [f"{(own.time >= tick).sum():,}" for tick in ticks]
        counts = {"x": ticks, "y": [row] * len(ticks), "text": at_risk, "yaxis": "y2", "cliponaxis": False}
        traces += _curve(kaplan_meier(own), theme.text(f"{gene.name}: {name}"), colour)
        traces.append(
            go.Scatter(mode="text", textfont={"color": colour, "size": 12}, showlegend=False, **counts)
        )
    table = _ROW * len(groups)
    height, reach = _CURVES + _AXIS + table, follow_up.time.max() or 1
    return theme.figure(
        traces,
        height + 40,
        xaxis={
            "title": {"text": theme.text(time_name), "standoff": 2},
            "tickvals": ticks,
            "range": [-0.05 * reach, 1.04 * reach],
            "automargin": False,
        },
        yaxis={"title": "Without the event", "tickformat": ".0%", "range": [0, 1.03]},
        yaxis_domain=[1 - _CURVES / height, 1],
        yaxis2={
            "domain": [0, table / height],
            "range": [len(groups) - 0.5, -0.5],
            "tickvals": list(range(len(groups))),
            "ticktext": [f"At risk, {theme.text(label)}" for label in groups],
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        },
        hovermode=False,
    )


def _groups(gene: pd.Series) -> dict[str, np.ndarray]:
    if gene.dtype == "category":
        commonest = gene.value_counts().head(len(_COLOURS)).sort_index().index
        return {str(label): np.flatnonzero(gene == label) for label in commonest}
    middle = gene.median()
    high = gene > middle if middle < gene.max() else gene >= middle
    halves = {"low": np.flatnonzero(~high), "high": np.flatnonzero(high)}
    return {name: samples for name, samples in halves.items() if len(samples)}


def _curve(steps: pd.DataFrame, name: str, colour: str) -> list[go.Scatter]:
    censored = steps[steps["censored"] > 0]
    return [
        go.Scatter(
            x=np.r_[0, steps.index],
            y=np.r_[1, steps["surviving"]],
            mode="lines",
            line={"shape": "hv", "color": colour},
            name=name,
        ),
        go.Scatter(
            x=censored.index.to_numpy(),
            y=censored["surviving"].to_numpy(),
            mode="markers",
            marker={"symbol": "line-ns", "size": 6, "line": {"color": colour, "width": 1}},
            showlegend=False,
        ),
    ]


def _ticks(longest: float) -> np.ndarray:
    """Round times from zero."""
    steps = 10 ** np.floor(np.log10((longest or 1) / _MOST_TICKS)) * np.array([1, 2, 5, 10, 20])
    step = steps[longest / steps < _MOST_TICKS][0]
    return (step * np.arange(longest // step + 1)).round(10)
