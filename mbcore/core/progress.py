"""The one object through which a long call reports progress and is cancelled."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from mbcore.core.errors import Cancelled

Item = TypeVar("Item")


@dataclass
class Progress:
    """Pass one as `progress=`, then read or cancel it from any thread.

    Attributes
    ----------
    fraction : float
        How much is done, from 0 to 1.
    message : str
        What is being done.

    Examples
    --------
    >>> progress = Progress()
    >>> progress.stage(0.5, 1).report(0.5, "Halfway through the second half")
    >>> progress.fraction
    0.75
    """

    fraction: float = 0.0
    message: str = ""
    stop: bytearray = field(default_factory=lambda: bytearray(1))  # compiled loops poll stop[0]

    def report(self, fraction: float, message: str) -> None:
        self.check()
        self.fraction, self.message = fraction, message

    def check(self) -> None:
        if self.stop[0]:
            raise Cancelled

    def cancel(self) -> None:
        self.stop[0] = 1

    def quiet(self) -> "Progress":
        """For an inner call: cancelled together with this one, but without overwriting its report."""
        return Progress(stop=self.stop)

    def stage(self, start: float, end: float) -> "Progress":
        """For a part of the work that fills this stretch of the bar."""
        return _Stage(self, start, end)

    def staged(self, items: Sequence[Item]) -> Iterator[tuple[Item, "Progress"]]:
        """Each item with an equal share of the bar."""
        for place, item in enumerate(items):
            yield item, self.stage(place / len(items), (place + 1) / len(items))


class _Stage(Progress):
    def __init__(self, whole: Progress, start: float, end: float) -> None:
        super().__init__(stop=whole.stop)
        self.whole, self.start, self.end = whole, start, end

    def report(self, fraction: float, message: str) -> None:
        super().report(fraction, message)
        self.whole.report(self.start + fraction * (self.end - self.start), message)
