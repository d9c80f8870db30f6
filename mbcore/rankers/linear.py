"""The linear kernel, under which leaving a gene out is a low-rank change and every score has a formula."""

import numpy as np

from mbcore.core.compute import Floats, Ints, in_threads, spans
from mbcore.core.progress import Progress
from mbcore.rankers.matrices import Whitener, gram, require_memory
from mbcore.rankers.problem import Problem, Scores, equal_widths


def dependence(problem: Problem, target: Floats) -> Scores:
    """tr(G_Y G_j) for each gene."""
    rows, owners = problem.coordinates()
    score = np.bincount(owners, np.square(rows @ target.T).sum(axis=1)).astype(float)
    slip = 1e-14 * np.sqrt(problem.samples) * np.linalg.norm(target)  # the rounding before squaring
    return Scores(score, score, noise=slip * (np.sqrt(score) + slip))


def conditional_dependence(
    problem: Problem, target: Floats, ridges: list[float], progress: Progress
) -> list[Scores]:
    """ExcCD at each ridge."""
    rows, owners = problem.coordinates()
    rows = rows - rows.mean(axis=1, keepdims=True)
    require_memory(min(rows.shape), matrices=2)
    products = gram(rows.T if len(rows) >= problem.samples else rows, progress)
    return [
        _leave_out(rows, owners, products, target, ridge, part) for ridge, part in progress.staged(ridges)
    ]


def _leave_out(
    rows: Floats, owners: Ints, products: Floats, target: Floats, ridge: float, progress: Progress
) -> Scores:
    """A gene's gain is βᵀS⁻¹β, for its ridge coefficients β and S = 1 − its leverage."""
    whiten, wide = Whitener(products, ridge, progress), len(rows) >= rows.shape[1]
    if wide:
        weights = whiten.solve(target)
        coefficients, whole = rows @ weights.T, np.vdot(weights, target)
    else:  # solving among the genes is quicker, and 1 − leverage does not cancel
        coefficients = whiten.solve(target @ rows.T).T
        whole = np.square(target - coefficients.T @ rows).sum() / ridge + np.square(coefficients).sum()

    gain = np.empty(owners[-1] + 1)

    def fill(block: Ints) -> None:
        progress.report(block[0, 0] / len(rows), "Leaving out each gene")
        picked = rows[block.ravel()] if wide else 1.0 * (block.reshape(-1, 1) == np.arange(len(rows)))
        white = whiten(picked).reshape(*block.shape, -1)
        left = np.eye(block.shape[1]) - white @ white.mT if wide else ridge * white @ white.mT
        beta = coefficients[block]
        gain[owners[block[:, 0]]] = (beta * np.linalg.solve(left, beta)).sum(axis=(1, 2))

    for blocks in equal_widths(owners):
        in_threads(fill, (blocks[part] for part in spans(len(blocks), 512 // blocks.shape[1])))
    return Scores(whole + gain, gain, noise=1e-13 * np.sqrt(abs(gain) * whole) + 1e-20 * whole)
