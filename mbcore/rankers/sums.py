"""Σ W·Δ_j for every gene j at once, which is ExcD, and ExcCD to first order.

With u = √(2γ)·gene, exp((u_a − u_b)²/2) = Σ_k (−1)^k/k! f_k(u_a) f_k(u_b), where f_k(u) = exp(u²/2) u^k.
So each term of the sum is a quadratic form in W·K, and one matrix product serves all genes.
"""

import math

import numpy as np

from mbcore.core.compute import Floats, in_threads
from mbcore.core.progress import Progress
from mbcore.rankers.kernel import Kernel
from mbcore.rankers.matrices import strips

_MILD = 2.0  # beyond this exponent the series is long and its terms cancel
_SLIGHT = 4e-5  # terms this much smaller than the first lose nothing in single precision


def change_sums(kernel: Kernel, factor: Floats, progress: Progress, precision: type = np.float64) -> Floats:
    """For W = factorᵀ·factor. Single precision halves the time and suits an estimate."""
    problem, n = kernel.problem, kernel.problem.samples
    form = _Form(kernel.matrix, factor, {precision, np.float32})
    result = np.empty(problem.genes)

    def fill(part: slice) -> None:
        progress.report(part.start / problem.genes, "Leaving out each gene")
        genes, exponents, sums = problem.of_genes(part), kernel.widest[part], result[part]
        coded, mild = genes.mismatch > 0, exponents < _MILD
        if (numbers := mild & ~coded).any():
            values = genes.values if numbers.all() else genes.values[numbers]
            u = np.multiply(values, np.sqrt(2 * kernel.gamma), dtype=precision)
            sums[numbers] = _series(form, u, progress)
        if (categories := np.flatnonzero(mild & coded)).size:
            rows, owners = genes.of_genes(categories).coordinates()
            same = np.bincount(owners, form(np.sign(rows).astype(precision)))
            sums[categories] = np.expm1(exponents[categories]) * (form.row_sums.sum() - same)

    in_threads(fill, problem.blocks())
    for gene in np.flatnonzero(kernel.widest >= _MILD).tolist():  # in turn: each needs a whole matrix
        result[gene] = np.vdot(factor @ kernel.change(gene, np.empty((n, n))), factor)
    return result


class _Form:
    """f ↦ fᵀMf for M = W·K without its diagonal, on which Δ is zero. Only the lower half is kept."""

    def __init__(self, kernel: Floats, factor: Floats, precisions: set[type]) -> None:
        self.strips: dict[type, list[tuple[slice, Floats]]] = {precision: [] for precision in precisions}
        self.row_sums = np.zeros(len(kernel))
        for rows in strips(len(kernel)):
            strip = factor[:, rows].T @ factor[:, : rows.stop] * kernel[rows, : rows.stop]
            strip[:, rows] = np.tril(strip[:, rows], -1)
            self.row_sums[rows] += strip.sum(axis=1)
            self.row_sums[: rows.stop] += strip.sum(axis=0)
            for precision, kept in self.strips.items():
                kept.append((rows, np.ascontiguousarray(strip.T, precision)))

    def __call__(self, vectors: Floats) -> Floats:
        images = np.empty_like(vectors)
        for rows, strip in self.strips[vectors.dtype.type]:
            np.matmul(vectors[:, : rows.stop], strip, out=images[:, rows])
        return 2 * np.vecdot(images, vectors)


def _series(form: _Form, u: np.ndarray, progress: Progress) -> Floats:
    """Each gene's series runs until its terms vanish beside the first.

    f_0 − 1 is itself a series in f_2, f_4 and so on, so completing the square folds its form into theirs.
    """
    rest = _expm1(u * u * 0.5)
    total = 2 * rest @ form.row_sums
    term, active = (rest + 1) * u, np.arange(len(u))
    first, floor = np.vecdot(term, term) + 1e-30, 1e-12 if u.dtype == np.float64 else 1e-5
    k, weight, coefficient, rest_weight = 1, -1.0, -1.0, 1.0
    while active.size:
        progress.check()
        if k % 2:
            total[active] += weight * form(term)
        else:
            coefficient /= -k
            rest -= coefficient * term
            joint = weight + rest_weight * coefficient**2
            total[active] += joint * form(term + rest_weight * coefficient / joint * rest)
            rest_weight *= weight / joint
        k += 1
        weight /= -k
        term *= u
        sizes = abs(weight) * np.vecdot(term, term) / first[active]
        if sizes.max() < _SLIGHT:
            term, u, rest = (each.astype(np.float32, copy=False) for each in (term, u, rest))
        going = (sizes > floor) | (k == 2)
        if not going.all():
            active, term, u, rest = active[going], term[going], u[going], rest[going]
    return total


def _expm1(small: np.ndarray) -> np.ndarray:
    """By its series, which is several times quicker than NumPy's for the tiny values of a wide table."""
    largest, degree, left = float(small.max()), 1, 1.0
    while (left := left * largest / (degree + 1)) > np.finfo(small.dtype).eps:
        degree += 1
    result = small * (1 / math.factorial(degree))
    for k in range(degree - 1, 0, -1):
        result += 1 / math.factorial(k)
        result *= small
    return result
