"""What every result carries."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypedDict

from mbcore.core.notes import Note

if TYPE_CHECKING:
    from mbcore.data.targets import Target

FEW_SAMPLES = 8  # up to here only a gene-by-gene ranking is honest


@dataclass(frozen=True, kw_only=True, eq=False)
class Result:
    """The part that all results share.

    Attributes
    ----------
    method : str
        The name of the method that ran.
    outcome : Target or None
        The target, with its kind. `target` is its name.
    parameters : dict
        The other keyword arguments of the call that reproduces this result.
    samples : int
        How many were used.
    samples_lost : int
        How many of them went to covariates, pairing and the averaging of repeats.
    notes : list of Note
        What was set aside, assumed or cut short, in plain words.
    """

    method: str
    outcome: "Target | None" = None
    parameters: dict[str, Any]
    samples: int
    samples_lost: int = 0
    notes: list[Note]

    @property
    def target(self) -> str | None:
        return self.outcome.name if self.outcome else None

    @property
    def effective_samples(self) -> int:
        """How many independent samples would say as much. Four pairs are worth five."""
        return self.samples - self.samples_lost

    @property
    def few(self) -> bool:
        """Whether the samples are too few to tell a direct link from an indirect one."""
        return self.effective_samples <= FEW_SAMPLES

    def repeat_by(self, repeat: "Callable[[], Result]") -> None:
        """A study file holds no private fields. The first that is wanted brings them all, from `repeat`."""
        vars(self)["_repeat"] = repeat

    if not TYPE_CHECKING:  # which would take any misspelt attribute for one of these

        def __getattr__(self, name: str) -> Any:
            if name in self.__dataclass_fields__ and "_repeat" in vars(self):
                vars(self).update(vars(self._repeat()) | vars(self))
            return object.__getattribute__(self, name)


class Basis(TypedDict):
    """The fields of a `Result` that come from its data."""

    outcome: "Target | None"
    samples: int
    samples_lost: int
