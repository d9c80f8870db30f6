"""What a study holds, as JSON and back. A file can ask only for the types that are listed here."""

import dataclasses
import math
import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.notes import Note
from mbcore.core.result import Result
from mbcore.data.dataset import Call, Dataset, Step
from mbcore.data.design import Design
from mbcore.data.targets import Target
from mbcore.export.study.archive import NUMERIC_KINDS, Packer, Unpacker
from mbcore.export.study.tables import table_from, table_parts
from mbcore.prediction.locked import LockedModel

TYPE = "$type"  # the key that makes a JSON object more than a mapping


class UnknownContent(Exception):
    """A type or field that this release does not have."""


def family(base: type) -> Iterator[type]:
    """A class, and those of mbcore that derive from it."""
    if base.__module__.startswith("mbcore."):
        yield base
    derived: list[type] = base.__subclasses__()
    for each in derived:
        yield from family(each)


def stored_fields(kind: Any) -> list[str]:
    """The fields that say what a record is, without its private or remembered ones."""
    if not dataclasses.is_dataclass(kind):
        return list(kind._fields)
    return [each.name for each in dataclasses.fields(kind) if each.compare and not each.name.startswith("_")]


def _graph_from(nodes: list[Any], edges: list[Any], attributes: dict[str, Any]) -> nx.DiGraph:
    graph = nx.DiGraph()
    graph.graph.update(attributes)
    graph.add_nodes_from(nodes)
    graph.add_edges_from(edges)
    return graph


_BUILDERS: dict[str, Callable[..., Any]] = {
    "number": lambda text: float(text),
    "missing": lambda: pd.NA,
    "omitted": lambda: ...,
    "tuple": lambda items: tuple(items),
    "set": lambda items: set(items),
    "pairs": lambda items: dict(items),
    "table": table_from,
    "graph": _graph_from,
}


def _by_name(*bases: type) -> dict[str, Any]:
    return {kind.__name__: kind for base in bases for kind in family(base)}


def _records() -> dict[str, Any]:
    return _by_name(Dataset, Call, Step, Design, LockedModel, Target, Result)


def pack(value: Any, packer: Packer) -> Any:
    """`value` in JSON's own terms, with its arrays handed to `packer`."""
    notes, records = set(family(Note)), set(_records().values())

    def typed(name: str, parts: Mapping[str, Any]) -> dict[str, Any]:
        return {TYPE: name, **{key: packed(part) for key, part in parts.items()}}

    def packed(value: Any) -> Any:
        if value is None or type(value) in (str, int, bool):
            return value
        if type(value) in notes:
            return typed(type(value).__name__, {"text": str(value)})
        if type(value) in records:
            return typed(type(value).__name__, {name: getattr(value, name) for name in stored_fields(value)})
        match value:
            case float():
                return float(value) if math.isfinite(value) else typed("number", {"text": str(value)})
            case str() | os.PathLike():
                return str(value)
            case np.generic():
                return packed(value.item())
            case np.ndarray() if value.dtype.kind in NUMERIC_KINDS:
                return {TYPE: "array", "file": packer.add(value)}
            case list() | range() | np.ndarray():
                return [packed(each) for each in value]
            case tuple():
                return typed("tuple", {"items": list(value)})
            case set() | frozenset():
                return typed("set", {"items": sorted(value, key=str)})
            case Mapping() if TYPE not in value and all(isinstance(key, str) for key in value):
                return {key: packed(each) for key, each in value.items()}
            case Mapping():
                return typed("pairs", {"items": [list(pair) for pair in value.items()]})
            case pd.DataFrame():
                return typed("table", table_parts(value))
            case nx.DiGraph():
                edges = [list(edge) for edge in value.edges.data()]
                return typed("graph", {"nodes": list(value), "edges": edges, "attributes": value.graph})
        if value is pd.NA:
            return typed("missing", {})
        if callable(value) or value is ...:  # a user's own method: a study holds no code
            return typed("omitted", {})
        raise DataError(f"A study file cannot hold a {type(value).__name__}.")

    return packed(value)


def unpack(value: Any, unpacker: Unpacker) -> Any:
    """The reverse of `pack`. Results come without their private fields."""
    notes, records = _by_name(Note), _records()

    def unpacked(value: Any) -> Any:
        if isinstance(value, list):
            return [unpacked(each) for each in value]
        if not isinstance(value, dict):
            return value
        parts = {key: unpacked(each) for key, each in value.items() if key != TYPE}
        name = value.get(TYPE)
        if name is None:
            return parts
        if name == "array":
            return unpacker.array(parts["file"])
        if name in _BUILDERS:
            return _BUILDERS[name](**parts)
        if name in notes:
            return notes[name](parts["text"])
        if name not in records or not set(parts) <= set(stored_fields(records[name])):
            raise UnknownContent
        return _record(records[name], parts)

    return unpacked(value)


def _record(kind: Any, parts: dict[str, Any]) -> Any:
    if not issubclass(kind, Result):
        return kind(**parts)
    private = [each.name for each in dataclasses.fields(kind) if each.name.startswith("_")]
    result = kind(**parts, **dict.fromkeys(private))
    for name in private:
        del vars(result)[name]  # see `Result.repeat_by`
    return result
