"""The Bayesian Interchange Format, as written by bnlearn, pgmpy and JavaBayes."""

import math
import re
from collections.abc import Iterator
from itertools import groupby

import networkx as nx
import numpy as np

from mbcore.core.compute import Floats
from mbcore.core.errors import DataError
from mbcore.data.networks import DiscreteNetwork, Network, check_dag

MOST_CHANCES = 20_000_000  # in all tables together
MOST_PARENTS = 30
_TOKEN = re.compile(
    r'property\s(?:"[^"\n]*"|[^;{}\n])*+;'  # free text, which may hold the // of a URL
    r'|//[^\n]*|/\*.*?(?:\*/|\Z)|("[^"\n]*"|[{}()\[\];,|]|(?:[^\s{}()\[\];,|"/]|/(?![/*]))++)',
    re.DOTALL,
)

Words = list[str]


def parse_bif(text: str) -> Network:
    """
    >>> network = parse_bif('''
    ...     variable rain { type discrete [2] {yes, no}; }
    ...     variable lawn { type discrete [2] {wet, dry}; }
    ...     probability (rain) { table 0.2, 0.8; }
    ...     probability (lawn | rain) { (yes) 1, 0; (no) 0.1, 0.9; }''')
    >>> list(network.graph.edges)
    [('rain', 'lawn')]
    """
    blocks = list(_blocks(text))
    graph = nx.DiGraph()
    for kind, names, statements in blocks:
        if kind == "variable":
            name = " ".join(names)
            if not name or name in graph:
                raise DataError(f"The BIF file declares the variable {name!r} badly. Give each its own name.")
            graph.add_node(name, states=_states(name, statements))
    room = MOST_CHANCES
    for kind, names, statements in blocks:
        if kind == "probability":
            room -= _add_table(graph, names, statements, room)
    for name, table in graph.nodes(data="table"):
        if table is None:
            raise DataError(f"The BIF file has no probabilities for {name}. Add its probability block.")
    check_dag(graph)
    return DiscreteNetwork(graph)


def _blocks(text: str) -> Iterator[tuple[str, Words, list[Words]]]:
    """Each `kind names { statement; statement; }` of the file."""
    head: Words = []
    statements: list[Words] = [[]]
    depth = 0
    for token in filter(None, _TOKEN.findall(text)):
        depth += (token == "{") - (token == "}")
        if token == "}" and depth == 0:
            yield head[0].lower(), _items(head[1:]), [each for each in statements if each]
            head, statements = [], [[]]
        elif not head and token.lower() not in ("network", "variable", "probability"):
            raise DataError(
                f"Found {token[:30]!r} where a BIF file has 'network', 'variable' or 'probability'. "
                "Check that this is a BIF file."
            )
        elif depth <= 0:
            head.append(token)
        elif token == ";":
            statements.append([])
        elif token != "{" or depth > 1:
            statements[-1].append(token)
    if head:
        raise DataError(f"The BIF file ends inside '{' '.join(head[:3])}'. Check that it is complete.")


def _items(words: Words) -> Words:
    """A list's members, which commas or spaces may separate."""
    return [word.strip('"') for word in words if word not in "(),|{}"]


def _labels(words: Words, expected: int) -> Words:
    """A list of states, which may hold spaces if commas separate them."""
    labels = _items(words)
    if len(labels) == expected:
        return labels
    return [" ".join(_items(list(run))) for comma, run in groupby(words, ",".__eq__) if not comma]


def _states(name: str, statements: list[Words]) -> tuple[str, ...]:
    for statement in statements:
        match statement:
            case ["type", "discrete", "[", size, "]", "{", *words, "}"] if re.fullmatch("[0-9]{1,6}", size):
                states = _labels(words, int(size))
                if 0 < int(size) == len(states) == len(set(states)):
                    return tuple(states)
    raise DataError(f"The BIF file must list the states of {name} like 'type discrete [2] {{yes, no}};'.")


def _add_table(graph: nx.DiGraph, names: Words, statements: list[Words], room: int) -> int:
    """Give a variable its parents and chances, and return how many chances there are."""
    for each in names or [""]:
        if each not in graph:
            raise DataError(f"The BIF file has probabilities for {each!r} but no such variable. Declare it.")
    name, *parents = names
    if "table" in graph.nodes[name] or len(set(names)) < len(names):
        raise DataError(f"The BIF file repeats the probabilities or a parent of {name}. Remove the repeat.")
    states = [graph.nodes[each]["states"] for each in (*parents, name)]
    if len(parents) > MOST_PARENTS or math.prod(map(len, states)) > room:
        raise DataError(f"The probability table of {name} is too large to hold. Give it fewer parents.")
    table = _table(name, states, statements)
    if not ((table >= 0) & (table <= 1)).all() or (abs(table.sum(axis=-1) - 1) > 0.02).any():
        raise DataError(
            f"The probabilities of {name} must add up to 1 for every combination of its parents' states."
        )
    graph.add_node(name, parents=parents, table=table)
    graph.add_edges_from((parent, name) for parent in parents)
    return table.size


def _table(name: str, states: list[tuple[str, ...]], statements: list[Words]) -> Floats:
    table = np.full([len(each) for each in states], np.nan)
    for statement in sorted(statements, key=lambda each: each[0] != "default"):
        first, *words = statement
        try:
            if first == "(":
                end = words.index(")")
                given = zip(states[:-1], _labels(words[:end], table.ndim - 1), strict=True)
                row = tuple(each.index(label) for each, label in given)
                table[row] = _chances(words[end:], table.shape[-1:])
            elif first == "default":
                table[...] = _chances(words, table.shape[-1:])
            elif first == "table":  # the variable's own state changes slowest
                table = np.moveaxis(_chances(words, (table.shape[-1], *table.shape[:-1])), 0, -1)
            elif first != "property":
                raise ValueError
        except ValueError:
            raise DataError(
                f"Cannot read '{' '.join(statement)[:80]}' in the probabilities of {name}. "
                "Each row needs one state of each parent, then one number for each of its own states."
            ) from None
    return table


def _chances(words: Words, shape: tuple[int, ...]) -> Floats:
    return np.array(_items(words), float).reshape(shape)
