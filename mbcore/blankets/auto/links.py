"""Reading the target's direct links in tissue, where directions and spouses cannot be told."""

import numpy as np
from scipy.special import expit

from mbcore.blankets.auto import constants
from mbcore.blankets.auto.contest import Contest, contest
from mbcore.blankets.auto.groups import best_overlap, interchangeable
from mbcore.blankets.auto.posterior import Posterior
from mbcore.blankets.auto.reading import near_misses
from mbcore.blankets.auto.tissue import Tissue
from mbcore.blankets.result import SURE, Finding, GroupShare, Member
from mbcore.core.compute import Floats, Ints


def read_links(model: Tissue, pool: Ints, posterior: Posterior, alone: Floats) -> Finding:
    """`alone` is each variable's evidence on its own."""
    # An effect that shows only beside other genes usually rests on a few odd samples.
    linked = posterior.is_parent + posterior.is_child * expit(alone[pool])
    places, held = interchangeable(model, pool, linked)
    worthy = np.flatnonzero(held.mean(axis=0) >= constants.NEAR_MISS)
    places, held = [places[each] for each in worthy], held[:, worthy]
    likely = [rivals[0] for rivals, support in zip(places, held.mean(axis=0), strict=True) if support > 0.5]
    contests = [_contest(model, pool, posterior, rivals, likely) for rivals in places]
    chosen = best_overlap(held * [each.with_copies for each in contests])
    leaders = {contests[place].genes[0] for place in chosen}
    members: list[Member] = []
    groups: list[GroupShare] = []
    chances: dict[str, float] = {}
    for place, (rivals, found) in enumerate(zip(places, contests, strict=True)):
        together = held[:, place].mean()
        support = min(linked[:, rivals[0]].mean() * found.own, found.wins[0])
        group = _group(found, together, leaders | {each.gene for each in groups})
        as_a_whole = group[0].support if group else support
        is_new = all(each.gene != found.genes[0] for each in groups)
        is_member = is_new and as_a_whole >= (constants.LEAST_SUPPORT if place in chosen else SURE)
        if is_member:
            of_modules = together * (found.shares[0] - found.wins[0])  # where a mean fits best
            members.append(Member(found.genes[0], "neighbour", "", max(support, of_modules)))
        if is_member or (is_new and as_a_whole > 0.5):
            groups += group
        for gene, chance in zip(found.genes, [support, *together * found.wins[1:]], strict=True):
            chances[gene] = max(chance, chances.get(gene, 0))
    named = {each.gene for each in members} | {each.gene for each in groups}
    others = near_misses({gene: chance for gene, chance in chances.items() if gene not in named})
    return Finding(sorted(members, key=lambda each: -round(each.support, 9)), others, groups=groups)


def _contest(
    model: Tissue, pool: Ints, posterior: Posterior, rivals: list[int], likely: list[int]
) -> Contest:
    gene = rivals[0]
    if not model.plain.is_number[pool[gene]]:
        return Contest(1, 1, [model.variables.names[pool[gene]]], np.ones(1), np.ones(1))
    is_cause, is_effect = posterior.is_parent[:, gene], posterior.is_child[:, gene]
    causes = np.flatnonzero(posterior.is_parent[is_cause | is_effect].mean(axis=0) > 0.5)
    causes, others = (pool[np.setdiff1d(each, [0, *rivals]).astype(int)] for each in (causes, likely))
    return contest(model, pool[gene], causes, is_effect.sum() > is_cause.sum(), others)


def _group(found: Contest, at_most: float, taken: set[str]) -> list[GroupShare]:
    """The linked gene and its likeliest rivals, or nothing if it has none to speak of."""
    ranked = 1 + np.argsort(-found.shares[1:].round(9), kind="stable")
    rivals = [each for each in ranked if found.shares[each] >= constants.LEAST_SHARE]
    best = [0, *(each for each in rivals if found.genes[each] not in taken)][: constants.LARGEST_GROUP]
    total = found.shares[best].sum()
    return [
        GroupShare(found.genes[0], min(total, at_most), found.genes[each], found.shares[each] / total)
        for each in best
        if len(best) > 1
    ]
