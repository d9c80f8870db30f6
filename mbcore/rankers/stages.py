"""One progress bar for work that comes in stages."""

from collections.abc import Iterator, Sequence

from mbcore.core.compute import Item
from mbcore.core.progress import Progress


class _Stage(Progress):
    def __init__(self, whole: Progress, start: float, end: float) -> None:
        super().__init__(stop=whole.stop, rest=whole.rest)
        self.whole, self.start, self.end = whole, start, end

    def report(self, fraction: float, message: str) -> None:
        super().report(fraction, message)
        self.whole.report(self.start + fraction * (self.end - self.start), message)


def stage(progress: Progress, start: float, end: float) -> Progress:
    return _Stage(progress, start, end)


def staged(items: Sequence[Item], progress: Progress) -> Iterator[tuple[Item, Progress]]:
    """Each item with an equal share of the bar."""
    for place, item in enumerate(items):
        yield item, stage(progress, place / len(items), (place + 1) / len(items))
