"""Python source that reproduces a result.

Names and settings may come from someone else's file, so only literals and checked identifiers are written.
"""

import dataclasses
import inspect
import keyword
import math
import os
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

import mbcore
from mbcore.core.errors import DataError
from mbcore.core.methods.rankers import MODERATED
from mbcore.data.dataset import Call, Dataset
from mbcore.data.targets import Target, as_target
from mbcore.export.answer import Answer

_OPENINGS = ("read", "example", "load")


class Pasted(str):
    """In a recipe, the name of a table that was never a file."""

    text: str

    @classmethod
    def of(cls, name: str, text: str) -> Self:
        pasted = cls(name)
        pasted.text = text
        return pasted


class _Source(str):
    """Goes into the snippet as it is."""


def repeating_call(answer: Answer) -> Call:
    """The public function that gives this result from the answer's data, and its other arguments."""
    result, options = answer.result, dict[str, Any]()
    takes = inspect.signature(getattr(mbcore, answer.function)).parameters
    if result.outcome and "target" in takes:
        options["target"] = result.target if _is_guessed(result.outcome, answer.data) else result.outcome
    options |= {name: value for name, value in result.parameters.items() if not _is_empty(value)}
    if "method" in takes and answer.method is not MODERATED:
        options.setdefault("method", result.method)
    return Call(answer.function, (), options)


def _is_guessed(target: Target, data: Dataset) -> bool:
    try:
        return target == as_target(data, target.name)
    except DataError:  # a follow-up time whose bare name would be refused
        return False


def snippet(answer: Answer, *, with_pasted: bool = False) -> str:
    """A pasted table is written out only if asked for, so that a report does not give away the data."""
    lines = _data_lines(answer.data, with_pasted)
    return "\n".join([*lines, *(answer.own_code or _result_lines(answer)), *answer.more_code, ""])


def _result_lines(answer: Answer) -> list[str]:
    call = repeating_call(answer)
    options = _shortened(call.options, answer.result.target, answer.data.genes)
    takes_data_first = next(iter(inspect.signature(getattr(mbcore, call.function)).parameters)) == "data"
    given = _arguments((), options)
    arguments = ", ".join(["data", *given] if takes_data_first else [*given, "data=data"])
    lines = []
    if any(map(_is_own_function, _values_in(options.get("methods")))):
        lines.append("# Put your own function in place of each ...")
    lines.append(f"result = mbcore.{call.function}({arguments})")
    name = "table" if hasattr(answer.result, "table") else "edges"
    cuts = [f"{name}[{literal(column)}].isin({literal(kept)})" for column, kept in answer.only.items()]
    if answer.least_frequency is not None:
        lines.append(f"edges = mbcore.with_support(result.edges, mbcore.edge_stability({arguments}))")
        cuts.append(f"edges['frequency'] >= {literal(answer.least_frequency)}")
    elif cuts:
        lines.append(f"{name} = result.{name}")
    lines += [f"{name} = {name}[{cut}]" for cut in cuts]
    return [*lines, f"print({name})" if cuts else f"print(result.{name})"]


def _data_lines(data: Dataset, with_pasted: bool) -> list[str]:
    openings = [place for place, call in enumerate(data.recipe) if call.function in _OPENINGS]
    imports, lines = ["import mbcore", ""], [] if openings else ["# data is your DataFrame"]
    for function, given, options in data.recipe[max(openings, default=0) :]:
        if given and isinstance(given[0], Pasted):
            if with_pasted:
                imports = ["import io", "", *imports]
                given = (_Source(f"io.StringIO({literal(given[0].text)})"), *given[1:])
            else:
                lines.append("# Save the cells that you pasted under this name.")
        arguments = _arguments(given, options)
        if function == "load":
            lines.append(f"_, data = mbcore.load({', '.join(arguments)})")
        elif function in _OPENINGS:
            lines.append(f"data = mbcore.{function}({', '.join(arguments)})")
        elif hasattr(Dataset, function):
            lines.append(f"data = data.{function}({', '.join(arguments)})")
        else:
            lines.append(f"data = mbcore.{function}({', '.join(['data', *arguments])})")
    return imports + lines


def _shortened(options: dict[str, Any], target: str | None, genes: list[str]) -> dict[str, Any]:
    """An arrow forbidden between the target and every gene is one expression, not 20,000 pairs."""
    forbidden, name = set(map(tuple, options.get("forbidden", ()))), literal(target)
    for way, pair in ((1, f"({name}, gene)"), (-1, f"(gene, {name})")):
        every = {(target, gene)[::way] for gene in genes if gene != target}
        if every and every <= forbidden:
            rest = f" + {literal(sorted(forbidden - every))}" if forbidden - every else ""
            return options | {
                "forbidden": _Source(f"[{pair} for gene in data.genes if gene != {name}]{rest}")
            }
    return options


def _arguments(given: tuple[Any, ...], options: Mapping[str, Any]) -> list[str]:
    if not all(name.isidentifier() and not keyword.iskeyword(name) for name in options):
        raise ValueError("an option's name is not an identifier")
    named = [f"{name}={literal(value)}" for name, value in options.items() if not _is_empty(value)]
    return [*map(literal, given), *named]


def literal(value: Any) -> str:
    """Source for a value. What has none, such as a function, becomes `...`."""
    match value:
        case _Source():
            return value
        case np.generic() | np.ndarray():
            return literal(value.tolist())
        case str() | os.PathLike():
            return repr(str(value))
        case float() if not math.isfinite(value):
            return f"float('{value}')"
        case None | int() | float():
            return repr(value)
        case Target():
            fields = {
                each.name: getattr(value, each.name) for each in dataclasses.fields(value) if each.compare
            }
            return f"mbcore.{type(value).__name__}({', '.join(_arguments((), fields))})"
        case Mapping():
            return "{" + ", ".join(f"{literal(key)}: {literal(each)}" for key, each in value.items()) + "}"
        case tuple():
            return f"({literal(value[0])},)" if len(value) == 1 else f"({', '.join(map(literal, value))})"
        case set() | frozenset():
            return literal(sorted(value, key=str))
        case list() | range():
            return f"[{', '.join(map(literal, value))}]"
    return "..."


def _is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, list | tuple) and not value)


def _values_in(methods: Any) -> list[Any]:
    return list(methods.values()) if isinstance(methods, Mapping) else []


def _is_own_function(method: Any) -> bool:
    return literal(method) == "..."
