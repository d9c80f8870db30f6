"""What one visitor has chosen. It outlives page switches and, for bundled data, lives in the URL too."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from functools import lru_cache
from typing import Any, TypeVar
from uuid import uuid4

import streamlit as st

from mbcore.core.errors import DataError
from mbcore.core.methods.preparation import STEPS
from mbcore.data.dataset import Dataset
from mbcore.data.examples import example
from mbcore.data.preparation import prepare
from mbcore.data.targets import KINDS, Target

State = TypeVar("State")

FIRST_EXAMPLE = "alarm"
# The options of `example` that a link may set, and the largest that the dashboard samples.
EXAMPLE_LIMITS = {"n": 10_000, "seed": 2**31, "p": 2000, "neighbours": 20}


@dataclass(frozen=True)
class Source:
    """Data as read, before preparation."""

    data: Dataset
    key: str  # differs whenever the data does
    example: dict[str, Any] | None = None  # the link that remakes bundled data; None for a visitor's own


@dataclass(frozen=True)
class PreparationChoices:
    """Where the visitor departs from the recommended preparation. Fields are keywords of `prepare`."""

    steps_off: frozenset[str] = frozenset()
    scale: str | None = None
    top: int | None = None
    genes: str = ""  # as pasted
    subset: dict[str, list[str]] = field(default_factory=dict)
    leave_out: list[str] = field(default_factory=list)
    adjust: list[str] = field(default_factory=list)
    individual: str | None = None
    candidates: list[str] = field(default_factory=list)

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> "PreparationChoices":
        steps_off = frozenset(step for step in STEPS if not options.get(step, True))
        return cls(steps_off, **{name: value for name, value in options.items() if name not in STEPS})

    def options(self) -> dict[str, Any]:
        """The keyword arguments of `prepare`; none for the recommended preparation."""
        chosen = {name: value for name, value in asdict(self).items() if value and name != "steps_off"}
        return dict.fromkeys(sorted(self.steps_off), False) | chosen


@dataclass
class Session:
    """What all pages share about the loaded data. A page keeps what is its own with `data_state`."""

    source: Source
    target: Target | str | None = None  # a bare name takes its kind from the prepared values
    preparation: PreparationChoices = field(default_factory=PreparationChoices)
    controls: dict[str, str] = field(default_factory=dict)  # as a link spells them; see `widgets.controls`
    card: tuple[str, ...] = ()  # the gene, or pair of genes, whose card is open
    cards_opened: int = 0
    states: dict[type, Any] = field(default_factory=dict)

    @property
    def target_name(self) -> str | None:
        return self.target.name if isinstance(self.target, Target) else self.target

    def open_card(self, genes: Iterable[str]) -> None:
        self.card = tuple(genes)
        self.cards_opened += 1

    def close_card(self) -> None:
        self.card = ()


def session() -> Session:
    if "session" not in st.session_state:
        st.session_state.session = _from_link(st.query_params.to_dict())
    return st.session_state.session


def data_state(kind: type[State]) -> State:
    """This visitor's one instance of a dataclass, made afresh whenever other data is loaded."""
    return session().states.setdefault(kind, kind())


def visit_state(kind: type[State]) -> State:
    """This visitor's one instance of a dataclass, kept until they leave."""
    return st.session_state.setdefault("states", {}).setdefault(kind, kind())


def use_example(name: str, **options: Any) -> None:
    """Switch to bundled data; `options` are those of `example`."""
    _use(_example_source(name, **options))


def use_upload(data: Dataset) -> None:
    _use(Source(data, uuid4().hex))


def set_target(target: Target | str | None) -> None:
    session().target = target


def set_preparation(option: str, value: Any) -> None:
    """Change one field of the visitor's `PreparationChoices`."""
    current = session()
    current.preparation = replace(current.preparation, **{option: value})


def kind_of(target: Target | str | None) -> str | None:
    """Its key in `KINDS`; None for a bare name."""
    return next((name for name, kind in KINDS.items() if type(target) is kind), None)


def data_link() -> dict[str, Any]:
    """The URL parameters that name the data; none for a visitor's own."""
    current = session()
    if current.source.example is None:
        return {}
    options = current.preparation.options()
    preparation = json.dumps(options) if options else None
    return {**current.source.example, **_target_link(current), "prepare": preparation}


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
    if value is None or session().source.example is None:
        if name in st.query_params:
            del st.query_params[name]
    elif st.query_params.get(name) != str(value):
        st.query_params[name] = str(value)


def _use(source: Source) -> None:
    """Keep the choices if the new data is another sample or reading of the same table."""
    old, new = session(), Session(source, source.data.target)
    before, after = old.source.data, source.data
    if before.name == after.name and before.frame.columns.isin(after.frame.columns).all():
        new.target = old.target or new.target
        new.preparation, new.controls = old.preparation, old.controls
    else:  # the Data page stays on the tab where the visitor is working
        new.controls = {name: text for name, text in old.controls.items() if name.startswith("data_")}
    st.session_state.session = new
    st.query_params.clear()


@lru_cache(maxsize=8)
def _example_source(name: str, **options: Any) -> Source:
    for option, value in options.items():
        if value is not None and value > EXAMPLE_LIMITS[option]:
            raise DataError(f"In the dashboard, {option} can be at most {EXAMPLE_LIMITS[option]:,}.")
    link = {"example": name, **options}
    return Source(example(name, **options), repr(link), link)


def _from_link(link: dict[str, str]) -> Session:
    """A first visit: the data that the URL names. Each control reads its own value from `controls`."""
    try:
        options = {name: json.loads(link[name]) for name in EXAMPLE_LIMITS if name in link}
        source = _example_source(link.get("example", FIRST_EXAMPLE), **options)
    except (ValueError, TypeError):
        st.toast("This link names data that is not bundled here, so it opens the first example.")
        source, link = _example_source(FIRST_EXAMPLE), {}
    first = Session(source, _linked_target(link, source.data), controls=link)
    try:
        if options := json.loads(link.get("prepare", "{}")):
            prepare(source.data, first.target, **options)
            first.preparation = PreparationChoices.from_options(options)
    except (ValueError, TypeError, AttributeError):
        st.toast("The preparation in this link does not fit the data, so the recommended one is used.")
    return first
