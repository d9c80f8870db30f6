"""PC, from variables to a graph."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mbcore.core.compute import Ints
from mbcore.core.errors import DataError
from mbcore.core.methods.graphs import PC
from mbcore.core.notes import Caveat, Note, Unfinished
from mbcore.core.progress import Progress
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.data.encoding import encode
from mbcore.data.factors import hidden_factors, without_factors
from mbcore.data.targets import Target
from mbcore.data.variables import Variables
from mbcore.graphs.colliders import too_dense, vote
from mbcore.graphs.explanation import banned_text, direction_text, factor_notes, few_caveat, link_text
from mbcore.graphs.knowledge import Knowledge, knowledge_in
from mbcore.graphs.local import find_near
from mbcore.graphs.orientation import Orientation
from mbcore.graphs.result import Graph
from mbcore.graphs.skeleton import Search, Skeleton, find_skeleton, keys, partners
from mbcore.independence import make_test


def learn(variables: Variables, progress: Progress, **settings: Any) -> Graph:
    """`settings` are PC's parameters, and any prior knowledge."""
    given, variables = variables, as_searched(variables, settings)
    factors = given.design.df - variables.design.df
    names, hops = variables.names, settings["around"]
    knowledge, remarks = knowledge_in(settings, variables)
    search = plan_search(variables, settings, knowledge)

    if hops is None:
        skeleton, nodes = find_skeleton(search, progress), list(range(len(names)))
    else:
        skeleton, nodes = find_near(search, variables.target_row, hops, progress)
    orientation = orient(skeleton, progress)
    edges = _edges(skeleton, orientation, nodes, names)

    remarks += _knowledge_notes(skeleton, orientation, names)
    return Graph(
        method=PC.name,
        **given.basis,
        parameters=settings,
        notes=[
            *variables.notes,
            *factor_notes(factors, given, variables),
            *_search_notes(skeleton, variables, hops),
            *map(Note, remarks),
        ],
        nodes=[names[row] for row in nodes],
        edges=edges,
        complete=skeleton.complete and not too_dense(skeleton.pairs),
        test=search.test.name,
        depth=skeleton.depth,
        skipped=skeleton.skipped,
        factors=factors,
        _symbols=given.dataset.symbols,
        _grounds=_Replay.of(skeleton, orientation, variables, settings),
    )


@dataclass(frozen=True, eq=False)
class _Replay:
    """Repeats the tests of one pair. The test is a copy of the data, and so is made again, not kept."""

    found: dict[str, Any]
    orientation: Orientation
    names: list[str]
    dataset: Dataset
    target: Target | None
    settings: dict[str, Any]
    knowledge: Knowledge
    checksum: float

    @classmethod
    def of(
        cls, skeleton: Skeleton, orientation: Orientation, variables: Variables, settings: dict[str, Any]
    ) -> "_Replay":
        found = {name: value for name, value in vars(skeleton).items() if name != "search"}
        dataset = replace(variables.dataset, frame=variables.dataset.frame.copy(deep=False))
        return cls(
            found,
            orientation,
            variables.names,
            dataset,
            variables.outcome,
            settings,
            skeleton.search.knowledge,
            variables.values.sum(),
        )

    def separating_set(self, a: str, b: str) -> list[str] | None:
        x, y, skeleton = self.names.index(a), self.names.index(b), self._skeleton()
        if y in partners(skeleton.pairs, x) or y in partners(self.knowledge.banned, x):
            return None
        return sorted(self.names[each] for each in skeleton.weakest_test(x, y).given)

    def why(self, a: str, b: str) -> str:
        x, y, skeleton = self.names.index(a), self.names.index(b), self._skeleton()
        if y in partners(self.knowledge.banned, x):
            return banned_text(a, b)
        linked, alpha = y in partners(skeleton.pairs, x), skeleton.search.alpha
        text = link_text(x, y, skeleton.weakest_test(x, y), alpha, linked, self.names)
        return f"{text} {direction_text(x, y, self.orientation, self.names)}" if linked else text

    def _skeleton(self) -> Skeleton:
        variables = as_searched(encode(self.dataset, self.target), self.settings)
        if not np.isclose(variables.values.sum(), self.checksum, rtol=1e-12):
            raise DataError("The table was edited after this graph was learned. Learn the graph again.")
        return Skeleton(plan_search(variables, self.settings, self.knowledge), **self.found)


def as_searched(variables: Variables, settings: dict[str, Any]) -> Variables:
    return without_factors(variables, hidden_factors(variables)) if settings["remove_factors"] else variables


def plan_search(variables: Variables, settings: dict[str, Any], knowledge: Knowledge) -> Search:
    leaders: Ints = np.arange(len(variables.names))
    for group in variables.equivalents:
        leaders[[variables.position[name] for name in group]] = variables.position[group[0]]
    max_depth = 0 if variables.few else settings["max_depth"]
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


def _search_notes(skeleton: Skeleton, variables: Variables, hops: int | None) -> Iterator[Note]:
    limit = skeleton.search.max_depth
    if variables.few:
        yield few_caveat(variables)
    elif not skeleton.complete:
        yield Unfinished(f"The search was cut short at depth {limit}. A full search may remove more links.")
    if not variables.few and (limit == 0 or too_dense(skeleton.pairs)):
        yield Caveat("No directions were inferred: that needs a deeper search, or a smaller α.")
    if hops:
        yield Caveat(
            f"Only genes within {count(hops, 'link')} of the target were searched. Each was tested with sets "
            "of its own neighbours, some of which a full search would have dropped first, so a link or an "
            "arrow can differ from the full graph's, most often at the rim."
        )
    if skeleton.skipped:
        yield Note(
            f"{count(skeleton.skipped, 'test')} could not be run, for too few samples or because some "
            "variables determine others. No link was removed on such a test."
        )
    if untested := int(np.isnan(skeleton.log_p).sum()):
        yield Caveat(f"{count(untested, 'link')} could not be tested at all. Such a link is no evidence.")
    if not len(skeleton.pairs):
        yield Note(f"No link was found at α = {skeleton.search.alpha:g}.")


def _knowledge_notes(skeleton: Skeleton, orientation: Orientation, names: list[str]) -> list[str]:
    notes = []
    if len(unsupported := skeleton.pairs[skeleton.log_p >= math.log(skeleton.search.alpha)]):
        links = listing(f"{names[a]} – {names[b]}" for a, b in unsupported)
        notes.append(f"The data do not support these required links, which were kept: {links}.")
    if orientation.overruled:
        paths = listing(" – ".join(names[each] for each in triple) for triple in orientation.overruled)
        notes.append(f"Prior knowledge overruled the directions that the data suggest for {paths}.")
    return notes
