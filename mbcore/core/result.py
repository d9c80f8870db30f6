"""What every result carries."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True, eq=False)
class Result:
    method: str  # its name in `mbcore.core.methods`
    target: str | None
    parameters: dict[str, Any]  # the other keyword arguments of the call that reproduces this result
    samples: int  # how many were used
    notes: list[str]  # what was set aside, assumed or cut short, in plain words
