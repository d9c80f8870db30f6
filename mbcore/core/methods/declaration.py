"""How a method and its parameters are declared and checked."""

import pkgutil
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from mbcore.core.errors import DataError
from mbcore.core.notes import Note
from mbcore.core.progress import Progress
from mbcore.core.text import listing

if TYPE_CHECKING:
    from mbcore.data.variables import Variables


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
    joint: bool = False  # whether it weighs genes together, which a handful of samples cannot support
    wraps: "Method | None" = None  # given to the implementation as `inner`

    def load(self) -> Any:
        return pkgutil.resolve_name(self.entry)

    def run(self, variables: "Variables", progress: Progress, settings: Mapping[str, Any]) -> Any:
        """Every implementation takes the variables, a `Progress`, and its parameters by keyword."""
        inner = {"inner": self.wraps} if self.wraps else {}
        return self.load()(variables, progress, **settings, **inner)

    def settings(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """This method's parameters: checked where given, the default where absent or None."""
        return {
            each.name: each.default if given.get(each.name) is None else each.check(given[each.name])
            for each in self.parameters
        }


def unused_options(
    given: Mapping[str, Any], chosen: Collection[Method], family: Iterable[Method]
) -> list[Note]:
    """An option that only another method of the family takes is noted. One that none takes is refused."""
    known = dict.fromkeys(each.name for method in family for each in method.parameters)
    if unknown := [name for name in given if name not in known]:
        raise DataError(f"There is no option {listing(unknown)}. The options are {listing(known, most=20)}.")
    taken = {each.name for method in chosen for each in method.parameters}
    unused = [name for name, value in given.items() if value is not None and name not in taken]
    if not unused:
        return []
    who = f"{next(iter(chosen)).label} does not use" if len(chosen) == 1 else "None of the methods uses"
    return [Note(f"{who} {listing(unused)}.")]


def by_name(*methods: Method) -> dict[str, Method]:
    return {method.name: method for method in methods}


def choose(methods: Mapping[str, Method], name: str) -> Method:
    if name not in methods:
        raise DataError(f"There is no method {name!r}. The choices are {listing(methods, most=20)}.")
    return methods[name]
