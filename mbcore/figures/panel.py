"""A panel: its held-out predictions, and its score against its size."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mbcore.data.targets.survival import FollowUp
from mbcore.figures import theme
from mbcore.figures.survival import survival_curves
from mbcore.prediction.outcomes import C_INDEX, R2
from mbcore.prediction.results import Panel, Scored

_HEIGHT = 372
_GUESSING = {"color": theme.GREY, "dash": "dot", "width": 1}


def prediction_figure(scored: Scored) -> go.Figure:
    """Risk groups for survival, a ROC curve for two classes, and otherwise predicted against observed."""
    samples, target = scored.predictions, str(scored.target)
    if scored.measure == C_INDEX:
        follow_up = FollowUp(samples["time"].to_numpy(), samples["event"].to_numpy())
        return survival_curves(_risk_groups(samples), follow_up, target)
    if scored.measure == R2:
        return _against_observed(samples, target)
    return _roc(samples, *scored.classes) if len(scored.classes) == 2 else _confusion(samples, scored.classes)


def size_figure(panel: Panel) -> go.Figure:
    sizes, lines = (
        panel.sizes,
        {"score": ("Panel", theme.BLUE), "top_correlated": ("Top correlated", theme.GREY)},
    )
    traces = [
        go.Scatter(x=sizes["size"], y=sizes[column], name=name, line_color=colour, yhoverformat=".2f")
        for column, (name, colour) in lines.items()
    ]
    lowest = min(panel.chance, sizes[list(lines)].min(axis=None))
    chance = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": panel.chance, "y1": panel.chance}
    return theme.figure(
        traces,
        _HEIGHT,
        xaxis={"title": "Number of genes", "tickvals": [1, 2, 3, 5, 10, 15, 20]},
        yaxis={"title": f"Held-out {panel.measure}", "range": [lowest - 0.02, 1.02]},
        shapes=[theme.vertical_line(len(panel.table)), chance | {"line": _GUESSING}],
    )


def _risk_groups(samples: pd.DataFrame) -> pd.Series:
    """Each fold has a model of its own, so its samples are ranked among themselves."""
    folds = samples.get("fold", np.zeros(len(samples)))
    return samples["predicted"].groupby(folds).rank(pct=True).rename("predicted risk")


def _roc(samples: pd.DataFrame, reference: str, chosen: str) -> go.Figure:
    from sklearn.metrics import roc_curve

    false, true, _ = roc_curve(samples["observed"] == chosen, samples["predicted"])
    shares = {"tickformat": ".0%", "range": [-0.02, 1.02], "constrain": "domain"}
    return theme.figure(
        [
            go.Scatter(x=false, y=true, mode="lines", name="Panel", line={"color": theme.BLUE, "width": 3}),
            go.Scatter(x=[0, 1], y=[0, 1], mode="lines", name="Guessing", line=_GUESSING, hoverinfo="skip"),
        ],
        _HEIGHT,
        xaxis={"title": theme.text(f"Share of {reference} mistaken for {chosen}"), **shares},
        yaxis={"title": theme.text(f"Share of {chosen} found"), "scaleanchor": "x", **shares},
        legend={"x": 0.5, "xanchor": "center"},
    )


def _confusion(samples: pd.DataFrame, classes: list[str]) -> go.Figure:
    counts = pd.crosstab(samples["observed"], samples["predicted"])
    counts = counts.reindex(index=classes, columns=classes, fill_value=0)
    ticks = {"tickvals": list(range(len(classes))), "ticktext": list(map(theme.text, classes))}
    cells = go.Heatmap(
        z=counts.to_numpy(), texttemplate="%{z}", colorscale="Blues", showscale=False, hoverinfo="skip"
    )
    return theme.figure(
        [cells],
        _HEIGHT,
        xaxis={"title": "Predicted", **ticks},
        yaxis={"title": "Observed", "autorange": "reversed", **ticks},
    )


def _against_observed(samples: pd.DataFrame, target: str) -> go.Figure:
    ends = [samples["observed"].min(), samples["observed"].max()]
    names = {"hovertext": list(map(theme.text, samples["sample"])), "hoverinfo": "text"}
    return theme.figure(
        [
            go.Scatter(x=samples["observed"], y=samples["predicted"], mode="markers", opacity=0.7, **names),
            go.Scatter(x=ends, y=ends, mode="lines", line=_GUESSING, hoverinfo="skip"),
        ],
        _HEIGHT,
        xaxis_title=theme.text(f"Observed {target}"),
        yaxis_title="Predicted",
        showlegend=False,
    )
