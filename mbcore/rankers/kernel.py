"""The RBF kernel K of all genes, and Δ_j, the change in it when gene j is left out."""

from dataclasses import replace
from functools import partial

import numpy as np

from mbcore.core.compute import Floats, in_threads, jit
from mbcore.core.progress import Progress
from mbcore.rankers.matrices import gram, strips
from mbcore.rankers.problem import Problem


class Kernel:
    """K = exp(−γ·distance²), with γ = 1/2σ² and σ the median non-zero distance."""

    def __init__(self, problem: Problem, progress: Progress, gamma: float | None = None) -> None:
        self._given, self.progress = problem, progress
        self.matrix = _squared_distances(problem, progress)
        self.gamma = gamma or _median_gamma(self.matrix)
        for rows in strips(problem.samples):
            np.exp(-self.gamma * self.matrix[rows], out=self.matrix[rows])
        if (isolated := np.flatnonzero(np.count_nonzero(self.matrix, axis=1) == 1)).size:
            # A sample that is wild in many genes stays out of reach whichever one is left out.
            # Its values then change nothing, but would force every gene off the quick route.
            values = problem.values.copy()
            for sample in isolated:
                values[(problem.mismatch == 0) & ~self._dominant(sample), sample] = 0
            problem = replace(problem, values=values)
        self.problem = problem
        blocks = (problem.values[part] for part in problem.blocks())
        ranges = np.concatenate([[], *in_threads(partial(np.ptp, axis=1), blocks)])
        reach = np.where(problem.mismatch, problem.mismatch, ranges**2)
        self.widest = self.gamma * reach  # each gene's largest part of an exponent

    def change(self, gene: int, out: Floats) -> Floats:
        """Δ_j = K·(exp(γ·distance_j²) − 1), written to `out`."""
        self.progress.check()
        values, mismatch, widest = self.problem.values[gene], self.problem.mismatch[gene], self.widest[gene]
        if widest > 500 and (mismatch or self._dominant(abs(values).argmax())[gene]):
            # K has underflowed because of this very gene, so it cannot be scaled back.
            others = self._given.of_genes(np.delete(np.arange(self.problem.genes), gene))
            return np.subtract(Kernel(others, self.progress, self.gamma).matrix, self.matrix, out=out)
        _scale_back(self.matrix, values, self.gamma, mismatch, widest, out)
        return out

    def noise(self, factor: Floats) -> float:
        """The rounding error in tr(factor·Δ·factorᵀ), generously."""
        return 1e-14 * np.sqrt(self.problem.samples) * np.square(factor).sum() / self.problem.genes

    def _dominant(self, sample: int | np.integer) -> np.ndarray:
        """Which genes make up most of a sample's distance from the others."""
        squares = np.where(self._given.mismatch, 0, self._given.values[:, sample] ** 2)
        return squares > squares.sum() / 2


def _squared_distances(problem: Problem, progress: Progress) -> Floats:
    points = problem.coordinates()[0].T
    result = gram(points, progress)
    lengths = result.diagonal().copy()
    close = np.empty(result.shape, bool)
    for rows in strips(len(result)):
        both = lengths[rows, None] + lengths
        result[rows] = both - 2 * result[rows]
        close[rows] = result[rows] < 1e-6 * both
    # For repeated samples, and neighbours far from the centre, that difference has lost its digits.
    doubtful = np.flatnonzero(np.count_nonzero(close, axis=1) > 1)
    points = np.ascontiguousarray(points[doubtful])
    for point, sample in zip(points, doubtful, strict=True):
        progress.check()
        near = close[sample, doubtful]
        apart = points[near] - point
        result[sample, doubtful[near]] = np.vecdot(apart, apart)
    return result


def _median_gamma(squared: Floats) -> float:
    apart = np.concatenate([row[:a] for a, row in enumerate(squared)])
    zeros = len(apart) - np.count_nonzero(apart)
    if zeros == len(apart):
        return 1.0  # the samples are all alike, and any width gives the same kernel
    upper = (len(apart) + zeros) // 2
    apart.partition(upper)
    lower = apart[upper] if (len(apart) - zeros) % 2 else apart[:upper].max()
    return 2 / (np.sqrt(lower) + np.sqrt(apart[upper])) ** 2


@jit(fastmath={"contract"})
def _scale_back(
    kernel: Floats, values: Floats, gamma: float, mismatch: float, widest: float, out: Floats
) -> None:
    """out = kernel·expm1(γ·distance²) for one gene, whose exponents are at most `widest`.

    A short series on a repeatedly halved exponent runs in vector registers, unlike the library's expm1.
    """
    halvings = max(0, int(np.ceil(np.log2(min(widest, 700.0) * 32 + 1e-300))))
    shrink, jump = 0.5**halvings, np.expm1(min(gamma * mismatch, 700.0))
    for a in range(len(values)):
        row, here = out[a], values[a]
        if mismatch:
            for b in range(len(values)):
                row[b] = kernel[a, b] * (jump * (here != values[b]))
            continue
        for b in range(len(values)):
            t = min(gamma * (here - values[b]) ** 2, 700.0) * shrink
            series = 1.0
            for k in range(7, 1, -1):
                series = 1 + series * (t * (1 / k))
            row[b] = t * series
        for _ in range(halvings):
            for b in range(len(values)):
                row[b] *= row[b] + 2
        for b in range(len(values)):
            row[b] *= kernel[a, b]
