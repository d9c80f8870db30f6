"""What the lessons share."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import plotly.graph_objects as go
import streamlit as st

from mbcore.ui.runtime import jobs
from mbcore.ui.widgets.answers import chart
from mbcore.ui.widgets.controls import control

Output = TypeVar("Output")


def worked_out(key: tuple[Any, ...], work: Callable[[], Output]) -> Output:
    """The result of `work`, shared by the whole class. Until it is there, the page ends with its progress."""
    result = jobs.run(f"lesson-{key[0]}", key, lambda _: work(), doing="Working it out", public=True)
    if result is None:
        st.stop()
    return result


def choice(name: str, label: str, labels: Mapping[str, str], **looks: Any) -> str:
    """A row of buttons, the first chosen by default."""
    options = list(labels)
    return control(
        st.segmented_control, name, label, options, options[0], format_func=labels.get, required=True, **looks
    )


def panel(title: str, figure: go.Figure, name: str) -> None:
    st.markdown(f"**{title}**")
    chart(figure, f"lesson-{name}")


def outcome(text: str) -> None:
    """What the current settings show. It takes Markdown, as no lesson holds a user's text."""
    st.info(text)
