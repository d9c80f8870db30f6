"""Drawing networks from their posterior by Gibbs sampling over orders of the variables.

Given an order, each variable picks its parents among those before it independently of the others, so
an order's evidence is a product of sums.
"""

import numpy as np

from mbcore.blankets.auto.families import MOST_NODES, PARENTS, Families
from mbcore.core.compute import Floats, Ints, jit

_NEGLIGIBLE = 5.0  # families this far below the best that fits an order are left out of its sum
_RANGE = 500.0  # weights are kept relative to anchors this far apart, so that none underflows
_COOLING = np.geomspace(8, 1, 8)  # hot sweeps first, so that a chain does not stay where it began
_SETTLING = 2  # sweeps after the lists have changed
_DRAWS = 4  # networks from each order


def draw_networks(families: Families, chains: int, sweeps: int) -> Ints:
    """Networks × variables: a bit for each parent. The same families always give the same networks."""
    random = np.random.default_rng(0)
    orders = np.array([random.permutation(families.size) for _ in range(chains)])
    families.refine(_run(families, orders, _COOLING, random)[:, len(_COOLING) // 2 :])
    networks = _run(families, orders, np.ones(_SETTLING + sweeps), random)[:, _SETTLING:]
    return networks.reshape(-1, families.size) & PARENTS


def _run(families: Families, orders: Ints, heats: Floats, random: np.random.Generator) -> Ints:
    """Move each order in place, one sweep for each heat. Chains × sweeps × draws × variables' families."""
    keys, scores = families.shortlist()
    children = keys >> MOST_NODES
    starts = np.searchsorted(children, np.arange(families.size))
    deficits = scores[starts[children]] - scores
    anchors = deficits // _RANGE * _RANGE
    # Where the sum that begins at each family ends. One rising line holds every child's deficits.
    line = deficits + children * (deficits.max() + 2 * _RANGE)
    reach = np.clip(anchors + _RANGE - deficits - 1e-3, 0, _NEGLIGIBLE)
    ends = np.searchsorted(line, line + reach, "right")
    lists = keys & PARENTS, np.exp(anchors - deficits), anchors, starts, ends
    networks = []
    for order in orders:
        families.progress.check()
        chances = random.random((len(heats), 2 + _DRAWS, families.size))
        networks.append(keys[_chain(*lists, order, heats, chances[:, 0].argsort(axis=1), chances)])
    return np.array(networks)


@jit(fastmath=True)
def _chain(
    masks: Ints,
    weights: Floats,
    anchors: Floats,
    starts: Ints,
    ends: Ints,
    order: Ints,
    heats: Floats,
    turns: Ints,
    chances: Floats,
) -> Ints:
    size = len(order)
    networks = np.empty((len(heats), _DRAWS, size), np.int64)
    # Log evidence: of each variable now; and by place, of its holder once the moving variable has passed
    # it, of the moving variable there, and of the whole order.
    current, changed, own, fit = np.empty(size), np.empty(size), np.empty(size), np.empty(size)
    before = 0
    for node in order:
        first, total = _total(masks, weights, ends, starts[node], before)
        current[node], before = np.log(total) - anchors[first], before | 1 << node
    for sweep in range(len(heats)):
        for node in turns[sweep]:  # take it out, and put it back at a place drawn by its evidence
            was = 0
            while order[was] != node:
                was += 1
            for place in range(was, size - 1):
                order[place] = order[place + 1]
            before, first = (1 << size) - 1, starts[node]
            for place in range(size - 1, -1, -1):  # backwards, so no family that was ruled out is seen again
                first, total = _total(masks, weights, ends, first, before)
                own[place], before = np.log(total) - anchors[first], before & ~(1 << order[place - 1])
            before, others, best = 0, 0.0, -1e300
            for place in range(size):
                fit[place] = own[place] + others
                best = max(best, fit[place])
                if place < size - 1:
                    other = order[place]
                    first, total = _total(masks, weights, ends, starts[other], before | (place < was) << node)
                    changed[place] = np.log(total) - anchors[first]
                    others += (changed[place] - current[other]) * (-1 if place < was else 1)
                    before |= 1 << other
            total = 0.0
            for place in range(size):
                total += np.exp((fit[place] - best) / heats[sweep])
                fit[place] = total
            now = 0
            while now < size - 1 and fit[now] < total * chances[sweep, 1, node]:
                now += 1
            for place in range(min(was, now), max(was, now)):
                current[order[place]] = changed[place]
            for place in range(size - 1, now, -1):
                order[place] = order[place - 1]
            order[now], current[node] = node, own[now]
        before = 0
        for node in order:
            first, total = _total(masks, weights, ends, starts[node], before)
            for draw in range(_DRAWS):
                rest = total * chances[sweep, 2 + draw, node]
                for family in range(first, ends[first]):
                    if masks[family] & ~before == 0:
                        networks[sweep, draw, node], rest = family, rest - weights[family]
                        if rest < 0:
                            break
            before |= 1 << node
    return networks


@jit(fastmath=True)
def _total(masks: Ints, weights: Floats, ends: Ints, start: int, before: int) -> tuple[np.int64, float]:
    """The best family whose parents all come before, and the weight of all such families."""
    first, total = np.uint64(start), 0.0  # unsigned indices let the sum use vector instructions
    while masks[first] & ~before:
        first += np.uint64(1)
    for family in range(first, np.uint64(ends[first])):
        total += weights[family] * (masks[family] & ~before == 0)
    return np.int64(first), total
