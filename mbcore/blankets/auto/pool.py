"""Choosing, from all the genes, the few that are worth modelling beside the target."""

from collections import Counter, defaultdict

import numpy as np
from scipy.special import expit

from mbcore.blankets.auto.families import MOST_PARENTS, bits
from mbcore.blankets.auto.model import Model
from mbcore.blankets.auto.posterior import Posterior
from mbcore.core.compute import Floats, Ints
from mbcore.core.progress import Progress

MOST_QUESTIONS = 30


def newcomers(model: Model, pool: Ints, posterior: Posterior, wanted: int, progress: Progress) -> Ints:
    """The outsiders that best improve the likely families of the target and of its neighbours."""
    priority, penalty = np.zeros(model.size), model.link_costs()[0]
    for (child, parents), weight in _questions(posterior):
        if parents.bit_count() < min(MOST_PARENTS, model.samples // 4):
            progress.check()
            gains = model.screen(pool[child], pool[bits(np.array(parents), len(pool))].tolist()).round(6)
            gains[pool] = -np.inf
            best = _highest(gains, wanted)
            priority[best] += weight * expit((gains[best] - penalty) / 2) / np.arange(1, len(best) + 1)
    likely = np.flatnonzero(posterior.is_parent.mean(axis=0) > 0.3)
    priority[model.partners(pool[0], pool[likely].tolist())] += 1
    priority[pool] = -1
    return _highest(priority, wanted)[: model.size - len(pool)]


def _highest(scores: Floats, wanted: int) -> Ints:
    """Highest first, and ties in their order. Sorting a whole methylation array would outlast the screen."""
    last = min(wanted, len(scores)) - 1
    near = np.flatnonzero(~(-scores > np.partition(-scores, last)[last]))
    return near[np.argsort(-scores[near], kind="stable")[:wanted]]


def _questions(posterior: Posterior) -> list[tuple[tuple[int, int], float]]:
    """The (child, parents) to which one more parent would matter most for the blanket, with weights."""
    weights: dict[tuple[int, int], float] = defaultdict(float, {(0, 0): 1.0})

    def ask(child: int, sampled: Ints, weight: float) -> None:
        for parents, times in Counter(sampled.tolist()).most_common(2):
            weights[child, parents] += weight * times / len(posterior.parents)

    ask(0, posterior.parents[:, 0], 2)
    ask(0, posterior.blankets, 1)
    linked = (posterior.is_child | posterior.is_parent).mean(axis=0)
    linked[1:3] = np.maximum(linked[1:3], 0.2)  # the best two on their own may only lack their partner
    for gene in np.flatnonzero(linked >= 0.05).tolist():
        weights[gene, 1] += 0.5 * linked[gene]
        weights[0, 1 << gene] += 0.5 * linked[gene] / max(1, linked.sum())
        ask(gene, posterior.parents[posterior.is_child[:, gene], gene], 1)
        ask(gene, posterior.parents[posterior.is_parent[:, gene], gene], 0.5)
    return sorted(weights.items(), key=lambda item: -item[1])[:MOST_QUESTIONS]
