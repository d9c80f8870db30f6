"""Splitting a graph into modules: groups with many links inside and few between."""

import networkx as nx
import pandas as pd

_LINKS_PER_RESOLUTION = 400  # modularity alone would give a large graph large modules, each a hairball


def modules(edges: pd.DataFrame) -> pd.DataFrame:
    """Split the linked genes of a graph into modules, by the Louvain method.

    Parameters
    ----------
    edges : DataFrame
        With source and target, as in a graph's `edges`.

    Returns
    -------
    DataFrame
        module and gene. The largest module comes first, and each is named after its most linked gene.

    References
    ----------
    Blondel and others (2008), Fast unfolding of communities in large networks, J. Stat. Mech. P10008.

    Examples
    --------
    >>> modules(pd.DataFrame({"source": ["a", "b", "x"], "target": ["b", "c", "y"]}))["module"].tolist()
    ['b', 'b', 'b', 'x', 'x']
    """
    linked = nx.Graph(sorted(zip(edges["source"], edges["target"], strict=True)))
    numbered = nx.convert_node_labels_to_integers(linked)  # sets of text have no fixed order
    names, resolution = list(linked), max(1, len(edges) / _LINKS_PER_RESOLUTION) ** 0.5
    groups = nx.community.louvain_communities(numbered, resolution=resolution, threshold=1e-3, seed=0)
    named = [
        sorted((names[each] for each in group), key=lambda gene: (-len(linked[gene]), gene))
        for group in groups
    ]
    named.sort(key=lambda genes: (-len(genes), genes))
    return pd.DataFrame([(genes[0], gene) for genes in named for gene in genes], columns=["module", "gene"])
