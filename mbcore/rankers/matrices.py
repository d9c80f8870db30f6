"""Large symmetric matrices, worked in strips: that skips the mirrored half and lets a call be cancelled."""

import copy
from collections.abc import Callable
from typing import Self

import numpy as np

from mbcore.core import memory
from mbcore.core.compute import CORES, Floats, in_threads, spans
from mbcore.core.errors import DataError
from mbcore.core.progress import Progress

MOST_BYTES = 4e9
LARGE = 2000  # rows: a larger matrix is worked on by all the cores together, not once by each


def strips(n: int) -> list[slice]:
    return list(spans(n, min(max(n // 32 * 4, 48), 256)))


def require_memory(n: int, matrices: int) -> None:
    """Refuse to hold so many n × n matrices beyond `MOST_BYTES`, or beyond the memory that is free."""
    needed = 8 * matrices * n * n
    advice = "Use the rbf kernel without asking for exact scores, use IncD, or take fewer samples."
    if needed > MOST_BYTES:
        raise DataError(
            f"Exact scores for a table of this size need about {needed / 1e9:,.0f} GB of memory. {advice}"
        )
    memory.require_memory(needed, "Scoring a table of this size exactly", advice)


def gram(points: Floats, progress: Progress) -> Floats:
    """The inner products of the rows."""
    n = len(points)
    if n <= 512:  # too few rows to share out, so the columns are
        blocks = [points[:, part] for part in spans(points.shape[1], max(4096, points.shape[1] // 16))]
        return sum(in_threads(lambda block: block @ block.T, blocks), np.zeros((n, n)))
    result = np.empty((n, n))

    def fill(rows: slice) -> None:
        progress.check()
        result[rows, rows] = points[rows] @ points[rows].T
        result[rows, : rows.start] = points[rows] @ points[: rows.start].T
        result[: rows.start, rows] = result[rows, : rows.start].T

    step = np.clip(n // (2 * CORES), 32, 256)
    in_threads(fill, list(spans(n, step))[::-1])  # the longest first
    return result


class Whitener:
    """The inverse Cholesky factor T of matrix + ridge·I, so that TᵀT is the inverse. Acts on rows.

    If `centred`, TᵀT is H(H·matrix·H + ridge·I)⁻¹H instead: projecting out the whitened constant does that.
    """

    def __init__(self, matrix: Floats, ridge: float, progress: Progress, centred: bool = False) -> None:
        self.strips: list[tuple[slice, Floats]] = []
        self.constant: Floats | None = None
        for rows in strips(len(matrix)):
            progress.check()
            border = self(matrix[rows, : rows.start])
            corner = matrix[rows, rows] + ridge * np.eye(len(border)) - border @ border.T
            inverse = np.linalg.inv(np.linalg.cholesky(corner))
            self.strips.append((rows, np.hstack([-inverse @ _by_rows(self._transposed, border), inverse])))
        if centred:
            constant = self(np.ones((1, len(matrix))))[0]
            self.constant = constant / np.linalg.norm(constant)

    def __call__(self, vectors: np.ndarray) -> Floats:
        return _by_rows(self._forward, vectors)

    def _forward(self, vectors: np.ndarray) -> Floats:
        result = np.empty_like(vectors)
        for rows, strip in self.strips:
            np.matmul(vectors[:, : rows.stop], strip.T, out=result[:, rows])
        if self.constant is not None:
            result -= np.outer(result @ self.constant, self.constant)
        return result

    def solve(self, vectors: Floats) -> Floats:
        """TᵀT of each vector along the last axis."""
        return self._transposed(self(vectors.reshape(-1, vectors.shape[-1]))).reshape(vectors.shape)

    def diagonal(self) -> Floats:
        """Of the inverse, before any centring."""
        result = np.zeros(self.strips[-1][0].stop)
        for rows, strip in self.strips:
            result[: rows.stop] += np.square(strip).sum(axis=0)
        return result

    def single(self) -> Self:
        """The same in single precision."""
        other = copy.copy(self)
        other.strips = [(rows, strip.astype(np.float32)) for rows, strip in self.strips]
        other.constant = None if self.constant is None else self.constant.astype(np.float32)
        return other

    def _transposed(self, vectors: Floats) -> Floats:
        result = np.zeros_like(vectors)
        for rows, strip in self.strips:
            result[:, : rows.stop] += vectors[:, rows] @ strip
        return result


def _by_rows(product: Callable[[Floats], Floats], vectors: Floats) -> Floats:
    if vectors.size * vectors.shape[1] < 1e8:
        return product(vectors)
    return np.vstack(in_threads(product, np.array_split(vectors, min(CORES, -(-len(vectors) // 32)))))


def squared_length(vectors: Floats, matrix: Floats, ridge: float, progress: Progress) -> float:
    """tr(V (H·matrix·H + ridge·I)⁻¹ Vᵀ) for centred rows V."""
    n = len(matrix)
    if n > LARGE:  # LAPACK would use one core, and could not be cancelled
        return float(np.square(Whitener(matrix, ridge, progress, centred=True)(vectors)).sum())
    # Rows that border a matrix come out of its Cholesky factor whitened.
    border = np.vstack([vectors, np.ones(n)])
    bordered = np.block([[matrix, border.T], [border, np.diag(np.full(len(border), 1e300))]])
    bordered[range(n), range(n)] += ridge
    white = np.linalg.cholesky(bordered.T)[n:, :n]
    white, constant = white[:-1], white[-1] / np.linalg.norm(white[-1])
    return float(np.square(white - np.outer(white @ constant, constant)).sum())
