"""What the server keeps of a visitor's choices: their data, preparation, target and controls."""

import secrets
from collections import Counter
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

import pandas as pd

from mbcore.core.methods.preparation import STEPS
from mbcore.core.result import Result
from mbcore.data.dataset import Dataset
from mbcore.data.targets import Target
from mbcore.export.study import Analysis
from mbcore.figures import theme

_MUTABLE = (dict, list, set, Counter)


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
class Analyses:
    """What the pages have worked out from one preparation of the data. A saved study holds it."""

    key: str = ""  # see `Session.key`
    data: Dataset | None = None  # as prepared
    latest: dict[str, Analysis] = field(default_factory=dict)  # by slot
    saved: dict[str, Analysis] = field(default_factory=dict)  # from a file, and never worked out again

    def saved_result(self, slot: str, request: dict[str, Any]) -> Any:
        stored = self.saved.get(slot)
        return stored.result if stored and stored.request == request else None


class SavedResult(NamedTuple):
    """A reopened result that no page's settings would ask for."""

    result: Result
    data: Dataset
    page: str  # on which the work goes on


class OwnSets(NamedTuple):
    name: str
    sets: dict[str, list[str]]


@dataclass
class Session:
    """What all pages share about the loaded data. A page keeps what is its own with `data_state`."""

    source: Source
    target: Target | str | None = None  # a bare name takes its kind from the prepared values
    preparation: PreparationChoices = field(default_factory=PreparationChoices)
    controls: dict[str, str] = field(default_factory=dict)  # as a link spells them; see `widgets.controls`
    gene_sets: OwnSets | None = None  # the visitor's own, for pathways
    cohort: Source | None = None  # in which a panel is tested
    saved_result: SavedResult | None = None
    saved_by: str = ""  # the release that wrote the study's file
    drawn_anew: bool = False  # whether this run of the page shows a result that is not from that file
    card: tuple[str, ...] = ()  # the gene, or pair of genes, whose card is open
    cards_opened: int = 0
    states: dict[type, Any] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)  # what was kept or dropped when this data came
    gone: str = ""  # why there is no data, if there is none

    @classmethod
    def without_data(cls, reason: str) -> "Session":
        return cls(Source(Dataset(pd.DataFrame(), []), "none"), gone=reason)

    @property
    def is_own(self) -> bool:
        return self.source.example is None and not self.gone

    @property
    def key(self) -> str:
        """Differs whenever the prepared data would."""
        return repr((self.source.key, self.target_name, self.preparation.options()))

    @property
    def analyses(self) -> Analyses:
        if Analyses not in self.states or self.states[Analyses].key != self.key:
            self.states[Analyses] = Analyses(self.key)
        return self.states[Analyses]

    def afresh(self, source: Source) -> "Session":
        """For other data. The Data page stays on the tab where the visitor is working."""
        views = {name: text for name, text in self.controls.items() if name.startswith("data_")}
        return Session(source, source.data.target, controls=views, gene_sets=self.gene_sets)

    def duplicate(self) -> "Session":
        return replace(self, controls=dict(self.controls), states=_copies(self.states))

    @property
    def target_name(self) -> str | None:
        return self.target.name if isinstance(self.target, Target) else self.target

    def open_card(self, genes: Iterable[str]) -> None:
        self.card = tuple(genes)
        self.cards_opened += 1

    def close_card(self) -> None:
        self.card = ()


@dataclass
class Tab:
    """All that the server keeps for one browser tab. It outlives a reload; see `returning`."""

    session: Session
    aside: Session | None = None  # the visitor's own study, while other data is on show
    states: dict[type, Any] = field(default_factory=dict)
    key: str = field(default_factory=secrets.token_urlsafe)
    visit: str = ""  # Streamlit's name for the connection that shows it
    page: str = ""
    pages_opened: int = 0
    chart_width: int = theme.WIDTH  # in pixels
    address: dict[str, str] = field(default_factory=dict)  # the URL's parameters, as last written
    lost_upload: str | None = None
    weight: int = 0  # in bytes, once it has been put away

    @property
    def upload(self) -> str | None:
        """The name of the visitor's own data, if there is or was any."""
        own = [each.source.data.name for each in (self.session, self.aside) if each and each.is_own]
        return own[0] if own else self.lost_upload

    def turn_to(self, new: Session, *, keep: bool = False) -> None:
        """The visitor's own study is set aside, unless this is its next version and `keep` is not set."""
        old = self.session
        if old.is_own and (keep or not new.is_own or new.source.data.name != old.source.data.name):
            self.aside = old
        elif new is self.aside:
            self.aside = None
        self.session, self.lost_upload = new, None

    def open_page(self, title: str) -> None:
        self.pages_opened += title != self.page
        self.page, self.session.drawn_anew = title, False

    def duplicate(self) -> "Tab":
        """It shares the tables, which never change, and nothing else."""
        aside, states = self.aside and self.aside.duplicate(), _copies(self.states)
        return replace(
            self, session=self.session.duplicate(), aside=aside, states=states, key=secrets.token_urlsafe()
        )


def _copies(states: dict[type, Any]) -> dict[type, Any]:
    copies = {kind: copy(state) for kind, state in states.items()}
    for state in copies.values():
        vars(state).update({name: copy(part) for name, part in vars(state).items() if type(part) in _MUTABLE})
    return copies
