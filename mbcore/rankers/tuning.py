"""Choosing ε by cross-validation."""

import numpy as np

from mbcore.core.methods.rankers import EPSILON
from mbcore.core.notes import Note
from mbcore.core.progress import Progress
from mbcore.rankers.kernel import Kernel
from mbcore.rankers.matrices import gram
from mbcore.rankers.problem import Problem
from mbcore.rankers.target import target_factor

MOST_SAMPLES = 1500  # an eigendecomposition of this size takes under a second


def settle_epsilon(
    problem: Problem, epsilon: float | str, kernel: str, progress: Progress
) -> tuple[float, list[Note]]:
    if not isinstance(epsilon, str):
        return epsilon, []
    chosen = _cross_validated(problem, kernel, progress)
    return chosen, [Note(f"Cross-validation chose ε = {chosen:g}.")]


def _cross_validated(problem: Problem, kernel: str, progress: Progress) -> float:
    """The slider's stop at which all genes best predict a sample that is left out, over all samples."""
    progress.report(0, "Choosing ε")
    some = problem.of_samples(np.argsort(problem.design.units, kind="stable")[:MOST_SAMPLES])
    some = some.of_samples(np.flatnonzero(~some.design.lone))
    matrix = Kernel(some, progress).matrix if kernel == "rbf" else gram(some.coordinates()[0].T, progress)
    design = some.design
    matrix = design.residuals(design.residuals(matrix).T)
    # Lifting what is adjusted for to the top of the spectrum lets it be cut off: it is not penalised.
    adjusted_for = np.eye(some.samples) - design.residuals(np.eye(some.samples))
    sizes, axes = np.linalg.eigh(matrix + 2 * (matrix.trace() + 1) * adjusted_for)
    sizes, axes = np.maximum(sizes[: design.df], 0), axes[:, : design.df]
    along, squares = target_factor(some, kernel) @ axes, axes**2

    def error(epsilon: float) -> float:
        # It is the best nε, not the best ε, that carries over from some samples to all.
        inverse = 1 / (sizes + problem.samples * epsilon)
        return float(np.square((along * inverse) @ axes.T / (squares @ inverse)).sum())

    return min(EPSILON.steps, key=error)
