"""IncD: the dependence between the target and each gene alone, tr(G_Y G_j)."""

import numpy as np

from mbcore.core.compute import Floats, in_threads, jit, spans
from mbcore.core.progress import Progress
from mbcore.data.variables import Variables
from mbcore.rankers import linear
from mbcore.rankers.medians import median_distance
from mbcore.rankers.problem import Scores, pose
from mbcore.rankers.target import target_factor

_REACH = 8.0  # exp(−8²/2) is 1e-14: the kernel ends here, and so does its spectrum


def scores(variables: Variables, progress: Progress, *, kernel: str) -> Scores:
    """Always exact: the time grows only in step with the samples."""
    problem = pose(variables)
    target = target_factor(problem, kernel)
    if kernel == "linear":
        return linear.dependence(problem, target)

    def score_part(part: slice) -> Floats:
        progress.report(part.start / problem.genes, "Scoring each gene")
        values = problem.values[part]
        return _dependence(values, np.sort(values), target)

    parts = spans(problem.genes, 2**17 // problem.samples)
    score = np.concatenate(in_threads(score_part, parts))
    if (coded := np.flatnonzero(problem.mismatch)).size:
        # All of a category's non-zero distances are the median, so its kernel is linear in the indicators.
        same = linear.dependence(problem.of_genes(coded), target).score * 2 / problem.mismatch[coded]
        score[coded] = -np.expm1(-0.5) * same
    return Scores(score, score, noise=1e-14 * np.square(target).sum())


@jit(fastmath={"reassoc", "contract"})
def _dependence(values: Floats, ordered: Floats, target: Floats) -> Floats:
    """Σ G_Y[a, b]·exp(−(u_a − u_b)²/2) for u = gene/σ, through the kernel's Fourier series.

    With a period longer than the range of u by the kernel's reach, some 20 waves give every digit.
    """
    genes, n = values.shape
    result = np.zeros(genes)
    u, turn_re, turn_im, re, im = np.empty(n), np.empty(n), np.empty(n), np.empty(n), np.empty(n)
    for gene in range(genes):
        span = _place(values[gene], ordered[gene], u)
        step = 2 * np.pi / (span + _REACH)
        for a in range(n):
            turn_re[a], turn_im[a] = _cos_sin(step * (u[a] - span / 2))
        for a in range(n):
            re[a], im[a] = 1.0, 0.0
        for wave in range(1, int(_REACH / step) + 2):
            for a in range(n):
                x, y = re[a], im[a]
                re[a], im[a] = x * turn_re[a] - y * turn_im[a], x * turn_im[a] + y * turn_re[a]
            power = 0.0
            for row in range(len(target)):
                along_re = along_im = 0.0
                for a in range(n):
                    along_re += target[row, a] * re[a]
                    along_im += target[row, a] * im[a]
                power += along_re**2 + along_im**2
            result[gene] += power * np.exp(-((wave * step) ** 2) / 2)
        result[gene] *= step * np.sqrt(2 / np.pi)
    return result


@jit
def _place(values: Floats, ordered: Floats, u: Floats) -> float:
    """Write values/σ, from 0, with every gap beyond the kernel's reach closed up. Returns their range."""
    n, width = len(values), median_distance(ordered)
    span = 0.0
    start = 0
    for end in range(n):
        if end == n - 1 or ordered[end + 1] - ordered[end] > _REACH * width:
            bottom, top, scale = ordered[start], ordered[end], 1 / width
            for a in range(n):
                u[a] = span + (values[a] - bottom) * scale if values[a] >= bottom else u[a]
            span += (top - bottom) * scale + _REACH
            start = end + 1
    return span - _REACH


@jit(fastmath={"contract"})
def _cos_sin(angle: float) -> tuple[float, float]:
    """For |angle| ≤ π. Unlike the library's functions, this runs in vector registers."""
    quarter = angle / 4
    cos = sin = 1.0
    for k in range(16, 0, -2):
        cos = 1 - cos * (quarter * quarter * (1 / (k * (k - 1))))
        sin = 1 - sin * (quarter * quarter * (1 / (k * (k + 1))))
    sin *= quarter
    cos, sin = cos * cos - sin * sin, 2 * cos * sin
    return cos * cos - sin * sin, 2 * cos * sin
