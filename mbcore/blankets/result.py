"""What a blanket method finds, and what the caller gets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mbcore.core.notes import Note
from mbcore.core.result import Result


@dataclass(frozen=True, kw_only=True, eq=False)
class Blanket(Result):
    """A target's Markov blanket, from `blanket`.

    Attributes
    ----------
    table : DataFrame
        gene, role, via and support; best first. The role is "parent", "child", "neighbour" (one of the two),
        "spouse" (via is then the shared child) or "member" (unknown). Only `auto` gives a support.
    near_misses : DataFrame
        gene and support.
    stand_ins : DataFrame
        gene, member and similarity: genes that could almost take a member's place.
    """

    table: pd.DataFrame
    near_misses: pd.DataFrame
    stand_ins: pd.DataFrame

    @property
    def members(self) -> list[str]:
        return self.table["gene"].tolist()


class Member(NamedTuple):
    gene: str
    role: str = "member"
    via: str = ""
    support: float = math.nan


class NearMiss(NamedTuple):
    gene: str
    support: float


class StandIn(NamedTuple):
    gene: str
    member: str
    similarity: float


@dataclass(frozen=True)
class Finding:
    members: list[Member]
    near_misses: list[NearMiss] = field(default_factory=list)
    stand_ins: list[StandIn] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


def as_table(rows: Sequence[tuple[Any, ...]], kind: type) -> pd.DataFrame:
    """Named tuples of this kind as a table, whose columns have the same types when it is empty."""
    columns = {
        name: np.array([row[place] for row in rows], float if held is float else object)
        for place, (name, held) in enumerate(kind.__annotations__.items())
    }
    return pd.DataFrame(columns, copy=False)
