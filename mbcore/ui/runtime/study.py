"""The prepared data and target that the pages analyse."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from mbcore.core.methods.declaration import Parameter
from mbcore.core.progress import Progress
from mbcore.data.dataset import Dataset
from mbcore.data.encoding import encode
from mbcore.data.preparation import prepare
from mbcore.data.targets import Target, as_target
from mbcore.ui.runtime import jobs
from mbcore.ui.runtime.job_board import job_board
from mbcore.ui.runtime.session import session

Output = TypeVar("Output")

LONG_WORK = 500_000  # cells


@dataclass(frozen=True)
class Study:
    data: Dataset
    target: Target | None
    key: str  # differs whenever any of the above does
    public: bool  # bundled data, whose results visitors may share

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
        return self.require("few", _are_few, doing="Checking the samples")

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
        key, work = self._job(function, options)
        return jobs.run(slot, key, work, doing=doing, public=self.public, lane=lane)

    def look_ahead(self, slot: str, function: Callable[..., Any], slider: Parameter, **options: Any) -> None:
        """Begin on the stops on either side of this slider's value in `options`."""
        if (value := options.get(slider.name)) in slider.steps:
            place = slider.steps.index(value)
            above, below = slider.steps[place + 1 :], slider.steps[:place]
            for stop in (*above[:1], *below[-1:]):
                jobs.look_ahead(slot, *self._job(function, options | {slider.name: stop}), public=self.public)

    def _job(
        self, function: Callable[..., Output], options: dict[str, Any]
    ) -> tuple[object, Callable[[Progress], Output]]:
        options = {"target": self.target, **options}
        key = self.key, function.__name__, options
        return key, lambda progress: function(self.data, progress=progress, **options)

    def require(self, slot: str, function: Callable[..., Output], *, doing: str, **options: Any) -> Output:
        """Like `run`, but the page ends here until the result is ready."""
        result = self.run(slot, function, doing=doing, **options)
        if result is None:
            st.stop()
        return result


def _are_few(data: Dataset, target: Target | None, progress: Progress) -> bool:
    return encode(data, target).few


def _lane(data: Dataset) -> jobs.Lane:
    return "large" if data.frame.size > LONG_WORK else "quick"


def current_study() -> Study | None:
    """None, after drawing progress, while the data is being prepared."""
    current = session()
    source, target, options = current.source, current.target_name, current.preparation.options()
    key, public = repr((source.key, target, options)), source.example is not None
    job_board().turn_to(key)
    data = jobs.run(
        "prepare",
        key,
        lambda progress: prepare(source.data, target, progress=progress, **options),
        doing="Preparing the data",
        public=public,
        lane=_lane(source.data),
    )
    return None if data is None else Study.of(data, current.target, key, public=public)
