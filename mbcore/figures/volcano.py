"""Every gene's effect against its evidence, with the directly tied genes picked out."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mbcore.association import Differential
from mbcore.figures import theme
from mbcore.figures.labels import label_offsets

_SMALLEST_P = 1e-300
_CELLS = 250, 150  # across and up; of the points in one cell only the first can be seen, so only it is sent
_MOST_LABELS = 12
_LEADERS = 6  # labelled after the members, where there is room
_BESIDE, _TALL = 90, 330  # pixels beside the axes, at the most, and within them, at the least


def volcano(result: Differential, members: Sequence[str] = ()) -> go.Figure:
    """`members` are the blanket's, surest first."""
    table = result.table.dropna(subset="effect")
    table = table.assign(height=-np.log10(table["p_value"].clip(_SMALLEST_P)))
    found, direct = table["fdr"] <= result.parameters["fdr"], table["gene"].isin(members)
    # A barely detected gene can have a huge effect and no evidence. It is drawn at the edge.
    sizes = table["effect"].abs()
    reach = 1.05 * max(sizes.quantile(0.98), sizes.where(found | direct | (table["height"] > 2), 0).max())
    table["across"] = table["effect"].clip(-reach, reach)
    groups = [("Could be chance", ~found, theme.FAINT)]
    if result.is_signed:
        groups.append((result.ways[1], found & (table["effect"] < 0), theme.BLUE))
        groups.append((result.ways[0], found & (table["effect"] > 0), theme.RED))
    else:
        groups.append(("Differs", found, theme.BLUE))
    traces = [
        _points(
            _visible(table[rows & ~direct], table), f"{name} ({rows.sum():,})", {"color": colour, "size": 5}
        )
        for name, rows, colour in groups
        if rows.any()
    ]
    if direct.any():
        edge = {"color": "black", "width": 1.5}
        marker = {"color": theme.ORANGE, "size": 13, "symbol": "diamond", "line": edge}
        traces.append(_points(table[direct], f"In the Markov blanket ({direct.sum():,})", marker))
    named = pd.concat([table[direct].head(_MOST_LABELS), table[found & ~direct].head(_LEADERS)])
    across, up = ([table[axis].min() - pad, table[axis].max() + pad] for axis, pad in _pads(table).items())
    return theme.figure(
        traces,
        520 if theme.is_narrow() else 460,
        xaxis={
            "title": theme.text(result.measure),
            "zeroline": True,
            "zerolinecolor": theme.FAINT,
            "range": across,
        },
        yaxis={"title": "Evidence (−log10 p)", "range": up},
        annotations=_labels(named, table),
        legend_itemsizing="constant",
        showlegend=True,
    )


def _points(rows: pd.DataFrame, name: str, marker: dict[str, object]) -> go.Scatter:
    hover = [
        f"<b>{theme.text(gene)}</b><br>effect {effect:+.2f}, FDR {fdr:.2g}"
        for gene, effect, fdr in zip(rows["gene"], rows["effect"], rows["fdr"], strict=True)
    ]
    return go.Scatter(
        x=rows["across"].to_numpy(np.float32),
        y=rows["height"].to_numpy(np.float32),
        mode="markers",
        name=theme.text(name),
        marker=marker,
        customdata=rows[["gene"]].to_numpy(object),
        hovertext=np.array(hover, object),
        hoverinfo="text",
    )


def _pads(table: pd.DataFrame) -> pd.Series:
    """Room around the outermost points, for their labels."""
    axes = table[["across", "height"]]
    return 0.06 * (axes.max() - axes.min()).replace(0, 1)


def _places(rows: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """Where the rows lie, as shares of the chart's width and height."""
    axes, pads = table[["across", "height"]], _pads(table)
    return (rows[axes.columns] - axes.min() + pads) / (axes.max() - axes.min() + 2 * pads)


def _visible(rows: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    return rows[~(_places(rows, table) * _CELLS).round().duplicated()]


def _labels(rows: pd.DataFrame, table: pd.DataFrame) -> list[dict[str, object]]:
    """Names on short lines to their points, clear of each other and as far as can be of other points."""
    rows, plot = rows.set_index("gene"), np.array([theme.width() - _BESIDE, _TALL])
    named = dict(zip(rows.index, _places(rows, table).to_numpy() * plot, strict=True))
    others = _places(_visible(table, table), table).to_numpy() * plot
    looks = {"arrowwidth": 1, "arrowcolor": theme.GREY, "standoff": 3, "borderpad": 0, "font_size": 13}
    return [
        {"x": rows["across"][gene], "y": rows["height"][gene], "text": theme.text(gene), "ax": x, "ay": -y}
        | looks
        for gene, (x, y) in label_offsets(named, others, plot).items()
    ]
