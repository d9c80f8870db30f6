"""The kernel ridge regression behind ExcCD, and what leaving out one gene does to it.

With G_Y = LᵀL, A = G + nεI and weights B = LA⁻¹, a gene's gain (its score minus the score of all genes) is

    −tr(BΔBᵀ) + tr(R (A + HΔH)⁻¹ Rᵀ),    R = BΔH.

Neither term holds the large part that all scores share. The first is cheap for all genes at once.
"""

import numpy as np

from mbcore.core.compute import CORES, Floats, Ints, in_threads, spans
from mbcore.core.progress import Progress
from mbcore.rankers.kernel import Kernel
from mbcore.rankers.matrices import LARGE, Whitener, squared_length
from mbcore.rankers.problem import ROUNDING

FEW_GENES = 100  # up to here, leaving one out changes the kernel too much to iterate or to estimate


class KernelRidge:
    def __init__(self, kernel: Kernel, target: Floats, ridge: float, progress: Progress) -> None:
        self.kernel, self.ridge, self.progress = kernel, ridge, progress
        self.whiten = Whitener(kernel.matrix, ridge, progress, centred=True)
        weights = self.whiten.solve(target)
        weights += self.whiten.solve(target - weights @ kernel.matrix - ridge * weights)  # refines a small ε
        self.score = float(np.vdot(weights, target))
        # Turned so that the rows that the kernel feels most come first, and the last can often be skipped.
        sizes, axes = np.linalg.eigh(weights @ kernel.matrix @ weights.T)
        self.sizes, self.weights = abs(sizes[::-1]), axes.T[::-1] @ weights

    def gains(self, genes: Ints, progress: Progress, tolerance: float = ROUNDING) -> Floats:
        """These genes' gains, to a relative `tolerance`."""
        n, outer = self.kernel.problem.samples, self.weights.T @ self.weights
        weights = self.weights[self.sizes >= tolerance / 10 * self.sizes.max()]
        # Iterating stops at the cost of factorising, counted in products of a matrix and a vector.
        budget = n / 8 + 3 * len(weights) if self.kernel.problem.genes > min(n / 8, FEW_GENES) else 0
        result, batch = np.empty(len(genes)), np.clip(2**20 // n**2, 1, 32)
        parts = list(spans(len(genes), batch))
        lanes = 1 if n > LARGE else CORES

        def score_lane(lane: int) -> None:
            buffer = np.empty((batch, n, n))
            for part in parts[lane::lanes]:
                progress.report(part.start / len(genes), "Scoring genes one by one")
                result[part] = score(genes[part], buffer[: len(genes[part])])

        def score(some: Ints, changes: Floats) -> Floats:
            first, pushes = np.empty(len(changes)), np.empty((len(changes), *weights.shape))
            for place, gene in enumerate(some.tolist()):
                change = self.kernel.change(gene, changes[place])
                first[place], pushes[place] = -np.vdot(outer, change), weights @ change
            pushes -= pushes.mean(axis=2, keepdims=True)
            second, finished = self._iterate(changes, pushes, first, tolerance, budget)
            for place in np.flatnonzero(~finished).tolist():
                second[place] = self._factorise(changes[place], pushes[place])
            return first + second

        in_threads(score_lane, range(min(lanes, len(parts))))
        return result

    def _iterate(
        self, changes: Floats, pushes: Floats, first: Floats, tolerance: float, budget: float
    ) -> tuple[Floats, np.ndarray]:
        """The second term by conjugate gradients preconditioned with A, and which genes converged."""
        residual = image = pushes  # image = A·direction, which the recurrence gives without a product
        direction = self.whiten.solve(residual)
        error = np.vecdot(direction, residual)
        second, effort, finished = np.zeros(len(first)), np.zeros(len(first)), np.ones(len(first), bool)
        while True:
            self.progress.check()
            going = error > tolerance * abs(first + second)[:, None]
            finished &= ~going.any(axis=1) | (effort < budget)
            going &= finished[:, None]
            second += np.where(going, 0, error).sum(axis=1)  # the best guess at what is left
            if not going.any():
                return second, finished
            effort += 4 + going.sum(axis=1)
            kept = going.any(axis=0)
            residual, image, direction = residual[:, kept], image[:, kept], direction[:, kept]
            going, error = going[:, kept], error[:, kept]
            moved = image + direction @ changes
            step = np.divide(error, np.vecdot(direction, moved), out=np.zeros_like(error), where=going)
            second += np.vecdot(step, error)
            residual = residual - step[..., None] * moved
            residual -= residual.mean(axis=2, keepdims=True)
            solved, before = self.whiten.solve(residual), error
            error = np.vecdot(solved, residual) * going
            carry = np.divide(error, before, out=np.zeros_like(error), where=going)[..., None]
            direction, image = solved + carry * direction, residual + carry * image

    def _factorise(self, change: Floats, pushes: Floats) -> float:
        """The second term directly. Overwrites `change`."""
        change += self.kernel.matrix
        return squared_length(pushes, change, self.ridge, self.progress)
