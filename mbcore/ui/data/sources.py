"""The three ways to get data in: upload, paste, or pick an example."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from mbcore.core.errors import DataError
from mbcore.data.examples import EXAMPLES, Example
from mbcore.ui.data.loading import current_request, set_files, set_table, show_refusal, unfit_files
from mbcore.ui.data.request import PASTED
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import EXAMPLE_LEAST, EXAMPLE_LIMITS, session, use_example
from mbcore.ui.widgets.binding import bound
from mbcore.ui.widgets.controls import view_control
from mbcore.ui.widgets.uploads import Upload, upload_box

BOXES = {
    "source": (
        "Expression table",
        "CSV, Excel, GEO, 10x, h5ad and more, or a saved .mbcore study.",
        "Also GCT, Parquet, qPCR, Olink, NanoString and proteomics exports; HTSeq, salmon or RCC files, "
        "one a sample; or a BIF network to draw samples from.",
    ),
    "samples": (
        "Sample sheet (optional)",
        "Groups, traits or batches, with a column of sample names.",
        "The order of its rows does not matter. A CLS file or a GEO series matrix works too.",
    ),
    "annotation": ("Gene symbols (optional)", "A GEO platform table, a .chip file, or two columns.", None),
    "truth": ("Known graph (optional)", "An edge list or adjacency matrix to score results against.", None),
}


def sources() -> None:
    """Once the visitor's own data is in, the boxes have done their work and fold away."""
    current, place = session(), st.container(key="sources")
    if current.is_own and (current.target or current.source.data.annotations or current.saved_result):
        place = place.expander("Add or replace files", type="compact", key=f"files-{current.source.key}")
    with place:
        _boxes("source", "samples")
        label = "Add gene symbols, paste a table, or choose an example"
        with st.expander(label, "data_from" in current.controls and not current.is_own, type="compact"):
            _other_ways()


def _other_ways() -> None:
    ways: dict[str, Callable[[], None]] = {
        "Symbols or a known graph": partial(_boxes, "annotation", "truth"),
        "Paste": _paste_box,
        "Examples": _example_picker,
    }
    ways[view_control("data_from", list(ways))]()


def _boxes(*roles: str) -> None:
    for column, role in zip(st.columns(len(roles)), roles, strict=True):
        with column:
            _box(role, several=role in ("source", "samples"))


def _paste_box() -> None:
    def use() -> None:
        if st.session_state.pasted.strip():
            set_files("source", [Upload(PASTED, st.session_state.pasted.encode())])
        else:
            show_refusal("The box is empty. Copy the cells in your spreadsheet, and paste them into it.")

    with st.form("paste", border=False):
        example = "gene\ts1\ts2\ts3\nTP53\t120\t98\t143\nMYC\t15\t230\t41"
        st.text_area(
            "Cells copied from a spreadsheet, with their header",
            key="pasted",
            placeholder=example,
            height=140,
        )
        st.form_submit_button("Read this table", on_click=use)


def _example_picker() -> None:
    link = dict(session().source.example or {})
    name = link.pop("example", None)
    with st.container(horizontal=True):
        labels = {each.name: each.label for each in EXAMPLES.values()}
        looks: dict[str, Any] = {"format_func": labels.get, "placeholder": "Choose an example", "width": 380}
        bound(st.selectbox, "example", "Example", name, _use, options=list(labels), **looks)
        if name is None:
            return
        entry = EXAMPLES[name]
        for option, (label, default, high) in _numbers(entry).items():

            def change(value: float, option: str = option) -> None:
                _use(name, **link | {option: value})

            low = EXAMPLE_LEAST[option]
            value = min(high, max(low, type(low)(link.get(option) or default)))
            looks = {"min_value": low, "max_value": high, "width": 170}
            bound(st.number_input, f"example-{option}", label, value, change, **looks)
    st.markdown(plain(entry.story))
    st.caption(plain(entry.credit))


def _numbers(entry: Example) -> dict[str, tuple[str, Any, Any]]:
    """The label, default and largest value of each number that this example takes."""
    most = EXAMPLE_LIMITS
    numbers: dict[str, tuple[str, Any, Any]] = {
        "n": ("Samples", entry.samples, most["n"] if entry.simulated else entry.samples),
        "seed": ("Random seed", 0, most["seed"]),
    }
    if entry.p:
        numbers["p"] = "Genes, p", entry.p, most["p"]
        numbers["neighbours"] = "Links per gene, E[N]", entry.neighbours, float(most["neighbours"])
    return numbers


def _use(name: str | None, **options: Any) -> None:
    try:
        if name is not None:
            use_example(name, **options)
    except DataError as refusal:
        show_refusal(str(refusal))


def _box(role: str, several: bool) -> None:
    take = set_table if role == "source" else partial(set_files, role)
    label, hint, meaning = BOXES[role]
    with st.container(key=f"box-{role}", gap="xxsmall"):
        upload_box(role, label, take, help=meaning, accept_multiple_files=several)
        uploads, unfit = current_request().names(role), unfit_files(role)
        marks = [f":green[:material/check_circle:] {plain(uploads)}"] if uploads else []
        if unfit:
            marks.append(f":red[:material/error:] {plain(unfit)} was not used")
        with st.container(horizontal=True, vertical_alignment="center", height=40, border=False):
            st.markdown(f":small[{' '.join(marks) or f':gray[{hint}]'}]", width="content")
            if uploads and role != "source":
                st.button(
                    ":small[Remove]",
                    key=f"remove-{role}",
                    type="tertiary",
                    on_click=set_files,
                    args=(role, []),
                )
