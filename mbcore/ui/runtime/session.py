"""What one visitor has chosen. It outlives page switches and, for bundled data, lives in the URL too."""

import json
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from uuid import uuid4

import streamlit as st

from mbcore.core.errors import DataError
from mbcore.data.dataset import Dataset
from mbcore.data.examples import example
from mbcore.data.preparation import prepare

FIRST_EXAMPLE = "alarm"
# The options of `example` that a link may set, and the largest that the dashboard samples.
EXAMPLE_LIMITS = {"n": 10_000, "seed": 2**31, "p": 2000, "neighbours": 20}


@dataclass(frozen=True)
class Source:
    """Data as read, before preparation."""

    data: Dataset
    key: str  # differs whenever the data does
    example: dict[str, Any] | None = None  # the link that remakes bundled data; None for a visitor's own


@dataclass
class Session:
    source: Source
    target: str | None = None
    target_type: str | None = None  # None: told from the values
    preparation: dict[str, Any] = field(default_factory=dict)  # keyword arguments of `prepare`
    settings: dict[str, Any] = field(default_factory=dict)  # the values of the controls
    scratch: dict[str, Any] = field(default_factory=dict)  # anything else that goes when the data goes
    focus: tuple[str, ...] = ()  # the gene, or pair of genes, whose card is open


def session() -> Session:
    if "session" not in st.session_state:
        st.session_state.session = _from_link(st.query_params.to_dict())
    return st.session_state.session


def use_example(name: str, **options: Any) -> None:
    """Switch to bundled data; `options` are those of `example`."""
    _use(_example_source(name, **options))


def use_upload(data: Dataset) -> None:
    _use(Source(data, uuid4().hex))


def set_target(name: str | None) -> None:
    current = session()
    current.target, current.target_type = name, None


def data_link() -> dict[str, Any]:
    """The URL parameters that name the data; none for a visitor's own."""
    current = session()
    if current.source.example is None:
        return {}
    preparation = json.dumps(current.preparation) if current.preparation else None
    choices = {"target": current.target, "target_type": current.target_type, "prepare": preparation}
    return {**current.source.example, **choices}


def show_in_url(name: str, value: object) -> None:
    if value is None or session().source.example is None:
        if name in st.query_params:
            del st.query_params[name]
    elif st.query_params.get(name) != str(value):
        st.query_params[name] = str(value)


def _use(source: Source) -> None:
    """Keep the choices if the new data is another sample or reading of the same table."""
    old = session()
    new = st.session_state.session = Session(source, source.data.target)
    new.settings = {name: value for name, value in old.settings.items() if name.startswith("data_")}
    if (
        source.data.name == old.source.data.name
        and old.source.data.frame.columns.isin(source.data.frame.columns).all()
    ):
        new.target, new.target_type, new.preparation = (
            old.target or new.target,
            old.target_type,
            old.preparation,
        )
        new.settings = old.settings
    st.query_params.clear()


@lru_cache(maxsize=8)
def _example_source(name: str, **options: Any) -> Source:
    for option, value in options.items():
        if value is not None and value > EXAMPLE_LIMITS[option]:
            raise DataError(f"In the dashboard, {option} can be at most {EXAMPLE_LIMITS[option]:,}.")
    link = {"example": name, **options}
    return Source(example(name, **options), repr(link), link)


def _from_link(link: dict[str, str]) -> Session:
    """A first visit: the data that the URL names. Each control reads its own value from `settings`."""
    try:
        options = {name: json.loads(link[name]) for name in EXAMPLE_LIMITS if name in link}
        source = _example_source(link.get("example", FIRST_EXAMPLE), **options)
    except (ValueError, TypeError):
        st.toast("This link names data that is not bundled here, so it opens the first example.")
        source, link = _example_source(FIRST_EXAMPLE), {}
    first = Session(source, link.get("target", source.data.target), link.get("target_type"), settings=link)
    try:
        options = dict(json.loads(link.get("prepare", "{}")))
        if options:
            prepare(source.data, first.target, **options)
        first.preparation = options
    except (ValueError, TypeError, AttributeError):
        st.toast("The preparation in this link does not fit the data, so the recommended one is used.")
    return first
