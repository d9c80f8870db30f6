"""One entry point for every way of recovering a blanket."""

import math
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from mbcore.blankets.result import Blanket, Finding, Member, NearMiss, StandIn, as_table
from mbcore.core.errors import DataError
from mbcore.core.methods.blankets import BLANKETS
from mbcore.core.methods.declaration import choose
from mbcore.core.methods.rankers import RANKERS
from mbcore.core.progress import Progress
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.data.variables import FEW_SAMPLES, Variables, encode

WHOLE_GRAPH = 2000  # with more variables, PC searches only the two steps that a blanket reaches

SAMPLES_FOR_EXCCD = 400  # from here it beats IncD: see docs/reproduction.md


def blanket(
    data: Dataset | pd.DataFrame,
    target: str,
    method: str = "auto",
    *,
    alpha: float | None = None,
    size: int | None = None,
    max_given: int | None = None,
    test: str | None = None,
    epsilon: float | str | None = None,
    kernel: str | None = None,
    keep: float | None = None,
    target_type: str | None = None,
    progress: Progress | None = None,
) -> Blanket:
    """The genes that, once known, leave the others with nothing more to say about the target.

    `auto` needs no settings. "iamb", "hiton-mb", "mmmb", "pc-simple" and "pc" take `alpha` and `test`,
    and a ranker keeps its top `size` genes.
    """
    declared = choose(BLANKETS, method)
    given = {"alpha": alpha, "size": size, "max_given": max_given, "test": test}
    given |= {"epsilon": epsilon, "kernel": kernel, "keep": keep}
    settings = declared.settings(given)
    progress = progress or Progress()
    variables = encode(data, target, target_type)
    name = variables.names[variables.target_row]
    options = settings | {"target_type": target_type, "progress": progress}
    if variables.samples <= FEW_SAMPLES:
        finding = Finding([], notes=[advice(variables.samples)])
    elif method in RANKERS:
        finding = _from_ranking(data, name, method, options)
    elif method == "pc":
        finding = _from_graph(
            data, name, options | {"around": 2 if len(variables.names) > WHOLE_GRAPH else None}
        )
    else:
        distinct = variables.without_copies()
        finding = declared.load()(distinct, progress, **settings) if distinct.names[1:] else Finding([])
        finding = _with_copies(finding, variables, 1.0 if method == "auto" else math.nan)

    notes = [*variables.notes, *finding.notes]
    if not finding.members and variables.samples > FEW_SAMPLES:
        notes.append(
            f"No gene is tied to {name} more closely than chance would explain in {variables.samples:,} "
            "samples, so the blanket is empty. A weak link may need more samples."
        )
    if unused := [each for each, value in given.items() if value is not None and each not in settings]:
        notes.append(f"{declared.label} does not use {listing(unused)}.")
    return Blanket(
        method=method,
        target=name,
        parameters=settings | ({"target_type": target_type} if target_type else {}),
        samples=variables.samples,
        notes=list(dict.fromkeys(notes)),
        table=as_table(finding.members, Member),
        near_misses=as_table(finding.near_misses, NearMiss),
        stand_ins=as_table(finding.stand_ins, StandIn),
    )


def true_blanket(dag: nx.DiGraph, target: str) -> list[str]:
    """The target's parents, its children and their other parents, sorted by name.

    >>> true_blanket(nx.DiGraph(["at", "tc", "sc", "cd"]), "t")
    ['a', 'c', 's']
    """
    if target not in dag:
        raise DataError(f"The true graph has no node named {target!r}, so its blanket is unknown.")
    spouses = (parent for child in dag.succ[target] for parent in dag.pred[child])
    return sorted({*dag.pred[target], *dag.succ[target], *spouses} - {target})


def advice(samples: int) -> str:
    """What this many samples can show, and which method suits them."""
    if samples <= FEW_SAMPLES:
        return (
            f"With only {samples} samples, direct links cannot be told from indirect ones or from chance, so "
            "no blanket is given. Rank the genes instead, and treat the list as leads."
        )
    if samples < SAMPLES_FOR_EXCCD:
        missed = "only the strongest links show" if samples < 50 else "weak links and some spouses are missed"
        best = "An IncD ranking gives more leads" if samples < 50 else "Auto copes best"
        return f"With {samples} samples {missed}. {best}; ExcCD needs several hundred samples."
    return (
        f"With {samples:,} samples every method has enough to work with, ExcCD included. "
        "Trust most the genes on which several methods agree."
    )


def _from_ranking(data: Dataset | pd.DataFrame, target: str, method: str, options: dict[str, Any]) -> Finding:
    from mbcore.rankers import rank  # the other methods need not pay for its imports

    size = options.pop("size")
    ranking = rank(data, target, method, **options)
    genes = ranking.table["gene"].head(size).tolist()
    notes = [f"This is the top {len(genes):,} of a ranking, which has a top even when no gene matters."]
    if len(genes) < size:
        notes.append(f"You asked for {size:,}, but the data has only {count(len(genes), 'gene')} to rank.")
    return Finding([Member(gene) for gene in genes], notes=ranking.notes + notes)


def _from_graph(data: Dataset | pd.DataFrame, target: str, options: dict[str, Any]) -> Finding:
    from mbcore.graphs import pc

    graph = pc(data, target=target, **options)
    edges = graph.edges.sort_values("p_value", kind="stable")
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


def _with_copies(finding: Finding, variables: Variables, support: float) -> Finding:
    """Copies would explain each other away, so a search sees one of each. This puts the others back."""
    target, chosen = variables.names[variables.target_row], {each.gene for each in finding.members}
    members, stand_ins = [], []
    for group in variables.equivalents:
        if target in group and not _could_match_by_chance(variables):
            members = [Member(gene, support=support) for gene in group if gene != target]
        elif group[0] in chosen:
            stand_ins += [StandIn(gene, group[0], 1.0) for gene in group[1:]]
    return replace(finding, members=members + finding.members, stand_ins=stand_ins + finding.stand_ins)


def _could_match_by_chance(variables: Variables) -> bool:
    """A target that stands out in one or two samples has so few arrangements that some gene shares one."""
    sizes = np.unique(variables.values[variables.target_row], return_counts=True)[1]
    log_arrangements = math.lgamma(variables.samples + 1) - sum(math.lgamma(size + 1) for size in sizes)
    return log_arrangements < math.log(20 * len(variables.names))
