"""What a blanket method finds, and what the caller gets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mbcore.core.notes import Note
from mbcore.core.result import Result

SURE = 0.8  # the support from which a finding is named as sure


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
    groups : DataFrame
        group, support, gene and share: genes that are one finding. A group is named after its first gene,
        the only one that can be a member. Its support is the chance that it belongs; its shares add up to 1.
    programmes : DataFrame
        programme, support, genes (a list, the leading one first), explained (the share of the target's
        variance) and follows (an annotation, or ""): hidden factors that move with the target.
    factors : int
        How many hidden factors were allowed for. Only `auto` does so, or gives groups and programmes.
    like_noise : bool
        True if the method names members though none follows the target more closely than chance allows.
    """

    table: pd.DataFrame
    near_misses: pd.DataFrame
    stand_ins: pd.DataFrame
    groups: pd.DataFrame
    programmes: pd.DataFrame
    factors: int = 0
    like_noise: bool = False

    @property
    def members(self) -> list[str]:
        return self.table["gene"].tolist()

    @property
    def genes(self) -> list[str]:
        """The members, the genes of their groups and those that lead each programme: the whole answer."""
        return list(dict.fromkeys(chain(self.members, self.groups["gene"], *self.programmes["genes"])))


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


class GroupShare(NamedTuple):
    group: str
    support: float
    gene: str
    share: float


class Programme(NamedTuple):
    programme: str
    support: float
    genes: list[str]
    explained: float
    follows: str


@dataclass(frozen=True)
class Finding:
    members: list[Member]
    near_misses: list[NearMiss] = field(default_factory=list)
    stand_ins: list[StandIn] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    groups: list[GroupShare] = field(default_factory=list)
    programmes: list[Programme] = field(default_factory=list)
    factors: int = 0


def as_table(rows: Sequence[tuple[Any, ...]], kind: type) -> pd.DataFrame:
    """Named tuples of this kind as a table, whose columns have the same types when it is empty."""
    columns = {
        name: np.fromiter((row[place] for row in rows), float if held is float else object)
        for place, (name, held) in enumerate(kind.__annotations__.items())
    }
    return pd.DataFrame(columns, copy=False)
