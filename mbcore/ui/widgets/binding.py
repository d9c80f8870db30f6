"""A widget that shows a value kept elsewhere."""

import inspect
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from mbcore.ui.runtime.session import visit_state


@dataclass
class _WidgetKeys:
    versions: Counter[str] = field(default_factory=Counter)
    on_show: dict[str, Any] = field(default_factory=dict)  # Streamlit forgets this sooner than the browser


def bound(
    widget: Callable[..., Any],
    name: str,
    label: str,
    value: Any,
    change: Callable[[Any], object],
    *,
    clearable: bool = False,
    **looks: Any,
) -> Any:
    """Show `value`, and pass the visitor's new one to `change`.

    The value goes in as the widget's default, under a new key whenever it changed elsewhere. One that is
    set through `st.session_state` is sent only once, and lost if that run is cut short.
    """
    keys = visit_state(_WidgetKeys)
    if keys.on_show.get(name, value) != value:
        keys.versions[name] += 1
    keys.on_show[name] = value
    key, takes = f"{name}-{keys.versions[name]}", inspect.signature(widget).parameters

    def changed() -> None:
        nonlocal value
        # While a page waits for a job, Streamlit reports a widget that has just left it as changed.
        if st.session_state[key] != value:
            keys.on_show[name] = value = st.session_state[key]
            change(value)

    if clearable:  # only a widget without a default can be cleared, so its value is sent on every run
        st.session_state[key] = value
        looks["index" if "index" in takes else "value"] = None
    elif "index" in takes:
        options = list(looks["options"])
        looks["index"] = options.index(value) if value in options else None
    else:
        looks["default" if "default" in takes else "value"] = value
    value = widget(label, key=key, on_change=changed, **looks)
    return value
