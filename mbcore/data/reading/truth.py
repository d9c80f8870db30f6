"""A known graph to score against, from an edge list or an adjacency matrix."""

import networkx as nx
import numpy as np

from mbcore.core.errors import DataError
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.data.reading import names
from mbcore.data.reading.table import Table

SOURCES = ("source", "from", "tf", "regulator", "parent", "cause")
TARGETS = ("target", "to", "targetgene", "child", "effect")
MOST_IN_LOOPED_MODEL = 200  # a larger graph with feedback loops is a collection of what is known so far

Edges = list[tuple[str, str]]


def table_edges(table: Table, genes: list[str]) -> tuple[list[str], Edges]:
    """The nodes that the table is complete for, and its arrows."""
    body, (height, width) = table.body, table.body.shape
    if width - height in (0, 1) and height > 1 and not body.is_text[-height:].any():
        columns = table.header[-height:] if table.has_header else genes
        rows = body.column(0) if width > height else columns
        if len(columns) != height == width:
            raise DataError(
                f"This matrix has no names and {height:,} rows, but the data has {count(len(genes), 'gene')}."
            )
        if set(rows) == set(columns):
            arrows = np.argwhere(np.nan_to_num(body.values[:, -height:]) != 0)
            return columns, [(rows[row], columns[column]) for row, column in arrows]
    if width < 2:
        raise DataError("An edge list needs two columns: source and target.")
    return [], _listed_edges(table, {gene.casefold() for gene in genes})


def _listed_edges(table: Table, genes: set[str]) -> Edges:
    titles = [names.squeeze(title) for title in table.header]
    rows = [table.body.row(row) for row in range(table.body.shape[0])]
    middle = {row[1].casefold() for row in rows}
    is_sif = len(titles) == 3 and len(middle) < 4 and middle.isdisjoint(genes)  # source, relation, target
    source = next((titles.index(title) for title in SOURCES if title in titles), 0)
    target = next((titles.index(title) for title in TARGETS if title in titles), 2 if is_sif else 1)
    untitled = table.has_header and titles[source] not in SOURCES
    if untitled and any(table.header[end].casefold() in genes for end in (source, target)):
        rows.append(table.header)  # it was a link, not a header
    if len(titles) == 3 and {row[2] for row in rows} == {"0", "1"}:  # DREAM lists the absent links too
        rows = [row for row in rows if row[2] == "1"]
    return [(row[source], row[target]) for row in rows]


def known_graph(data: Dataset, nodes: list[str], edges: Edges, notes: list[str]) -> nx.DiGraph:
    """The arrows between columns of `data`, which may be given by symbol or in another case."""
    columns = data.frame.columns.tolist()
    known = {symbol: gene for gene, symbol in reversed(data.symbols.items())} | {
        name: name for name in columns
    }
    known = {name.casefold(): column for name, column in known.items()} | known
    column = {
        name: known.get(name) or known.get(name.casefold())
        for name in {*nodes, *(n for edge in edges for n in edge)}
    }
    found = [(column[a], column[b]) for a, b in edges if column[a] and column[b]]
    if not found:
        raise DataError(f"None of its links joins two genes of the data, which has {listing(data.genes, 3)}.")
    if absent := sorted(name for name in column if not column[name]):
        lost = count(len(edges) - len(found), "known link")
        notes.append(f"Left out {lost} to genes not in the data: {listing(absent)}.")
    graph = nx.DiGraph()
    graph.add_nodes_from(data.genes)
    graph.add_edges_from((a, b) for a, b in found if a != b)
    covered = len(set(column.values()).intersection(data.genes)) / len(data.genes)
    is_database = len(data.genes) > MOST_IN_LOOPED_MODEL and not nx.is_directed_acyclic_graph(graph)
    graph.graph["partial"] = covered < 0.5 or is_database
    if graph.graph["partial"]:
        notes.append("The known graph is taken as incomplete, so a link that it lacks may still be real.")
    return graph
