"""Pictures of a ranking."""

from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mbcore.data.targets import Survival, Target
from mbcore.figures import theme

_SAMPLE_PIXELS = 18  # of the chart's width, that a sample needs to be named
_MOST_HOVERED_SAMPLES = 2000


def bars(
    table: pd.DataFrame,
    value: str,
    title: str,
    true_members: list[str] | None = None,
    ways: tuple[str, str] | None = None,
) -> go.Figure:
    """A bar for each gene, the first on top; coloured by the true blanket if known, else by direction.

    `ways` says what a positive and a negative correlation with the target mean.
    """
    place, colours = np.arange(len(table)), list(theme.PALETTE)
    if true_members is not None:
        kinds = np.where(table["gene"].isin(true_members), "In the true blanket", "Not in it")
        colours = [theme.BLUE, theme.GREY] if "In the true blanket" in kinds else [theme.GREY]
    elif "highest" in table:
        kinds = ("Highest in " + table["highest"].astype("string")).fillna("Category").to_numpy(object)
    elif "correlation" in table:
        signs = [table["correlation"] >= 0, table["correlation"] < 0]
        up, down = ways or ("Rises with the target", "Falls as the target rises")
        kinds = np.select(signs, [up, down], "Category")
        as_in_volcano = {up: theme.RED, down: theme.BLUE, "Category": theme.GREY}
        colours = [as_in_volcano[kind] for kind in sorted(set(kinds))]
    else:
        kinds = np.full(len(table), "")
    groups = [
        (theme.text(kind), kinds == kind, colour) for kind, colour in zip(sorted(set(kinds)), cycle(colours))
    ]
    traces = [
        go.Bar(
            x=table[value][rows],
            y=place[rows],
            orientation="h",
            width=0.8,
            name=name,
            marker_color=colour,
            customdata=[[gene] for gene in table["gene"][rows]],
            hovertext=[
                f"<b>{theme.text(gene)}</b><br>{number:.3g}"
                for gene, number in table[["gene", value]][rows].to_numpy()
            ],
            hoverinfo="text",
        )
        for name, rows, colour in groups
    ]
    return theme.gene_rows(
        traces,
        table["gene"],
        xaxis={"title": title, "showgrid": True, "fixedrange": True, "exponentformat": "power"},
        showlegend=any(kinds),
        barmode="overlay",
    )


def heat_map(levels: pd.DataFrame, target: pd.Series, outcome: Target | None = None) -> go.Figure:
    """`levels` is samples × genes, in standard deviations, with the samples in the order of `target`."""
    rows, names = np.arange(levels.shape[1]), [theme.text(sample) for sample in levels.index]
    cells = go.Heatmap(
        z=levels.to_numpy(np.float32).T,
        zmin=-2.5,
        zmax=2.5,
        colorscale=theme.DIVERGING,
        colorbar={
            "title": {"text": "Standard deviations from the gene's mean", "side": "right"},
            "tickvals": [-2, -1, 0, 1, 2],
            "thickness": 12,
        },
        showscale=not theme.is_narrow(),  # it would take half of the room
        hovertext=[names] * len(rows) if len(names) <= _MOST_HOVERED_SAMPLES else None,
        hoverinfo="text+z",
        zhoverformat="+.1f",
    )
    handles = go.Scatter(  # a heat map's cells cannot be clicked
        x=np.full(len(rows), -0.5 - 0.015 * len(target)),
        y=rows,
        mode="markers",
        marker={"color": theme.BLUE, "size": 9},
        customdata=[[gene] for gene in levels],
        hovertext=[theme.text(gene) for gene in levels],
        hoverinfo="text",
    )
    borders: list[float]
    if isinstance(outcome, Survival):
        ticks, labels, borders = (
            np.array([0.1, 0.9]) * len(target),
            ["Long without the event", "Early event"],
            [],
        )
    elif pd.api.types.is_float_dtype(target):
        ticks = np.linspace(0, len(target) - 1, 5).round()
        labels, borders = [f"{value:.3g}" for value in target.iloc[ticks.astype(int)]], []
    else:
        starts = np.flatnonzero(~target.duplicated())
        ticks = (starts + np.r_[starts[1:], len(target)] - 1) / 2
        labels, borders = [theme.text(value) for value in target.iloc[starts]], list(starts[1:] - 0.5)
    named = len(names) <= theme.width() / _SAMPLE_PIXELS
    key = ". Blue is low and red is high." if theme.is_narrow() else ""
    figure = theme.gene_rows(
        [cells, handles, go.Scatter(xaxis="x2")],  # plotly draws only an axis that has a trace
        levels.columns,
        xaxis={
            "title": f"Samples, ordered by {theme.text(outcome.title if outcome else target.name)}{key}",
            "tickvals": list(range(len(names))) if named else [],
            "ticktext": names if named else [],
            "tickfont": {"size": 11},
            "range": [-0.5 - 0.03 * len(names), len(names) - 0.5],
            "showgrid": False,
        },
        xaxis2={
            "overlaying": "x",
            "matches": "x",
            "side": "top",
            "tickvals": ticks,
            "ticktext": labels,
            "tickangle": -40 if len(borders) > theme.width() // 250 else 0,
            "showgrid": False,
        },
        shapes=[{"type": "line", "x0": x, "x1": x, "y0": -0.5, "y1": len(rows) - 0.5} for x in borders],
        showlegend=False,
    )
    return figure.update_layout(height=figure.layout.height + 80)


def rank_paths(path: pd.DataFrame, genes: list[str], epsilon: float) -> go.Figure:
    """Each gene's rank against ε, from `epsilon_path`, with the current ε marked."""
    traces = []
    for gene in genes:
        rows = path[path["gene"] == gene].sort_values("epsilon")
        traces.append(
            go.Scatter(
                x=rows["epsilon"],
                y=rows["rank"],
                mode="lines+markers",
                name=theme.text(gene),
                customdata=[[gene]] * len(rows),
                hovertext=[f"{theme.text(gene)}: rank {rank:,}" for rank in rows["rank"]],
                hoverinfo="text",
            )
        )
    ticks = [step * 10**power for power in range(5) for step in (1, 2, 5)]
    return theme.figure(
        traces,
        xaxis={"title": "Smoothing ε", "type": "log", "exponentformat": "power", "dtick": 1},
        yaxis={"title": "Rank", "type": "log", "autorange": "reversed", "tickvals": ticks},
        shapes=[theme.vertical_line(epsilon)],
    )
