"""Reading a blanket, its support and its roles from a sample of networks. The target is variable 0."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mbcore.blankets.auto import constants
from mbcore.blankets.auto.families import bits
from mbcore.core.compute import Floats, Ints


@dataclass(frozen=True, eq=False)
class Posterior:
    parents: Ints  # networks × variables: a bit for each parent

    @property
    def size(self) -> int:
        return self.parents.shape[1]

    @cached_property
    def is_parent(self) -> np.ndarray:
        return bits(self.parents[:, 0], self.size)

    @cached_property
    def is_child(self) -> np.ndarray:
        return self.parents & 1 == 1

    @cached_property
    def blankets(self) -> Ints:
        families = np.where(self.is_child, self.parents | 1 << np.arange(self.size), 0)
        return (self.parents[:, 0] | np.bitwise_or.reduce(families, axis=1)) & ~1

    @cached_property
    def held(self) -> np.ndarray:
        """Networks × variables: whether it is in the blanket."""
        return bits(self.blankets, self.size)

    @cached_property
    def support(self) -> Floats:
        return self.held.mean(axis=0)

    def role(self, gene: int, members: list[int]) -> tuple[str, int | None]:
        """What most of the networks that hold this gene agree it is, and a spouse's child."""
        enough = constants.SURE_OF_ROLE * self.support[gene]
        if (self.is_parent[:, gene] & self._compelled(gene, 0)).mean() >= enough:
            return "parent", None
        if (self.is_child[:, gene] & self._compelled(0, gene)).mean() >= enough:
            return "child", None
        linked = self.is_parent[:, gene] | self.is_child[:, gene]
        if linked.mean() >= enough:
            return "neighbour", None
        shares = (self.is_child & (self.parents >> gene & 1 == 1) & ~linked[:, None])[:, members]
        if shares.any(axis=1).mean() >= enough:
            return "spouse", members[shares.sum(axis=0).argmax()]
        return "member", None

    @cached_property
    def _linked(self) -> Ints:
        """Networks × variables: a bit for each neighbour."""
        children = bits(self.parents, self.size).transpose(0, 2, 1) @ (1 << np.arange(self.size))
        return self.parents | children

    def _collides(self, source: int, end: int) -> np.ndarray:
        """Where the arrow meets one from a variable that is not linked to its source."""
        return self.parents[:, end] & ~self._linked[:, source] & ~(1 << source) != 0

    def _compelled(self, source: int, end: int) -> np.ndarray:
        """Where reversing the arrow would add or remove a collider, so that data can tell its direction."""
        upstream = bits(self.parents[:, source] & ~self._linked[:, end], self.size)
        compelled = self._collides(source, end)
        for each in np.flatnonzero(upstream.any(axis=0)).tolist():
            compelled |= upstream[:, each] & self._collides(each, source)
        return compelled
