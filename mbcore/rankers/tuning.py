"""Choosing ε by cross-validation."""

import numpy as np

from mbcore.core.methods.rankers import EPSILON
from mbcore.core.progress import Progress
from mbcore.rankers.kernel import Kernel
from mbcore.rankers.matrices import gram
from mbcore.rankers.problem import Problem
from mbcore.rankers.target import target_factor

MOST_SAMPLES = 1500  # an eigendecomposition of this size takes under a second


def cross_validated_epsilon(problem: Problem, kernel: str, progress: Progress) -> float:
    """The slider's stop at which all genes best predict a sample that is left out, over all samples."""
    progress.report(0, "Choosing ε")
    some = problem.of_samples(np.arange(min(problem.samples, MOST_SAMPLES)))
    matrix = Kernel(some, progress).matrix if kernel == "rbf" else gram(some.coordinates()[0].T, progress)
    matrix -= matrix.mean(axis=0)
    matrix -= matrix.mean(axis=1, keepdims=True)
    # Lifting the constant to the top of the spectrum lets it be cut off: it is the unpenalised intercept.
    sizes, axes = np.linalg.eigh(matrix + 2 * (matrix.trace() + 1) / some.samples)
    sizes, axes = np.maximum(sizes[:-1], 0), axes[:, :-1]
    along, squares = target_factor(some, kernel) @ axes, axes**2

    def error(epsilon: float) -> float:
        # It is the best nε, not the best ε, that carries over from some samples to all.
        inverse = 1 / (sizes + problem.samples * epsilon)
        return float(np.square((along * inverse) @ axes.T / (squares @ inverse)).sum())

    return min(EPSILON.steps, key=error)
