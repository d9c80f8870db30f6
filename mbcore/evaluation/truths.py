"""Which genes a method ought to find for a target."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias, cast

import networkx as nx
import numpy as np

from mbcore.blankets import true_blanket
from mbcore.core.errors import DataError
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.data.targets import Target, as_target
from mbcore.evaluation.selection import as_list

Targets: TypeAlias = Iterable[str | Target] | Mapping[str | Target, Iterable[str]] | None

_SEVERAL = 5  # targets; one gene alone says little about a method


def known_genes(truth: nx.DiGraph, target: str) -> list[str]:
    """The true blanket. A partial truth cannot vouch for spouses, so there it is the known neighbours."""
    blanket = true_blanket(truth, target)
    return sorted(set(nx.all_neighbors(truth, target)) - {target}) if truth.graph.get("partial") else blanket


def linked_targets(dataset: Dataset) -> list[str]:
    """The measured genes that have a link in the known graph."""
    degrees = dataset.truth.degree if dataset.truth else []
    return sorted(name for name, links in degrees if links and name in dataset.frame.columns)


def several_targets(dataset: Dataset) -> list[str]:
    """A fair few: the middle one of each fifth, when they are in the order of their number of links."""
    linked = sorted(linked_targets(dataset), key=cast(nx.DiGraph, dataset.truth).degree)
    parts = np.array_split(np.arange(len(linked)), _SEVERAL)
    return [linked[part[len(part) // 2]] for part in parts if len(part)]


def true_genes_of(dataset: Dataset, targets: Targets) -> tuple[dict[Target, list[str]], list[str]]:
    """Each target's true genes among those measured, and notes on the rest."""
    truth, notes = dataset.truth, []
    if isinstance(targets, Mapping):
        given = {as_target(dataset, name): sorted(set(as_list(genes))) for name, genes in targets.items()}
    elif truth is None:
        raise DataError("This data has no known graph to score against. Add one, or use cross_validate.")
    else:
        if targets is None:
            targets = [dataset.target] if dataset.target else several_targets(dataset)
        asked = (as_target(dataset, each) for each in as_list(targets))
        given = {each: known_genes(truth, each.name) if each.name in truth else [] for each in asked}
        if truth.graph.get("partial"):
            notes.append(
                "The known graph is incomplete, so only known direct links count as true. Every score is "
                "too low, but the methods can still be set against each other."
            )
    if not given:
        raise DataError("Choose at least one target.")
    measured = {*dataset.genes, *dataset.candidates}
    if absent := sorted({gene for genes in given.values() for gene in genes} - measured):
        notes.append(f"Left out {count(len(absent), 'true gene')} that the data lacks: {listing(absent)}.")
    usable = {
        each: [gene for gene in genes if gene in measured and gene != each.name]
        for each, genes in given.items()
    }
    if bare := [each.name for each, genes in usable.items() if not genes]:
        notes.append(
            f"The known graph links no measured gene to {listing(bare)}, so there is nothing to find."
        )
    if len(bare) == len(usable):
        raise DataError(f"{notes[-1]} Choose another target.")
    return {each: genes for each, genes in usable.items() if genes}, notes
