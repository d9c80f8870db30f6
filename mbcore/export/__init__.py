"""Results as files: tables, gene lists, graphs, figures, a report, and the code that reproduces them."""

from mbcore.export.answers import blanket, graph, ranking

__all__ = ["blanket", "graph", "ranking"]
