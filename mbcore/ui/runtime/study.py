"""The prepared data and target that the pages analyse."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

import pandas as pd
import streamlit as st

from mbcore.blankets.auto.panels import tissue_spectrum
from mbcore.core.compute import Floats
from mbcore.core.methods.declaration import Parameter
from mbcore.core.progress import Progress
from mbcore.core.result import Result
from mbcore.data.dataset import Dataset
from mbcore.data.encoding import encode
from mbcore.data.preparation import prepare
from mbcore.data.targets import Target, as_target
from mbcore.export.study import Analysis
from mbcore.ui.runtime import jobs
from mbcore.ui.runtime.job_board import job_board
from mbcore.ui.runtime.session import session
from mbcore.ui.runtime.state import Analyses

Output = TypeVar("Output")

LONG_WORK = 500_000  # cells


@dataclass(frozen=True)
class Study:
    data: Dataset
    target: Target | None
    key: str  # differs whenever any of the above does
    public: bool  # bundled data, whose results visitors may share
    analyses: Analyses = field(default_factory=Analyses)  # the session's, if this is its data

    @classmethod
    def of(cls, data: Dataset, target: Target | str | None, key: str, *, public: bool) -> "Study":
        """`key` tells this data from any other."""
        settled = None if target is None else as_target(data, target)
        return cls(data, settled, f"{key} {settled!r}", public)

    @property
    def target_name(self) -> str | None:
        return self.target.name if self.target else None

    @property
    def variables(self) -> list[str]:
        """The names that can be nodes of a graph."""
        return sorted({*self.data.genes, *self.data.candidates, *filter(None, [self.target_name])})

    def has_few_samples(self) -> bool:
        """What a result's `few` will be, for a page that must know before it offers its controls."""
        return self.require("kind", _kind, doing="Checking the data").few

    def is_measured(self) -> bool:
        return self.require("kind", _kind, doing="Checking the data").measured

    def hidden_factors(self) -> Floats | None:
        return self.run("factors", _factors, doing="Looking for hidden factors")

    def run(
        self,
        slot: str,
        function: Callable[..., Output],
        *,
        doing: str,
        long: bool = False,
        **options: Any,
    ) -> Output | None:
        """`function` of this data and target as a background job; None while it is under way."""
        lane = "long" if long else _lane(self.data)
        return self.work_out(slot, *self._job(function, options), doing=doing, lane=lane)

    def work_out(
        self, slot: str, request: dict[str, Any], work: Callable[[Progress], Output], **looks: Any
    ) -> Output | None:
        """As `jobs.run`, but a result is kept for saving, and one that a reopened study holds is used.

        `request` has the settings that the result depends on. It is written to study files, with `slot`.
        """
        saved = self.analyses.saved_result(slot, request)
        looks = {"public": self.public} | looks | ({} if saved is None else {"lane": "quick"})
        result = jobs.run(slot, (self.key, request), work if saved is None else lambda _: saved, **looks)
        if isinstance(result, Result | pd.DataFrame):
            self.analyses.latest[slot] = Analysis(request, result)
            session().drawn_anew |= saved is None
        return result

    def was_saved(self, slot: str, **options: Any) -> bool:
        return self.analyses.saved_result(slot, {"target": self.target, **options}) is not None

    def look_ahead(self, slot: str, function: Callable[..., Any], slider: Parameter, **options: Any) -> None:
        """Begin on the stops on either side of this slider's value in `options`."""
        if (value := options.get(slider.name)) in slider.steps:
            place = slider.steps.index(value)
            above, below = slider.steps[place + 1 :], slider.steps[:place]
            for stop in (*above[:1], *below[-1:]):
                request, work = self._job(function, options | {slider.name: stop})
                if not self.was_saved(slot, **request):
                    jobs.look_ahead(slot, (self.key, request), work, public=self.public)

    def _job(
        self, function: Callable[..., Output], options: dict[str, Any]
    ) -> tuple[dict[str, Any], Callable[[Progress], Output]]:
        request = {"target": self.target, **options}
        return request, lambda progress: function(self.data, progress=progress, **request)

    def require(self, slot: str, function: Callable[..., Output], *, doing: str, **options: Any) -> Output:
        """Like `run`, but the page ends here until the result is ready."""
        result = self.run(slot, function, doing=doing, **options)
        if result is None:
            st.stop()
        return result


class _Kind(NamedTuple):
    few: bool
    measured: bool


def _kind(data: Dataset, target: Target | None, progress: Progress) -> _Kind:
    variables = encode(data, target)
    return _Kind(variables.few, not variables.is_discrete())


def _factors(data: Dataset, target: Target | None, progress: Progress) -> Floats:
    variables = encode(data, target)
    return tissue_spectrum(variables, progress).factors(variables.design.df)


def _lane(data: Dataset) -> jobs.Lane:
    return "large" if data.frame.size > LONG_WORK else "quick"


def current_study() -> Study | None:
    """None, after drawing progress, while the data is being prepared."""
    current = session()
    source, target, options = current.source, current.target_name, current.preparation.options()
    key, public, analyses = current.key, source.example is not None, current.analyses
    job_board().turn_to(key)
    analyses.data = analyses.data or jobs.run(
        "prepare",
        key,
        lambda progress: prepare(source.data, target, progress=progress, **options),
        doing="Preparing the data",
        public=public,
        lane=_lane(source.data),
    )
    if analyses.data is None:
        return None
    return replace(Study.of(analyses.data, current.target, key, public=public), analyses=analyses)
