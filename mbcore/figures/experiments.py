"""Pictures of experiments: scores against sample size, and prediction scores."""

from collections.abc import Iterable
from math import log10
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from mbcore.evaluation.comparison import MEASURES, Comparison
from mbcore.evaluation.cross_validation import BASELINE, Prediction
from mbcore.evaluation.selection import CONTENDERS, DEFAULT_METHODS, RANKING, label
from mbcore.figures import theme

_COLOURS = [colour for colour in theme.PALETTE if colour != theme.GREY]
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "triangle-down", "star", "cross", "hexagon")
_ORDER = list(dict.fromkeys([*DEFAULT_METHODS, "excd", "iamb", "mmmb", *CONTENDERS]))
_PERCENTAGES = ("accuracy", "recall", "precision")


def comparison_curves(comparison: Comparison, measure: str = "accuracy") -> go.Figure:
    """Each method's mean against the sample size, with its 95% interval. Rankers are dashed."""
    sizes = comparison.parameters["sizes"]
    return theme.figure(
        curves(comparison.summary(measure), comparison.parameters["methods"]),
        height=440,
        xaxis={
            "title": "Samples",
            "type": "log",
            "tickvals": sizes,
            "range": [log10(sizes[0]) - 0.05, log10(sizes[-1]) + 0.05],
        },
        yaxis={
            "title": MEASURES[measure],
            "range": [-2, 102] if measure in _PERCENTAGES else None,
            "rangemode": "tozero",
        },
    )


def curves(
    summary: pd.DataFrame, methods: Iterable[str], limits: tuple[float | None, float | None] = (None, None)
) -> list[go.Scatter]:
    """A band and a line for each of `methods` in a table of method, samples, mean, low, high and runs."""
    bands, lines = [], []
    for method, look in _looks(methods).items():
        rows = summary[summary["method"] == method].sort_values("samples")
        if rows.empty:
            continue
        low, high = (rows[end].fillna(rows["mean"]).clip(*limits).to_numpy() for end in ("low", "high"))
        name, sizes = theme.text(label(method)), rows["samples"].to_numpy()
        shade = "rgba({},{},{},0.14)".format(*hex_to_rgb(look["color"]))
        bands.append(
            go.Scatter(
                x=[*sizes, *sizes[::-1]],
                y=[*high, *low[::-1]],
                mode="lines",
                fill="toself",
                fillcolor=shade,
                line={"color": shade, "width": 0 if len(sizes) > 1 else 14},
                legendgroup=name,
                showlegend=False,
                hoverinfo="skip",
            )
        )
        lines.append(
            go.Scatter(
                x=sizes,
                y=rows["mean"],
                mode="lines+markers",
                name=name,
                legendgroup=name,
                line={"color": look["color"], "width": 2.5, "dash": "dash" if method in RANKING else "solid"},
                marker={**look, "size": 9},
                hoverinfo="text",
                hovertext=[
                    f"{name}, {size:,} samples<br>{mean:.1f} ({a:.1f} to {b:.1f}), runs: {runs}"
                    for size, mean, a, b, runs in zip(
                        sizes, rows["mean"], low, high, rows["runs"], strict=True
                    )
                ],
            )
        )
    return bands + lines


def prediction_scores(prediction: Prediction) -> go.Figure:
    """Each method's held-out score with its 95% interval, beside the score with no genes."""
    rows, looks = prediction.summary(), _looks(prediction.parameters["methods"])
    names = [
        method
        if method == BASELINE
        else f"{theme.text(label(method))} ({genes:.3g} gene{'s' * (genes != 1)})"
        for method, genes in zip(rows["method"], rows["genes"], strict=True)
    ]
    points = go.Scatter(
        x=rows["mean"],
        y=names,
        mode="markers+text",
        text=[f"{mean:.0f}%" for mean in rows["mean"]],
        textposition="top right",
        marker={
            "size": 13,
            "color": [looks[each]["color"] if each in looks else theme.GREY for each in rows["method"]],
        },
        error_x={
            "array": rows["high"] - rows["mean"],
            "arrayminus": rows["mean"] - rows["low"],
            "color": theme.GREY,
        },
        hoverinfo="skip",
        cliponaxis=False,
    )
    figure = theme.figure(
        [points],
        height=110 + 52 * (len(looks) + 1),
        xaxis={"title": f"{prediction.measure.capitalize()} in held-out samples", "ticksuffix": "%"},
        yaxis={"range": [len(looks) + 0.5, -0.7], "type": "category"},
    )
    for baseline in rows.loc[rows["method"] == BASELINE, "mean"]:
        figure.add_vline(baseline, line={"color": theme.GREY, "dash": "dot", "width": 1.5}, layer="below")
    return figure


def _looks(methods: Iterable[str]) -> dict[str, dict[str, Any]]:
    """A method keeps its colour from chart to chart, unless another in the chart has taken it."""
    places = {method: place for place, method in enumerate(dict.fromkeys([*_ORDER, *methods]))}
    spare = [colour for place, colour in enumerate(_COLOURS) if _ORDER[place] not in methods]
    spare = [theme.GREY, *spare[::-1], *_COLOURS * len(places)]
    return {
        method: {
            "color": _COLOURS[places[method]] if places[method] < len(_COLOURS) else spare.pop(0),
            "symbol": _SYMBOLS[places[method] % len(_SYMBOLS)],
        }
        for method in methods
    }
