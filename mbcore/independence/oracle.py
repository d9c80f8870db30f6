"""A test that reads its answers from the true graph, to check an algorithm apart from sampling noise."""

from collections.abc import Sequence

import networkx as nx
import numpy as np

from mbcore.core.compute import Floats
from mbcore.independence.base import IndependenceTest, Numbers

_DEPENDENT = -1000.0  # below the log of any α


class Oracle(IndependenceTest):
    """p = 1 where the set d-separates the pair in `dag`, and next to 0 elsewhere."""

    def __init__(self, dag: nx.DiGraph, names: Sequence[str]) -> None:
        self.size, self._dag, self._names = len(names), dag, list(names)

    def log_p(self, x: int, others: Numbers, given: Numbers = ()) -> Floats:
        names = self._names
        blocked = {names[each] for each in given}
        apart = [
            y not in (x, *given) and nx.is_d_separator(self._dag, {names[x]}, {names[y]}, blocked)
            for y in others
        ]
        return np.where(apart, 0.0, _DEPENDENT)
