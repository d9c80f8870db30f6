"""Causal graphs by the PC algorithm."""

from mbcore.graphs.cost import Cost, estimate_cost
from mbcore.graphs.graph import Graph
from mbcore.graphs.learning import pc
from mbcore.graphs.orientation import cpdag
from mbcore.graphs.steps import TraceStep, trace

__all__ = ["Cost", "Graph", "TraceStep", "cpdag", "estimate_cost", "pc", "trace"]
