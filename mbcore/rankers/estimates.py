"""Every gene's ExcCD gain, estimated from a few matrix products."""

from typing import NamedTuple

import numpy as np

from mbcore.core.compute import Floats, in_threads
from mbcore.core.progress import Progress
from mbcore.rankers.problem import equal_widths
from mbcore.rankers.ridge import KernelRidge
from mbcore.rankers.sums import change_sums


class Estimates(NamedTuple):
    gain: Floats
    doubt: Floats  # in proportion to how wrong the gain may be
    odds: Floats  # h/(1 − h) for the gene's leverage h


def estimate(fit: KernelRidge, progress: Progress) -> Estimates:
    """The gain's first term in full, and the second as if Δ were only the loss of the gene's direction.

    That holds where K is near the outer product of its row means, and Woodbury's identity then applies.
    """
    kernel, problem, single = fit.kernel, fit.kernel.problem, np.float32
    first = -change_sums(kernel, fit.weights, progress.stage(0, 0.7), single)
    typical = (kernel.matrix.mean(axis=0) * np.sqrt(2 * kernel.gamma / kernel.matrix.mean())).astype(single)
    whiten, weights = fit.whiten.single(), fit.weights.T.astype(single)
    misfit = np.square(weights).sum(axis=1)
    pull = misfit + (np.square(fit.weights @ kernel.matrix).sum(axis=0) * whiten.diagonal()).astype(single)
    limit = float(100 / np.sqrt(kernel.gamma))  # far beyond the kernel's reach, yet safe from overflow
    second, odds, bulk, extremes = np.empty((4, problem.genes))

    def fill(part: slice) -> None:
        progress.report(0.7 + 0.3 * part.start / problem.genes, "Leaving out each gene")
        rows, owners = problem.of_genes(part).coordinates()
        lost = rows.astype(single).clip(-limit, limit)
        lost -= lost.mean(axis=1, keepdims=True)
        lost *= typical
        white, along, squares = whiten(lost), lost @ weights, lost * lost
        bulk[part] = np.bincount(owners, squares @ misfit)
        extremes[part] = np.bincount(owners, (squares * squares) @ pull)  # an outlier acts through one sample
        for block in equal_widths(owners):
            genes, picked = part.start + owners[block[:, 0]], white[block]
            leverages, axes = np.linalg.eigh(picked @ picked.mT)
            each = leverages / np.maximum(1 - leverages, 1e-3)
            second[genes] = np.vecdot(each, np.square(axes.mT @ along[block]).sum(axis=2))
            odds[genes] = each[:, -1]

    in_threads(fill, problem.blocks())
    doubt = (odds + kernel.widest) * bulk + odds * abs(first) / 4 + extremes
    # Single precision must not split a tie between copies.
    _, eldest, family = np.unique(problem.families, return_index=True, return_inverse=True)
    return Estimates(*(values[eldest[family]] for values in (first + second, doubt + 1e-300, odds)))
