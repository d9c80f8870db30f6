"""The prepared data and target that the pages analyse."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from mbcore.core.methods.declaration import Parameter
from mbcore.core.progress import Progress
from mbcore.data.dataset import Dataset
from mbcore.data.preparation import prepare
from mbcore.ui.runtime import jobs
from mbcore.ui.runtime.job_board import job_board
from mbcore.ui.runtime.session import session

Output = TypeVar("Output")

LONG_WORK = 500_000  # cells


@dataclass(frozen=True)
class Study:
    data: Dataset
    target: str | None
    target_type: str | None
    key: str  # differs whenever any of the above does
    public: bool  # bundled data, whose results visitors may share

    @property
    def variables(self) -> list[str]:
        """The names that can be nodes of a graph."""
        return sorted({*self.data.genes, *self.data.candidates, *filter(None, [self.target])})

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
        if (value := options[slider.name]) in slider.steps:
            place = slider.steps.index(value)
            above, below = slider.steps[place + 1 :], slider.steps[:place]
            for stop in (*above[:1], *below[-1:]):
                jobs.look_ahead(slot, *self._job(function, options | {slider.name: stop}), public=self.public)

    def _job(
        self, function: Callable[..., Output], options: dict[str, Any]
    ) -> tuple[object, Callable[[Progress], Output]]:
        options = {"target": self.target, "target_type": self.target_type, **options}
        key = self.key, function.__name__, options
        return key, lambda progress: function(self.data, progress=progress, **options)

    def require(self, slot: str, function: Callable[..., Output], *, doing: str, **options: Any) -> Output:
        """Like `run`, but the page ends here until the result is ready."""
        result = self.run(slot, function, doing=doing, **options)
        if result is None:
            st.stop()
        return result


def _lane(data: Dataset) -> jobs.Lane:
    return "large" if data.frame.size > LONG_WORK else "quick"


def current_study() -> Study | None:
    """None, after drawing progress, while the data is being prepared."""
    current = session()
    source, target, options = current.source, current.target, current.preparation.options()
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
    if data is None:
        return None
    resolved = None if target is None else data.resolve(target)
    return Study(data, resolved, current.target_type, f"{key} {current.target_type}", public)
