"""The target in its blanket: parents above, children below, and each spouse beside the child it shares."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mbcore.blankets import Blanket
from mbcore.core.text import listing
from mbcore.figures import theme
from mbcore.figures.layout import ASPECT, Places
from mbcore.figures.network import TARGET, EdgeStyle, NodeStyle, network_figure

ROLES = {
    "parent": NodeStyle("Parent: likely cause", theme.BLUE),
    "child": NodeStyle("Child: likely effect", theme.GREEN, "square", 0.9),
    "neighbour": NodeStyle("Linked: cause or effect", theme.SKY, "hexagon"),
    "spouse": NodeStyle("Spouse: shares a child", theme.PINK, "pentagon"),
    "member": NodeStyle("Member, role unknown", theme.SKY),
}
FALSE = NodeStyle("False: not in the true blanket", theme.RED, "x")
MISSED = NodeStyle("Missed: in the true blanket", theme.GREY, "circle-open")
_TARGET = TARGET._replace(symbol="square", scale=0.9, boxed=True)
_ROUND = 12  # members; a longer ring gives each a line of its own, or labels would meet at top and bottom
_LONG_RING_WIDTH = 1.3  # of its height
_UPRIGHT = 0.65  # the width of a ring on a narrow screen, likewise
_LINE = 30  # pixels
MOST_COMPARED = 20  # genes


def trusted_roles(result: Blanket) -> pd.DataFrame:
    """The members, with a direction only where planted tests bear it out, which is for `auto`."""
    if result.method == "auto":
        return result.table
    return result.table.replace({"role": {"parent": "neighbour", "child": "neighbour"}})


def blanket_edges(result: Blanket) -> pd.DataFrame:
    """Each member's link into the blanket. It is of kind "member" where the method cannot place it."""
    target, members, rows = result.target, result.members, []
    for gene, role, via, support in trusted_roles(result).itertuples(index=False):
        links = {
            "parent": (gene, target, "directed"),
            "child": (target, gene, "directed"),
            "neighbour": (gene, target, "undirected"),
            "spouse": (gene, via, "directed") if via in members else None,
        }
        rows.append((*(links.get(role) or (gene, target, "member")), role, support))
    return pd.DataFrame(rows, columns=["source", "target", "kind", "role", "support"])


def blanket_figure(result: Blanket, true_members: list[str] | None = None) -> go.Figure:
    """Line weight shows support. With the true blanket, false and missed members are marked."""
    target, table = str(result.target), trusted_roles(result)
    nodes, hover, captions = {target: _TARGET}, {}, {}
    for gene, role, via, support in table[["gene", "role", "via", "support"]].itertuples(index=False):
        nodes[gene] = ROLES[role] if true_members is None or gene in true_members else FALSE
        hover[gene] = f"{role} via {via}" if via else role
        if pd.notna(support):
            captions[gene] = f"({support:.0%})"
            hover[gene] += f", support {support:.0%}"
    for gene, group in result.groups[result.groups["group"].isin(result.members)].groupby("group"):
        if gene in captions:
            captions[gene] += f" or its group ({group['support'].iloc[0]:.0%})"
        hover[gene] += f"; one of {listing(group['gene'])}"
    missed = [gene for gene in true_members or () if gene not in nodes]
    nodes |= dict.fromkeys(missed, MISSED)
    edges = blanket_edges(result)
    edges = edges.assign(
        style=[EdgeStyle(dash="dot" if kind == "member" else "solid") for kind in edges["kind"]],
        weight=edges["support"].astype(float).pow(2).fillna(0.4),
        hover=list(hover.values()),
    )
    places = _rings(target, table, missed)
    height = max(480, 250 + _LINE * len(nodes) // 2) if len(nodes) > 3 else 340
    if theme.is_narrow():  # a label has two lines there
        height = max(380, 160 + _LINE * len(nodes))
    return network_figure(places, edges, nodes, hover=hover, captions=captions, height=height)


def _rings(target: str, table: pd.DataFrame, missed: list[str]) -> Places:
    outer = table[(table["role"] == "spouse") & table["via"].isin(table["gene"][table["role"] != "spouse"])]
    inner = table.drop(outer.index).sort_values("gene")
    parents, children = (inner["gene"][inner["role"] == role].tolist() for role in ("parent", "child"))
    others = [gene for gene in inner["gene"] if gene not in parents + children] + missed
    half = len(others) // 2
    ring = [*parents, *others[:half], *children, *others[half:]]
    step = 2 * np.pi / max(len(ring), 1)
    top = (len(parents) - 1) / 2 if parents or not children else half + (len(children) - 1 - len(ring)) / 2
    angles = {gene: np.pi / 2 + (place - top) * step for place, gene in enumerate(ring)}
    radius = max(1, len(ring) / 10)
    polar = {gene: (radius, angle) for gene, angle in angles.items()}
    for child, spouses in outer.groupby("via")["gene"]:
        fan = (np.arange(len(spouses)) - (len(spouses) - 1) / 2) * min(0.45, step / len(spouses))
        polar |= {gene: (radius + 0.8, angles[child] + turn) for gene, turn in zip(spouses, fan, strict=True)}
    places: Places = {target: (0, 0)}
    long_width = _UPRIGHT * _ROUND / max(len(ring), 1) / 1.5 if theme.is_narrow() else _LONG_RING_WIDTH
    for gene, (reach, angle) in polar.items():
        across, up = (_UPRIGHT if theme.is_narrow() else ASPECT) * np.cos(angle), np.sin(angle)
        if len(ring) > _ROUND:
            up = np.arcsin(up) / (np.pi / 2)
            across = np.sign(np.cos(angle).round(9)) * long_width * np.sqrt(1 - up**2)
        places[gene] = reach * across, reach * up
    return places


def agreement_figure(members: dict[str, list[str]]) -> go.Figure:
    """Which method chose which gene, the most agreed-on genes first."""
    chosen = pd.DataFrame(
        [(column, gene) for column, genes in enumerate(members.values()) for gene in genes],
        columns=["x", "gene"],
    )
    votes = chosen["gene"].value_counts(sort=False).sort_values(ascending=False, kind="stable")
    votes = votes.head(MOST_COMPARED)
    chosen = chosen[chosen["gene"].isin(votes.index)]
    dots = go.Scatter(
        x=chosen["x"],
        y=votes.index.get_indexer(chosen["gene"]),
        mode="markers",
        marker={"size": 14, "color": theme.BLUE},
        customdata=[[gene] for gene in chosen["gene"]],
        hovertext=[
            f"{theme.text(gene)}: chosen by {votes[gene]} of {len(members)}" for gene in chosen["gene"]
        ],
        hoverinfo="text",
    )
    methods = {
        "tickvals": np.arange(len(members)),
        "ticktext": list(members),
        "range": [-0.5, len(members) - 0.5],
    }
    return theme.gene_rows([dots], votes.index, xaxis={"side": "top", **methods}, yaxis_showgrid=True)
