"""`pc`, from a table to a graph."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mbcore.core.compute import Ints
from mbcore.core.errors import DataError
from mbcore.core.methods.graphs import PC
from mbcore.core.progress import Progress
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset, as_dataset
from mbcore.data.variables import FEW_SAMPLES, Variables, encode
from mbcore.graphs.colliders import too_dense, vote
from mbcore.graphs.graph import Graph
from mbcore.graphs.knowledge import Knowledge, as_arrows, as_tiers, read_knowledge
from mbcore.graphs.local import find_near
from mbcore.graphs.orientation import Orientation
from mbcore.graphs.skeleton import Search, Skeleton, find_skeleton, keys
from mbcore.independence import make_test


def pc(
    data: Dataset | pd.DataFrame,
    alpha: float | None = 0.005,
    forbidden: Iterable[Sequence[str]] = (),
    required: Iterable[Sequence[str]] = (),
    *,
    target: str | None = None,
    tiers: Iterable[Sequence[str]] = (),
    test: str | None = "auto",
    max_depth: int | None = None,
    around: int | None = None,
    target_type: str | None = None,
    progress: Progress | None = None,
) -> Graph:
    """Learn which variables are directly linked, and which way, by PC-stable.

    Every pair starts linked. A link goes when some set of neighbours makes its ends independent at level
    `alpha`. Colliders, found by majority, and Meek's rules then give the arrows.

    `forbidden` and `required` hold (source, target) arrows, and `tiers` lists groups of names in time
    order. A `target` that is a sample annotation becomes a node. `max_depth` limits the size of the sets;
    `around` searches only so many links out from the target.
    """
    settings = PC.settings({"alpha": alpha, "test": test, "max_depth": max_depth, "around": around})
    arrows = {"required": as_arrows("required", required), "forbidden": as_arrows("forbidden", forbidden)}
    tiers, progress = as_tiers(tiers), progress or Progress()
    variables = encode(data, target, target_type)
    names, hops = variables.names, settings["around"]
    knowledge, notes = read_knowledge(
        arrows["required"], arrows["forbidden"], tiers, names, lambda name: as_dataset(data).resolve(name)
    )
    search = plan_search(variables, settings, knowledge)

    if hops is None:
        skeleton, nodes = find_skeleton(search, progress), list(range(len(names)))
    elif variables.target is None:
        raise DataError("around needs a target to search around. Name one, or search the whole graph.")
    else:
        skeleton, nodes = find_near(search, variables.target, hops, progress)
    orientation = orient(skeleton, progress)
    edges = _edges(skeleton, orientation, nodes, names)

    notes += _search_notes(skeleton, variables, hops) + _knowledge_notes(skeleton, orientation, names)
    return Graph(
        method=PC.name,
        target=None if variables.target is None else names[variables.target],
        parameters={**settings, **arrows, "tiers": tiers, "target_type": target_type},
        samples=variables.samples,
        notes=variables.notes + notes,
        nodes=[names[row] for row in nodes],
        edges=edges,
        complete=skeleton.complete and not too_dense(skeleton.pairs),
        test=search.test.name,
        depth=skeleton.depth,
        skipped=skeleton.skipped,
        _names=names,
        _skeleton=replace(skeleton, search=search),  # lets go of the correlation matrix
        _orientation=orientation,
    )


def plan_search(variables: Variables, settings: dict[str, Any], knowledge: Knowledge) -> Search:
    leaders: Ints = np.arange(len(variables.names))
    for group in variables.equivalents:
        leaders[[variables.position[name] for name in group]] = variables.position[group[0]]
    max_depth = 0 if variables.samples <= FEW_SAMPLES else settings["max_depth"]
    return Search(make_test(variables, settings["test"]), settings["alpha"], knowledge, leaders, max_depth)


def orient(skeleton: Skeleton, progress: Progress) -> Orientation:
    # With only the empty set to vote, every triple would come out as a collider.
    votes = vote(skeleton, progress) if skeleton.search.allows(1) and not too_dense(skeleton.pairs) else None
    progress.check()
    return Orientation(skeleton.pairs, votes, skeleton.search.knowledge)


def _edges(skeleton: Skeleton, orientation: Orientation, nodes: list[int], names: list[str]) -> pd.DataFrame:
    """The links among `nodes`, the surest first."""
    shown = np.isin(skeleton.pairs, nodes).all(axis=1)
    pairs, log_p = skeleton.pairs[shown], skeleton.log_p[shown]
    order = np.lexsort((keys(*pairs.T), log_p))
    return pd.DataFrame(
        orientation.columns(pairs[order], names) | {"p_value": np.exp(log_p[order])}, copy=False
    )


def _search_notes(skeleton: Skeleton, variables: Variables, hops: int | None) -> list[str]:
    notes, limit = [], skeleton.search.max_depth
    if variables.samples <= FEW_SAMPLES:
        notes.append(
            f"{variables.samples} samples cannot tell direct links from indirect ones, or show their "
            "direction. These links are only pairs that vary together, and some will do so by chance."
        )
    elif not skeleton.complete:
        notes.append(f"The search was cut short at depth {limit}. A full search may remove more links.")
    if variables.samples > FEW_SAMPLES and (limit == 0 or too_dense(skeleton.pairs)):
        notes.append("No directions were inferred: that needs a deeper search, or a smaller α.")
    if hops:
        notes.append(
            f"Only genes within {count(hops, 'link')} of the target were searched. Each was tested with sets "
            "of its own neighbours, some of which a full search would have dropped first, so a link or an "
            "arrow can differ from the full graph's, most often at the rim."
        )
    if skeleton.skipped:
        notes.append(
            f"{count(skeleton.skipped, 'test')} could not be run, for too few samples or because some "
            "variables determine others. No link was removed on such a test."
        )
    if untested := int(np.isnan(skeleton.log_p).sum()):
        notes.append(f"{count(untested, 'link')} could not be tested at all. Such a link is no evidence.")
    if not len(skeleton.pairs):
        notes.append(f"No link was found at α = {skeleton.search.alpha:g}.")
    return notes


def _knowledge_notes(skeleton: Skeleton, orientation: Orientation, names: list[str]) -> list[str]:
    notes = []
    if len(unsupported := skeleton.pairs[skeleton.log_p >= math.log(skeleton.search.alpha)]):
        links = listing(f"{names[a]} – {names[b]}" for a, b in unsupported)
        notes.append(f"The data do not support these required links, which were kept: {links}.")
    if orientation.overruled:
        paths = listing(" – ".join(names[each] for each in triple) for triple in orientation.overruled)
        notes.append(f"Prior knowledge overruled the directions that the data suggest for {paths}.")
    return notes
