"""Overruling how a file was read."""

from functools import partial
from typing import Any

import streamlit as st

from mbcore.data.dataset import Dataset
from mbcore.data.reading.measures import ALL, PLAIN
from mbcore.data.reading.orientation import ORIENTATIONS
from mbcore.data.reading.strangers import ODD_COLUMNS
from mbcore.ui.data.loading import current_request, overrule
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import EXAMPLE_LIMITS
from mbcore.ui.widgets.binding import bound
from mbcore.ui.widgets.name_picker import LONGEST_LIST

ROLES = {
    "annotation": ("Annotations, not genes", "Such as age or batch. They can still be the target."),
    "gene": ("Genes, not annotations", None),
    "sample": ("Samples, not facts about genes", None),
    "ignore": ("Leave out", "Samples, genes or annotations, such as an outlier."),
}
LONG_COLUMNS = {
    "sample_column": "Samples are in",
    "gene_column": "Genes are in",
    "value_column": "Values are in",
}
MEASURES = {PLAIN: "The columns with bare names", ALL: "Every column is a sample"}


def corrections(data: Dataset) -> None:
    reading = data.reading
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if "n" in reading:
            _choice(st.number_input, "n", "Samples", reading, min_value=4, max_value=EXAMPLE_LIMITS["n"])
            _choice(
                st.number_input, "seed", "Random seed", reading, min_value=0, max_value=EXAMPLE_LIMITS["seed"]
            )
        if len(reading.get("sheets", ())) > 1:
            change = partial(overrule, "sheet", afresh=True)
            bound(st.selectbox, "sheet", "Sheet", reading["sheet"], change, options=reading["sheets"])
        if len(reading.get("layers", ())) > 1:
            _choice(st.selectbox, "layer", "Matrix", reading, options=reading["layers"])
        if "measures" in reading:
            looks: dict[str, Any] = {"format_func": lambda measure: MEASURES.get(measure, measure)}
            _choice(st.selectbox, "measure", "Measure", reading, options=reading["measures"], **looks)
        if "odd_columns" in reading:
            looks = {"options": list(ODD_COLUMNS), "format_func": ODD_COLUMNS.get}
            _choice(st.selectbox, "odd_columns", "The columns that differ", reading, **looks)
        if "long_columns" in reading:
            _long_columns(reading)
        if "first_columns" in reading:
            _choice(
                st.selectbox,
                "orientation",
                "Orientation",
                reading,
                options=list(ORIENTATIONS),
                format_func=ORIENTATIONS.get,
            )
            columns = list(dict.fromkeys([reading["name_column"], *reading["first_columns"], False]))
            _choice(
                st.selectbox, "name_column", "Row names are in", reading, options=columns, format_func=_column
            )
            _choice(st.toggle, "header", "The first row is a header", reading)
    if "orientation" in reading:
        _roles(data)
    if reading.get("evidence"):
        with st.expander("Why it was read this way", type="compact"):
            st.markdown(
                "\n".join(f"- **{rule}.** {plain(text)}" for rule, text in reading["evidence"].items())
            )


def _long_columns(reading: dict[str, Any]) -> None:
    def change(option: str, title: str) -> None:
        """A column that has another job swaps with this one."""
        swapped = {
            each: reading[option] if reading[each] == title else reading[each] for each in LONG_COLUMNS
        }
        for each, column in (swapped | {option: title}).items():
            overrule(each, column)

    for option, label in LONG_COLUMNS.items():
        titles = list(dict.fromkeys(reading["long_columns"]))
        bound(st.selectbox, option, label, reading[option], partial(change, option), options=titles)


def _choice(widget: Any, option: str, label: str, reading: dict[str, Any], **looks: Any) -> None:
    bound(widget, option, label, reading[option], partial(overrule, option), **looks)


def _column(title: str | bool) -> str:
    return "No column" if title is False else str(title) or "The untitled column"


def _ends(names: list[str]) -> list[str]:
    """Columns that are not genes stand at either end of a long table. Any other can be typed."""
    return names if len(names) <= LONGEST_LIST else names[: LONGEST_LIST // 2] + names[-100:]


def _roles(data: Dataset) -> None:
    roles: dict[str, str] = current_request().options.get("roles", {})
    is_table = "first_columns" in data.reading  # other formats say what each part is
    offered = {
        "annotation": data.genes if is_table else [],
        "gene": data.annotations,
        "sample": data.reading.get("gene_columns", []) if is_table else [],
        "ignore": [*data.frame.index, *(data.frame.columns if is_table else data.annotations)],
    }

    def change(role: str, chosen: list[str]) -> None:
        overrule(
            "roles", {name: old for name, old in roles.items() if old != role} | dict.fromkeys(chosen, role)
        )

    with (
        st.expander("Change what counts as a gene, or leave something out", bool(roles), type="compact"),
        st.container(horizontal=True),
    ):
        for role, (label, meaning) in ROLES.items():
            chosen = [name for name in roles if roles[name] == role]
            if options := list(dict.fromkeys([*chosen, *_ends(offered[role])])):
                looks: dict[str, Any] = {
                    "help": meaning,
                    "placeholder": "Type to search",
                    "filter_mode": "contains",
                    "select_all": False,
                    "accept_new_options": len(offered[role]) > LONGEST_LIST,
                }
                bound(
                    st.multiselect,
                    f"role-{role}",
                    label,
                    chosen,
                    partial(change, role),
                    options=options,
                    **looks,
                )
