"""What one visitor has chosen. It outlives page switches and, for bundled data, lives in the URL too."""

import json
from contextlib import suppress
from dataclasses import fields, replace
from functools import lru_cache
from typing import Any, TypeVar

import streamlit as st

from mbcore.core.errors import DataError
from mbcore.data.dataset import Dataset
from mbcore.data.examples import EXAMPLES, example
from mbcore.data.preparation import prepare
from mbcore.data.targets import KINDS, Target
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.state import PreparationChoices, Session, Source, Tab

State = TypeVar("State")

FIRST_EXAMPLE = "alarm"
# The options of `example` that a link may set, and the largest that the dashboard samples.
EXAMPLE_LIMITS = {"n": 10_000, "seed": 2**31, "p": 2000, "neighbours": 20}
EXAMPLE_LEAST = {"n": 4, "seed": 0, "p": 3, "neighbours": 0.5}
OWN_DATA = {"data": "own"}  # all that the address of an upload says
_ELSEWHERE = (
    "This address belongs to data that was uploaded in another tab or browser, and an address never carries "
    "that data. To pass a study on, choose Download, then Whole study."
)


def tab() -> Tab:
    if "tab" not in st.session_state:
        st.session_state.tab = Tab(linked_session(st.query_params.to_dict()))
    return st.session_state.tab


def session() -> Session:
    return tab().session


def data_state(kind: type[State]) -> State:
    """This visitor's one instance of a dataclass, made afresh whenever other data is loaded."""
    return session().states.setdefault(kind, kind())


def visit_state(kind: type[State]) -> State:
    """This visitor's one instance of a dataclass, kept until they leave."""
    return tab().states.setdefault(kind, kind())


def use_example(name: str, **options: Any) -> None:
    """Switch to bundled data; `options` are those of `example`."""
    old, source = session(), _example_source(name, **options)
    new, before = old.afresh(source), old.source.data
    if not old.is_own and before.name == name and before.frame.columns.isin(source.data.frame.columns).all():
        # Another sample of the same example.
        new = replace(
            new, target=old.target or new.target, preparation=old.preparation, controls=old.controls
        )
    switch_to(new)


def switch_to(new: Session, *, keep: bool = False) -> None:
    """See `Tab.turn_to`."""
    tab().turn_to(new, keep=keep)
    st.query_params.from_dict({} if new.source.example else OWN_DATA)


def set_target(target: Target | str | None) -> None:
    session().target = target


def set_preparation(option: str, value: Any) -> None:
    """Change one field of the visitor's `PreparationChoices`."""
    current = session()
    current.preparation = replace(current.preparation, **{option: value})


def kind_of(target: Target | str | None) -> str | None:
    """Its key in `KINDS`; None for a bare name."""
    return next((name for name, kind in KINDS.items() if type(target) is kind), None)


def show_data_in_url() -> None:
    """Name bundled data in the address. Of a visitor's own it says only that it is their own."""
    current = session()
    if current.source.example is None:
        if st.query_params.to_dict() != OWN_DATA:
            st.query_params.from_dict(OWN_DATA)
        return
    options = current.preparation.options()
    link = {
        **current.source.example,
        **_target_link(current),
        "prepare": json.dumps(options) if options else None,
    }
    for name, value in (dict.fromkeys([*OWN_DATA, *EXAMPLE_LIMITS]) | link).items():
        show_in_url(name, value)


def _target_link(current: Session) -> dict[str, Any]:
    target, options = current.target, {}
    if isinstance(target, Target):
        options = {each.name: getattr(target, each.name) for each in fields(target)[1:] if each.compare}
    spelled = json.dumps(options) if options else None
    return {"target": current.target_name, "target_type": kind_of(target), "target_options": spelled}


def _linked_target(link: dict[str, str], data: Dataset) -> Target | str | None:
    name, kind = link.get("target", data.target), KINDS.get(link.get("target_type", ""))
    try:
        return kind(name, **json.loads(link.get("target_options", "{}"))) if kind and name else name
    except (ValueError, TypeError):
        st.toast("This link does not say fully how to treat its target, so the usual way is used.")
        return name


def show_in_url(name: str, value: object) -> None:
    if session().source.example is None:
        return
    if value is None:
        if name in st.query_params:
            del st.query_params[name]
    elif st.query_params.get(name) != str(value):
        st.query_params[name] = str(value)
    tab().address = st.query_params.to_dict()


@lru_cache(maxsize=8)
def _example_source(name: str, **options: Any) -> Source:
    for option, value in options.items():
        least, most = EXAMPLE_LEAST[option], EXAMPLE_LIMITS[option]
        if value is not None and not (isinstance(value, int | float) and least <= value <= most):
            raise DataError(f"Here {option} must be a number from {least:g} to {most:,}, not {value}.")
    link = {"example": name, **options}
    return Source(example(name, **options), repr(link), link)


def _linked_source(link: dict[str, str]) -> Source:
    name = link.get("example", FIRST_EXAMPLE)
    try:
        return _example_source(name, **{each: _number(link[each]) for each in EXAMPLE_LIMITS if each in link})
    except DataError as refusal:
        st.toast(plain(f"{refusal} This link therefore opens the example as it usually is."), duration="long")
        return _example_source(name)


def _number(text: str) -> float | str:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text


def linked_session(link: dict[str, str]) -> Session:
    """The data that an address names. Each control reads its own value from `controls`."""
    if OWN_DATA.items() <= link.items():
        return Session.without_data(_ELSEWHERE)
    if link.get("example", FIRST_EXAMPLE) not in EXAMPLES:
        return Session.without_data("This link names an example that this release of mbcore does not have.")
    source = _linked_source(link)
    first = Session(source, _linked_target(link, source.data), controls=link)
    try:
        if options := json.loads(link.get("prepare", "{}")):
            prepare(source.data, first.target, **options)
            first.preparation = PreparationChoices.from_options(options)
    except (ValueError, TypeError, AttributeError):
        st.toast("The preparation in this link does not fit the data, so the recommended one is used.")
    return first
