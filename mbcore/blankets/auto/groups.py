"""Genes that compete for one place in the blanket, and the choice of what to report."""

import numpy as np

from mbcore.blankets.auto import constants
from mbcore.blankets.auto.model import Model
from mbcore.core.compute import Floats, Ints


def interchangeable(model: Model, pool: Ints, held: Floats) -> tuple[list[list[int]], Floats]:
    """Every gene that some network holds, in a group with its rivals, the best supported first.

    Rivals are near copies, or are similar and held together less than half as often as chance would have it.
    `held` is networks × genes, and is returned as networks × groups.
    """
    support, together = held.mean(axis=0).round(9), held.T @ held / len(held)
    waiting, groups = np.argsort(-support, kind="stable")[: np.count_nonzero(support)].tolist(), []
    while waiting:
        leader, rivals = waiting.pop(0), []
        if waiting and support[waiting[0]] >= constants.LEAST_SHARE:
            alike = model.similarity(pool[leader])[pool].round(9)
            exclusive = together[leader] < support[leader] * support / 2
            fit = (alike >= model.near_copy) | ((alike >= constants.SIMILAR) & exclusive)
            rivals = [gene for gene in waiting if fit[gene] and support[gene] >= constants.LEAST_SHARE]
        waiting = [gene for gene in waiting if gene not in rivals]
        groups.append([leader, *rivals])
    return groups, np.reshape([held[:, group].max(axis=1) for group in groups], (-1, len(held))).T


def best_overlap(held: Floats) -> list[int]:
    """The best-supported columns, as many as maximise the expected overlap with the true blanket.

    `held` is networks × findings. Findings that compete for one place may each have little support; this
    still keeps the best of them.
    """
    ranked = np.argsort(-held.mean(axis=0).round(9), kind="stable")
    shared = held[:, ranked].cumsum(axis=1)
    overlap = shared / (np.arange(1, len(ranked) + 1) + held.sum(axis=1, keepdims=True) - shared)
    return ranked[: np.argmax([0, *overlap.mean(axis=0).round(9)])].tolist()
