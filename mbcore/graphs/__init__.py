"""Causal graphs by a search over orders or by the PC algorithm."""

from mbcore.graphs.communities import modules
from mbcore.graphs.cost import Cost, estimate_cost
from mbcore.graphs.discovery import graph, pc
from mbcore.graphs.orientation import cpdag
from mbcore.graphs.regulation import Regulation, regulators
from mbcore.graphs.result import Graph
from mbcore.graphs.steps import TraceStep, trace

__all__ = [
    "Cost",
    "Graph",
    "Regulation",
    "TraceStep",
    "cpdag",
    "estimate_cost",
    "graph",
    "modules",
    "pc",
    "regulators",
    "trace",
]
