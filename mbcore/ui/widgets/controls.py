"""Controls whose values survive page switches and, for bundled data, stand in the URL."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from mbcore.core.methods.declaration import Method, Parameter
from mbcore.core.methods.graphs import TESTS
from mbcore.data.dataset import Dataset
from mbcore.ui.runtime.session import session, show_in_url
from mbcore.ui.widgets.binding import bound
from mbcore.ui.widgets.name_picker import name_picker
from mbcore.ui.widgets.target_kind import choose_target, kind_control

Option = TypeVar("Option")


def control(
    widget: Callable[..., Any],
    name: str,
    label: str,
    options: Sequence[Option],
    default: Option,
    **looks: Any,
) -> Option:
    """One of `options`, chosen with `widget`: st.selectbox, st.radio, st.select_slider and the like."""
    return _kept(widget, name, label, options, default, options=options, **looks)


def set_control(name: str, value: object) -> None:
    """Move a control from elsewhere, such as a button."""
    session().controls[name] = str(value)


def reset_control(name: str) -> None:
    session().controls.pop(name, None)


def switch(name: str, label: str, default: bool = False, **looks: Any) -> bool:
    return _kept(st.toggle, name, label, (False, True), default, **looks)


def text_control(name: str, label: str) -> str:
    """Pasted text. It is saved with the study, but is too long for the URL."""
    text = session().controls.get(name, "")
    bound(st.text_area, f"control-{name}", label, text, partial(set_control, name))
    return text


def several(name: str, label: str, labels: Mapping[str, str], default: list[str]) -> list[str]:
    """Any number of the keys of `labels`."""
    kept = session().controls.get(name, ",".join(default))
    chosen = [each for each in kept.split(",") if each in labels]

    def keep(keys: list[str]) -> None:
        set_control(name, ",".join(keys))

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
    names = list(labels)
    method = methods[control(st.selectbox, name, label, names, names[0], format_func=labels.get)]
    st.caption(method.summary)
    return method


def parameter_control(parameter: Parameter, name: str = "", **looks: Any) -> Any:
    """The control that a declaration calls for: a toggle, a slider over its steps, or a list of choices."""
    name, looks = name or parameter.name, {"help": parameter.help, **looks}
    if parameter.kind is bool:
        return switch(name, parameter.label, parameter.default, **looks)
    widget: Any = st.select_slider if parameter.steps else st.selectbox
    options = _stops(parameter, name) if parameter.steps else parameter.choices
    if parameter.default is None:
        options = (*options, None)
    return control(widget, name, parameter.label, options, parameter.default, format_func=_label, **looks)


def settled_control(parameter: Parameter, value: Any, why: str) -> None:
    """The parameter's slider, locked at a value that was not the visitor's choice."""
    stops = sorted({*parameter.steps, value})
    st.select_slider(parameter.label, stops, value, format_func=_label, help=parameter.help, disabled=True)
    st.caption(why)


def _stops(parameter: Parameter, name: str) -> tuple[Any, ...]:
    """The slider's steps, and the value between them that a link may name."""
    try:
        linked = parameter.check(parameter.kind(session().controls[name]))
    except (ValueError, KeyError):
        return parameter.steps
    return tuple(sorted({*parameter.steps, linked}))


def gene_control(
    name: str, label: str, genes: list[str], placeholder: str = "Choose or type", data: Dataset | None = None
) -> str | None:
    def keep(gene: str | None) -> None:
        set_control(name, gene or "")

    kept = session().controls.get(name)
    gene = kept if kept in genes else None
    name_picker(f"control-{name}", label, genes, gene, keep, data, placeholder=placeholder)
    show_in_url(name, gene)
    return gene


def target_control(data: Dataset, target: str | None) -> None:
    names = [*_usable_first(data), *data.genes, *data.untouched.columns.difference(data.frame.columns)]
    meaning = "The gene or trait you want to explain. Sample annotations come first in the list."
    name_picker("target", "Target", names, target, partial(choose_target, data), data, help=meaning)
    if target is not None:
        kind_control(data, target)


def _usable_first(data: Dataset) -> list[str]:
    """The annotations, with constants and identifiers last."""
    distinct = data.frame[data.annotations].nunique()

    def is_useless(name: str) -> bool:
        return distinct[name] < 2 or (
            distinct[name] == len(data.frame) and data.frame[name].dtype.kind == "O"
        )

    return sorted(data.annotations, key=is_useless)


def _kept(
    widget: Callable[..., Any],
    name: str,
    label: str,
    allowed: Sequence[Option],
    default: Option,
    /,
    **looks: Any,
) -> Option:
    kept = session().controls.get(name, str(default))
    value = next((option for option in allowed if str(option) == kept), default)
    bound(widget, f"control-{name}", label, value, partial(set_control, name), **looks)
    show_in_url(name, None if value == default else value)
    return value


def _label(value: Any) -> str:
    if value in TESTS:
        return TESTS[value].label
    if value is None:
        return "none"
    return f"{value:.10f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)
