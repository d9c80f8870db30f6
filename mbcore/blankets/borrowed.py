"""Blankets read off a ranking or a graph."""

from typing import Any

from mbcore.blankets.result import Finding, Member
from mbcore.core.methods.declaration import Method
from mbcore.core.notes import Caveat, Note
from mbcore.core.progress import Progress
from mbcore.core.text import count
from mbcore.data.variables import Variables
from mbcore.rankers.ranking import rank_by

WHOLE_GRAPH = 2000  # with more variables, PC searches only the two steps that a blanket reaches


def from_ranking(
    variables: Variables, progress: Progress, inner: Method, size: int, **settings: Any
) -> Finding:
    ranking = rank_by(inner, variables, settings, progress)
    genes = ranking.table["gene"].head(size).tolist()
    notes: list[Note] = [
        Caveat(f"This is the top {len(genes):,} of a ranking, which has a top even when no gene matters.")
    ]
    if len(genes) < size:
        notes.append(
            Note(f"You asked for {size:,}, but the data has only {count(len(genes), 'gene')} to rank.")
        )
    return Finding([Member(gene) for gene in genes], notes=ranking.notes + notes)


def from_graph(variables: Variables, progress: Progress, inner: Method, **settings: Any) -> Finding:
    around = 2 if len(variables.names) > WHOLE_GRAPH else None
    graph = inner.run(variables, progress, inner.settings(settings | {"around": around}))
    target, edges = graph.target, graph.edges.sort_values("p_value", kind="stable")
    links = list(zip(edges["source"], edges["target"], edges["kind"] == "directed", strict=True))
    members: dict[str, Member] = {}
    for source, end, directed in links:
        if target in (source, end):
            gene, role = (source, "parent") if end == target else (end, "child")
            members[gene] = Member(gene, role if directed else "neighbour")
    for source, end, directed in links:
        if directed and source != target and end in members and members[end].role == "child":
            members.setdefault(source, Member(source, "spouse", end))
    return Finding(list(members.values()), notes=graph.notes)
