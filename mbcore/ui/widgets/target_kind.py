"""The lower half of the target picker: how the chosen column is read, and a way to change that."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from mbcore.core.errors import DataError
from mbcore.data.dataset import Dataset
from mbcore.data.targets import Classes, Contrast, Ordered, Quantity, Survival, Target, as_target
from mbcore.data.targets.labels import labels_in
from mbcore.data.targets.orders import proposed_order
from mbcore.data.targets.proposals import event_columns, readings
from mbcore.data.targets.survival import event_values
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import session, set_target
from mbcore.ui.widgets.binding import bound

KIND_NAMES: dict[type[Target], str] = {
    Classes: "Groups",
    Contrast: "Some groups against others",
    Ordered: "Groups in order",
    Quantity: "A quantity",
    Survival: "Time to an event",
}
_LONGEST_SUMMARY = 60


def choose_target(data: Dataset, name: str | None) -> None:
    """A stage, grade or dose starts in its usual order."""
    order = name and name in data.annotations and proposed_order(data.frame[name])
    set_target(Ordered(name, order) if name and order else name)


def kind_control(data: Dataset, name: str) -> None:
    try:
        offered = {KIND_NAMES[type(each)]: each for each in readings(data, data.resolve(name))}
    except DataError:  # the page says why this column cannot be a target
        return
    chosen, target = session().target or name, None
    with suppress(DataError):
        target = as_target(data, chosen)
    if target is None and isinstance(chosen, Target):  # it no longer fits, and can be mended here
        target = chosen
    kind = KIND_NAMES[type(target)] if target else None
    if list(offered) == [kind] == [KIND_NAMES[Quantity]]:
        return
    with st.popover(plain(_summary(target)), icon=":material/tune:", type="tertiary", key="target-kind"):
        bound(st.radio, "kind", "Treat it as", kind, lambda new: set_target(offered[new]), options=offered)
        if isinstance(target, Contrast):
            _sides(data, target)
        elif isinstance(target, Ordered):
            _order(data, target)
        elif isinstance(target, Survival):
            _event(data, target)


def _summary(target: Target | None) -> str:
    if isinstance(target, Contrast):
        text = " against ".join(reversed(target.sides))
    elif isinstance(target, Ordered):
        text = f"In order, {target.levels[0]} to {target.levels[-1]}"
    elif isinstance(target, Survival):
        text = f"Time until {target.event} = {' or '.join(target.event_value or '?')}"
    elif target:
        text = f"As {KIND_NAMES[type(target)].lower()}"
    else:
        text = "Say how to treat it"
    return text if len(text) <= _LONGEST_SUMMARY else f"{text[:_LONGEST_SUMMARY]}…"


def _sides(data: Dataset, target: Contrast) -> None:
    labels = labels_in(data.column(target.name))

    def compare(classes: list[str], against: list[str]) -> Target:
        return Contrast(target.name, classes, [each for each in against if each not in classes] or None)

    classes, against = _among(target.classes, labels), _among(target.against, labels)
    _labels("classes", "These", labels, classes, lambda new: compare(new, against))
    others = [label for label in labels if label not in classes]
    _labels("against", "Against", others, against, lambda new: compare(classes, new), placeholder="The rest")


def _order(data: Dataset, target: Ordered) -> None:
    labels = labels_in(data.column(target.name))
    levels = _among(target.levels, labels)
    _labels("levels", "Lowest first", labels, levels, lambda new: Ordered(target.name, new))
    st.caption("Remove a group and add it again to move it to the end. Groups not listed are left out.")


def _event(data: Dataset, target: Survival) -> None:
    def use(column: str) -> None:
        set_target(Survival(target.name, column, event_values(data.column(column)) or None))

    columns = list(dict.fromkeys([target.event, *event_columns(data, target.name)]))
    bound(st.selectbox, "event", "How follow-up ended", target.event, use, options=columns)
    labels = labels_in(data.column(target.event))
    values = _among(target.event_value, labels)
    _labels("values", "The event is", labels, values, lambda new: replace(target, event_value=new or None))
    st.caption("Any other value means that follow-up ended first (censored).")


def _among(chosen: tuple[str, ...] | None, labels: list[str]) -> list[str]:
    return [label for label in chosen or () if label in labels]


def _labels(
    name: str, title: str, labels: list[str], chosen: list[str], make: Callable[[Any], Target], **looks: Any
) -> None:
    """A half-made choice, such as an emptied list, stays on show while the last whole one stays in force."""
    state = f"draft-{name}"
    made_for, draft = st.session_state.get(state, (None, chosen))
    shown = _among(draft, labels) if made_for == session().target else chosen

    def change(new: list[str]) -> None:
        with suppress(DataError):
            set_target(make(new))
        st.session_state[state] = session().target, new

    bound(st.multiselect, f"target-{name}", title, shown, change, options=labels, **looks)
