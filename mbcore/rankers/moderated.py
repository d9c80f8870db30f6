"""Ranking by the moderated F test, for samples too few for a kernel."""

from mbcore.association.moderated import moderated_tests
from mbcore.core.compute import Floats
from mbcore.core.progress import Progress
from mbcore.data.variables import Variables
from mbcore.rankers.problem import Scores


def scores(variables: Variables, progress: Progress) -> Scores:
    f, p_values = moderated_f(variables, progress)
    return Scores(f, f, signal=min(1.0, len(f) * float(p_values.min())))


def moderated_f(variables: Variables, progress: Progress | None = None) -> tuple[Floats, Floats]:
    """Each gene's F statistic against the target, and its p-value."""
    _, statistic, p_values = moderated_tests(variables, progress or Progress())
    return statistic if variables.levels[variables.target_row] > 2 else statistic**2, p_values
