"""What the user knows beforehand: required arrows, forbidden arrows, and tiers in time order."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np

from mbcore.core.compute import Ints
from mbcore.core.errors import DataError
from mbcore.core.text import listing
from mbcore.data.variables import Variables

Arrow = tuple[int, int]


@dataclass(frozen=True)
class Knowledge:
    required: frozenset[Arrow] = frozenset()
    forbidden: frozenset[Arrow] = frozenset()
    tier: dict[int, int] = field(default_factory=dict)  # variables in no tier are free

    def __bool__(self) -> bool:
        return bool(self.required or self.forbidden or self.tier)

    def against(self, source: int, target: int) -> str:
        """What rules this arrow out: "required" (its reverse is), "forbidden", "tiers", or "" for nothing."""
        if (target, source) in self.required:
            return "required"
        if (source, target) in self.forbidden:
            return "forbidden"
        both = source in self.tier and target in self.tier
        return "tiers" if both and self.tier[source] > self.tier[target] else ""

    @cached_property
    def banned(self) -> Ints:
        """The pairs that can have an arrow in neither direction, and so no link."""
        return _pairs((a, b) for a, b in self.forbidden if self.against(b, a) in ("forbidden", "tiers"))

    @cached_property
    def linked(self) -> Ints:
        return _pairs(self.required)


def read_knowledge(
    required: Sequence[Sequence[str]],
    forbidden: Sequence[Sequence[str]],
    tiers: Sequence[Sequence[str]],
    names: list[str],
    resolve: Callable[[str], str],
) -> tuple[Knowledge, list[str]]:
    """Check it and number its names; with notes. `resolve` refuses a name that is not in the data."""
    if not (required or forbidden or tiers):
        return Knowledge(), []
    position = {name: row for row, name in enumerate(names)}
    absent: set[str] = set()

    def numbers(group: Sequence[str]) -> list[int]:
        columns = [name if name in position else resolve(name) for name in group]
        absent.update(name for name in columns if name not in position)
        return [position[name] for name in columns if name in position]

    def arrows(given: Sequence[Sequence[str]]) -> frozenset[Arrow]:
        return frozenset((ends[0], ends[1]) for ends in map(numbers, given) if len(ends) == 2)

    tier: dict[int, int] = {}
    for place, group in enumerate(tiers):
        for row in numbers(group):
            if tier.setdefault(row, place) != place:
                raise DataError(f"{names[row]} is in two tiers. Keep it in one.")
    knowledge = Knowledge(arrows(required), frozenset((a, b) for a, b in arrows(forbidden) if a != b), tier)
    _refuse_contradictions(knowledge, names)
    note = f"Ignored the prior knowledge about columns that are not in the graph: {listing(sorted(absent))}."
    return knowledge, [note] if absent else []


def knowledge_in(settings: Mapping[str, Any], variables: Variables) -> tuple[Knowledge, list[str]]:
    required, forbidden, tiers = (settings.get(kind, []) for kind in ("required", "forbidden", "tiers"))
    return read_knowledge(required, forbidden, tiers, variables.names, variables.dataset.resolve)


def as_arrows(name: str, given: Iterable[Sequence[str]] | None) -> list[tuple[str, ...]]:
    arrows = [(each,) if isinstance(each, str) else tuple(each) for each in (() if given is None else given)]
    if wrong := [each for each in arrows if len(each) != 2]:
        raise DataError(f"{name} must be a list of (source, target) pairs, but it holds {listing(wrong[0])}.")
    return arrows


def as_tiers(given: Iterable[Sequence[str]] | None) -> list[list[str]]:
    return [[each] if isinstance(each, str) else list(each) for each in (() if given is None else given)]


def _refuse_contradictions(knowledge: Knowledge, names: list[str]) -> None:
    graph = nx.DiGraph(sorted(knowledge.required))
    if not nx.is_directed_acyclic_graph(graph):
        cycle = [names[source] for source, _ in nx.find_cycle(graph)]
        raise DataError(f"The required arrows form a cycle: {' → '.join([*cycle, cycle[0]])}. Remove one.")
    for source, target in graph.edges:
        if reason := knowledge.against(source, target):
            clash = (
                "is also forbidden" if reason == "forbidden" else "runs from a later tier to an earlier one"
            )
            raise DataError(
                f"The required arrow {names[source]} → {names[target]} {clash}. Change one of them."
            )


def _pairs(arrows: Iterable[Arrow]) -> Ints:
    return np.array(sorted({(min(arrow), max(arrow)) for arrow in arrows}), np.int64).reshape(-1, 2)
