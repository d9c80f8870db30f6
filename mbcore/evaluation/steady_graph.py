"""A graph cut down to the links that resampling finds again."""

from dataclasses import dataclass, replace

import pandas as pd

from mbcore.evaluation.resampling import Stability, with_support
from mbcore.graphs import Graph


def steady_graph(graph: Graph, stability: Stability, least: float) -> Graph:
    """Its edges gain frequency, forward and backward, and its `why` knows of the cut."""
    edges = with_support(graph.edges, stability)
    kept = edges[edges["frequency"] >= least].reset_index(drop=True)
    return replace(graph, edges=kept, _grounds=_Resampled(graph, edges, least))


@dataclass(frozen=True, eq=False)
class _Resampled:
    whole: Graph
    edges: pd.DataFrame
    least: float

    def separating_set(self, a: str, b: str) -> list[str] | None:
        return self.whole.separating_set(a, b)

    def why(self, a: str, b: str) -> str:
        link = self.edges[self.edges[["source", "target"]].isin([a, b]).all(axis=1)]
        if link.empty:
            return self.whole.why(a, b)
        kind, frequency, forward = link.iloc[0][["kind", "frequency", "forward"]]
        if frequency < self.least:
            return (
                f"{a} and {b} are not linked here: the link was found in {frequency:.0%} of resamples, "
                f"and you asked for at least {self.least:.0%}."
            )
        return f"{self.whole.why(a, b)} {how_often(kind, frequency, forward)}."


def how_often(kind: str, frequency: float, forward: float) -> str:
    """
    >>> how_often("directed", 1.0, 0.18)
    'The link is in 100% of resamples, and this direction in 18%'
    """
    direction = f", and this direction in {forward:.0%}" if kind == "directed" else ""
    return f"The link is in {frequency:.0%} of resamples{direction}"
