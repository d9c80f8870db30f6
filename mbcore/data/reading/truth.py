"""A known graph to score against, from an edge list, SIF, GraphML, BIF or an adjacency matrix.

A link without a direction is held as an arrow each way.
"""

import networkx as nx
import numpy as np

from mbcore.core.errors import DataError
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset, aliases
from mbcore.data.reading import formats, names
from mbcore.data.reading.binary import opening
from mbcore.data.reading.source import File
from mbcore.data.reading.table import Table

SOURCES = ("source", "from", "tf", "regulator", "parent", "cause")
TARGETS = ("target", "to", "targetgene", "child", "effect")
UNDIRECTED = ("undirected", "conflict", "member", "pp")  # mbcore's kinds, and Cytoscape's protein–protein
MOST_IN_LOOPED_MODEL = 200  # a larger graph with feedback loops is a collection of what is known so far

Edges = list[tuple[str, str]]


def links_in(file: File, data: Dataset) -> tuple[list[str], Edges]:
    """The nodes that the file is complete for, and its arrows."""
    if network := formats.network_in(file):
        return list(network.graph), list(network.graph.edges)
    if b"<graphml" in file.start:
        with opening("GraphML"), file.open() as stream:
            graph = nx.read_graphml(stream)
        graph = nx.relabel_nodes(graph, {node: str(name) for node, name in graph.nodes(data="name") if name})
        return list(graph), list(graph.to_directed().edges())
    genes = {name.casefold() for name in (*data.frame.columns, *data.symbols.values())}
    sif = _sif_links(formats.text_in(file), genes)
    return sif or _table_edges(formats.tables_in(file, decimal=".")[0], data.genes)


def _sif_links(text: str, genes: set[str]) -> tuple[list[str], Edges] | None:
    """Each line is a lone node, or a source, a relation and its targets. Tabs, if any, are the separators."""
    separator = "\t" if "\t" in text else None
    lines = [line.strip().split(separator) for line in text.splitlines() if line.strip()]
    links = [[cell.strip() for cell in line] for line in lines if len(line) > 1]
    if not links or min(map(len, links)) < 3 or names.squeeze(links[0][0]) in SOURCES:
        return None
    relations, targets = {link[1].casefold() for link in links}, {link[2].casefold() for link in links}
    if not relations.isdisjoint(genes) or targets.isdisjoint(genes) or any(map(str.isdigit, relations)):
        return None
    edges = [(source, target, kind) for source, kind, *ends in links for target in ends if target]
    return [line[0] for line in lines if len(line) == 1], _arrows(edges)


def _arrows(links: list[tuple[str, str, str]]) -> Edges:
    back = [(target, source) for source, target, kind in links if kind.casefold() in UNDIRECTED]
    return [(source, target) for source, target, _ in links] + back


def _table_edges(table: Table, genes: list[str]) -> tuple[list[str], Edges]:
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
    kind = next(
        (titles.index(title) for title in ("kind", "interaction") if title in titles), 1 if is_sif else None
    )
    return _arrows([(row[source], row[target], "" if kind is None else row[kind]) for row in rows])


def known_graph(data: Dataset, nodes: list[str], edges: Edges, notes: list[str]) -> nx.DiGraph:
    """The arrows between columns of `data`, which may be given by symbol or in another case."""
    columns = data.frame.columns.tolist()
    known = {symbol: gene for gene, symbol in reversed(data.symbols.items())} | {
        name: name for name in columns
    }
    known = {alias: column for name, column in known.items() for alias in aliases(name)} | known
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
    one_way = nx.DiGraph((a, b) for a, b in graph.edges if not graph.has_edge(b, a))
    is_database = len(data.genes) > MOST_IN_LOOPED_MODEL and not nx.is_directed_acyclic_graph(one_way)
    graph.graph["partial"] = covered < 0.5 or is_database
    if graph.graph["partial"]:
        notes.append("The known graph is taken as incomplete, so a link that it lacks may still be real.")
    return graph
