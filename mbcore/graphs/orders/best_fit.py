"""Why Auto drew a link, or did not. It answers from the graph alone, without the data."""

import math
from dataclasses import dataclass

import networkx as nx
import numpy as np

from mbcore.core.compute import Floats, Ints
from mbcore.core.text import listing
from mbcore.graphs.explanation import banned_text, direction_text, given_text
from mbcore.graphs.knowledge import Knowledge
from mbcore.graphs.orientation import Orientation
from mbcore.graphs.skeleton import partners


@dataclass(frozen=True, eq=False)
class BestFit:
    names: list[str]
    arrows: Ints  # rows (source, child) of one of the equivalent DAGs
    p_values: Floats
    orientation: Orientation
    knowledge: Knowledge
    factors: int
    doubt: str | None  # why the data gave no arrows, if they gave none

    def separating_set(self, a: str, b: str) -> list[str] | None:
        x, y = self.names.index(a), self.names.index(b)
        if y in partners(self.arrows, x) or y in partners(self.knowledge.banned, x):
            return None
        dag = nx.empty_graph([x, y], nx.DiGraph)
        dag.add_edges_from(self.arrows.tolist())
        parents = {*dag.predecessors(x), *dag.predecessors(y)}
        return sorted(self.names[each] for each in nx.find_minimal_d_separator(dag, x, y, restricted=parents))

    def why(self, a: str, b: str) -> str:
        x, y = self.names.index(a), self.names.index(b)
        if y in partners(self.arrows, x):
            direction = direction_text(x, y, self.orientation, self.names)
            if self.doubt and self.orientation.arrows.keys().isdisjoint({(x, y), (y, x)}):
                direction = self.doubt
            return f"{a} and {b} are linked because {self._cause(x, y)}. {direction}"
        between = self.separating_set(a, b)
        if between is None:
            return banned_text(a, b)
        causes = [*between, "the hidden factors"] if self.factors else between
        reason = "they share too little to be told from chance"
        if causes:
            reason = f"what they share is explained by {listing(causes, most=len(causes))}"
        return f"{a} and {b} are not linked: in the graph that fits best, {reason}."

    def _cause(self, x: int, y: int) -> str:
        row = np.isin(self.arrows, [x, y]).all(axis=1).argmax()
        (source, child), p_value = self.arrows[row].tolist(), self.p_values[row]
        cause = "the graph fits the data worse without that link"
        if (source, child) in self.knowledge.required:
            cause = "you required it"
        if math.isnan(p_value):
            return cause
        others = [parent for parent in self.arrows[self.arrows[:, 1] == child, 0] if parent != source]
        tested = f"p = {p_value:.2g}" if p_value else "p < 1e-300"
        return f"{cause} ({given_text(others, self.names)}, {tested})"
