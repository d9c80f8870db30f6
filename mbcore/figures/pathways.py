"""The pathways of a gene list."""

import pandas as pd
import plotly.graph_objects as go

from mbcore.figures.theme import BLUE, FAINT, gene_rows, text

_LONGEST_LABEL = 50


def pathway_bars(table: pd.DataFrame) -> go.Figure:
    """Each term's genes in the list, beside the number that chance gives."""
    hover = [
        f"{text(row.term)}<br>{row.hits} of its {row.size:,} measured genes, FDR {row.fdr:.2g}"
        for row in table.itertuples()
    ]
    looks = {"y": list(range(len(table))), "orientation": "h", "hovertext": hover, "hoverinfo": "text"}
    bars = [
        go.Bar(x=table["hits"], name="In the list", marker_color=BLUE, **looks),
        go.Bar(x=table["expected"], name="Expected by chance", marker_color=FAINT, **looks),
    ]
    labels = [term if len(term) <= _LONGEST_LABEL else f"{term[:_LONGEST_LABEL]}…" for term in table["term"]]
    return gene_rows(bars, labels, xaxis_title="Genes", barmode="group")
