"""The one object through which a long call reports progress and is cancelled."""

from collections.abc import Callable
from dataclasses import dataclass, field

from mbcore.core.errors import Cancelled


@dataclass
class Progress:
    """Pass one as `progress=`, then read or cancel it from any thread."""

    fraction: float = 0.0
    message: str = ""
    stop: bytearray = field(default_factory=lambda: bytearray(1))  # compiled loops poll stop[0]
    rest: Callable[[], None] | None = None  # called at every check; a server slows heavy work with it

    def report(self, fraction: float, message: str) -> None:
        self.check()
        self.fraction, self.message = fraction, message

    def check(self) -> None:
        if self.rest:
            self.rest()
        if self.stop[0]:
            raise Cancelled

    def cancel(self) -> None:
        self.stop[0] = 1

    def quiet(self) -> "Progress":
        """For an inner call: cancelled together with this one, but without overwriting its report."""
        return Progress(stop=self.stop, rest=self.rest)
