"""Splitting a graph into modules: groups with many links inside and few between."""

import networkx as nx
import pandas as pd

_LINKS_PER_RESOLUTION = 400  # modularity alone would give a large graph large modules, each a hairball


def modules(edges: pd.DataFrame) -> dict[str, list[str]]:
    """Louvain's modules, the largest first. Each is named after its most linked gene, which leads it."""
    linked = nx.Graph(sorted(zip(edges["source"], edges["target"], strict=True)))
    numbered = nx.convert_node_labels_to_integers(linked)  # sets of text have no fixed order
    names, resolution = list(linked), max(1, len(edges) / _LINKS_PER_RESOLUTION) ** 0.5
    groups = nx.community.louvain_communities(numbered, resolution=resolution, threshold=1e-3, seed=0)
    named = [
        sorted((names[each] for each in group), key=lambda gene: (-len(linked[gene]), gene))
        for group in groups
    ]
    return {genes[0]: genes for genes in sorted(named, key=lambda genes: (-len(genes), genes))}
