"""How far each regulator's tie to each gene stands out.

1. Partial correlation with a ridge takes out what whole programmes share, even with more genes than samples.
2. A gene's ties are pooled with those of its closest companions, since genes that move as one are mostly
   regulated as one.
3. Each tie is measured against the gene's other ties and the regulator's, as CLR does.
4. A link loses the log of its chance of winning, when the regulators compete for the gene.
"""

import math

import numpy as np
from scipy import linalg, sparse

from mbcore.core.compute import Floats, Ints, in_threads
from mbcore.core.progress import Progress
from mbcore.data.design import NEGLIGIBLE
from mbcore.graphs.competing import credit

# Chosen on PRECISE, M3D and the first DREAM4 network.
RIDGE = 9  # times the median principal component's variance, which stands for noise
COMPANIONS, COMPANIONS_WEIGHT = 5, 0.5
REGULATOR_WEIGHT = 1 / 3  # of its standard score in the link's; the target's makes up the rest

_FEWEST_RIVALS = 50  # other genes make up a shorter list of regulators, so that a gene's ties have a spread
_LOOSE = 0.5  # companions whose squared correlations sum to less count in proportion
_LEAST_CREDIT = 1e-4  # below it, links keep the order of their ties
_BLOCK = 256
_HALF_NORMAL_MEAN, _HALF_NORMAL_SPREAD = math.sqrt(2 / math.pi), math.sqrt(1 - 2 / math.pi)


def link_scores(rows: Floats, sources: Ints, df: int, progress: Progress) -> Floats:
    """Sources × rows. Among unrelated genes a score is at most the size of a standard normal variable."""
    progress.report(0, "Taking out what programmes share")
    shrunk = _whitened(rows, df)
    partial = shrunk / np.sqrt((1 - np.vecdot(shrunk, shrunk)).clip(NEGLIGIBLE))[:, None]
    unit = _unit(shrunk)
    companions = COMPANIONS_WEIGHT * _companions(unit.astype(np.float32), progress.stage(0.1, 0.7))
    chances = credit(unit, _unit(unit + companions @ unit), sources, df, progress.stage(0.7, 0.95))
    others = np.setdiff1d(np.arange(len(rows)), sources)
    spare = np.random.default_rng(0).permutation(others)[: max(_FEWEST_RIVALS - len(sources), 0)]
    rivals = np.concatenate([sources, spare])
    ties, own = partial[rivals] @ partial.T, (np.arange(len(rivals)), rivals)
    ties[own] = 0
    ties += (companions @ ties.T).T
    ties[own] = 0
    np.abs(ties, out=ties)
    scores = (1 - REGULATOR_WEIGHT) * _standard(ties, 0) + REGULATOR_WEIGHT * _standard(ties, 1)
    scores = _HALF_NORMAL_MEAN + _HALF_NORMAL_SPREAD * scores
    scores[: len(sources)] += np.log(chances.clip(_LEAST_CREDIT))
    # Losers fade towards 0, in order. A long bar below it would read as strong repression.
    np.exp(scores - 1, out=scores, where=scores < 1)
    scores[own] = -np.inf
    return scores[: len(sources)]


def _whitened(rows: Floats, df: int) -> Floats:
    """Rows whose products are those of R (R + λI)⁻¹, where R holds the correlations."""
    wide = len(rows) > rows.shape[1]
    variances, vectors = linalg.eigh(rows.T @ rows if wide else rows @ rows.T, driver="evd")
    real = variances > NEGLIGIBLE * variances[-1]
    variances, vectors = variances[real], vectors[:, real]
    ridge = RIDGE * np.median(variances) * min(1, len(rows) / df)  # with samples to spare, less is needed
    return (rows @ vectors if wide else vectors * np.sqrt(variances)) / np.sqrt(variances + ridge)


def _companions(unit: Floats, progress: Progress) -> sparse.csr_array:
    """For each gene, signed weights that average its closest companions."""
    size = len(unit)

    def closest(low: int) -> tuple[Ints, Floats]:
        progress.report(low / size, "Finding the genes that move as one")
        alike = unit[low : low + _BLOCK] @ unit.T
        np.fill_diagonal(alike[:, low:], 0)
        best = np.argpartition(np.abs(alike), -COMPANIONS)[:, -COMPANIONS:].copy()
        return best, np.take_along_axis(alike, best, axis=1)

    best, alike = map(np.concatenate, zip(*in_threads(closest, range(0, size, _BLOCK)), strict=True))
    weights = alike * np.abs(alike) / np.square(alike).sum(axis=1, keepdims=True).clip(_LOOSE)
    return sparse.csr_array((weights.ravel(), best.ravel(), COMPANIONS * np.arange(size + 1)), (size, size))


def _unit(rows: Floats) -> Floats:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def _standard(ties: Floats, axis: int) -> Floats:
    return (ties - ties.mean(axis, keepdims=True)) / ties.std(axis, keepdims=True).clip(NEGLIGIBLE)
