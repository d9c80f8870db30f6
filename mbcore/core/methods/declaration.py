"""How a method and its parameters are declared and checked."""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from mbcore.core.errors import DataError
from mbcore.core.text import listing


@dataclass(frozen=True)
class Parameter:
    name: str
    label: str
    help: str  # in a biologist's words
    default: Any
    kind: type = float
    choices: tuple[Any, ...] = ()  # every allowed value, or those allowed beside the numbers in `limits`
    limits: tuple[float, float] | None = None  # inclusive
    steps: tuple[Any, ...] = ()  # the stops of its slider

    def check(self, value: Any) -> Any:
        if value == self.default or value in self.choices:
            return value
        number = Integral if self.kind is int else Real
        if self.limits and isinstance(value, number) and self.limits[0] <= self.kind(value) <= self.limits[1]:
            return self.kind(value)
        allowed = [repr(choice) for choice in self.choices]
        if self.limits:
            whole = "whole " if self.kind is int else ""
            allowed.append(f"a {whole}number from {self.limits[0]:g} to {self.limits[1]:g}")
        raise DataError(f"{self.name} cannot be {value!r}. Use {' or '.join(allowed)}.")


@dataclass(frozen=True)
class Method:
    name: str
    label: str
    summary: str  # one line, in a biologist's words
    entry: str  # "module:name" of the implementation, imported on first use
    parameters: tuple[Parameter, ...] = ()
    citation: str = ""

    def load(self) -> Any:
        return pkgutil.resolve_name(self.entry)

    def settings(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """This method's parameters: checked where given, the default where absent or None."""
        return {
            each.name: each.default if given.get(each.name) is None else each.check(given[each.name])
            for each in self.parameters
        }


def by_name(*methods: Method) -> dict[str, Method]:
    return {method.name: method for method in methods}


def choose(methods: Mapping[str, Method], name: str) -> Method:
    if name not in methods:
        raise DataError(f"There is no method {name!r}. The choices are {listing(methods, most=20)}.")
    return methods[name]
