"""Controls whose values survive page switches and, for bundled data, stand in the URL."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from mbcore.core.methods.declaration import Method, Parameter
from mbcore.core.methods.graphs import TESTS
from mbcore.data.dataset import Dataset
from mbcore.ui.runtime.session import session, set_target, show_in_url
from mbcore.ui.widgets.binding import bound
from mbcore.ui.widgets.name_picker import name_picker


def control(
    widget: Callable[..., Any], name: str, label: str, options: Sequence[Any], default: Any, **looks: Any
) -> Any:
    """One of `options`, chosen with `widget`: st.selectbox, st.radio, st.select_slider and the like."""
    return _kept(widget, name, label, options, default, options=options, **looks)


def switch(name: str, label: str, default: bool = False, **looks: Any) -> bool:
    return _kept(st.toggle, name, label, (False, True), default, **looks)


def several(name: str, label: str, labels: Mapping[str, str], default: list[str]) -> list[str]:
    """Any number of the keys of `labels`."""
    settings = session().settings
    chosen = [each for each in settings.get(name, ",".join(default)).split(",") if each in labels]

    def keep(keys: list[str]) -> None:
        settings[name] = ",".join(keys)

    bound(
        st.multiselect, f"control-{name}", label, chosen, keep, options=list(labels), format_func=labels.get
    )
    show_in_url(name, None if chosen == default else ",".join(chosen))
    return chosen


def view_control(name: str, views: list[str]) -> str:
    """Tabs of which only the open one is worked out."""
    return control(
        st.segmented_control, name, "View", views, views[0], required=True, label_visibility="collapsed"
    )


def method_control(name: str, methods: Mapping[str, Method], label: str = "Method") -> Method:
    """A choice among declared methods, the first by default, with its one-line explanation."""
    labels = {each.name: each.label for each in methods.values()}
    method = methods[
        control(st.selectbox, name, label, list(labels), next(iter(labels)), format_func=labels.get)
    ]
    st.caption(method.summary)
    return method


def parameter_control(parameter: Parameter, name: str = "", **looks: Any) -> Any:
    """The control that a declaration calls for: a slider over its steps, or a list of its choices."""
    widget: Any = st.select_slider if parameter.steps else st.selectbox
    options = parameter.steps or parameter.choices
    with suppress(ValueError, KeyError):  # a link may name a value between the stops
        if parameter.steps:
            linked = parameter.check(parameter.kind(str(session().settings[name or parameter.name])))
            options = tuple(sorted({*options, linked}))
    looks = {"help": parameter.help, "format_func": _label, **looks}
    options = (*options, None) if parameter.default is None else options
    return control(widget, name or parameter.name, parameter.label, options, parameter.default, **looks)


def gene_control(name: str, label: str, genes: list[str], placeholder: str = "Choose or type") -> str | None:
    settings = session().settings
    gene = settings.get(name) if settings.get(name) in genes else None
    name_picker(
        f"control-{name}", label, genes, gene, partial(settings.__setitem__, name), placeholder=placeholder
    )
    show_in_url(name, gene)
    return gene


def target_control(data: Dataset, target: str | None) -> None:
    names = [*_usable_first(data), *data.genes, *data.untouched.columns.difference(data.frame.columns)]
    meaning = "The gene or trait you want to explain. Sample annotations come first in the list."
    name_picker(
        "target",
        "Target",
        names,
        target,
        set_target,
        data.symbols,
        help=meaning,
        placeholder="Choose or type",
    )


def _usable_first(data: Dataset) -> list[str]:
    """The annotations, with constants and identifiers last."""
    distinct = data.frame[data.annotations].nunique()

    def is_useless(name: str) -> bool:
        return distinct[name] < 2 or (
            distinct[name] == len(data.frame) and data.frame[name].dtype.kind == "O"
        )

    return sorted(data.annotations, key=is_useless)


def _kept(
    widget: Callable[..., Any], name: str, label: str, allowed: Sequence[Any], default: Any, /, **looks: Any
) -> Any:
    settings = session().settings
    kept = str(settings.get(name, default))  # a link gives text
    value = next((option for option in allowed if str(option) == kept), default)
    bound(widget, f"control-{name}", label, value, partial(settings.__setitem__, name), **looks)
    show_in_url(name, None if value == default else value)
    return value


def _label(value: Any) -> str:
    if value in TESTS:
        return TESTS[value].label
    if value is None:
        return "none"
    return f"{value:.10f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)
